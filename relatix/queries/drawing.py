"""Nodes and edges as a picture needs them, the same for the terminal, exports and the dashboard."""

from collections.abc import Iterable

import msgspec

from relatix.graph import Edge, GraphView, Node

_LINE_DIGITS = 9


class DrawnNode(msgspec.Struct, frozen=True):
    id: str
    type: str
    name: str
    """A symbol's id without its file; for anything else, the id."""
    path: str
    line: int | None
    test: bool


class DrawnEdge(msgspec.Struct, frozen=True):
    source: str
    target: str
    label: str
    lines: list[int]
    """Where the source's file writes it."""
    possible: bool = False
    code: str = ""
    """For a possible hop of a flow, the call as it is written, to judge it by."""


class Drawing(msgspec.Struct):
    nodes: list[DrawnNode]
    edges: list[DrawnEdge]

    @classmethod
    def of(cls, nodes: Iterable[DrawnNode], edges: Iterable[DrawnEdge]) -> "Drawing":
        """Each node and edge once, in order of first appearance."""
        distinct = {(edge.source, edge.target, edge.label): edge for edge in edges}
        return cls(list(dict.fromkeys(nodes)), list(distinct.values()))

    def records(self, graph: GraphView) -> tuple[list[Node], list[Edge]]:
        """The graph's own records. An unproven hop is an edge with the prop `possible`."""
        nodes = [graph.node(node.id) for node in self.nodes]
        edges = [_edge_record(graph, edge) for edge in self.edges]
        return [node for node in nodes if node], edges


def drawn(node: Node) -> DrawnNode:
    path = node.props.get("path", "")
    return DrawnNode(
        id=node.id,
        type=node.type or "",
        name=node.id.removeprefix(f"{path}::") if path else node.id,
        path=path,
        line=number_prop(node, "line"),
        test=node.props.get("test") == "true",
    )


def number_prop(node: Node, name: str) -> int | None:
    """A line number among the props, where a note may have put any text."""
    text = node.props.get(name, "")
    return int(text) if text.isdecimal() and len(text) <= _LINE_DIGITS else None


def line_numbers(lines: str) -> list[int]:
    return [
        int(line) for line in lines.split(",") if line.isdecimal() and len(line) <= _LINE_DIGITS
    ]


def _edge_record(graph: GraphView, edge: DrawnEdge) -> Edge:
    props = {"lines": ",".join(map(str, edge.lines))} if edge.lines else {}
    if edge.possible:
        return Edge(edge.source, edge.target, edge.label, props | {"possible": "true"}, "index")
    stored = graph.edge(edge.source, edge.target, edge.label)
    return stored or Edge(edge.source, edge.target, edge.label, props, "index")
