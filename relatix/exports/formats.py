"""The files that each format makes of a selection."""

from collections.abc import Iterable, Iterator

from relatix.exports.dot import dot
from relatix.exports.graphml import graphml
from relatix.exports.mermaid import mermaid
from relatix.exports.neo4j import nodes_csv, relationships_csv
from relatix.exports.selection import Selection
from relatix.graph import Edge, Node
from relatix.graph.jsonl import edge_line, node_line


def documents(format: str, part: Selection) -> dict[str, Iterator[str]]:
    """Lines by file name. The name is empty if the format is one document."""
    if format == "csv":
        return {
            "nodes.csv": nodes_csv(part.nodes),
            "relationships.csv": relationships_csv(part.edges),
        }
    writers = {"jsonl": _jsonl, "mermaid": mermaid, "dot": dot, "graphml": graphml}
    return {"": writers[format](part.nodes, part.edges)}


def _jsonl(nodes: Iterable[Node], edges: Iterable[Edge]) -> Iterator[str]:
    yield from map(node_line, nodes)
    yield from map(edge_line, edges)
