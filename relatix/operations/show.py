"""The two answers of `show`, for the terminal and the dashboard, and a flow as text for agents."""

from itertools import pairwise
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from relatix.limits import MAX_DRAWN_PATHS, MAX_PATH_DEPTH
from relatix.memory.recall import recall
from relatix.operations.operation import Operation
from relatix.queries.flow import FLOW_PATHS, Break, Flow, flow, nodes_counted
from relatix.queries.links import Side, heading
from relatix.queries.names import resolve_name
from relatix.queries.neighborhood import GROUP_ROWS, Neighborhood, neighborhood
from relatix.queries.wording import counted, listed_calls, listed_lines
from relatix.workspace import Workspace

Depth = Annotated[int, Meta(ge=1, le=MAX_PATH_DEPTH)]


class NeighborhoodQuery(Struct):
    symbol: str
    depth: Depth = 1
    direction: Literal["in", "out", "both"] = "both"
    labels: list[str] = []
    limit: Annotated[int, Meta(ge=1)] = GROUP_ROWS
    possible: Annotated[bool, Meta(description="List the possible callers")] = False


class FlowQuery(Struct):
    source: str = field(name="from")
    target: str = field(name="to")
    depth: Depth | None = None
    labels: list[str] = []
    limit: Annotated[int, Meta(ge=1, le=MAX_DRAWN_PATHS)] = FLOW_PATHS


def _neighborhood(workspace: Workspace, query: NeighborhoodQuery) -> Neighborhood:
    graph = workspace.graph.view()
    sides: list[Side] = ["in", "out"] if query.direction == "both" else [query.direction]
    shown = neighborhood(
        graph,
        resolve_name(graph, query.symbol, workspace.root),
        depth=query.depth,
        sides=sides,
        labels=query.labels,
        limit=query.limit,
        list_possible=query.possible,
    )
    shown.memories = recall(workspace, (node.id for node in shown.drawing().nodes))
    return shown


def _flow(workspace: Workspace, query: FlowQuery) -> Flow:
    graph = workspace.graph.view()
    shown = flow(
        graph,
        resolve_name(graph, query.source, workspace.root),
        resolve_name(graph, query.target, workspace.root),
        max_depth=query.depth,
        labels=query.labels,
        limit=query.limit,
        root=workspace.root,
    )
    shown.memories = recall(workspace, (node.id for node in shown.drawing().nodes))
    return shown


def flow_text(found: Flow) -> str:
    """The paths hop by hop, or where the chain breaks off."""
    if broken := found.broken:
        lines = [
            f"No flow within {counted(found.max_depth, 'hop')}"
            f"{' (the search stopped early)' if found.stopped else ''}"
            f"{', but there is one the other way' if broken.reverse else ''}.",
            f"The source leads to {nodes_counted(broken.reached)}; the chain breaks off at:",
            *map(_break_line, broken.ends),
        ]
        if broken.entries:
            reaching = nodes_counted(broken.reaching)
            lines.append(f"The target is reached from {reaching}; nothing is known to lead to:")
        return "\n".join([*lines, *map(_break_line, broken.entries)])

    edges = {(edge.source, edge.target): edge for edge in found.edges}
    lines = []
    for number, path in enumerate(found.paths, 1):
        hops = [edges[pair] for pair in pairwise(path)]
        unproven = " (possible, not proven)" if any(hop.possible for hop in hops) else ""
        lines.append(f"Flow {number}{unproven}: {path[0]}")
        for hop in hops:
            site = f" at line {listed_lines(hop.lines)}" if hop.lines else ""
            site += f" (`{hop.code}`)" if hop.code else ""
            lines.append(f"  {heading(hop.label, possible=hop.possible)}{site}: {hop.target}")
    return "\n".join(lines)


def _break_line(item: Break) -> str:
    away = f" ({counted(item.hops, 'hop')} away)" if item.hops else ""
    calls = f": unresolved calls {listed_calls(item.unresolved)}" if item.unresolved else ""
    return f"- {item.node.id}{away}{calls}"


NEIGHBORHOOD = Operation(
    name="neighborhood",
    description="What leads to a node and what it leads to, grouped by label.",
    arguments=NeighborhoodQuery,
    run=_neighborhood,
)
FLOW = Operation(
    name="flow",
    description="How control gets from one node to another, or where the chain breaks off.",
    arguments=FlowQuery,
    run=_flow,
    text=flow_text,
)
