"""Walk from changed nodes to all that depends on them, proven hops first.

Only when nothing more is proven does the walk take the possible hops that it passed, so a node is
marked possible only if no proven chain leads to it.
"""

import heapq
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from relatix.graph import GraphView
from relatix.queries.drawing import line_numbers
from relatix.queries.services import Services
from relatix.queries.spans import Span, spans_in

MAX_REACHED = 100_000

# Reasons that are not an edge's label. Each reads "<node> <reason> <via>".
CONTAINS = "contains"
DISPATCHES = "dispatches to"
MAY_CALL = "may call"
MAY_RUN = "may run"
SHARES_FILE = "is beside changed top-level code in"

_STRUCTURE = ("contains", "imports", "overrides")
_FUNCTIONS = ("function", "method")


class Step(NamedTuple):
    possible: bool
    distance: int
    id: str
    reason: str
    """Empty for a change itself."""
    via: str
    lines: str


class Reach(NamedTuple):
    steps: list[Step]
    """Proven before possible, nearest first."""
    complete: bool


def reach(view: GraphView, starts: Iterable[Step], depth: int | None = None) -> Reach:
    walk = _Walk(view)
    waiting = sorted(starts)
    taken: dict[str, Step] = {}
    expanded: set[tuple[str, bool]] = set()
    while waiting and len(taken) < MAX_REACHED:
        step = heapq.heappop(waiting)
        # A node that was only passed through is walked again if it turns out to be affected itself.
        passing = step.reason == CONTAINS and walk.type_of(step.id) not in _FUNCTIONS
        if (step.id, passing) in expanded:
            continue
        expanded |= {(step.id, passing), (step.id, True)}
        hops = list(walk.outside_dependents(step.id) if passing else walk.dependents(step))
        if not passing or any(reason != CONTAINS for _, reason, _, _ in hops):
            taken.setdefault(step.id, step)
        distance = step.distance + (not passing or step.id in taken)
        if depth is not None and distance > depth:
            continue
        via = step.id if not passing or step.id in taken else step.via
        for other, reason, lines, possible in hops:
            if (other, False) not in expanded:
                hop = Step(possible or step.possible, distance, other, reason, via, lines)
                heapq.heappush(waiting, hop)
    return Reach(list(taken.values()), not waiting)


_Hop = tuple[str, str, str, bool]
"""The dependent, the reason, its lines, and whether the hop is only possible."""


class _Walk:
    def __init__(self, view: GraphView) -> None:
        self._view = view
        self._services = Services(view)
        self._has_links = any(True for _ in view.notes.links_under(""))
        self._spans = cache(lambda path: spans_in(view.nodes_in(path)))
        self._names_asked: set[str] = set()

    def type_of(self, node_id: str) -> str:
        return (self._view.index and self._view.index.node_type(node_id)) or ""

    def dependents(self, step: Step) -> Iterator[_Hop]:
        node_type = self.type_of(step.id)
        if node_type:
            yield from self._code_dependents(step, node_type)
        if self._has_links or self._services:
            yield from self.outside_dependents(step.id)

    def outside_dependents(self, node_id: str) -> Iterator[_Hop]:
        """Follow the links that people made, to this node and then to what holds it."""
        if self._has_links:
            for other, label, *_ in self._view.notes.adjacent(node_id, False):
                if not other.startswith("memory:"):
                    yield other, label, "", False
        if self.type_of(node_id) == "service":
            for other in self._view.adjacent(node_id, "in", "depends_on"):
                yield other, "depends_on", "", False
        elif holder := self._holder(node_id) or self._services.holding(node_id):
            yield holder, CONTAINS, "", False

    def _code_dependents(self, step: Step, node_type: str) -> Iterator[_Hop]:
        index, node_id = self._view.index, step.id
        assert index
        changed, used = not step.reason, False
        for other, label, lines, other_type in index.incoming(node_id):
            if label not in _STRUCTURE:
                used = True
                if other_type in _FUNCTIONS:
                    yield other, label, lines, False
                else:
                    yield from self._at_lines(other, label, lines, False)
            elif label == "overrides" and (changed or step.reason == label):
                yield other, label, lines, False
            elif label == "imports" and step.reason != label:
                yield other, label, lines, not changed
        for other, label, lines, _ in index.possible_incoming(node_id):
            yield from self._at_lines(other, MAY_CALL if label == "calls" else label, lines, True)
        if node_type == "file" and changed:
            yield from ((span.id, SHARES_FILE, "", True) for span in self._spans(node_id))
        if node_type in _FUNCTIONS or node_type == "class":
            yield from self._indirect_users(node_id, node_type, used)

    def _indirect_users(self, node_id: str, node_type: str, used: bool) -> Iterator[_Hop]:
        index = self._view.index
        assert index
        name = node_id.rpartition("::")[2].rpartition(".")[2]
        holder = self._holder(node_id)
        holder_type = self.type_of(holder)
        if holder_type in _FUNCTIONS:
            yield holder, CONTAINS, "", False
            return
        if node_type != "method":
            return
        for base, label, _, _ in index.outgoing(node_id):
            if label == "overrides":
                used = True
                yield base, DISPATCHES, "", False
        if name not in self._names_asked:
            self._names_asked.add(name)
            for caller, lines in index.unresolved_callers(name):
                yield from self._at_lines(caller, MAY_CALL, lines, True)
        # Operators, protocols and frameworks call methods that no code names.
        special = name.startswith("__") and name not in ("__init__", "__construct")
        if holder_type == "class" and (special or not used) and not name.lower().startswith("test"):
            yield holder, MAY_RUN, "", True

    def _at_lines(self, user: str, reason: str, lines: str, possible: bool) -> Iterator[_Hop]:
        """A use outside any function belongs to the variable or decorated symbol on its line."""
        user_type = self.type_of(user)
        if user_type not in ("file", "class") or not lines or reason == "inherits":
            yield user, reason, lines, possible
            return
        spans: list[Span] = self._spans(user.partition("::")[0])
        for line in line_numbers(lines):
            inner = [span.id for span in spans if span.start <= line <= span.end]
            owner = inner[-1] if inner else user
            yield owner, reason, str(line), possible
            if user_type == "class" and self.type_of(owner) == "variable":
                yield user, reason, str(line), possible

    def _holder(self, node_id: str) -> str:
        links = self._view.index.incoming(node_id) if self._view.index else ()
        return next((link[0] for link in links if link[1] == "contains"), "")
