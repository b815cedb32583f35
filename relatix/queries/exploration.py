"""Walks outwards from some nodes of any graph, for subgraphs and traversals."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from typing import NamedTuple

from relatix.graph import Edge, GraphView, Node
from relatix.graph.layout import MEMORY_TYPE
from relatix.graph.records import Direction
from relatix.limits import MAX_EXPLORED_EDGES
from relatix.queries.links import is_memory


class Step(NamedTuple):
    """An edge that was followed from a node that had been reached."""

    near: str
    far: str
    edge: Edge
    first: bool
    """This is how `far` was reached."""


class Exploration(NamedTuple):
    hops: dict[str, int]
    """Each node's distance from the nearest start, nearest first."""
    steps: list[Step]
    """Breadth first, each edge once."""
    complete: bool
    """False if the walk ran out of its budget."""


def hidden_memories(graph: GraphView, starts: Sequence[Node]) -> Callable[[str], bool]:
    """Tells which nodes to leave out: memories, unless the walk starts at one."""
    wanted = any(start.type == MEMORY_TYPE for start in starts)
    if wanted or not graph.notes.count_of_type(MEMORY_TYPE):
        return lambda _: False
    return cache(partial(is_memory, graph))


def explore(
    graph: GraphView,
    starts: Sequence[Node],
    depth: int,
    direction: Direction = "both",
    labels: Collection[str] | str | None = None,
) -> Exploration:
    is_hidden = hidden_memories(graph, starts)
    hops = {start.id: 0 for start in starts}
    steps: dict[tuple[str, str, str], Step] = {}
    waiting = list(hops)
    for near in waiting:
        if hops[near] == depth:
            break
        if len(steps) >= MAX_EXPLORED_EDGES:
            return Exploration(hops, list(steps.values()), complete=False)
        for edge in graph.edges(near, direction, labels):
            far = edge.target if edge.source == near else edge.source
            if edge.origin != "index" and is_hidden(far):
                continue
            step = Step(near, far, edge, first=far not in hops)
            steps.setdefault((edge.source, edge.target, edge.label), step)
            if step.first:
                hops[far] = hops[near] + 1
                waiting.append(far)
    return Exploration(hops, list(steps.values()), complete=True)
