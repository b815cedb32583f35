"""Walking packages, imports, classes and their members."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.nominal import vocabulary as v
from ingest.languages.nominal.calls import Argument, CallWalker, Parameter
from ingest.walker import line_of

CONSTRUCTOR = "<new>"


class Written(NamedTuple):
    """The nodes of a definition."""

    node: Node
    name: Node
    body: Node | None = None
    header: Node | None = None
    """Where its signature starts, after any annotations."""
    doc: str = ""
    annotations: Sequence[Node] = ()
    keywords: AbstractSet[str] = frozenset()
    """Its other modifiers."""
    spelled: str = ""
    """Its name, if that is not the text of `name`."""


class NominalWalker(CallWalker):
    platform = v.JVM
    implicit_imports: tuple[str, ...] = ()
    top_types: tuple[str, ...] = ()
    """Types that every argument suits."""
    class_meanings = f.ANY_MEANING
    array_class = "Array"

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.in_library = path.startswith("<")
        self.package = ""
        self.home = "" if self.in_library else self.platform
        """The space that declarations go to."""
        self.container = ""
        """The symbol that definitions go under."""
        self.classes: list[tuple[Declaration, int]] = []
        """Those around the walk, innermost last, each with its `this`."""
        self.comments: list[Node] = []
        self.stray_comments: list[Node] = []
        """Those that the grammar has put at the end of the node before their definition."""
        self.file_wildcards: list[int] = []
        self._hoisted = ("", "")
        """A function, and the space of its innermost block that hoists."""
        self._later: list[Callable[[], object]] = []
        self._numbers: Counter[str] = Counter()
        self._anonymous_members: dict[tuple[str, str], str] = {}
        self.open_file_scope()

    # Packages and imports.

    def package_named(self, name: str) -> int:
        return self.add((f.IMPORT, f"{name}."))

    def enter_package(self, name: str) -> None:
        self.package = f"{self.package}.{name}" if self.package else name
        if not self.in_library:
            self.home = self.platform + self.package
            self.shares.add(self.home)

    def open_file_scope(self) -> None:
        """Single imports hide the package, which hides wildcard imports."""
        scope = UNKNOWN
        for visible in (*map(self.package_named, self.implicit_imports), *self.file_wildcards):
            scope = self.enclose(visible, scope)
        if not self.in_library:
            scope = self.enclose(self.package_named(self.package), scope)
        self.scope = self.enclose(self.space(""), scope)

    def import_name(
        self, dotted: str, node: Node, alias: str = "", meanings: int = v.AS_ANYTHING
    ) -> None:
        outer, _, name = dotted.rpartition(".")
        holder = self.add((f.IMPORT, outer or "."))
        self.use(f.IMPORTS, self.add((v.IMPORTED, dotted, holder)), line_of(node))
        if name == f.WILDCARD:
            self.file_wildcards.append(holder)
            self.open_file_scope()
        else:
            self.declare_import("", holder, name, alias).meanings = meanings

    def declare_import(self, space: str, holder: int, name: str, alias: str) -> Declaration:
        if alias:
            self.shares.add(v.EXTENSION_NAMED + alias)
        target = self.member(holder, name)
        return self.declare(
            Declaration(space, alias or name, f.ALIAS, "", target, 0, v.AS_ANYTHING)
        )

    def compact_text(self, node: Node | None) -> str:
        return "".join(self.text(node).split())

    # Definitions.

    def members(self, node: Node) -> int:
        """Visit definitions, each with the comments just above it."""
        comments: list[Node] = []
        previous_end = -1
        for child in node.named_children:
            row = child.start_point[0]
            if comments and row > previous_end + 1:
                comments = []
            if not child.type.endswith("comment"):
                self.comments, comments = comments, []
                self.visit(child)
                comments, self.stray_comments = self.stray_comments, []
            elif comments or row > previous_end:
                comments.append(child)
            previous_end = (comments[-1] if comments else child).end_point[0]
        self.comments = []
        return UNKNOWN

    def take_doc(self) -> str:
        comments, self.comments = self.comments, []
        return self.doc_from(*comments) if comments else ""

    def later(self, read: Callable[[], object]) -> None:
        """Read a field after its class's methods, so that a namesake keeps the plain id."""
        if self.classes:
            self._later.append(read)
        else:
            read()

    def name_of(self, written: Written) -> str:
        return written.spelled or self.text(written.name) or "_"

    def symbol_for(self, written: Written, type: str, kind: str = "") -> str:
        name = self.name_of(written)
        in_anonymous = bool(self.classes) and not self.classes[-1][0].symbol
        if in_anonymous and type == "method" and (self.home, name) in self._anonymous_members:
            return self._anonymous_members[self.home, name]
        earlier = self.symbols.get(f"{self.container}.{name}" if self.container else name)
        symbol = self.define(
            name,
            type,
            self.container,
            written.node,
            written.name,
            body=written.body,
            header=written.header,
            doc=written.doc,
            kind=kind,
            unrelated=in_anonymous or (earlier is not None and self.stays_apart(earlier, type)),
        )
        if in_anonymous:
            self._anonymous_members[self.home, name] = symbol
        return symbol

    def stays_apart(self, earlier: f.Symbol, type: str) -> bool:
        """Whether a definition of this type is unrelated to an earlier one of its name."""
        return earlier.type != type or type == "class"

    def fresh_space(self) -> str:
        self._numbers[self.container] += 1
        return f"{self.container}${self._numbers[self.container]}"

    def space_here(self) -> str:
        """Where a definition goes. One in a function is seen until its block ends."""
        if not self.in_function:
            return self.home
        if self._hoisted[0] == self.container and self._hoisted[1]:
            return self._hoisted[1]
        return self._open_space()

    def _open_space(self) -> str:
        space = self.fresh_space()
        self.scope = self.enclose(self.space(space), self.scope)
        return space

    @contextmanager
    def hoisting(self) -> Iterator[None]:
        """A block whose definitions are seen from its start."""
        outer = self.scope, self._hoisted
        self._hoisted = self.container, self._open_space()
        yield
        self.scope, self._hoisted = outer

    def declare_class(self, written: Written, kind: str, name: str = "") -> Declaration:
        """`name` is what it is looked up by, if not what is written."""
        spelled = self.name_of(written)
        symbol = self.symbol_for(written, "class", kind)
        flags = f.INTERFACE if kind in ("interface", "trait") else 0
        space = self.space_here()
        return self.declare(
            Declaration(
                space, name or spelled, f.CLASS, symbol, 0, flags, self.class_meanings, body=symbol
            )
        )

    def declare_alias(self, written: Written) -> Declaration:
        symbol = self.symbol_for(written, "class", "type alias")
        name, meanings = self.name_of(written), self.class_meanings
        return self.declare(
            Declaration(self.space_here(), name, f.TYPE_ALIAS, symbol, 0, 0, meanings)
        )

    def make_enum(self, declaration: Declaration) -> None:
        declaration.bases += (self.library_instance("Enum", self.this),)
        self.declare_implicit("values", self.array_of(self.this))
        self.declare_parameters(self.declare_implicit("valueOf", self.this), [Parameter("")])

    def declare_copy(self, parameters: Sequence[Parameter]) -> None:
        """The `copy` of a data class or a case class."""
        optional = [one._replace(is_optional=True) for one in parameters]
        self.declare_parameters(self.declare_implicit("copy", self.this), optional)

    @contextmanager
    def around_class(self) -> Iterator[None]:
        """Within `class_body`, where the names of the bases are looked up."""
        inner, self.scope = self.scope, self.expressions[self.scope][3]
        yield
        self.scope = inner

    def read_enum_constant(self, written: Written, arguments: Sequence[Argument]) -> Declaration:
        constant = self.declare_field(written, self.this)
        outer, self.container = self.container, constant.symbol
        self.arguments(self.delegated_constructor(), arguments, UNKNOWN)
        if written.body is not None:
            self.read_anonymous(written.body, [self.this])
        self.container = outer
        return constant

    def read_anonymous(self, body: Node | None, bases: Iterable[int]) -> int:
        """Returns the one instance of a class with no name."""
        space = self.fresh_space()
        declaration = self.declare(
            Declaration(space, space, f.CLASS, bases=tuple(bases), body=space)
        )
        with self.inside(declaration), self.class_body(declaration):
            self.visit(body)
            return self.this

    def own(self, declaration: Declaration) -> int:
        return self.add((v.OWN, declaration.name, self.space(declaration.space)))

    @contextmanager
    def inside(self, declaration: Declaration) -> Iterator[None]:
        """From the header of a class or function to its end."""
        outer = self.owner, self.container, self.scope, self.this, self.in_function
        returning = self.result, self.returned
        mark = self.locals.mark()
        if declaration.symbol:
            self.owner = self.container = declaration.symbol
        self.result, self.returned = UNKNOWN, []
        self.in_function = declaration.kind != f.CLASS
        yield
        self.locals.undo(mark)
        self.owner, self.container, self.scope, self.this, self.in_function = outer
        self.result, self.returned = returning

    @contextmanager
    def class_body(self, declaration: Declaration, this: int = UNKNOWN) -> Iterator[None]:
        """Goes within `inside`, once the type parameters are known."""
        self.this = this or self.instance(self.own(declaration), *declaration.type_parameters)
        self.scope = self.enclose(self.this, self.scope)
        outer = self.home, self._later
        self.home, self._later = declaration.body, []
        self.classes.append((declaration, self.this))
        start = len(self.declarations)
        yield
        self._supply_constructor(declaration, start)
        for read in self._later:
            read()
        self.classes.pop()
        self.home, self._later = outer

    def _supply_constructor(self, declaration: Declaration, start: int) -> None:
        """Constructors are not inherited."""
        if declaration.bases and not declaration.flags & (f.INTERFACE | v.PARTIAL):
            own = (one.name for one in self.declarations[start:] if one.space == self.home)
            if CONSTRUCTOR not in own:
                self.declare_implicit(CONSTRUCTOR, UNKNOWN)

    def outer_this(self, name: str) -> int:
        return next((this for one, this in reversed(self.classes) if one.name == name), UNKNOWN)

    def parent_of(self, this: int) -> int:
        return self.add((f.SUPER, "", this)) if this else UNKNOWN

    def delegated_constructor(self, to_base: bool = False) -> int:
        """The callee of `this(...)` or `super(...)`."""
        if not to_base:
            return self.member(self.this, CONSTRUCTOR, f.CALLEE_MEMBER)
        bases = self.classes[-1][0].bases if self.classes else ()
        if bases and bases[0]:
            return self.add((v.BASE_CLASS, "", bases[0]))
        return self.add((f.EXTERNAL, "Object"))

    def hide_local(self, name: str) -> None:
        """A local class's field hides a variable of the function around it."""
        if self.locals.get(name) is not None:
            self.locals.declare(name, self.member(self.this, name))

    def decorators_of(self, written: Written) -> tuple[int, ...]:
        return tuple(map(self.visit, written.annotations))

    def type_parameters_of(self, node: Node) -> dict[str, list[Node]]:
        """The name of each, and its bounds, which may mention any of the others."""
        raise NotImplementedError

    def read_header(self, declaration: Declaration, written: Written) -> None:
        declaration.decorators = self.decorators_of(written)
        variables = self.type_parameters_of(written.node)
        for name in variables:
            self.locals.declare(f"<{name}", self.type_variable(name, declaration.symbol))
        for name, bounds in variables.items():
            bound = self.intersection([self.visit(node) for node in bounds])
            variable = self.type_variable(name, declaration.symbol, bound)
            self.locals.declare(f"<{name}", variable)
            declaration.type_parameters += (variable,)

    def declare_function(self, written: Written, name: str = "", flags: int = 0) -> Declaration:
        spelled = self.name_of(written)
        type = "method" if self.classes and not self.in_function else "function"
        symbol = self.symbol_for(written, type)
        space = self.space_here()
        flags |= v.OVERRIDING if "override" in written.keywords else 0
        flags |= v.UNINHERITED | f.PRIVATE if "private" in written.keywords else 0
        return self.declare(
            Declaration(space, name or spelled, f.FUNCTION, symbol, 0, flags, f.AS_CALLEE)
        )

    def make_extension(self, declaration: Declaration, receiver: int, written: Node) -> None:
        self.shares.add(v.EXTENSION_NAMED + declaration.name)
        declaration.meanings = v.AS_EXTENSION
        declaration.bases = (self._restriction(receiver),)
        # A body of its own keeps it apart from its namesakes for other receivers.
        declaration.body = f"<{self.compact_text(written)}>"

    def declare_object(self, name: str, of: Declaration) -> None:
        """The variable that holds a class's one instance."""
        value = self.instance(self.own(of))
        self.declare(
            Declaration(of.space, name, f.VARIABLE, of.symbol, value, f.DECLARED, f.AS_VALUE)
        )

    def declare_implicit(self, name: str, result: int, symbol: str = "") -> Declaration:
        """A method that the compiler writes."""
        return self.declare(
            Declaration(self.home, name, f.FUNCTION, symbol, result, 0, f.AS_CALLEE)
        )

    def declare_parameters(self, function: Declaration, parameters: Sequence[Parameter]) -> None:
        function.parameters = tuple([self._restriction(one.type) for one in parameters])
        function.parameter_names = tuple([one.name for one in parameters])
        for one in parameters:
            function.required += not (one.is_optional or one.repeats)
            function.flags |= f.VARIADIC if one.repeats else 0
            self.locals.declare(one.name, self.held_by(one))

    def held_by(self, parameter: Parameter) -> int:
        return self.array_of(parameter.type) if parameter.repeats else parameter.type

    def _class_name(self, type: int) -> str:
        expression = self.expressions[type]
        return str(self.expressions[expression[2]][1]) if expression[0] == f.INSTANCE else ""

    def _restriction(self, type: int) -> int:
        return UNKNOWN if self._class_name(type) in self.top_types else type

    def declare_field(
        self, written: Written, type: int = UNKNOWN, decorators: tuple[int, ...] = ()
    ) -> Declaration:
        name, symbol = self.name_of(written), self.symbol_for(written, "variable")
        flags = f.DECLARED | (v.UNINHERITED if "private" in written.keywords else 0)
        field = Declaration(self.home, name, f.VARIABLE, symbol, type, flags, f.AS_VALUE)
        field.decorators = decorators
        return self.declare(field)

    def declare_hidden_field(self, name: str, type: int) -> None:
        self.declare(Declaration(self.home, name, f.VARIABLE, "", type, f.DECLARED, f.AS_VALUE))

    def initialize(self, field: Declaration, value: Node | None) -> None:
        """Calls in the value belong to the class, and definitions in it go under the field."""
        outer = self.container, self.in_function, self.scope
        self.container, self.in_function = field.symbol, True
        held = self.visit_as(value, field.value)
        self.container, self.in_function, self.scope = outer
        self.hold(field, held)

    def hold(self, field: Declaration, initial: int) -> None:
        """A string keeps its text, which routes are read from."""
        is_text = (
            self.expressions[initial][0] == f.STRING and self._class_name(field.value) == "String"
        )
        if is_text or not field.value:
            field.value = initial

    def array_of(self, element: int) -> int:
        return self.library_instance(self.array_class, element)

    def array_literal(self, node: Node) -> int:
        """In an annotation, where frameworks read its items."""
        return self.add((f.COLLECTION, self.array_class, *self.visit_each(node)))

    def element_of(self, items: int) -> int:
        return self.call_method(self.call_method(items, "iterator"), "next")
