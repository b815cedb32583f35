"""Walk from changed nodes to all that depends on them, proven hops first.

Only when nothing more is proven does the walk take the possible hops that it passed, so a node is
marked possible only if no proven chain leads to it.
"""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from relatix.graph import GraphView
from relatix.limits import (
    LARGE_GRAPH_FUNCTIONS,
    MAX_IMPACT_NODES,
    MAX_POSSIBLE_IN_LARGE_GRAPH,
    PAGE_ROWS,
)
from relatix.queries.impact.dependents import BY_NAME, CONTAINS, DISPATCHES, Hop, dependents_in
from relatix.queries.links import CALLABLE_TYPES
from relatix.queries.services import Services
from relatix.store.index_reader import IndexReader

_FAINT_DISTANCE = 1

_HOLDS = "holds"
"""The hop to a class, file or service that is not itself affected, but may have links."""
# How much of a node's hops the walk takes depends on why it came there.
_LINKS_ONLY, _CALLERS_ONLY, _ALL = range(3)
_EXTENTS = {_HOLDS: _LINKS_ONLY, "imports": _LINKS_ONLY, DISPATCHES: _CALLERS_ONLY}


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
    hops: dict[str, list[Hop]]
    """Those that the walk found at each node."""
    complete: bool


def reach(view: GraphView, starts: Iterable[Step], depth: int | None = None) -> Reach:
    walk = _Walk(view)
    waiting = sorted(starts)
    steps: dict[str, Step] = {}
    found: dict[str, list[Hop]] = {}
    queued: dict[tuple[str, int], tuple[bool, int]] = {}
    walked: dict[str, int] = {}
    room = {False: MAX_IMPACT_NODES, True: possible_room(None if depth else view.index)}
    suspected: set[str] = set()
    """What possible nodes lead to. Counting these shows early that the room will not do."""
    has_test = False
    """Until it has one, the walk cannot tell which suite to run."""
    while waiting and room[waiting[0].possible] > len(suspected) * has_test:
        step = heapq.heappop(waiting)
        extent = _EXTENTS.get(step.reason, _ALL)
        if extent <= walked.get(step.id, -1):
            continue
        walked[step.id] = extent
        suspected.discard(step.id)
        hops = found[step.id] = walk.hops(step, extent)
        via, distance = step.via, step.distance
        if _is_listed(step, hops):
            room[step.possible] -= 1
            listed = step._replace(reason=CONTAINS) if step.reason == _HOLDS else step
            steps.setdefault(step.id, listed)
            has_test = has_test or walk.is_runnable(step.id)
            via, distance = step.id, distance + 1
        if depth and distance > depth:
            continue
        for other, reason, lines, possible, _, _ in hops:
            key, rank = (other, _EXTENTS.get(reason, _ALL)), (possible or step.possible, distance)
            if key not in queued or rank < queued[key]:
                queued[key] = rank
                heapq.heappush(waiting, Step(*rank, other, reason, via, lines))
                if step.possible and other not in walked and _is_sure_to_be_listed(other, reason):
                    suspected.add(other)
                    if has_test and len(suspected) > room[True]:
                        break
    for step in heapq.nsmallest(PAGE_ROWS, waiting) if suspected else ():
        if _is_sure_to_be_listed(step.id, step.reason):
            steps.setdefault(step.id, step)
    return Reach(list(steps.values()), found, not waiting)


def possible_room(index: IndexReader | None) -> int:
    """In a large graph, possible hops that lead to hundreds of nodes lead nearly everywhere."""
    size = sum(map(index.count_of_type, CALLABLE_TYPES)) if index else 0
    return MAX_POSSIBLE_IN_LARGE_GRAPH if size > LARGE_GRAPH_FUNCTIONS else MAX_IMPACT_NODES


def _is_sure_to_be_listed(node_id: str, reason: str) -> bool:
    return reason != _HOLDS and not node_id.startswith(BY_NAME)


def _is_listed(step: Step, hops: list[Hop]) -> bool:
    if step.reason == _HOLDS:
        return any(hop.reason != _HOLDS for hop in hops)
    return not step.id.startswith(BY_NAME)


class _Walk:
    def __init__(self, view: GraphView) -> None:
        self._view = view
        self._code = dependents_in(view.index) if view.index else None
        self._services = Services(view)
        self._has_links = bool(view.notes.counts()[1])

    def is_runnable(self, node_id: str) -> bool:
        return bool(self._code and self._code.targets(node_id))

    def hops(self, step: Step, extent: int) -> list[Hop]:
        hops = self._code.of(step.id) if self._code and extent != _LINKS_ONLY else []
        if extent == _CALLERS_ONLY:
            # An override that calls its base through `super` is not dispatched to a sibling.
            siblings = self._view.adjacent(step.id, "in", "overrides")
            hops = [hop for hop in hops if hop.dependent not in siblings or hop.reason != "calls"]
        if step.possible or step.distance > _FAINT_DISTANCE:
            hops = [hop for hop in hops if not hop.faint]
        if self._code and step.reason in ("", "overrides"):
            hops = [*hops, *self._code.of_change(step.id)]
        if (self._has_links or self._services) and not step.id.startswith(BY_NAME):
            hops = [*hops, *self._links(step.id)]
        return hops

    def _links(self, node_id: str) -> Iterator[Hop]:
        """Follow the links that people made, to this node and then to what holds it."""
        if self._has_links:
            for other, label in self._view.notes.adjacent(node_id, False):
                if not other.startswith("memory:"):
                    yield Hop(other, label)
        service = self._services.holding(node_id)
        if service == node_id:
            dependents = sorted(self._view.adjacent(node_id, "in", "depends_on"))
            yield from (Hop(other, "depends_on") for other in dependents)
            return
        holder = self._code.holder(node_id) if self._code and self._has_links else ""
        if holder or service:
            yield Hop(holder or service, _HOLDS)
