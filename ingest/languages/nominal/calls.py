"""Walking names, calls and lambdas."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.nominal import vocabulary as v
from ingest.languages.syntax import parts_of
from ingest.walker import Walker, line_of

Wanted = int | Callable[[], int]
"""The type expected of an expression. Few need it, so it may be left to be written down later."""

Argument = tuple[str, Node]
"""Its keyword, or "", and its value."""

TESTS = frozenset(("==", "!=", "<", ">", "<=", ">=", "&&", "||"))
_NAMES = (f.NAME, v.INNERMOST, v.DOTTED)
_TYPE_ARGUMENTS = re.compile(r"[<\[]")


class Parameter(NamedTuple):
    name: str
    type: int = UNKNOWN
    is_optional: bool = False
    repeats: bool = False


class CallWalker(Walker):
    lambda_types: tuple[str, ...] = ()
    literal_classes: ClassVar[Mapping[str, str]] = {}
    """The prelude class of each type of literal."""
    has_relative_packages = True

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.this = UNKNOWN
        self.in_function = False
        self.result: Wanted = UNKNOWN
        """What the function or lambda being read should return."""
        self.returned: list[int] = []
        self._wanted: tuple[Node | None, Wanted] = (None, UNKNOWN)

    def head_and_rest(self, node: Node) -> tuple[Node | None, list[Node]]:
        parts = parts_of(node)
        return parts[0] if parts else None, parts[1:]

    def after(self, node: Node, token: str) -> Node | None:
        """The expression that follows a token."""
        seen = False
        for child in node.children:
            if seen and child.is_named and not child.is_extra:
                return child
            seen = seen or child.type == token
        return None

    def block(self, node: Node) -> int:
        self.sequence(node.named_children, UNKNOWN)
        return UNKNOWN

    def first_part(self, node: Node) -> int:
        return next(iter(self.visit_each(node)), UNKNOWN)

    def last_part(self, node: Node) -> int:
        """For parentheses and the like."""
        wanted, value = self.wanted_of(node), UNKNOWN
        for part in parts_of(node):
            value = self.visit_as(part, wanted)
        return value

    # Names.

    def field(self, receiver: int, name: Node | None) -> int:
        if name is None or not receiver:
            return UNKNOWN
        if self.expressions[receiver][0] in _NAMES:
            member = self.dotted(receiver, self.text(name), v.DOTTED)
        else:
            member = self.member(receiver, self.text(name))
        return self.use(f.REFERENCES, member, line_of(name))

    def read_name(self, node: Node) -> int:
        """A name that may be an extension or run a method."""
        name = self.text(node)
        held = self.locals.get(name)
        return self._read((v.BARE, name, self.scope), node) if held is None else held

    def read_member(self, receiver: int, name: Node) -> int:
        if not receiver:
            return UNKNOWN
        return self._read((v.SELECTED, self.text(name), receiver, self.scope), name)

    def _read(self, selection: f.Expression, node: Node) -> int:
        return self.add((v.READ, "", self.use(f.REFERENCES, self.add(selection), line_of(node))))

    def dotted(self, qualifier: int, name: str, operator: int = v.DOTTED_TYPE) -> int:
        scope = self.scope if self.has_relative_packages else UNKNOWN
        return self.add((operator, name, qualifier, scope))

    def type_name(self, name: str) -> int:
        return self.locals.get(f"<{name}") or self.name(name, f.TYPE_NAME)

    def dotted_type(self, names: Sequence[str]) -> int:
        named = self.type_name(names[0]) if names else UNKNOWN
        for name in names[1:]:
            named = self.dotted(named, name)
        return named

    def named_type(self, node: Node | None) -> tuple[int, list[int]]:
        """The class that a type names, and its type arguments."""
        raise NotImplementedError

    def simple_type_name(self, node: Node | None) -> str:
        return _TYPE_ARGUMENTS.split(self.text(node), 1)[0].rpartition(".")[2].strip()

    def base_type(self, node: Node | None) -> int:
        """It makes no reference, since it makes an `inherits` edge."""
        named, arguments = self.named_type(node)
        return self.instance(named, *arguments)

    def mentioned_type(self, node: Node) -> int:
        named, arguments = self.named_type(node)
        return self.mention(named, node, arguments)

    def mention(self, named: int, node: Node, arguments: Iterable[int] = ()) -> int:
        """A written type: a reference to its class, and an instance of that."""
        if self.expressions[named][0] == f.TYPE_VARIABLE:
            return named
        return self.instance(self.use(f.REFERENCES, named, line_of(node)), *arguments)

    # Literals and operators.

    def literal(self, node: Node) -> int:
        return self.library_instance(self.literal_classes[node.type])

    def template(self, parts: Iterable[Node], holes: tuple[str, ...]) -> int:
        """A string literal, whose parts of the types `holes` are expressions."""
        text, values = "", []
        for part in parts:
            if part.type in holes:
                values.append(self.visit(part))
            text += "{}" if part.type in holes else self.text(part)
        return self.string(text, *values)

    def concatenation(self, left: int, right: int) -> int:
        if f.STRING in (self.expressions[left][0], self.expressions[right][0]):
            return self.string("{}{}", left, right)
        return self.first(left, right)

    def binary(self, node: Node) -> int:
        left = self.visit(node.child_by_field_name("left"))
        right = self.visit(node.child_by_field_name("right"))
        operator = self.text(node.child_by_field_name("operator"))
        if operator in TESTS:
            return self.library_instance("Boolean")
        if operator == "??":
            return self.common((left, right))
        return self.concatenation(left, right) if operator == "+" else left or right

    def conditional(self, node: Node) -> int:
        wanted = self.wanted_of(node)
        self.visit(node.child_by_field_name("condition"))
        one = self.visit_as(node.child_by_field_name("consequence"), wanted)
        return self.common([one, self.visit_as(node.child_by_field_name("alternative"), wanted)])

    def assume(self, condition: Node | None, holds: bool) -> None:
        """Declare what follows from the outcome of a condition that was visited."""

    def given(
        self, condition: Node | None, holds: bool, branch: Node | None, wanted: Wanted = UNKNOWN
    ) -> int:
        mark = self.locals.mark()
        self.assume(condition, holds)
        value = self.visit_as(branch, wanted)
        self.locals.undo(mark)
        return value

    def common(self, values: Iterable[int]) -> int:
        """The type of branches that meet: what all of them extend."""
        known = [value for value in dict.fromkeys(values) if value]
        return self.add((v.COMMON, "", *known)) if len(known) > 1 else self.first(*known)

    # Calls.

    def visit_as(self, node: Node | None, wanted: Wanted) -> int:
        if node is None:
            return UNKNOWN
        self._wanted = (node, wanted)
        return self.handlers[node.kind_id](self, node)

    def wanted_of(self, node: Node) -> Wanted:
        """Ask before visiting any child."""
        subject, wanted = self._wanted
        return wanted if subject is node else UNKNOWN

    def written(self, wanted: Wanted) -> int:
        return wanted if isinstance(wanted, int) else wanted()

    def shape(self, arguments: Sequence[Argument]) -> list[int]:
        """What is known of arguments before they are read: which are lambdas."""
        return [
            self.add((f.SIGNATURE, "", UNKNOWN)) if node.type in self.lambda_types else UNKNOWN
            for _, node in arguments
        ]

    def callee_of(self, receiver: int, name: str, shape: Sequence[int]) -> int:
        """`receiver.name`, in a language with extensions."""
        if not receiver:
            return UNKNOWN
        return self.add((v.SELECTED_CALLEE, name, receiver, self.scope, *shape))

    def callee_named(self, name: str, shape: Sequence[int]) -> int:
        """A local variable hides the functions of its name."""
        local = self.locals.get(name)
        return self.add((v.BARE_CALLEE, name, self.scope, *shape)) if local is None else local

    def implicit_call(self, receiver: int, name: str, *arguments: int) -> int:
        """The result of a call that syntax stands for."""
        return self.call(self.callee_of(receiver, name, [UNKNOWN] * len(arguments)), *arguments)

    def invoke(
        self,
        callee: int,
        name: str,
        arguments: Sequence[Argument],
        line: int,
        wanted: Wanted = UNKNOWN,
    ) -> int:
        call = self.use_call(callee, name, self.arguments(callee, arguments, wanted), line)
        return self.library_instance("String") if name in ("toString", "ToString") else call

    def function_reference(self, function: int, name: Node) -> int:
        """`Type::name`."""
        result = self.call(self.use(f.REFERENCES, function, line_of(name)))
        return self.add((f.SIGNATURE, "", result))

    def annotation(self, named: int, name: str, arguments: Iterable[int], node: Node) -> int:
        """It runs nothing, so it is a reference. Frameworks read it as a call."""
        return self.add((f.CALL, name, self.use(f.REFERENCES, named, line_of(node)), *arguments))

    def constructed(self, call: int, named: int) -> int:
        """Constructing an outside class gives that class, unlike calling an outside function."""
        return self.first(call, self.instance(named))

    def arguments(self, callee: int, arguments: Sequence[Argument], wanted: Wanted) -> list[int]:
        """Lambdas come last, since the other arguments can tell what they receive."""
        values = self.shape(arguments)
        for position in sorted(range(len(values)), key=values.__getitem__):
            keyword, node = arguments[position]
            expected = partial(self._expected, callee, values, keyword or position, wanted)
            value = self.argument(node, expected)
            values[position] = self.add((f.KEYWORD, keyword, value)) if keyword else value
        return values

    def argument(self, node: Node, expected: Wanted) -> int:
        return self.visit_as(node, expected)

    def _expected(self, callee: int, values: list[int], which: int | str, wanted: Wanted) -> int:
        if not callee:
            return UNKNOWN
        if result := self.written(wanted):
            callee = self.add((v.TARGETED, "", callee, result))
        return self.add((f.EXPECTED, str(which), self.call(callee, *values)))

    def specialized(self, callee: int, types: Sequence[int]) -> int:
        return self.add((f.SPECIALIZE, "", callee, *types)) if callee and types else callee

    def parameter(self, expected: int, position: int) -> int:
        return self.add((f.PARAMETER, str(position), expected)) if expected else UNKNOWN

    def closure(self, parameters: Sequence[Parameter], body: Node | None, type: int) -> int:
        """A lambda whose expected `type` is known as far as it can be."""
        outer = self.result, self.returned, self.scope
        mark = self.locals.mark()
        for position, one in enumerate(parameters):
            self.locals.declare(one.name, one.type or self.parameter(type, position))
        self.result, self.returned = partial(self._result_of, type), []
        result = self.first(self.visit_as(body, self.result), *self.returned)
        self.locals.undo(mark)
        self.result, self.returned, self.scope = outer
        return self.add((f.SIGNATURE, "", result))

    def sequence(self, nodes: Sequence[Node], wanted: Wanted) -> int:
        """A block whose last statement is its value."""
        mark, outer = self.locals.mark(), (self.scope, self.in_function)
        self.in_function = True
        for node in nodes[:-1]:
            self.visit(node)
        value = self.visit_as(nodes[-1], wanted) if nodes else UNKNOWN
        self.locals.undo(mark)
        self.scope, self.in_function = outer
        return value

    def _result_of(self, callable: int) -> int:
        return self.add((v.RESULT, "", callable)) if callable else UNKNOWN

    def give_back(self, node: Node) -> int:
        for part in parts_of(node):
            self.returned.append(self.visit_as(part, self.result))
        return UNKNOWN
