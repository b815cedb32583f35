"""Walk from changed nodes to all that depends on them, proven hops first.

Only when nothing more is proven does the walk take the possible hops that it passed, so a node is
marked possible only if no proven chain leads to it.

In a large graph, possible hops that lead to hundreds of nodes lead nearly everywhere. The walk then
goes only as far as someone reads.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from relatix.graph import GraphView
from relatix.limits import LARGE_GRAPH_FUNCTIONS, MAX_IMPACT_NODES, MAX_POSSIBLE_IN_LARGE_GRAPH
from relatix.queries.impact.commands import Target
from relatix.queries.impact.dependents import (
    AT_LINES,
    CONTAINS,
    DISPATCHES,
    STOPS,
    Hop,
    dependents_in,
)
from relatix.queries.links import CALLABLE_TYPES
from relatix.queries.services import Services
from relatix.store.index_reader import IndexReader

_FAINT_DISTANCE = 1
_FEW_TESTS = 5

_HOLDS = "holds"
"""The hop to a class, file or service that is not itself affected, but may have links."""
# How much of a node's hops the walk takes depends on why it came there.
_ALL, _CALLERS_ONLY, _LINKS_ONLY = range(3)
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
    beyond: list[str]
    """Some of the nodes that an incomplete walk would have come to."""


def reach(
    view: GraphView, services: Services, starts: list[Step], depth: int | None, wanted: int
) -> Reach:
    """Where the possible nodes are too many, it stops with `wanted` of them and a few tests."""
    rules = _Rules(view, services)
    walk = _Walk(rules, starts, depth)
    room = MAX_IMPACT_NODES if depth else possible_room(view.index)
    may_be_too_many = room < MAX_IMPACT_NODES
    steps: dict[str, Step] = {}
    proven = possible = tests = 0
    for step in walk.steps():
        if step.id in steps:
            continue
        if MAX_IMPACT_NODES in (proven, possible):
            return Reach(list(steps.values()), walk.found, False, [])
        if may_be_too_many and possible >= (min(wanted, room) if tests >= _FEW_TESTS else room):
            beyond = _scout(rules, walk.passed(), dict(islice(steps.items(), proven)), room)
            if len(beyond) > room:
                return Reach(list(steps.values()), walk.found, False, beyond)
            may_be_too_many = False
        steps[step.id] = step
        proven += not step.possible
        possible += step.possible
        tests += len(rules.targets(step.id))
    return Reach(list(steps.values()), walk.found, True, [])


def possible_room(index: IndexReader | None) -> int:
    """How many possible nodes are worth walking through."""
    size = sum(map(index.count_of_type, CALLABLE_TYPES)) if index else 0
    return MAX_POSSIBLE_IN_LARGE_GRAPH if size > LARGE_GRAPH_FUNCTIONS else MAX_IMPACT_NODES


def _scout(rules: "_Rules", hops: Iterable[Hop], proven: dict[str, Step], most: int) -> list[str]:
    """The possible nodes behind `hops`, until they are more than `most`.

    Distance does not matter here, so it goes on from the shortest name. Those tend to be hubs, and
    a few reads then find hundreds of nodes.
    """
    seen: dict[str, None] = {}
    waiting: list[tuple[bool, int, str, str]] = []
    taken = {(step.id, _EXTENTS.get(step.reason, _ALL)) for step in proven.values()}
    while True:
        for hop in hops:
            node_id, reason = hop.dependent, hop.reason
            key = node_id, _EXTENTS.get(reason, _ALL)
            if key not in taken:
                taken.add(key)
                length = len(node_id) - node_id.rfind(":")
                heapq.heappush(waiting, (node_id[0] == AT_LINES, length, node_id, reason))
                if reason != _HOLDS and node_id[0] not in STOPS and node_id not in proven:
                    seen[node_id] = None
                    if len(seen) > most:
                        return list(seen)
        if not waiting:
            return list(seen)
        *_, node_id, reason = heapq.heappop(waiting)
        hops = rules.hops(Step(True, 0, node_id, reason, "", ""))


class _Walk:
    """Breadth first. A ring's hops are read only once all of the ring has been taken."""

    def __init__(self, rules: "_Rules", starts: list[Step], depth: int | None) -> None:
        self.found: dict[str, list[Hop]] = {}
        self._rules = rules
        self._depth = depth
        self._starts = starts
        self._walked: dict[str, int] = {}
        self._rings: defaultdict[tuple[bool, int], dict[tuple[str, int], tuple[Hop, str]]]
        self._rings = defaultdict(dict)
        for start in sorted(starts):
            key = start.id, _EXTENTS.get(start.reason, _ALL)
            self._rings[start[:2]].setdefault(key, (_hop_to(start), start.via))

    def steps(self) -> Iterator[Step]:
        while self._rings:
            rank, listed = min(self._rings), []
            while rank in self._rings:
                stops = []
                for step in self._take(rank):
                    if self._is_listed(step):
                        listed.append(step)
                        yield step._replace(reason=CONTAINS) if step.reason == _HOLDS else step
                    else:
                        stops.append(step)
                # What lies behind a stop that is not listed belongs to the same ring.
                for step in stops:
                    self._queue(step, step.via, step.distance)
            for step in listed:
                self._queue(step, step.id, step.distance + 1)

    def passed(self) -> Iterator[Hop]:
        """Every hop that the walk has seen so far."""
        yield from map(_hop_to, self._starts)
        for hops in self.found.values():
            yield from hops

    def _take(self, rank: tuple[bool, int]) -> Iterator[Step]:
        ring = self._rings.pop(rank)
        for node_id, extent in sorted(ring):
            if extent < self._walked.get(node_id, _LINKS_ONLY + 1):
                self._walked[node_id] = extent
                hop, via = ring[node_id, extent]
                yield Step(*rank, node_id, hop.reason, via, hop.lines)

    def _is_listed(self, step: Step) -> bool:
        if step.reason == _HOLDS:
            return any(hop.reason != _HOLDS for hop in self._rules.hops(step))
        return step.id[0] not in STOPS

    def _queue(self, step: Step, via: str, distance: int) -> None:
        hops = self.found[step.id] = self._rules.hops(step)
        if self._depth and distance > self._depth:
            return
        for hop in hops:
            ring = self._rings[step.possible or hop.possible, distance]
            ring.setdefault((hop.dependent, _EXTENTS.get(hop.reason, _ALL)), (hop, via))


def _hop_to(step: Step) -> Hop:
    return Hop(step.id, step.reason, step.lines)


class _Rules:
    """Which hops lead on from a step."""

    def __init__(self, view: GraphView, services: Services) -> None:
        self._view = view
        self._code = dependents_in(view.index) if view.index else None
        self._services = services
        self._has_links = bool(view.notes.edge_count())

    def targets(self, node_id: str) -> list[Target]:
        return self._code.targets(node_id) if self._code else []

    def hops(self, step: Step) -> list[Hop]:
        extent = _EXTENTS.get(step.reason, _ALL)
        hops = self._code.of(step.id) if self._code and extent != _LINKS_ONLY else []
        if extent == _CALLERS_ONLY:
            # An override that calls its base through `super` is not dispatched to a sibling.
            siblings = self._view.adjacent(step.id, "in", "overrides")
            hops = [hop for hop in hops if hop.dependent not in siblings or hop.reason != "calls"]
        if step.possible or step.distance > _FAINT_DISTANCE:
            hops = [hop for hop in hops if not hop.faint]
        if self._code and step.reason in ("", "overrides"):
            hops = [*hops, *self._code.of_change(step.id)]
        if (self._has_links or self._services) and step.id[0] not in STOPS:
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
