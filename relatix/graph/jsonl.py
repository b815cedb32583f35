"""A graph as JSON Lines: one node or edge a line, sorted, nodes first."""

import heapq
import json
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, Literal, TypeVar

import msgspec

from relatix import limits
from relatix.errors import RelatixError, UsageError
from relatix.graph.checks import check_name, checked_props
from relatix.graph.graph import Graph
from relatix.graph.merge import merge_link, merge_node
from relatix.graph.records import Anchor, Edge, Link, Node
from relatix.graph.view import GraphView, indexed_edge

Origin = Literal["index", "notes", "both"]
NoteT = TypeVar("NoteT", Node, Link)


class Imported(msgspec.Struct):
    nodes: int = 0
    edges: int = 0
    unchanged: int = 0
    orphans: int = 0
    """Edges to code that this checkout does not have."""
    skipped: int = 0
    """Rows of an index, which a project builds from its own files."""


class _NodeRow(msgspec.Struct, tag="node", tag_field="kind"):
    id: str
    origin: Origin = "notes"
    type: str | None = None
    props: dict[str, str | int | float | bool] | None = None


class _EdgeRow(msgspec.Struct, tag="edge", tag_field="kind"):
    source: str = msgspec.field(name="from")
    target: str = msgspec.field(name="to")
    label: str
    origin: Origin = "notes"
    props: dict[str, str | int | float | bool] | None = None
    from_anchor: Anchor = ()
    to_anchor: Anchor = ()


_decode_row = msgspec.json.Decoder(_NodeRow | _EdgeRow).decode


def export_lines(graph: GraphView, notes_only: bool = False) -> Iterator[str]:
    """What the index and the notes both hold is two rows, so that each keeps its origin."""
    view = graph.view()
    index = None if notes_only else view.index
    indexed_nodes = (Node(*row, "index") for row in (index.all_nodes() if index else ()))
    yield from map(node_line, heapq.merge(indexed_nodes, view.notes.nodes(), key=lambda n: n.id))
    indexed_links = (Link(indexed_edge(*row)) for row in (index.all_edges() if index else ()))
    for link in heapq.merge(indexed_links, view.notes.links_under(""), key=_ends):
        yield edge_line(link.edge, link.source_anchor, link.target_anchor)


def node_line(node: Node) -> str:
    row = {"kind": "node", "origin": node.origin, "id": node.id, "type": node.type}
    return json.dumps(row | {"props": node.props}) + "\n"


def edge_line(edge: Edge, source_anchor: Anchor = (), target_anchor: Anchor = ()) -> str:
    row: dict[str, object] = {"kind": "edge", "origin": edge.origin}
    row |= {"from": edge.source, "to": edge.target, "label": edge.label, "props": edge.props}
    for name, anchor in (("from_anchor", source_anchor), ("to_anchor", target_anchor)):
        if anchor:
            row[name] = msgspec.to_builtins(anchor)
    return json.dumps(row) + "\n"


def import_lines(graph: Graph, lines: Iterable[str]) -> Imported:
    """Add every row or, naming the line at fault, none. A graph with an index skips index rows."""
    result = Imported()
    nodes: dict[str, tuple[int, Node]] = {}
    links: dict[tuple[str, str, str], tuple[int, Link]] = {}
    number = 0
    try:
        # All is read before the batch starts, so that slow input keeps no other writer waiting.
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            row = _parse(line)
            if row.origin == "index" and graph.index is not None:
                result.skipped += 1
            elif isinstance(row, _NodeRow):
                nodes[row.id] = number, _node(row, nodes.get(row.id))
            else:
                ends = row.source, row.target, row.label
                links[ends] = number, _link(row, links.get(ends))
            if len(nodes) + len(links) > limits.MAX_BATCH_WRITES:
                raise UsageError(f"more than {limits.MAX_BATCH_WRITES:,} rows; split the file")
        rows = len(nodes) + len(links)
        with graph.batch() as batch:
            graph.store.expect_long_write()
            for number, node in _drained(nodes):  # noqa: B007
                result.nodes += merge_node(batch, node)
            for number, link in _drained(links):  # noqa: B007
                result.edges += merge_link(batch, link)
                result.orphans += _is_orphan(batch, link)
    except UsageError as failure:
        raise RelatixError(f"line {number}: {failure}. Nothing was imported") from None
    result.unchanged = rows - result.nodes - result.edges
    return result


def _drained(read: dict[Any, tuple[int, NoteT]]) -> Iterator[tuple[int, NoteT]]:
    """Lets go of each row, so that the batch grows into the memory that they took."""
    waiting = deque(read.values())
    read.clear()
    while waiting:
        yield waiting.popleft()


def _parse(line: str) -> _NodeRow | _EdgeRow:
    if len(line) > limits.MAX_REQUEST_BYTES:
        raise UsageError(f"longer than the limit of {limits.MAX_REQUEST_BYTES:,} bytes")
    try:
        row: _NodeRow | _EdgeRow = _decode_row(line)
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as failure:
        raise UsageError(f"not a row of `relatix export --format jsonl` ({failure})") from None
    return row


def _node(row: _NodeRow, earlier: tuple[int, Node] | None) -> Node:
    """Of two rows for one node, the first (in an export, the index's) has the last word."""
    check_name("id", row.id)
    first = earlier[1] if earlier else Node(row.id)
    return Node(
        row.id, first.type or sys.intern(row.type or ""), checked_props(row.props) | first.props
    )


def _link(row: _EdgeRow, earlier: tuple[int, Link] | None) -> Link:
    # An edge is stored once for each pair of ids in its two anchors.
    pairs = _count_ids("from", row.source, row.from_anchor)
    pairs *= _count_ids("to", row.target, row.to_anchor)
    if pairs > limits.MAX_ANCHOR_PAIRS:
        raise UsageError(
            f"its anchors make {pairs:,} pairs of ids and the limit is {limits.MAX_ANCHOR_PAIRS}; "
            "remove their oldest entries"
        )
    props = checked_props(row.props) | (earlier[1].edge.props if earlier else {})
    return Link(Edge(row.source, row.target, row.label, props), row.from_anchor, row.to_anchor)


def _count_ids(role: str, end: str, anchor: Anchor) -> int:
    ids = {mark.id for mark in anchor} or {end}
    if end not in ids:
        raise UsageError(f"{role}_anchor must hold the id in `{role}`")
    for node_id in ids:
        check_name(role, node_id)
    return len(ids)


def _is_orphan(view: GraphView, link: Link) -> bool:
    ends = (link.edge.source, link.source_anchor), (link.edge.target, link.target_anchor)
    return not all(end in view or any(mark.id in view for mark in anchor) for end, anchor in ends)


def _ends(link: Link) -> tuple[str, str, str]:
    return link.edge.source, link.edge.target, link.edge.label
