"""The seven graph tools, with the arguments and reply texts of the Go server RelatixDB."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from relatix.graph import Edge, GraphView, Node
from relatix.graph.checks import check_name
from relatix.graph.records import Direction
from relatix.graph.view import orphan
from relatix.limits import PAGE_ROWS
from relatix.operations.operation import Operation
from relatix.operations.paging import ROW_CHARACTERS, Cursor, Limit, Page, paginate, within_ceiling
from relatix.operations.path_tool import QUERY_PATHS
from relatix.queries.links import possible_callers
from relatix.queries.names import resolve_name
from relatix.queries.wording import counted, shortened
from relatix.workspace import Workspace

# Numbers and booleans are let in, and the graph stores their JSON text.
Props = Annotated[
    dict[str, Any], Meta(extra_json_schema={"additionalProperties": {"type": "string"}})
]
Replace = Annotated[bool, Meta(description="Overwrite if it exists")]

# Of an indexed node, the rest is in its id or is too long for a list.
_LISTED_INDEX_PROPS = ("name", "line", "kind", "signature")
# Of each prop. A memory is a neighbor of its code, and may be pages long.
_NEIGHBOR_CHARACTERS = 300


class NodeId(Struct):
    id: str


class NewNode(NodeId):
    type: str = ""
    props: Props = {}
    replace: Replace = False


class EdgeId(Struct):
    source: str = field(name="from")
    target: str = field(name="to")
    label: str


class NewEdge(EdgeId):
    props: Props = {}
    replace: Replace = False


class NeighborsQuery(Struct):
    node: str
    direction: Direction = "both"
    label: str = ""
    type: str = ""
    limit: Limit = PAGE_ROWS
    cursor: Cursor = None


class NeighborRow(Struct):
    node: Node
    edges: list[Edge]
    stale: list[Edge]
    """Those of `edges` that someone made to code which has changed since."""


class Neighbors(Struct):
    node: str
    neighbors: Page[NeighborRow]
    possible_callers: int


class FindQuery(Struct):
    type: str = ""
    props: Props = {}
    limit: Limit = PAGE_ROWS
    cursor: Cursor = None


class Found(Struct):
    asked: list[str]
    """The props that were matched."""
    nodes: Page[Node]


def _add_node(workspace: Workspace, node: NewNode) -> NewNode:
    workspace.graph.add_node(node.id, node.type, node.props, replace=node.replace)
    return node


def _add_edge(workspace: Workspace, edge: NewEdge) -> NewEdge:
    graph = workspace.graph_of(edge.source)
    graph.add_edge(edge.source, edge.target, edge.label, edge.props, replace=edge.replace)
    return edge


def _delete_node(workspace: Workspace, node: NodeId) -> NodeId:
    workspace.graph_of(node.id).delete_node(node.id)
    return node


def _delete_edge(workspace: Workspace, edge: EdgeId) -> EdgeId:
    workspace.graph_of(edge.source).delete_edge(edge.source, edge.target, edge.label)
    return edge


def _query_neighbors(workspace: Workspace, query: NeighborsQuery) -> Neighbors:
    view = workspace.graph.view()
    check_name("node", query.node)
    node = resolve_name(view, query.node, workspace.root)
    joining = view.edges_by_neighbor(node.id, query.direction, query.label)

    def load(other: str) -> Node:
        return view.node(other) or orphan(other)

    def row(other: str) -> NeighborRow:
        edges = joining[other]
        return NeighborRow(load(other), edges, [*filter(workspace.is_stale, edges)])

    page = paginate(
        sorted(other for other in joining if not query.type or load(other).type == query.type),
        row,
        lambda neighbor: _neighbor_row(node.id, neighbor),
        limit=query.limit,
        cursor=query.cursor,
    )
    possible = 0
    if node.origin != "notes" and query.direction != "out" and query.label in ("", "calls"):
        possible = len(possible_callers(view, node, view.adjacent(node.id, "in", "calls")))
    return Neighbors(node.id, page, possible)


def _query_find(workspace: Workspace, query: FindQuery) -> Found:
    asked = list(query.props)
    view = workspace.graph.view()
    page = paginate(
        view.find_ids(query.type, query.props),
        lambda node_id: view.node(node_id) or Node(node_id),
        lambda node: _node_row(node, asked),
        limit=query.limit,
        cursor=query.cursor,
    )
    return Found(asked, page)


def _neighbors_text(result: Neighbors) -> str:
    page = result.neighbors
    heading = f"Found {page.total} neighbors for node '{result.node}':"
    rows = (_neighbor_row(result.node, neighbor) for neighbor in page.rows)
    lines = [heading, *rows, *page.footer()]
    if result.possible_callers:
        count = counted(result.possible_callers, "possible caller")
        lines.append(f"Apart from these proven edges it has {count}; explain lists them.")
    return "\n".join(lines)


def _found_text(result: Found) -> str:
    page = result.nodes
    rows = (_node_row(node, result.asked) for node in page.rows)
    return "\n".join([f"Found {page.total} nodes matching criteria:", *rows, *page.footer()])


def _neighbor_row(center: str, neighbor: NeighborRow) -> str:
    node = neighbor.node
    edges = ", ".join(
        f"{'out' if edge.source == center else 'in'}: {edge.label}"
        f"{' (stale)' if edge in neighbor.stale else ''}{_braced(edge.props)}"
        for edge in neighbor.edges
    )
    notes = {} if node.origin == "index" else node.props
    props = _braced({name: shortened(text, _NEIGHBOR_CHARACTERS) for name, text in notes.items()})
    return within_ceiling(f"- {node.id} (type: {node.type}) [{edges}]{props}", ROW_CHARACTERS)


def _node_row(node: Node, asked: list[str]) -> str:
    props = _braced(_listed_props(node, asked))
    return within_ceiling(f"- {node.id} (type: {node.type}){props}", ROW_CHARACTERS)


def _listed_props(node: Node, asked: list[str]) -> dict[str, str]:
    if node.origin != "index":
        return node.props
    return {name: node.props[name] for name in (*_LISTED_INDEX_PROPS, *asked) if name in node.props}


def _braced(props: Mapping[str, str]) -> str:
    return f" {{{', '.join(f'{name}: {value}' for name, value in props.items())}}}" if props else ""


def _edge_words(edge: EdgeId) -> str:
    return f"'{edge.source}' -> '{edge.target}' with label '{edge.label}'"


def dump_lines(view: GraphView) -> Iterator[str]:
    """A whole graph for people to read, with nothing cut."""
    yield "Nodes:"
    nodes = edges = 0
    for node in view.all_nodes():
        nodes += 1
        yield f"- {node.id} (type: {node.type}){_braced(node.props)}"
    yield "Edges:"
    for edge in view.all_edges():
        edges += 1
        yield f"- {edge.source} -> {edge.target} (label: {edge.label}){_braced(edge.props)}"
    yield f"Total: {nodes} nodes, {edges} edges"


ADD_NODE = Operation(
    name="add_node",
    description="Add a node to the graph, with an optional type and properties.",
    arguments=NewNode,
    run=_add_node,
    text=lambda node: f"Successfully added node '{node.id}' with type '{node.type}'",
    toolset="graph",
    effect="write",
)
ADD_EDGE = Operation(
    name="add_edge",
    description="Add a directed, labelled edge between two existing nodes, by their exact ids.",
    arguments=NewEdge,
    run=_add_edge,
    text=lambda edge: f"Successfully added edge {_edge_words(edge)}",
    toolset="graph",
    effect="write",
)
DELETE_NODE = Operation(
    name="delete_node",
    description="Delete a node and all of its edges, by its exact id.",
    arguments=NodeId,
    run=_delete_node,
    text=lambda node: f"Successfully deleted node '{node.id}'",
    toolset="graph",
    effect="destroy",
)
DELETE_EDGE = Operation(
    name="delete_edge",
    description="Delete one edge, by the exact ids of its ends and its label.",
    arguments=EdgeId,
    run=_delete_edge,
    text=lambda edge: f"Successfully deleted edge {_edge_words(edge)}",
    toolset="graph",
    effect="destroy",
)
QUERY_NEIGHBORS = Operation(
    name="query_neighbors",
    description=(
        "List the nodes joined to a node, by edge label and node type if given. "
        'For callers, use direction "in" and label "calls".'
    ),
    arguments=NeighborsQuery,
    run=_query_neighbors,
    text=_neighbors_text,
    toolset="graph",
)
QUERY_FIND = Operation(
    name="query_find",
    description="Find the nodes that have a type, exact property values, or both.",
    arguments=FindQuery,
    run=_query_find,
    text=_found_text,
    toolset="graph",
)

GRAPH_TOOLS: list[Operation[Any, Any]] = [
    ADD_NODE,
    ADD_EDGE,
    DELETE_NODE,
    DELETE_EDGE,
    QUERY_NEIGHBORS,
    QUERY_PATHS,
    QUERY_FIND,
]
