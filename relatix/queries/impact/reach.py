"""Walk from changed nodes to all that depends on them, proven hops first.

Only when nothing more is proven does the walk take the possible hops that it passed, so a node is
marked possible only if no proven chain leads to it.
"""

import heapq
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from relatix.graph import GraphView
from relatix.queries.impact.dependents import BY_NAME, CONTAINS, Hop, dependents_in
from relatix.queries.services import Services

MAX_PROVEN = 100_000
MAX_POSSIBLE = 10_000
_FAINT_DISTANCE = 1

_HOLDS = "holds"
"""The hop to a class, file or service that is not itself affected, but may have links."""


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
    queued: dict[tuple[str, bool], tuple[bool, int]] = {}
    walked: set[tuple[str, bool]] = set()
    room = {False: MAX_PROVEN, True: MAX_POSSIBLE}
    while waiting and room[waiting[0].possible]:
        step = heapq.heappop(waiting)
        # A node that was only touched is walked again if it turns out to be affected itself.
        touched = step.reason in (_HOLDS, "imports")
        if (step.id, touched) in walked:
            continue
        walked.update([(step.id, touched), (step.id, True)])
        hops = list(walk.links(step.id)) if touched else walk.hops(step)
        found[step.id] = hops
        if _is_listed(step, hops):
            room[step.possible] -= 1
            steps.setdefault(
                step.id, step._replace(reason=CONTAINS) if step.reason == _HOLDS else step
            )
            via, distance = step.id, step.distance + 1
        else:
            via, distance = step.via, step.distance
        for other, reason, lines, possible, _, _ in hops if distance <= (depth or distance) else ():
            key, rank = (
                (other, reason in (_HOLDS, "imports")),
                (possible or step.possible, distance),
            )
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

    def hops(self, step: Step) -> list[Hop]:
        hops = self._code.of(step.id) if self._code else []
        if step.possible or step.distance > _FAINT_DISTANCE:
            hops = [hop for hop in hops if not hop.faint]
        if self._code and step.reason in ("", "overrides"):
            hops = [*hops, *self._code.of_change(step.id)]
        if (self._has_links or self._services) and not step.id.startswith(BY_NAME):
            hops = [*hops, *self.links(step.id)]
        return hops

    def links(self, node_id: str) -> Iterator[Hop]:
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
