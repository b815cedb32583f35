"""A node's source for the dashboard, as runs of text that the page colours."""

from bisect import bisect_left
from typing import Annotated

from msgspec import Meta, Struct
from pygments import token
from pygments.lexers import TextLexer, find_lexer_class_for_filename

from relatix.operations.operation import Operation
from relatix.queries.drawing import DrawnNode, drawn
from relatix.queries.names import resolve_name
from relatix.queries.neighborhood import written_props
from relatix.queries.source import SourceLine, Sources, dedented
from relatix.workspace import Workspace

WINDOW_LINES = 400
# A window may begin inside a string or a comment, so the lexer starts well before it.
_LEAD_LINES = 2000
_KINDS = (
    (token.Comment, "comment"),
    (token.String.Doc, "comment"),
    (token.String, "string"),
    (token.Number, "number"),
    (token.Keyword, "keyword"),
    (token.Operator.Word, "keyword"),
    (token.Name.Function, "definition"),
    (token.Name.Class, "definition"),
    (token.Name.Decorator, "builtin"),
    (token.Name.Builtin, "builtin"),
)


class SourceQuery(Struct):
    symbol: str
    line: Annotated[int, Meta(ge=0, description="Of a long body, show the part around this")] = 0


class Line(Struct, array_like=True):
    number: int
    runs: list[tuple[str, str]]
    """Each is a kind, such as `keyword` or none, and its text."""


class Source(Struct):
    node: DrawnNode
    notes: dict[str, str]
    lines: list[Line]
    before: int
    after: int
    """For both: how many of the node's lines were left out."""


def _source(workspace: Workspace, query: SourceQuery) -> Source:
    view = workspace.graph.view()
    node = resolve_name(view, query.symbol, workspace.root)
    lines = Sources(view, workspace.root).of(node)
    middle = bisect_left(lines, query.line, key=lambda line: line.number)
    start = max(0, min(middle - WINDOW_LINES // 2, len(lines) - WINDOW_LINES))
    end, lead = min(start + WINDOW_LINES, len(lines)), min(start, _LEAD_LINES)
    shown = drawn(node)
    coloured = _coloured(shown.path, dedented(lines[start - lead : end]))[lead:]
    return Source(shown, written_props(view, node), coloured, start, len(lines) - end)


def _coloured(path: str, lines: list[SourceLine]) -> list[Line]:
    if not lines:
        return []
    lexer = (find_lexer_class_for_filename(path) or TextLexer)(stripnl=False, startinline=True)
    rows: list[list[tuple[str, str]]] = [[]]
    for token_type, text in lexer.get_tokens("\n".join(line.text for line in lines)):
        kind = next((kind for parent, kind in _KINDS if token_type in parent), "")
        for number, part in enumerate(text.split("\n")):
            if number:
                rows.append([])
            if rows[-1] and rows[-1][-1][0] == kind:
                part = rows[-1].pop()[1] + part
            rows[-1].append((kind, part))
    return [Line(line.number, runs) for line, runs in zip(lines, rows, strict=False)]


SOURCE = Operation(
    name="source",
    description="The source of a file or a symbol.",
    arguments=SourceQuery,
    run=_source,
)
