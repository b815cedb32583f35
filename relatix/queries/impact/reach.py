"""Walk from changed nodes to all that depends on them, proven hops first.

Only when nothing more is proven does the walk take the possible hops that it passed, so a node is
marked possible only if no proven chain leads to it.
"""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from relatix.graph import GraphView
from relatix.queries.impact.dependents import BY_NAME, CONTAINS, DISPATCHES, Hop, dependents_in
from relatix.queries.links import CALLABLE_TYPES
from relatix.queries.services import Services

MAX_WALKED = 20_000
MAX_POSSIBLE_IN_LARGE_GRAPH = 500
"""In a graph too large to walk whole, possible hops that lead this far lead nearly everywhere.
The walk stops, and the whole suite is the answer."""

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
    size = sum(map(view.index.count_of_type, CALLABLE_TYPES)) if view.index else 0
    hopeless = size > MAX_WALKED // 2 and depth is None
    room = {False: MAX_WALKED, True: MAX_POSSIBLE_IN_LARGE_GRAPH if hopeless else MAX_WALKED}
    while waiting and room[waiting[0].possible]:
        step = heapq.heappop(waiting)
        extent = _EXTENTS.get(step.reason, _ALL)
        if extent <= walked.get(step.id, -1):
            continue
        walked[step.id] = extent
        hops = found[step.id] = walk.hops(step, extent)
        via, distance = step.via, step.distance
        if _is_listed(step, hops):
            room[step.possible] -= 1
            listed = step._replace(reason=CONTAINS) if step.reason == _HOLDS else step
            steps.setdefault(step.id, listed)
            via, distance = step.id, distance + 1
        if depth and distance > depth:
            continue
        for other, reason, lines, possible, _, _ in hops:
            key, rank = (other, _EXTENTS.get(reason, _ALL)), (possible or step.possible, distance)
            if key not in queued or rank < queued[key]:
                queued[key] = rank
                heapq.heappush(waiting, Step(*rank, other, reason, via, lines))
    return Reach(list(steps.values()), found, not waiting)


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
