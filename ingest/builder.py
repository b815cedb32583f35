"""The words in which a language writes down a file's facts."""

from collections.abc import Iterable

from ingest import facts as f
from ingest.budgets import MAX_STRING_LENGTH
from ingest.facts import UNKNOWN, Declaration, Expression, Symbol, Use
from ingest.locals import Locals


class FactsBuilder:
    # Past 30 attributes in its dict, Python reads all of an object's attributes more slowly.
    __slots__ = (
        "__dict__",
        "declarations",
        "expressions",
        "locals",
        "owner",
        "path",
        "positions",
        "scope",
        "shares",
        "symbols",
        "uses",
    )

    def __init__(self, path: str) -> None:
        self.path = path
        self.positions: dict[Expression, int] = {(UNKNOWN, ""): UNKNOWN}
        self.expressions: list[Expression] = [(UNKNOWN, "")]
        self.declarations: list[Declaration] = []
        self.symbols: dict[str, Symbol] = {}
        self.uses: list[Use] = []
        self.shares: set[str] = set()
        self.locals = Locals(self.union)
        self.owner = ""
        """The symbol that uses are credited to; empty for the file."""
        self.scope = self.enclose(self.space(""), UNKNOWN)
        """Where names that are not local are looked up."""

    def add(self, expression: Expression) -> int:
        """The position of `(operator, text, *operands)`. Equal expressions share one."""
        unused = len(self.expressions)
        position = self.positions.setdefault(expression, unused)
        if position == unused:
            self.expressions.append(expression)
        return position

    def space(self, name: str) -> int:
        return self.add((f.SPACE, name))

    def enclose(self, members: int, outer: int) -> int:
        """A scope that shows the members of a space, module or instance before `outer`."""
        return self.add((f.SCOPE, "", members, outer))

    def name(self, name: str, operator: int = f.NAME) -> int:
        return self.add((operator, name, self.scope))

    def member(self, receiver: int, name: str, operator: int = f.MEMBER) -> int:
        return self.add((operator, name, receiver)) if receiver else UNKNOWN

    def declared(self, declaration: Declaration, operator: int = f.MEMBER) -> int:
        """The expression for something that this file declares."""
        return self.add((operator, declaration.name, self.add((f.SPACE, declaration.space))))

    def call(self, callee: int, *arguments: int) -> int:
        """A call's result, with no edge; `use(CALLS, ...)` makes it a written call."""
        return self.add((f.CALL, "", callee) + arguments) if callee else UNKNOWN

    def call_method(self, receiver: int, name: str, *arguments: int) -> int:
        if not receiver:
            return UNKNOWN
        return self.add((f.CALL, "", self.add((f.CALLEE_MEMBER, name, receiver))) + arguments)

    def instance(self, type: int, *arguments: int) -> int:
        return self.add((f.INSTANCE, "", type) + arguments) if type else UNKNOWN

    def library_instance(self, name: str, *arguments: int) -> int:
        return self.add((f.INSTANCE, "", self.add((f.LIBRARY, name))) + arguments)

    def string(self, content: str, *interpolated: int) -> int:
        if len(content) > MAX_STRING_LENGTH:
            return self.add((f.STRING, "{}", UNKNOWN))
        return self.add((f.STRING, content) + interpolated)

    def union(self, members: Iterable[int]) -> int:
        return self._combine(f.UNION, members)

    def first(self, *alternatives: int) -> int:
        return self._combine(f.FIRST, alternatives)

    def intersection(self, members: Iterable[int]) -> int:
        return self._combine(f.INTERSECTION, members)

    def _combine(self, operator: int, members: Iterable[int]) -> int:
        known: dict[int, None] = {}
        last = UNKNOWN
        for member in members:
            if member:
                known[member], last = None, member
        return self.add((operator, "", *known)) if len(known) > 1 else last

    def type_variable(self, name: str, declarer: str, bound: int = UNKNOWN) -> int:
        return self.add((f.TYPE_VARIABLE, f"{declarer}.{name}", bound))

    def self_type(self, instance: int) -> int:
        """The receiver inside a class: a result of this type takes the caller's own class."""
        return self.add((f.TYPE_VARIABLE, "Self", instance))

    def declare(self, declaration: Declaration) -> Declaration:
        """Record a declaration. Its fields can still be filled in afterwards."""
        self.declarations.append(declaration)
        return declaration

    def use(self, kind: int, expression: int, line: int) -> int:
        if expression:
            self.uses.append((self.owner, kind, expression, line))
        return expression

    def use_call(self, callee: int, name: str, arguments: Iterable[int], line: int) -> int:
        """A written call. If the callee stays unknown, the call is kept under `name`."""
        callee = callee or self.add((f.MEMBER, name, UNKNOWN))
        call = self.add((f.CALL, name, callee, *arguments))
        self.uses.append((self.owner, f.CALLS, call, line))
        return call
