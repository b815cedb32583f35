"""Walking names, calls and lambdas."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.nominal import vocabulary as v
from ingest.walker import Walker, line_of

Wanted = int | Callable[[], int]
"""The type expected of an expression. Few need it, so it may be left to be written down later."""

Argument = tuple[str, Node]
"""Its keyword, or "", and its value."""

_NAMES = (f.NAME, v.DOTTED)


class CallWalker(Walker):
    lambda_types: tuple[str, ...] = ()
    has_relative_packages = True

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.this = UNKNOWN
        self.result: Wanted = UNKNOWN
        """What the function or lambda being read should return."""
        self.returned: list[int] = []
        self._wanted: tuple[Node | None, Wanted] = (None, UNKNOWN)

    def parts(self, node: Node | None) -> list[Node]:
        """The named children that are not comments."""
        if node is None:
            return []
        return [child for child in node.named_children if not child.is_extra or child.is_error]

    def block(self, node: Node) -> int:
        mark, scope = self.locals.mark(), self.scope
        self.visit_children(node)
        self.locals.undo(mark)
        self.scope = scope
        return UNKNOWN

    def last_part(self, node: Node) -> int:
        """For parentheses and the like."""
        wanted, value = self.wanted_of(node), UNKNOWN
        for part in self.parts(node):
            value = self.visit_as(part, wanted)
        return value

    # Names.

    def variable(self, node: Node) -> int:
        name = self.text(node)
        held = self.locals.get(name)
        if held is not None:
            return held
        return self.use(f.REFERENCES, self.name(name), line_of(node))

    def field(self, receiver: int, name: Node | None) -> int:
        if name is None or not receiver:
            return UNKNOWN
        if self.expressions[receiver][0] in _NAMES:
            member = self.dotted(receiver, self.text(name), v.DOTTED)
        else:
            member = self.member(receiver, self.text(name))
        return self.use(f.REFERENCES, member, line_of(name))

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

    def mention(self, named: int, node: Node, arguments: Iterable[int] = ()) -> int:
        """A written type: a reference to its class, and an instance of that."""
        if self.expressions[named][0] == f.TYPE_VARIABLE:
            return named
        return self.instance(self.use(f.REFERENCES, named, line_of(node)), *arguments)

    def concatenation(self, left: int, right: int) -> int:
        if f.STRING in (self.expressions[left][0], self.expressions[right][0]):
            return self.string("{}{}", left, right)
        return self.first(left, right)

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

    def invoke(
        self, callee: int, name: str, arguments: Sequence[Argument], line: int, wanted: Wanted = 0
    ) -> int:
        return self.use_call(callee, name, self.arguments(callee, arguments, wanted), line)

    def arguments(self, callee: int, arguments: Sequence[Argument], wanted: Wanted) -> list[int]:
        """Lambdas come last, since the other arguments can tell what they receive."""
        values = [UNKNOWN] * len(arguments)
        order: Iterable[int] = range(len(arguments))
        if len(arguments) > 1:
            order = sorted(order, key=lambda at: arguments[at][1].type in self.lambda_types)
        for position in order:
            keyword, node = arguments[position]
            expected = partial(self._expected, callee, values, keyword or position, wanted)
            value = self.visit_as(node, expected)
            values[position] = self.add((f.KEYWORD, keyword, value)) if keyword else value
        return values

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

    def closure(self, parameters: Sequence[tuple[str, int]], body: Node | None, type: int) -> int:
        """A lambda whose expected `type` is known as far as it can be."""
        outer = self.result, self.returned, self.scope
        mark = self.locals.mark()
        for name, value in parameters:
            self.locals.declare(name, value)
        self.result, self.returned = partial(self.call_result, type), []
        result = self.first(self.visit_as(body, self.result), *self.returned)
        self.locals.undo(mark)
        self.result, self.returned, self.scope = outer
        return self.add((f.SIGNATURE, "", result))

    def call_result(self, callable: int) -> int:
        return self.add((v.RESULT, "", callable)) if callable else UNKNOWN

    def give_back(self, node: Node) -> int:
        for part in self.parts(node):
            self.returned.append(self.visit_as(part, self.result))
        return UNKNOWN
