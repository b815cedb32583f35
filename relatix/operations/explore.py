"""The three explore tools: paths in either direction, a subgraph, and a nested traversal."""

from collections.abc import Iterator
from itertools import combinations
from typing import Annotated

from msgspec import Meta, Struct

from relatix.graph import Edge, GraphView, Node
from relatix.graph.records import Direction, Path
from relatix.limits import MAX_ENTITY_PATHS, MAX_PATH_DEPTH, MAX_SUBGRAPH_STARTS
from relatix.operations.operation import Operation
from relatix.operations.paging import ROW_CHARACTERS, Cursor, Limit, Page, cursor_offset, paginate
from relatix.operations.show import flow_text
from relatix.queries.drawing import line_numbers
from relatix.queries.exploration import Step, explore, hidden_memories
from relatix.queries.flow import Flow, flow
from relatix.queries.links import SYMBOL_TYPES, file_of
from relatix.queries.names import resolve_name
from relatix.queries.wording import counted, listed_lines, shortened
from relatix.workspace import Workspace

Hops = Annotated[int, Meta(ge=0, le=MAX_PATH_DEPTH)]

_ROWS = 60
_PATH_PAIRS = 45
_PATH_DEPTH = 5
_FLOWS = 2
_PROPS_CHARACTERS = 400
_STOPPED = "The walk stopped early, so the totals are lower bounds; ask for fewer hops."


class PathsQuery(Struct):
    from_uuid: str
    to_uuid: str
    max_depth: Annotated[int, Meta(ge=1)] = _PATH_DEPTH
    max_paths: Limit = 10
    cursor: Cursor = None


class EntityPaths(Struct):
    source: str
    target: str
    paths: Page[Path]
    nodes: list[Node]
    """Those on this page's paths."""
    stopped: str
    """`limit` if the total is a lower bound, `budget` if the search gave up."""
    flow: Flow | None
    """Between two pieces of code, how control really gets from one to the other."""


class SubgraphQuery(Struct):
    entity_uuids: Annotated[list[str], Meta(min_length=1, max_length=MAX_SUBGRAPH_STARTS)]
    max_hop: Hops = 1
    include_paths: bool = False
    limit: Limit = _ROWS
    cursor: Cursor = None


class Subgraph(Struct):
    node_total: int
    edge_total: int
    rows: Page[Node | Edge | Path]
    """The paths, then each node followed by the edges that leave it."""
    adjacency: dict[str, list[str]]
    """For each node on this page, its neighbors in the subgraph, in either direction."""
    complete: bool
    unpaired: int
    """Pairs of starts between which no path was looked for."""


class TraversalQuery(Struct):
    start_node_uuid: str
    depth: Hops = 1
    direction: Direction = "both"
    label: str = ""
    limit: Limit = _ROWS
    cursor: Cursor = None


class Visit(Struct):
    node: Node
    edge: Edge | None = None
    """How it was reached."""
    seen: bool = False
    """It is unfolded at another place."""
    children: list["Visit"] = []


class Traversal(Struct):
    tree: Visit
    """This page's edges, and those that lead down to them."""
    node_total: int
    edges: Page[Edge]
    complete: bool


def _find_paths(workspace: Workspace, query: PathsQuery) -> EntityPaths:
    graph = workspace.graph.view()
    ends = [resolve_name(graph, name, workspace.root) for name in (query.from_uuid, query.to_uuid)]
    source, target = ends
    wanted = min(cursor_offset(query.cursor) + query.max_paths + 1, MAX_ENTITY_PATHS)
    avoid = hidden_memories(graph, ends)
    found = graph.paths(
        source.id, target.id, query.max_depth, directed=False, limit=wanted, avoid=avoid
    )
    page = paginate(
        found.paths,
        lambda path: path,
        lambda path: _path_text(path) + "".join(_node_text(graph.require(n)) for n in path.nodes),
        limit=query.max_paths,
        cursor=query.cursor,
    )
    node_ids = dict.fromkeys(node_id for path in page.rows for node_id in path.nodes)
    is_code = all(end.origin != "notes" and end.type in (*SYMBOL_TYPES, "route") for end in ends)
    control = None
    if is_code and not page.offset:
        control = flow(graph, source, target, limit=_FLOWS, root=workspace.root)
    nodes = [graph.require(node_id) for node_id in node_ids]
    return EntityPaths(source.id, target.id, page, nodes, found.stopped, control)


def _build_subgraph(workspace: Workspace, query: SubgraphQuery) -> Subgraph:
    graph = workspace.graph.view()
    named = (resolve_name(graph, name, workspace.root) for name in query.entity_uuids)
    starts = list({node.id: node for node in named}.values())
    walk = explore(graph, starts, query.max_hop)
    pairs = list(combinations(starts, 2)) if query.include_paths else []
    avoid = hidden_memories(graph, starts)
    items: list[str | Edge | Path] = [
        path
        for first, second in pairs[:_PATH_PAIRS]
        for path in graph.paths(
            first.id, second.id, _PATH_DEPTH, directed=False, limit=1, avoid=avoid
        ).paths
    ]
    edge_total = 0
    for node_id in walk.hops:
        edges = [edge for edge in graph.edges(node_id, "out") if edge.target in walk.hops]
        items += [node_id, *edges]
        edge_total += len(edges)

    def row(item: str | Edge | Path) -> Node | Edge | Path:
        return graph.require(item) if isinstance(item, str) else item

    page = paginate(items, row, _subgraph_row, limit=query.limit, cursor=query.cursor)
    adjacency = {
        node.id: sorted(walk.hops.keys() & graph.adjacent(node.id, "both"))
        for node in page.rows
        if isinstance(node, Node)
    }
    unpaired = len(pairs[_PATH_PAIRS:])
    return Subgraph(len(walk.hops), edge_total, page, adjacency, walk.complete, unpaired)


def _traverse(workspace: Workspace, query: TraversalQuery) -> Traversal:
    graph = workspace.graph.view()
    start = resolve_name(graph, query.start_node_uuid, workspace.root)
    walk = explore(graph, [start], query.depth, query.direction, query.label)
    arrivals = {step.far: step for step in walk.steps if step.first}
    drawn_steps: dict[str, str] = {}

    def row_text(step: Step) -> str:
        """What a step adds to the reply, with the steps above it that this page lacks."""
        line = "  " * walk.hops[step.near] + _visit_text(step.near, _visit(graph, step))
        if step.first:
            drawn_steps[step.far] = line
        above = arrivals.get(step.near)
        return line + row_text(above) if above and above.far not in drawn_steps else line

    page = paginate(walk.steps, lambda s: s, row_text, limit=query.limit, cursor=query.cursor)
    visits = {start.id: Visit(start)}

    def attach(step: Step) -> None:
        if step.near not in visits:
            attach(arrivals[step.near])
        visit = _visit(graph, step)
        visits[step.near].children.append(visit)
        if step.first:
            visits[step.far] = visit

    for step in page.rows:
        attach(step)
    edges = Page([step.edge for step in page.rows], page.total, page.offset, page.cursor)
    return Traversal(visits[start.id], len(walk.hops), edges, walk.complete)


def _visit(graph: GraphView, step: Step) -> Visit:
    return Visit(graph.require(step.far), step.edge, seen=not step.first)


def _paths_text(result: EntityPaths) -> str:
    page = result.paths
    found = counted(len(page.rows), "path")
    lines = [f"Found {found} between '{result.source}' and '{result.target}':"]
    if result.flow:
        lines.append("Control flow (directed, over calls, references and overrides):")
        lines.append(shortened(flow_text(result.flow), ROW_CHARACTERS // 4))
        lines.append("Paths over any edges, which need not be flows:")
    lines += [f"Path {n}: {_path_text(path)}" for n, path in enumerate(page.rows, page.offset + 1)]
    if page.cursor:
        lines.append(
            f'There are at least {page.total}. For more, repeat with cursor "{page.cursor}".'
        )
    elif result.stopped:
        lines.append("The search stopped early, so there may be more; lower max_depth.")
    if result.nodes:
        lines += ["Nodes:", *(f"- {_node_text(node)}" for node in result.nodes)]
    return "\n".join(lines)


def _subgraph_text(result: Subgraph) -> str:
    totals = f"{counted(result.node_total, 'node')} and {counted(result.edge_total, 'edge')}"
    lines = [f"Subgraph of {totals}, as adjacency lists of outgoing edges:"]
    rows = result.rows.rows
    if rows and isinstance(rows[0], Edge):
        lines.append(f"- {rows[0].source} (continued)")
    lines += map(_subgraph_row, rows)
    if result.unpaired:
        lines.append(f"Paths were sought for {_PATH_PAIRS} pairs, not for {result.unpaired} more.")
    return "\n".join([*lines, *result.rows.footer(), *([] if result.complete else [_STOPPED])])


def _traversal_text(result: Traversal) -> str:
    def nested(visit: Visit, depth: int) -> Iterator[str]:
        for child in visit.children:
            yield "  " * depth + _visit_text(visit.node.id, child)
            yield from nested(child, depth + 1)

    totals = f"{counted(result.node_total, 'node')} over {counted(result.edges.total, 'edge')}"
    lines = [f"Reached {totals}:", _node_text(result.tree.node), *nested(result.tree, 1)]
    return "\n".join([*lines, *result.edges.footer(), *([] if result.complete else [_STOPPED])])


def _subgraph_row(row: Node | Edge | Path) -> str:
    if isinstance(row, Path):
        return f"Path: {_path_text(row)}"
    if isinstance(row, Node):
        return f"- {_node_text(row)}"
    return f"  {_arrow(row.source, row)} {_beside(row.source, row.target)}"


def _visit_text(near: str, visit: Visit) -> str:
    arrow = f"{_arrow(near, visit.edge)} " if visit.edge else ""
    details = " (seen)" if visit.seen else _details(visit.node)
    return f"{arrow}{_beside(near, visit.node.id)}{details}"


def _path_text(path: Path) -> str:
    text = path.nodes[0]
    for near, far, edges in zip(path.nodes, path.nodes[1:], path.hops, strict=False):
        text += f" {' '.join(_arrow(near, edge) for edge in edges)} {_beside(near, far)}"
    return text


def _arrow(near: str, edge: Edge) -> str:
    details = _braced(edge.props)
    if edge.origin == "index" and details:
        details = f":{listed_lines(line_numbers(edge.props.get('lines', '')))}"
    label = edge.label + details
    return f"-{label}->" if edge.source == near else f"<-{label}-"


def _beside(near: str, far: str) -> str:
    """A symbol in the file of the node before it needs no path."""
    path = file_of(near)
    return far.removeprefix(f"{path}::") if "/" in path else far


def _node_text(node: Node) -> str:
    return node.id + _details(node)


def _details(node: Node) -> str:
    """An indexed node's id says most of what its props do, and `explain` gives the rest."""
    facts = [node.type] if node.type else []
    if node.origin == "index" and "line" in node.props:
        facts.append(f"line {node.props['line']}")
    props = "" if node.origin == "index" else _braced(node.props)
    return f" ({', '.join(facts)}){props}" if facts else props


def _braced(props: dict[str, str]) -> str:
    listed = ", ".join(f"{name}: {value}" for name, value in props.items())
    return f" {{{shortened(listed, _PROPS_CHARACTERS)}}}" if props else ""


FIND_PATHS = Operation(
    name="find_paths_between_entities",
    description=(
        "Paths between two nodes over edges in either direction, with details. For code, also how "
        "one calls its way to the other, or where that breaks off. A uuid is any node name."
    ),
    arguments=PathsQuery,
    run=_find_paths,
    text=_paths_text,
    toolset="explore",
)
BUILD_SUBGRAPH = Operation(
    name="build_subgraph",
    description="The nodes within max_hop of the named ones, and the edges among them.",
    arguments=SubgraphQuery,
    run=_build_subgraph,
    text=_subgraph_text,
    toolset="explore",
)
TRAVERSE = Operation(
    name="traverse_knowledge_graph",
    description="A nested outline of what is joined to a node. Depth 0 is the node alone.",
    arguments=TraversalQuery,
    run=_traverse,
    text=_traversal_text,
    toolset="explore",
)
