"""GraphML, which networkx, Gephi, yEd and Cytoscape read."""

from collections.abc import Iterable, Iterator
from html import escape

from relatix.exports.table import EDGE_FIELDS, NODE_FIELDS, Table, tabulate
from relatix.graph import Edge, Node

# An XML reader turns these into spaces or newlines unless they are written as references.
_WHITESPACE = {ord(character): f"&#{ord(character)};" for character in "\t\n\r"}


def graphml(nodes: Iterable[Node], edges: Iterable[Edge]) -> Iterator[str]:
    """The lines of a document with one directed graph."""
    with tabulate(nodes, NODE_FIELDS) as node_table, tabulate(edges, EDGE_FIELDS) as edge_table:
        parts = [("node", node_table, ["id"]), ("edge", edge_table, ["source", "target"])]
        yield '<?xml version="1.0" encoding="UTF-8"?>\n'
        yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        for part in parts:
            yield from _keys(*part)
        yield '  <graph edgedefault="directed">\n'
        for part in parts:
            yield from _elements(*part)
        yield "  </graph>\n"
        yield "</graphml>\n"


def _keys(tag: str, table: Table, identity: list[str]) -> Iterator[str]:
    for name in table.columns:
        if name not in identity:
            kind = "int" if name in table.integers else "string"
            yield f'  <key id="{tag}_{name}" for="{tag}" attr.name="{name}" attr.type="{kind}"/>\n'


def _elements(tag: str, table: Table, identity: list[str]) -> Iterator[str]:
    for row in table.rows:
        attributes = " ".join(f'{name}="{_text(row.pop(name))}"' for name in identity)
        data = "".join(f'<data key="{tag}_{name}">{_text(row[name])}</data>' for name in row)
        yield f"    <{tag} {attributes}>{data}</{tag}>\n"


def _text(value: str) -> str:
    return escape(value).translate(_WHITESPACE)
