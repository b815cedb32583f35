"""Lays merged paths out as lanes that fork and join, read from top to bottom.

Each node and each edge gets a row, so every hop has room for its label however many paths share
it. An edge's row is just below its source, or after a fork, just above its target.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from relatix.queries.drawing import DrawnEdge

Cell = tuple[str, DrawnEdge | None]
"""Two characters, and the edge that they belong to."""


class LaneRow(NamedTuple):
    kind: Literal["node", "hop", "return", "line"]
    """A `return` is a hop to a node further up, and a `line` has no text."""
    cells: list[Cell]
    below: list[Cell]
    """The lanes that pass beside the row's further lines."""
    node: str = ""
    edge: DrawnEdge | None = None


def lay_out(nodes: Sequence[str], edges: Sequence[DrawnEdge]) -> Iterator[LaneRow]:
    """Rows for a flow whose `nodes` come in order of preference, the best path's first."""
    order = _downward_order(nodes, edges)
    rank = {node: number for number, node in enumerate(order)}
    lanes: list[DrawnEdge | None] = []
    forked: list[DrawnEdge] = []
    for node in order:
        arriving = [lane for lane, edge in enumerate(lanes) if edge and edge.target == node]
        for lane in arriving:
            if lanes[lane] in forked:
                yield from _hop(lanes, lane)
        if len(arriving) > 1:
            yield _bend(lanes, arriving, "┴", "╯")
        for lane in arriving:
            lanes[lane] = None

        own = arriving[0] if arriving else _free_lane(lanes, 0)
        leaving = [edge for edge in edges if edge.source == node]
        onward = sorted(
            (edge for edge in leaving if rank[edge.target] > rank[node]),
            key=lambda edge: rank[edge.target],
        )
        lanes[own] = onward[0] if onward else None
        yield LaneRow("node", _marked(lanes, own, "● "), _passing(lanes), node=node)
        for edge in leaving:
            if edge not in onward:
                yield LaneRow("return", _passing(lanes), _passing(lanes), edge=edge)

        forks = [own]
        for edge in onward[1:]:
            forks.append(_free_lane(lanes, own))
            lanes[forks[-1]] = edge
        if len(forks) > 1:
            forked += onward
            yield _bend(lanes, forks, "┬", "╮")
        elif onward:
            yield from _hop(lanes, own)
        while lanes and lanes[-1] is None:
            lanes.pop()


def _downward_order(nodes: Sequence[str], edges: Sequence[DrawnEdge]) -> list[str]:
    """Reverse postorder: every edge points down unless it closes a cycle, and chains stay whole.

    Nodes that lead nowhere come last.
    """
    preference = {node: number for number, node in enumerate(nodes)}
    targets = defaultdict(list)
    for edge in edges:
        targets[edge.source].append(edge.target)
    seen: set[str] = set()
    finished: list[str] = []

    def visit(node: str) -> None:
        if node not in seen:
            seen.add(node)
            for target in sorted(targets[node], key=preference.__getitem__, reverse=True):
                visit(target)
            finished.append(node)

    entered = {edge.target for edge in edges}
    for start in [*(node for node in reversed(nodes) if node not in entered), *nodes]:
        visit(start)
    return sorted(finished, key=lambda node: bool(targets[node]))[::-1]


def _free_lane(lanes: list[DrawnEdge | None], start: int) -> int:
    if None not in lanes[start:]:
        lanes.append(None)
    return lanes.index(None, start)


def _passing(lanes: list[DrawnEdge | None]) -> list[Cell]:
    return [("  " if not edge else "┆ " if edge.possible else "│ ", edge) for edge in lanes]


def _marked(lanes: list[DrawnEdge | None], lane: int, mark: str) -> list[Cell]:
    cells = _passing(lanes)
    cells[lane] = (mark, lanes[lane])
    return cells


def _hop(lanes: list[DrawnEdge | None], lane: int) -> Iterator[LaneRow]:
    """Among several lanes the arrow tells which one the label is for; a lone one gets more air."""
    arrow, passing = _marked(lanes, lane, "▼ "), _passing(lanes)
    if sum(edge is not None for edge in lanes) > 1:
        yield LaneRow("hop", arrow, passing, edge=lanes[lane])
    else:
        yield LaneRow("hop", passing, passing, edge=lanes[lane])
        yield LaneRow("line", arrow, passing)


def _bend(lanes: list[DrawnEdge | None], joined: list[int], middle: str, last: str) -> LaneRow:
    """A level line through the `joined` lanes, which passes behind the others."""
    cells = _passing(lanes)
    for lane in range(joined[0], joined[-1]):
        crossed = cells[lane][0][0] if lanes[lane] else "─"
        glyph = "├" if lane == joined[0] else middle if lane in joined else crossed
        cells[lane] = (glyph + "─", lanes[lane] or lanes[joined[-1]])
    cells[joined[-1]] = (last + " ", lanes[joined[-1]])
    return LaneRow("line", cells, [])
