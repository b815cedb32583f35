"""Kotlin packages, classes, functions and properties to facts."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.kotlin.expressions import TYPES, ExpressionWalker
from ingest.languages.nominal.calls import Parameter
from ingest.languages.nominal.vocabulary import COMPANION
from ingest.languages.nominal.walker import CONSTRUCTOR, Written
from ingest.languages.syntax import child_of, parts_of
from ingest.walker import line_of

_BODIES = ("class_body", "enum_class_body", "function_body", "statements")
_NAMES = ("type_identifier", "simple_identifier", "constructor")


class KotlinWalker(ExpressionWalker):
    implicit_imports = ("java.lang",)
    top_types = ("Any",)

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._accessed: Declaration | None = None
        """The property read last. The grammar may put its accessors after it, not in it."""
        self._plain_parameters: dict[str, list[tuple[str, int]]] = {}
        """By class body, the constructor's parameters that are not properties."""

    on_class_body = on_enum_class_body = ExpressionWalker.members

    def on_source_file(self, node: Node) -> int:
        self.members(node)
        if any(d.space == self.home and d.kind == f.FUNCTION for d in self.declarations):
            self._declare_file_class(node)
        return UNKNOWN

    def _declare_file_class(self, root: Node) -> None:
        """Java reaches top-level functions through a class that is named after the file."""
        stem = PurePosixPath(self.path).stem
        name = f"{stem[:1].upper()}{stem[1:]}Kt"
        for child in root.named_children:
            if child.type == "file_annotation" and 'JvmName("' in self.text(child):
                name = self.text(child).split('"')[1]
        self.declare(Declaration(self.home, name, f.ALIAS, "", self.package_named(self.package)))

    def on_package_header(self, node: Node) -> int:
        self.enter_package(self._dotted(node))
        self.open_file_scope()
        return self._keep_trailing_comments(node)

    def on_import_header(self, node: Node) -> int:
        dotted = self._dotted(node) + (".*" if child_of(node, "wildcard_import") else "")
        alias = child_of(child_of(node, "import_alias"), "type_identifier")
        self.import_name(dotted, node, self.text(alias))
        return self._keep_trailing_comments(node)

    def _keep_trailing_comments(self, header: Node) -> int:
        """The grammar puts the first definition's doc in the header above it."""
        last = header.children[-1]
        self.stray_comments = [last] if last.type == "multiline_comment" else []
        return UNKNOWN

    def _dotted(self, header: Node) -> str:
        return ".".join(map(self.text, parts_of(child_of(header, "identifier"))))

    def _written(self, node: Node, name: Node | None = None) -> Written:
        modifiers = parts_of(child_of(node, "modifiers"))
        annotations = [one for one in modifiers if one.type == "annotation"]
        keywords = [one for one in modifiers if one.type != "annotation"]
        header = keywords[0] if keywords else node.child(1) if modifiers else None
        name = name or child_of(node, *_NAMES) or node.children[0]
        body, words = child_of(node, *_BODIES), set(map(self.text, keywords))
        return Written(node, name, body, header, self.take_doc(), annotations, words)

    def type_parameters_of(self, node: Node) -> dict[str, list[Node]]:
        bounds: dict[str, list[Node]] = {}
        for listed in ("type_parameters", "type_constraints"):
            for one in parts_of(child_of(node, listed)):
                name = self.text(child_of(one, "type_identifier"))
                bounds.setdefault(name, []).extend(filter(None, [child_of(one, *TYPES)]))
        return bounds

    def _hide_if_private(self, declaration: Declaration, written: Written) -> None:
        if "private" in written.keywords:
            declaration.flags |= f.PRIVATE
            if declaration.space.startswith(f.SHARED):
                declaration.space = ""

    # Classes.

    def on_class_declaration(self, node: Node) -> int:
        written = self._written(node)
        kind = "annotation" if "annotation" in written.keywords else "class"
        if keyword := child_of(node, "interface", "enum", "object"):
            kind = keyword.type
        is_companion = node.type == "companion_object"
        if is_companion and written.name.type != "type_identifier":
            written = written._replace(name=keyword or node, spelled="Companion")
        declaration = self.declare_class(written, kind)
        if kind == "object":
            declaration.meanings = f.AS_TYPE
            self.declare_object(declaration.name, declaration)
        if is_companion:
            self.declare_object(COMPANION, declaration)
        with self.inside(declaration):
            self.read_header(declaration, written)
            with self.class_body(declaration):
                if kind == "enum":
                    self.make_enum(declaration)
                    self.declare_hidden_field("entries", self.library_instance("List", self.this))
                self._read_class(declaration, written)
        return UNKNOWN

    on_object_declaration = on_companion_object = on_class_declaration

    def on_object_literal(self, node: Node) -> int:
        return self.read_anonymous(child_of(node, "class_body"), self._bases(node))

    def _read_class(self, declaration: Declaration, written: Written) -> None:
        is_data = "data" in written.keywords
        primary = child_of(written.node, "primary_constructor")
        has_secondary = child_of(written.body, "secondary_constructor") is not None
        mark = self.locals.mark()
        if primary is not None or not has_secondary:
            constructor = self.declare_implicit(CONSTRUCTOR, UNKNOWN)
            if primary is not None and has_secondary:
                overload = Written(primary, primary, spelled="constructor")
                constructor.symbol = self.symbol_for(overload, "method")
            parameters = self._class_parameters(primary, is_data)
            if declaration.flags & f.INTERFACE and child_of(written.node, "fun"):
                parameters = [Parameter("", self.this)]
            self.declare_parameters(constructor, parameters)
            if is_data:
                self.declare_copy(parameters)
        with self.around_class():
            declaration.bases += self._bases(written.node)
        self.locals.undo(mark)
        self.visit(written.body)

    def _class_parameters(self, primary: Node | None, is_data: bool) -> list[Parameter]:
        parameters: list[Parameter] = []
        for node in parts_of(primary):
            if node.type != "class_parameter":
                continue
            written = self._written(node)
            type, default = self.type_in(node), self.after(node, "=")
            name = self.text(written.name)
            parameters.append(
                Parameter(name, type, default is not None, "vararg" in written.keywords)
            )
            self.visit_as(default, type)
            decorators = self.decorators_of(written)
            held = self.held_by(parameters[-1])
            if child_of(node, "binding_pattern_kind"):
                self.later(partial(self.declare_field, written, held, decorators))
            else:
                self._plain_parameters.setdefault(self.home, []).append((name, held))
            if is_data:
                self.declare_implicit(f"component{len(parameters)}", type)
        return parameters

    def _bases(self, node: Node) -> tuple[int, ...]:
        bases = []
        for specifier in node.named_children:
            if specifier.type != "delegation_specifier":
                continue
            for base in parts_of(specifier):
                type = base if base.type == "user_type" else child_of(base, "user_type")
                bases.append(self.base_type(type))
                if base.type == "constructor_invocation":
                    self.visit(base)
                self.visit(self.after(base, "by"))
        return tuple(bases)

    def on_enum_entry(self, node: Node) -> int:
        self.read_enum_constant(self._written(node), self.arguments_in(node))
        return UNKNOWN

    @contextmanager
    def _constructing(self) -> Iterator[None]:
        mark = self.locals.mark()
        for name, type in self._plain_parameters.get(self.home, ()):
            self.locals.declare(name, type)
        yield
        self.locals.undo(mark)

    def on_anonymous_initializer(self, node: Node) -> int:
        with self._constructing():
            return self.visit_children(node)

    def on_type_alias(self, node: Node) -> int:
        written = self._written(node)
        alias = self.declare_alias(written)
        with self.inside(alias):
            self.read_header(alias, written)
            alias.value = self.type_in(node)
        return UNKNOWN

    # Functions.

    def _parameters(self, node: Node) -> list[Parameter]:
        found: list[Parameter] = []
        repeats = False
        for part in parts_of(child_of(node, "function_value_parameters")):
            if part.type == "parameter_modifiers":
                self.visit(part)
                repeats = "vararg" in self.text(part)
            elif part.type == "parameter":
                name = self.text(child_of(part, "simple_identifier"))
                found.append(Parameter(name, self.type_in(part), repeats=repeats))
                repeats = False
            elif found:
                self.visit_as(part, found[-1].type)
                found[-1] = found[-1]._replace(is_optional=True)
        return found

    def _read_receiver(self, declaration: Declaration, node: Node) -> None:
        if written := node.child_by_field_name("receiver"):
            self.this = self.visit(written)
            self.make_extension(declaration, self.this, written)
            self.scope = self.enclose(self.this, self.scope)
            self.locals.declare(f"@{declaration.name}", self.this)

    def on_function_declaration(self, node: Node) -> int:
        written = self._written(node)
        name = CONSTRUCTOR if node.type == "secondary_constructor" else ""
        function = self.declare_function(written, name, 0 if written.body else f.ABSTRACT)
        self._hide_if_private(function, written)
        with self.inside(function):
            self.read_header(function, written)
            self._read_receiver(function, node)
            self.declare_parameters(function, self._parameters(node))
            if "override" in written.keywords:
                function.required = 0  # Its defaults are those of the method that it overrides.
            self.visit(child_of(node, "constructor_delegation_call"))
            self.result = self.type_in(node)
            function.value = self._read_body(written.body, self.result)
        return UNKNOWN

    on_secondary_constructor = on_function_declaration

    def _read_body(self, body: Node | None, declared: int) -> int:
        value = self.visit_as(body, declared)
        return declared or (value if child_of(body, "=") else UNKNOWN)

    def on_constructor_delegation_call(self, node: Node) -> int:
        callee = self.delegated_constructor(to_base=child_of(node, "super") is not None)
        return self.invoke(callee, "", self.arguments_in(node), line_of(node))

    def on_anonymous_function(self, node: Node) -> int:
        expected = self.written(self.wanted_of(node))
        return self.closure(self._parameters(node), child_of(node, "function_body"), expected)

    # Properties.

    def on_property_declaration(self, node: Node) -> int:
        variable = child_of(node, "variable_declaration", "multi_variable_declaration")
        name = child_of(variable, "simple_identifier")
        if self.in_function or name is None:
            self.bind(variable, self._initial_value(node, self.type_in(variable)))
            return UNKNOWN
        written = self._written(node, name)
        end = child_of(node, "=", "getter", "setter", "property_delegate")
        self.hide_local(self.text(name))
        self.later(partial(self._read_property, written._replace(body=end)))
        return UNKNOWN

    def _read_property(self, written: Written) -> None:
        node, field = written.node, self.declare_field(written)
        self._hide_if_private(field, written)
        owner = self.owner
        with self.inside(field):
            self.read_header(field, written)
            self._read_receiver(field, node)
            field.value = self.type_in(child_of(node, "variable_declaration"))
            self.owner = owner
            with self._constructing():
                self.hold(field, self._initial_value(node, field.value))
        self._accessed = field
        for accessor in node.named_children:
            if accessor.type in ("getter", "setter"):
                self._read_accessor(accessor)

    def _initial_value(self, node: Node, declared: int) -> int:
        if delegate := child_of(node, "property_delegate"):
            return self.implicit_call(self.last_part(delegate), "getValue", UNKNOWN, UNKNOWN)
        return self.visit_as(self.after(node, "="), declared)

    def on_getter(self, node: Node) -> int:
        self.later(partial(self._read_accessor, node))
        return UNKNOWN

    on_setter = on_getter

    def _read_accessor(self, node: Node) -> None:
        field = self._accessed
        if field is None:
            self.visit_children(node)
            return
        symbol = self.symbols[field.symbol]
        symbol.end_line = max(symbol.end_line, node.end_point[0] + 1)
        with self.inside(field):
            if field.bases:
                self.this = field.bases[0]
                self.scope = self.enclose(self.this, self.scope)
            self.locals.declare("field", field.value)
            self.bind(child_of(node, "parameter_with_optional_type"), field.value)
            value = self._read_body(child_of(node, "function_body"), field.value)
        if node.type == "getter":
            field.value = value
        self._accessed = field  # The body may have had properties of its own.
