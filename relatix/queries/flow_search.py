"""Path search over the flow of control, between sets of nodes, with hop rules that can widen."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable
from itertools import pairwise

from relatix.graph import GraphView
from relatix.graph.paths import shortest_paths
from relatix.queries.links import (
    Hop,
    Side,
    file_of,
    flow_hops,
    is_test,
    label_rank,
    possible_hops,
    stored_hops,
)

_DETOUR_HOPS = 2
# Paths of one length are ranked among this many times as many as are wanted.
_RANKED_PER_PATH = 8
# Stand-ins before all starts and after all goals.
_BEFORE, _AFTER = "\0before", "\0after"


class FlowSearch:
    def __init__(
        self,
        graph: GraphView,
        labels: Collection[str],
        *,
        source_id: str,
        follow_notes: bool,
        through_tests: bool,
        max_depth: int,
    ) -> None:
        self._graph = graph
        self._labels = labels
        self._follow_notes = follow_notes
        self._source_id = source_id
        self._through_tests = through_tests
        self._max_depth = max_depth
        self._possible = False
        self._guesses: dict[tuple[str, Side], list[Hop]] = defaultdict(list)
        self._hops: dict[tuple[str, Side], dict[str, Hop]] = {}
        self._connects: dict[tuple[tuple[str, ...], ...], bool] = {}

    def allow_possible(self) -> None:
        """From now on, also cross stored callables and ambiguous requests."""
        self._possible = True
        self._forget()

    def allow_guesses(self, guesses: Iterable[tuple[str, Hop]]) -> None:
        """From now on, also take these hops from these callers."""
        for caller, hop in guesses:
            self._guesses[caller, "out"].append(hop)
            self._guesses[hop.far, "in"].append(Hop(caller, "in", hop.label, hop.lines, True))
        self._forget()

    def hops(self, node_id: str, side: Side) -> dict[str, Hop]:
        """The most telling hop to each next node."""
        known = self._hops.get((node_id, side))
        if known is None:
            ranked = sorted(self._all_hops(node_id, side), key=_weakness, reverse=True)
            known = self._hops[node_id, side] = {hop.far: hop for hop in ranked}
        return known

    def hop(self, source: str, target: str) -> Hop:
        return self.hops(source, "out")[target]

    def connects(self, starts: list[str], goals: list[str]) -> bool:
        ends = tuple(starts), tuple(goals)
        if ends not in self._connects:
            self._connects[ends] = self._search(starts, goals, self._max_depth, 0)[1] == "limit"
        return self._connects[ends]

    def paths(
        self, starts: list[str], goals: list[str], limit: int, *, detours: bool
    ) -> tuple[list[list[str]], str]:
        """The shortest paths, calls before references, and why the search stopped, if early."""
        depth = self._max_depth
        if not detours and self.connects(starts, goals):
            shortest = next(d for d in range(depth + 1) if self._search(starts, goals, d, 0)[1])
            depth = min(shortest + _DETOUR_HOPS, depth)
        found, stopped = self._search(starts, goals, depth, limit * _RANKED_PER_PATH)
        found.sort(key=self._cost)
        return found[:limit], "limit" if len(found) > limit else stopped

    def distances(self, ends: list[str], side: Side, most: int) -> dict[str, int]:
        """About `most` of the nodes that `ends` reach: product code first, nearest first."""
        distances = dict.fromkeys(ends, 0)
        waiting, tests = deque(ends), deque[tuple[str, int]]()
        while (waiting or tests) and len(distances) - len(ends) < most:
            if waiting:
                near = waiting.popleft()
            else:
                near, distance = tests.popleft()
                if near in distances:
                    continue
                distances[near] = distance
            for far in sorted(self.hops(near, side)) if distances[near] < self._max_depth else ():
                if far in distances:
                    continue
                if is_test(self._graph, file_of(far)):
                    tests.append((far, distances[near] + 1))
                else:
                    distances[far] = distances[near] + 1
                    waiting.append(far)
        return distances

    def _search(
        self, starts: list[str], goals: list[str], depth: int, limit: int
    ) -> tuple[list[list[str]], str]:
        first, last = set(starts), set(goals)

        def successors(node_id: str) -> Iterable[str]:
            if node_id == _BEFORE:
                return first
            return [_AFTER] if node_id in last else self.hops(node_id, "out").keys() - first

        def predecessors(node_id: str) -> Iterable[str]:
            if node_id == _AFTER:
                return last
            return [_BEFORE] if node_id in first else self.hops(node_id, "in").keys() - last

        found, stopped = shortest_paths(_BEFORE, _AFTER, successors, predecessors, depth + 2, limit)
        return [path[1:-1] for path in found], stopped

    def _all_hops(self, node_id: str, side: Side) -> list[Hop]:
        graph = self._graph
        hops = flow_hops(graph, node_id, side, self._labels) + self._guesses[node_id, side]
        if self._follow_notes:
            written = set(graph.notes.adjacent(node_id, side == "out"))
            stored = stored_hops(graph, node_id, side) if written else []
            hops += (hop for hop in stored if (hop.far, hop.label) in written)
        if self._possible:
            hops += (h for h in possible_hops(graph, node_id, side) if h.label in self._labels)
        hops = [hop for hop in hops if not self._only_names_a_member(node_id, hop)]
        return hops if self._through_tests else [h for h in hops if not is_test(graph, h.far)]

    def _only_names_a_member(self, near: str, hop: Hop) -> bool:
        """A class body that marks or wraps a method does not run it when the class is used."""
        owner, member = (near, hop.far) if hop.side == "out" else (hop.far, near)
        return (
            hop.label == "references"
            and member.startswith(f"{owner}.")
            and owner != self._source_id
            and self._graph.require(owner).type == "class"
        )

    def _cost(self, path: list[str]) -> tuple[int, int, int]:
        hops = [self.hop(*pair) for pair in pairwise(path)]
        references = sum(hop.label == "references" for hop in hops)
        return len(hops), sum(hop.possible for hop in hops), references

    def _forget(self) -> None:
        self._hops.clear()
        self._connects.clear()


def _weakness(hop: Hop) -> tuple[bool, int, str]:
    return hop.possible, *label_rank(hop.label)
