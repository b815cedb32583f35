"""The source of indexed code, numbered, and an outline where it is too long to quote."""

from pathlib import Path

import msgspec

from relatix.graph import GraphView, Node
from relatix.queries.drawing import drawn, number_prop
from relatix.queries.links import file_of
from relatix.queries.project_files import read_inside
from relatix.queries.spans import spans_in
from relatix.queries.wording import shortened

LINE_CHARACTERS = 240


class SourceLine(msgspec.Struct):
    number: int
    text: str


class Sources:
    """Reads each file once, and only files of the index: a note cannot point it anywhere."""

    def __init__(self, graph: GraphView, root: Path | None) -> None:
        self._graph = graph
        self._root = root
        self._files: dict[str, list[str]] = {}

    def line(self, path: str, number: int) -> str:
        """One line without its indentation; empty if it cannot be read."""
        return shortened("".join(self._lines(path)[number - 1 : number]).strip(), LINE_CHARACTERS)

    def of(self, node: Node) -> list[SourceLine]:
        """A file, each definition of a symbol, or a route with its handlers in the same file."""
        path = node.props.get("path", "")
        lines = self._lines(path) if node.origin != "notes" else []
        if node.type == "file":
            return [SourceLine(*line) for line in enumerate(lines, 1)]
        handlers = (
            self._graph.adjacent(node.id, "out", "handled_by") if node.type == "route" else ()
        )
        parts = [node, *(self._graph.require(each) for each in handlers if file_of(each) == path)]
        numbers = {number for span in spans_in(parts) for number in range(span.start, span.end + 1)}
        numbers.add(number_prop(node, "line") or 0)
        return [SourceLine(n, lines[n - 1]) for n in sorted(numbers) if 0 < n <= len(lines)]

    def _lines(self, path: str) -> list[str]:
        # Slow to import, and a server starts without it.
        from ingest.text import decode

        if path not in self._files:
            index = self._graph.index
            indexed = index is not None and index.node_type(path) == "file"
            data = read_inside(self._root, path) if indexed and self._root else None
            self._files[path] = decode(data).removesuffix("\n").split("\n") if data else []
        return self._files[path]


def member_outline(graph: GraphView, node: Node, levels: int) -> list[SourceLine]:
    """A line for each member down to `levels`, in the order of the source."""
    members = [
        (drawn(member), member.props.get("signature", ""), member)
        for member in map(graph.require, graph.adjacent(node.id, "out", ["contains"]))
        if member.props.get("path") == node.props.get("path")
    ]
    outline = []
    for shown, signature, member in sorted(members, key=lambda m: (m[0].line or 0, m[0].id)):
        name = member.props.get("name", shown.name)
        title = signature if name in signature else f"{shown.type} {name}{signature}"
        outline.append(SourceLine(shown.line or 0, " ".join(title.split())))
        if levels > 1 and member.type == "class":
            nested = member_outline(graph, member, levels - 1)
            outline += [SourceLine(line.number, f"    {line.text}") for line in nested]
    return outline


def shallow_lines(lines: list[SourceLine], most: int) -> list[SourceLine]:
    """The least indented lines of a long body: as many levels as fit, and at least two."""
    depths = {line.number: _indentation(line.text) for line in lines if line.text.strip()}
    levels = sorted(set(depths.values()))
    deepest = levels[:2][-1] if levels else 0
    for level in levels[2:]:
        if sum(depth <= level for depth in depths.values()) <= most:
            deepest = level
    return [line for line in lines if depths.get(line.number, deepest + 1) <= deepest]


def dedented(lines: list[SourceLine]) -> list[SourceLine]:
    """Without the indentation that all share, and with very long lines cut."""
    shared = min((_indentation(line.text) for line in lines if line.text.strip()), default=0)
    return [
        SourceLine(line.number, shortened(line.text[shared:].rstrip(), LINE_CHARACTERS))
        for line in lines
    ]


def _indentation(text: str) -> int:
    return len(text) - len(text.lstrip())
