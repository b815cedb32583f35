"""Mermaid flowcharts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from relatix.exports.diagram import caption, edge_caption, file_around, is_possible, node_caption
from relatix.graph import Edge, Node

_SHAPES = {"file": ("[", "]"), "class": ("[[", "]]"), "route": ("{{", "}}")}
_ROUNDED = ("(", ")")

# Even inside quotes, Mermaid reads Markdown, HTML, icons, formulas and `direction` statements.
_SYNTAX = re.compile(
    r"""
      [^\w ./(),-]
    | (?<![^\W_])_ | _(?![^\W_])
    | ^[ -] | [ ]$ | (?<=\d)[.)](?=[ ]|$) | (?<=www)\.
    | (?<=direction)[ ]
    """,
    re.VERBOSE | re.IGNORECASE,
)


def mermaid(nodes: Iterable[Node], edges: Iterable[Edge]) -> Iterator[str]:
    """The lines of a flowchart. Both ends of each edge must be among the nodes."""
    names: dict[str, str] = {}
    shapes_by_file: dict[str | None, list[str]] = defaultdict(list)
    for node in nodes:
        name = names.setdefault(node.id, f"n{len(names)}")
        opening, closing = _SHAPES.get(node.type or "", _ROUNDED)
        shapes_by_file[file_around(node)].append(
            f"{name}{opening}{_quoted(*node_caption(node))}{closing}"
        )

    yield "flowchart LR\n"
    yield from (f"  {shape}\n" for shape in shapes_by_file.pop(None, []))
    for number, (path, shapes) in enumerate(shapes_by_file.items()):
        yield f"  subgraph file{number}[{_quoted(caption(path or ''))}]\n"
        yield from (f"    {shape}\n" for shape in shapes)
        yield "  end\n"
    for edge in edges:
        arrow = "-.->" if is_possible(edge) else "-->"
        label = _quoted(edge_caption(edge))
        yield f"  {names[edge.source]} {arrow}|{label}| {names[edge.target]}\n"


def _quoted(*lines: str) -> str:
    escaped = (_SYNTAX.sub(lambda found: f"#{ord(found[0])};", line or " ") for line in lines)
    return '"' + "<br>".join(escaped) + '"'
