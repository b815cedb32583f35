"""One hop against the flow: what depends directly on a node, and why."""

from collections.abc import Iterator
from functools import lru_cache

import msgspec

from relatix.graph import GraphView
from relatix.graph.notes import Notes
from relatix.queries.drawing import line_numbers
from relatix.queries.impact.selection import Selector
from relatix.queries.links import CALLABLE_TYPES, file_of, language_check
from relatix.queries.spans import spans_in
from relatix.store.index_reader import IndexReader
from relatix.store.memory import MemoryRows

# Reasons that are not an edge's label. Each reads "<dependent> <reason> <node>".
CONTAINS = "contains"
DISPATCHES = "dispatches to"
MAY_CALL = "may call"
MAY_RUN = "may run"
SHARES_FILE = "is beside changed top-level code in"

# Stops are no nodes. They stand for hops that are dear to read, until a walk comes to them.
# Each starts with a lone surrogate, which no id can hold.
BY_NAME = "\ud800"
"""Before a language and a name: the calls of that name on an unknown receiver. All the methods of
the name share this one stop on the way to the callers, who may be thousands."""
AT_LINES = "\ud801"
"""Before a reason, lines and a file or class: the symbols on those lines of it."""
STOPS = (BY_NAME, AT_LINES)

_CACHED_NODES = 65_536
_CACHED_FILES = 1024
_CONSTRUCTORS = ("__init__", "__new__", "__construct", "constructor", "initialize")


class Hop(msgspec.Struct, frozen=True, gc=False):
    dependent: str
    reason: str
    lines: str = ""
    possible: bool = False
    needs: str = ""
    """A class without an instance of which the hop is never taken."""
    faint: bool = False
    """So weak a sign that it counts only at the change and its proven, direct users."""


class Dependents:
    """The hops of one version of the index."""

    def __init__(self, index: IndexReader) -> None:
        self._index = index
        self._code = GraphView(Notes(MemoryRows(), 0, index), index)
        self.targets = Selector(self._code).targets
        """What to run so that a node of test code runs."""
        self.of = lru_cache(_CACHED_NODES)(lambda node_id: list(self._of(node_id)))
        self._spans = lru_cache(_CACHED_FILES)(lambda path: spans_in(self._code.nodes_in(path)))

    def of_change(self, node_id: str) -> Iterator[Hop]:
        """What only a change to the node itself concerns, and not a change that passes through."""
        for other, label, lines, _ in self._index.incoming(node_id):
            if label in ("overrides", "imports"):
                yield Hop(other, label, lines)
        if self._index.node_type(node_id) == "file":
            yield from (Hop(span.id, SHARES_FILE, "", True) for span in self._spans(node_id))

    def holder(self, node_id: str) -> str:
        links = self._index.incoming(node_id)
        return next((link[0] for link in links if link[1] == CONTAINS), "")

    def users(self, node_id: str) -> list[str]:
        """The direct dependents, with no stop among them."""
        found = []
        for hop in self.of(node_id):
            found += self.users(hop.dependent) if hop.dependent[0] in STOPS else [hop.dependent]
        return found

    def _of(self, node_id: str) -> Iterator[Hop]:
        if node_id[0] == BY_NAME:
            return self._by_name(*node_id[1:].split(" ", 1))
        if node_id[0] == AT_LINES:
            return self._at_lines(*node_id[1:].split("\0", 2))
        return self._of_node(node_id)

    def _by_name(self, language: str, name: str) -> Iterator[Hop]:
        can_call = language_check(self._code, language)
        for caller, lines, caller_type in self._index.unresolved_callers(name):
            if can_call(file_of(caller)):
                yield Hop(self._user(caller, caller_type, MAY_CALL, lines), MAY_CALL, lines, True)

    def _of_node(self, node_id: str) -> Iterator[Hop]:
        index = self._index
        node_type, holder = index.node_type(node_id), self.holder(node_id)
        holder_type = index.node_type(holder) if holder else ""
        owner = holder if node_type == "method" and holder_type == "class" else ""
        used = False
        for other, label, lines, other_type in index.incoming(node_id):
            if label == "imports":
                yield Hop(other, label, lines, True, faint=True)
            elif label not in (CONTAINS, "overrides"):
                used = True
                yield Hop(self._user(other, other_type, label, lines), label, lines)
        for other, label, lines, other_type in index.possible_incoming(node_id):
            reason = f"may {label.removesuffix('s')}"
            yield Hop(self._user(other, other_type, reason, lines), reason, lines, True, owner)
        if holder_type in CALLABLE_TYPES:
            yield Hop(holder, CONTAINS)
        elif node_type == "method":
            yield from self._indirect_callers(node_id, owner, used)

    def _indirect_callers(self, method: str, owner: str, used: bool) -> Iterator[Hop]:
        props = (self._index.node(method) or ("", {}))[1]
        name = props.get("name", "")
        if name in _CONSTRUCTORS and used:
            # Whoever is handed the class may construct it.
            yield Hop(owner or self.holder(method), MAY_RUN, "", True)
            return
        bases = [link[0] for link in self._index.outgoing(method) if link[1] == "overrides"]
        yield from (Hop(base, DISPATCHES, "", False, owner) for base in bases)
        yield Hop(f"{BY_NAME}{props.get('language')} {name}", MAY_CALL, "", True, owner)
        if props.get("test") == "true" and name.lower().startswith(("test", "setup", "teardown")):
            return
        # Operators and frameworks run methods with no call that names them.
        if owner and (name.startswith("__") or not (used or bases)):
            yield Hop(owner, MAY_RUN, "", True)
        elif owner and "start_line" in props:
            # It is decorated, perhaps as a property, and reads on unknown receivers are not kept.
            yield Hop(owner, MAY_RUN, "", True, faint=True)

    def _user(self, user: str, known_type: str, reason: str, lines: str) -> str:
        """A use outside any function belongs to the variable or decorated symbol on its line."""
        outside = (known_type or self._index.node_type(user)) in ("file", "class")
        if outside and lines and reason != "inherits":
            return f"{AT_LINES}{reason}\0{lines}\0{user}"
        return user

    def _at_lines(self, reason: str, lines: str, user: str) -> Iterator[Hop]:
        spans, in_class = self._spans(file_of(user)), self._index.node_type(user) == "class"
        for line in line_numbers(lines):
            owner = next((id for start, end, id in reversed(spans) if start <= line <= end), user)
            if not in_class or owner != user:
                yield Hop(owner, reason, str(line))
            # What a class's body sets up need not matter to each user of the class.
            if in_class and self._index.node_type(owner) not in CALLABLE_TYPES:
                yield Hop(user, reason, str(line), True)


def dependents_in(index: IndexReader) -> Dependents:
    """Kept between questions, because most long walks cross the same core."""
    return _dependents(index, index.version)


@lru_cache(maxsize=1)
def _dependents(index: IndexReader, _version: str) -> Dependents:
    return Dependents(index)
