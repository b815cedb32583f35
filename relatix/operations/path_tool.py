"""`query_paths`: the directed, simple paths between two nodes, shortest first."""

from typing import Annotated

from msgspec import Meta, Struct, field

from relatix.graph.checks import check_name
from relatix.graph.records import Edge, Node, Path, Stopped
from relatix.graph.view import check_search
from relatix.limits import MAX_PATH_DEPTH, PAGE_ROWS
from relatix.operations.operation import Operation
from relatix.operations.paging import ROW_CHARACTERS, Cursor, Limit, Page, paginate, within_ceiling
from relatix.operations.show import FLOW, FlowQuery, flow_text
from relatix.queries.drawing import line_numbers
from relatix.queries.flow import Flow
from relatix.queries.names import resolve_name
from relatix.workspace import Workspace

# The number of paths grows exponentially with depth, so counting stops somewhere.
COUNTED_PATHS = 10_000


class PathsQuery(Struct):
    source: str = field(name="from")
    target: str = field(name="to")
    # The graph checks the range, in the words that clients of RelatixDB know.
    max_depth: Annotated[int, Meta(extra_json_schema={"minimum": 1, "maximum": MAX_PATH_DEPTH})] = 4
    label: str = ""
    limit: Limit = PAGE_ROWS
    cursor: Cursor = None


class FoundPaths(Struct):
    source: str
    target: str
    max_depth: int
    paths: Page[Path]
    stopped: Stopped
    flow: Flow | None
    """For symbols with no path: a longer or only possible way, or where the chain breaks off."""


def _query_paths(workspace: Workspace, query: PathsQuery) -> FoundPaths:
    view = workspace.graph.view()
    check_name("from", query.source)
    check_name("to", query.target)
    check_search(query.max_depth, query.limit)
    source = resolve_name(view, query.source, workspace.root)
    target = resolve_name(view, query.target, workspace.root)
    found = view.paths(source.id, target.id, query.max_depth, query.label, limit=COUNTED_PATHS)
    paths, flow = found.paths, None
    if not query.label and _asks_for_flow(source, target):
        paths = [path for path in paths if not any(map(_only_contains, path.hops))]
        if not paths:
            flow = FLOW.run(workspace, FlowQuery(source.id, target.id))
    page = paginate(
        paths,
        lambda path: path,
        lambda path: _path_rows(COUNTED_PATHS, path),
        limit=query.limit,
        cursor=query.cursor,
    )
    return FoundPaths(source.id, target.id, query.max_depth, page, found.stopped, flow)


def _asks_for_flow(source: Node, target: Node) -> bool:
    """Between two symbols, that one uses a class does not mean that it reaches every member."""
    symbols = all(end.origin != "notes" and end.type != "file" for end in (source, target))
    return symbols and not target.id.startswith(f"{source.id}.")


def _only_contains(hop: list[Edge]) -> bool:
    return all(edge.label == "contains" and edge.origin == "index" for edge in hop)


def _paths_text(result: FoundPaths) -> str:
    page = result.paths
    lines = [f"Found {page.total} paths from '{result.source}' to '{result.target}':"]
    lines += (_path_rows(number, path) for number, path in enumerate(page.rows, page.offset + 1))
    lines += page.footer()
    if result.flow:
        if result.flow.paths:
            lines.append("With more hops, overrides or possible calls, control can get there:")
        lines.append(flow_text(result.flow))
    elif result.stopped:
        lines.append(
            "The search stopped early, so the total is a lower bound. "
            "Lower max_depth or give a label."
        )
    elif not page.total and result.max_depth < MAX_PATH_DEPTH:
        lines.append(
            f"None has {result.max_depth} hops or fewer; max_depth goes to {MAX_PATH_DEPTH}."
        )
    return "\n".join(lines)


def _path_rows(number: int, path: Path) -> str:
    text = f"Path {number}: {' -> '.join(path.nodes)}"
    if path.hops:
        labels = (" | ".join(map(_label_words, hop)) for hop in path.hops)
        text += f"\n  Edges: {', '.join(labels)}"
    return within_ceiling(text, ROW_CHARACTERS)


def _label_words(edge: Edge) -> str:
    lines = line_numbers(edge.props.get("lines", ""))
    return f"{edge.label} (line {lines[0]})" if lines else edge.label


QUERY_PATHS = Operation(
    name="query_paths",
    description=(
        "Find the directed paths from one node to another, shortest first. "
        "In code: how one symbol reaches another, or where the chain breaks off."
    ),
    arguments=PathsQuery,
    run=_query_paths,
    text=_paths_text,
    toolset="graph",
)
