"""Simple paths, shortest first, searched from both ends within a budget.

Each round grows the smaller side by one hop, so that the two sides together span the next length.
Where they meet, the layers are narrowed to the nodes that lie on a walk of that length, and only
those are enumerated. So a hub next to one end is not expanded while the other end is cheaper.
"""

from collections.abc import Callable, Iterable, Iterator

from relatix.graph.records import Stopped

Hop = Callable[[str], Iterable[str]]

SEARCH_STEPS = 2_000_000
"""Edges looked at, over the whole search."""
# Reading a node's edges from the store takes about as long as this many steps.
_STEPS_A_READ = 20


class _OutOfBudget(Exception):
    pass


def shortest_paths(
    source: str, target: str, successors: Hop, predecessors: Hop, max_depth: int, limit: int
) -> tuple[list[list[str]], Stopped]:
    """Up to `limit` paths of at most `max_depth` hops, and why the search stopped, if early."""
    if source == target:
        return [[source]], ""
    found: list[list[str]] = []
    try:
        for path in _Search(source, target, successors, predecessors).paths(max_depth):
            if len(found) == limit:
                return found, "limit"
            found.append(path)
    except _OutOfBudget:
        return found, "budget"
    return found, ""


class _Side:
    """The nodes that are exactly 0, 1, 2... hops from one end."""

    def __init__(self, end: str, hop: Hop) -> None:
        self.end = end
        self.hop = hop
        self.layers = [{end}]
        self.adjacent: dict[str, set[str]] = {}


class _Search:
    def __init__(self, source: str, target: str, successors: Hop, predecessors: Hop) -> None:
        self._forward = _Side(source, successors)
        self._backward = _Side(target, predecessors)
        self._steps = SEARCH_STEPS

    def paths(self, max_depth: int) -> Iterator[list[str]]:
        forward, backward = self._forward, self._backward
        for _ in range(max_depth):
            if len(forward.layers[-1]) <= len(backward.layers[-1]):
                self._grow(forward, backward.end)
            else:
                self._grow(backward, forward.end)
            if not forward.layers[-1] or not backward.layers[-1]:
                return
            if meeting := forward.layers[-1] & backward.layers[-1]:
                yield from self._walk([forward.end], self._steps_through(meeting))

    def _grow(self, side: _Side, other_end: str) -> None:
        reached: set[str] = set()
        for node in side.layers[-1] - {other_end}:
            adjacent = side.adjacent.get(node)
            if adjacent is None:
                adjacent = side.adjacent[node] = set(side.hop(node))
                self._spend(_STEPS_A_READ)
            self._spend(len(adjacent))
            reached |= adjacent
        reached.discard(side.end)
        side.layers.append(reached)

    def _steps_through(self, meeting: set[str]) -> list[dict[str, list[str]]]:
        """For each position in a path, the nodes that may follow each node there."""
        steps = self._narrowed(self._forward, meeting)[::-1]
        for preceding in self._narrowed(self._backward, meeting):
            following: dict[str, list[str]] = {}
            for node in sorted(preceding):
                for earlier in preceding[node]:
                    following.setdefault(earlier, []).append(node)
            steps.append(following)
        return steps

    def _narrowed(self, side: _Side, meeting: set[str]) -> list[dict[str, list[str]]]:
        """From the meeting back to the side's end, the hops that lead to the meeting."""
        steps, alive = [], meeting
        for layer in reversed(side.layers[:-1]):
            self._spend(len(layer))
            step = {
                node: sorted(onward)
                for node in layer
                if (onward := alive.intersection(side.adjacent.get(node, ())))
            }
            steps.append(step)
            alive = set(step)
        return steps

    def _walk(self, path: list[str], steps: list[dict[str, list[str]]]) -> Iterator[list[str]]:
        if len(path) > len(steps):
            yield path
            return
        following = steps[len(path) - 1].get(path[-1], ())
        self._spend(len(following) + 1)
        for node in following:
            if node not in path:
                yield from self._walk([*path, node], steps)

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise _OutOfBudget
