"""One hop against the flow: what depends directly on a node, and why."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from relatix.graph import GraphView, Node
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

BY_NAME = "\0"
"""Before a language and a name, it stands for a call of that name on an unknown receiver. All the
methods of the name share this one stop on the way to the callers, who may be thousands."""

_CACHED_NODES = 65_536
_CACHED_FILES = 1024
_CONSTRUCTORS = ("__init__", "__new__", "__construct", "constructor", "initialize")


class Hop(NamedTuple):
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

    def _of(self, node_id: str) -> Iterator[Hop]:
        index = self._index
        if node_id.startswith(BY_NAME):
            language, _, name = node_id[1:].partition(" ")
            can_call = language_check(self._code, Node(name, "method", {"language": language}))
            for caller, lines, _ in index.unresolved_callers(name):
                if can_call(file_of(caller)):
                    yield from self._at_lines(Hop(caller, MAY_CALL, lines, True))
            return
        node_type, props = index.node(node_id) or ("", {})
        holder = self.holder(node_id)
        holder_type = index.node_type(holder) if holder else ""
        owner = holder if node_type == "method" and holder_type == "class" else ""
        used = False
        for other, label, lines, other_type in index.incoming(node_id):
            if label == "imports":
                yield Hop(other, label, lines, True, faint=True)
            elif label not in (CONTAINS, "overrides"):
                used = True
                hop = Hop(other, label, lines)
                yield from [hop] if other_type in CALLABLE_TYPES else self._at_lines(hop)
        for other, label, lines, _ in index.possible_incoming(node_id):
            yield from self._at_lines(Hop(other, f"may {_verb(label)}", lines, True, owner))
        if holder_type in CALLABLE_TYPES:
            yield Hop(holder, CONTAINS)
        elif node_type == "method":
            yield from self._indirect_callers(node_id, props, owner, used)

    def _indirect_callers(
        self, method: str, props: dict[str, str], owner: str, used: bool
    ) -> Iterator[Hop]:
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

    def _at_lines(self, hop: Hop) -> Iterator[Hop]:
        """A use outside any function belongs to the variable or decorated symbol on its line."""
        user_type = self._index.node_type(hop.dependent)
        if user_type not in ("file", "class") or not hop.lines or hop.reason == "inherits":
            yield hop
            return
        spans = self._spans(file_of(hop.dependent))
        for line in line_numbers(hop.lines):
            inner = [span.id for span in spans if span.start <= line <= span.end]
            owner = inner[-1] if inner else hop.dependent
            if user_type == "file" or owner != hop.dependent:
                yield hop._replace(dependent=owner, lines=str(line))
            # What a class's body sets up need not matter to each user of the class.
            if user_type == "class" and self._index.node_type(owner) not in CALLABLE_TYPES:
                yield hop._replace(lines=str(line), possible=True)


def dependents_in(index: IndexReader) -> Dependents:
    """Kept between questions, because most long walks cross the same core."""
    return _dependents(index, index.version)


@lru_cache(maxsize=1)
def _dependents(index: IndexReader, _version: str) -> Dependents:
    return Dependents(index)


def _verb(label: str) -> str:
    return label.removesuffix("s")
