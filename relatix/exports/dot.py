"""Graphviz's DOT language."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from relatix.exports.diagram import caption, edge_caption, file_around, is_possible, node_caption
from relatix.exports.escapes import printable_line
from relatix.graph import Edge, Node

_PREAMBLE = """\
digraph relatix {
  graph [rankdir=LR, fontname="Helvetica", fontsize=11, style=rounded, color="#afb8c1"];
  node [shape=box, style="rounded,filled", fillcolor="#f6f8fa", fontname="Helvetica", fontsize=11];
  edge [fontname="Helvetica", fontsize=9, color="#57606a"];
"""
_LOOKS = {
    "file": ', shape=note, style=filled, fillcolor="#fff8c5"',
    "class": ', style=filled, fillcolor="#ddf4ff"',
    "route": ', fillcolor="#dafbe1"',
    "memory": ', fillcolor="#fbefff"',
}
# Graphviz reads at most 16 kB between two quotes, and joins pieces at a `+`.
_PIECE_CHARACTERS = 2000


def dot(nodes: Iterable[Node], edges: Iterable[Edge]) -> Iterator[str]:
    """The lines of a digraph whose node names are the ids."""
    yield from _PREAMBLE.splitlines(keepends=True)
    for path, neighbours in groupby(nodes, file_around):
        if path is None:
            yield from (f"  {_statement(node)}\n" for node in neighbours)
            continue
        # Clusters of one name are one cluster, so nodes may come in any order.
        yield f"  subgraph {_name(f'cluster {path}')} {{\n"
        yield f"    label={_label(caption(path))};\n"
        yield from (f"    {_statement(node)}\n" for node in neighbours)
        yield "  }\n"
    for edge in edges:
        look = ", style=dashed" if is_possible(edge) else ""
        label = _label(edge_caption(edge))
        yield f"  {_name(edge.source)} -> {_name(edge.target)} [label={label}{look}];\n"
    yield "}\n"


def _statement(node: Node) -> str:
    look = _LOOKS.get(node.type or "", "")
    return f"{_name(node.id)} [label={_label(*node_caption(node))}{look}];"


def _name(text: str) -> str:
    text = printable_line(text)
    if text.startswith("%"):  # Graphviz takes such a name for one of its own, and renumbers it.
        text = "\\u0025" + text[1:]
    starts = range(0, max(len(text), 1), _PIECE_CHARACTERS)
    return " + ".join(f'"{_escaped(text[at : at + _PIECE_CHARACTERS])}"' for at in starts)


def _label(*lines: str) -> str:
    return '"' + "\\n".join(_escaped(line).replace("&", "&amp;") for line in lines) + '"'


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')
