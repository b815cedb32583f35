"""`explain`: one symbol or file in one call, with a cursor for each list that was cut."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Annotated

from msgspec import Meta, Struct, field

from relatix.errors import UsageError
from relatix.graph import GraphView, Node
from relatix.limits import PAGE_ROWS
from relatix.memory.recall import Recalled, recall, recall_lines
from relatix.operations.operation import Operation
from relatix.operations.paging import Cursor, Page, paginate
from relatix.queries.drawing import DrawnNode, drawn, line_numbers, number_prop
from relatix.queries.links import Hop, Side
from relatix.queries.names import resolve_name
from relatix.queries.neighborhood import written_props
from relatix.queries.relations import CALLERS, POSSIBLE_CALLERS, SECTION_NAMES, TESTS, relations
from relatix.queries.source import SourceLine, Sources, dedented, member_outline, shallow_lines
from relatix.queries.wording import listed_calls, listed_lines, shortened
from relatix.workspace import Workspace

_SOURCE, _OUTLINE = "source", "outline"
_WHOLE_BODY_LINES = 120
_WHOLE_CONTAINER_LINES = 60
_OUTLINE_LINES = 80
_SOURCE_CHARACTERS = 6_000
_SOURCE_PAGE_LINES = 400
_SECTION_CHARACTERS = 1_600
_SECTION_ROWS = 10
_FEWEST_ROWS = 3
_FIRST_ROWS = {CALLERS: 15, "callees": 25, POSSIBLE_CALLERS: 5, TESTS: 5}
_QUOTED_CALLS = 5
_TEXT_CHARACTERS = 600
_NOTE_PROPS = 10


class ExplainQuery(Struct):
    symbol: Annotated[str, Meta(description="Name, Class.method, file, path:line or route")]
    cursor: Cursor = None


class Related(Struct):
    node: DrawnNode
    label: str
    side: Side
    lines: list[int]
    """Of the call or use: in the related node for side `in`, else in the explained one."""
    code: str = ""
    """The first of those lines, for the first few callers."""


class Section(Struct):
    name: str
    related: Page[Related]
    tests: int
    """How many of the total are tests. They come last."""


class Explanation(Struct):
    node: DrawnNode
    end_line: int | None
    signature: str = ""
    doc: str = ""
    notes: dict[str, str] = {}
    source: Page[SourceLine] | None = None
    outline: Page[SourceLine] | None = None
    """In place of a long source, which the cursor `source:0` gives."""
    source_lines: int = 0
    sections: list[Section] = []
    unresolved: dict[str, list[int]] = {}
    """The names that it calls on something of unknown type, and their lines."""
    memories: Recalled = field(default_factory=Recalled)


def _explain(workspace: Workspace, query: ExplainQuery) -> Explanation:
    graph = workspace.graph.view()
    node = resolve_name(graph, query.symbol, workspace.root)
    sources = Sources(graph, workspace.root)
    result = Explanation(drawn(node), number_prop(node, "end_line"))
    if query.cursor:
        _add_page(result, graph, sources, node, query.cursor)
        return result

    result.signature = node.props.get("signature", "")
    result.doc = node.props.get("doc", "")
    result.notes = written_props(graph, node)
    lines = sources.of(node)
    result.source_lines = len(lines)
    whole = _WHOLE_CONTAINER_LINES if node.type in ("file", "class") else _WHOLE_BODY_LINES
    if len(lines) > whole:
        outline = _outline(graph, node, lines)
        result.outline = _lines_page(_OUTLINE, outline, _OUTLINE_LINES, _SOURCE_CHARACTERS)
    elif lines:
        result.source = _lines_page(_SOURCE, dedented(lines), whole, _SOURCE_CHARACTERS)
    for name, (hops, tests) in relations(graph, node).items():
        rows = _FIRST_ROWS.get(name, _SECTION_ROWS)
        if len(hops) > rows:
            # Tests have a list of their own, so they do not fill a page that is cut anyway.
            rows = min(rows, max(len(hops) - tests, _FEWEST_ROWS))
        page = _related_page(graph, name, hops, rows, _SECTION_CHARACTERS)
        result.sections.append(Section(name, page, tests))
        for row in page.rows[:_QUOTED_CALLS] if name == CALLERS else ():
            row.code = sources.line(row.node.path, row.lines[0]) if row.lines else ""
    result.unresolved = {name: line_numbers(at) for name, at in graph.unresolved_calls(node.id)}
    result.memories = recall(workspace, _shown_ids(graph, result))
    return result


def _shown_ids(graph: GraphView, result: Explanation) -> Iterator[str]:
    """The node, then what holds it and what it holds, then the rest of the answer."""
    yield result.node.id
    yield from sorted(graph.adjacent(result.node.id, "both", ["contains"]))
    yield from (row.node.id for section in result.sections for row in section.related.rows)


def _add_page(
    result: Explanation, graph: GraphView, sources: Sources, node: Node, cursor: str
) -> None:
    """A cursor is a list's name and a place in it, and gives that list alone."""
    name, _, offset = cursor.partition(":")
    room = 3 * _SOURCE_CHARACTERS
    if name == _SOURCE:
        lines = dedented(sources.of(node))
        result.source = _lines_page(name, lines, _SOURCE_PAGE_LINES, room, offset)
    elif name == _OUTLINE:
        lines = _outline(graph, node, sources.of(node))
        result.outline = _lines_page(name, lines, _SOURCE_PAGE_LINES, room, offset)
    elif name in SECTION_NAMES:
        hops, tests = relations(graph, node).get(name, ([], 0))
        page = _related_page(graph, name, hops, PAGE_ROWS, room, offset)
        result.sections = [Section(name, page, tests)]
    else:
        raise UsageError(
            f"cursor {cursor[:40]!r} is not valid; pass one from an earlier reply, "
            'such as "callers:15", or none'
        )


def _outline(graph: GraphView, node: Node, lines: list[SourceLine]) -> list[SourceLine]:
    members = member_outline(graph, node, 1) if node.type in ("file", "class") else []
    if members and len(members) < _OUTLINE_LINES:
        nested = member_outline(graph, node, 2)
        members = nested if len(nested) <= _OUTLINE_LINES else members
    return dedented(members or shallow_lines(lines, _OUTLINE_LINES))


def _lines_page(
    name: str, lines: list[SourceLine], limit: int, characters: int, offset: str = ""
) -> Page[SourceLine]:
    page = paginate(
        lines, lambda line: line, _numbered, limit=limit, cursor=offset, characters=characters
    )
    page.cursor = page.cursor and f"{name}:{page.cursor}"
    return page


def _related_page(
    graph: GraphView, name: str, hops: list[Hop], limit: int, characters: int, offset: str = ""
) -> Page[Related]:
    page = paginate(
        hops,
        lambda hop: Related(
            drawn(graph.require(hop.far)), hop.label, hop.side, line_numbers(hop.lines)
        ),
        lambda row: f"{row.node.path} {_related_text(name, row)}",
        limit=limit,
        cursor=offset,
        characters=characters,
    )
    page.cursor = page.cursor and f"{name}:{page.cursor}"
    return page


def _explanation_text(result: Explanation) -> str:
    node = result.node
    span = f", lines {node.line}-{result.end_line}" if node.line and result.end_line else ""
    lines = [f"{node.id} ({node.type or 'no type'}{span})"]
    quoted = "".join(line.text for line in result.source.rows) if result.source else ""
    # What the quoted source says is not said twice.
    lines += [
        shortened(text, _TEXT_CHARACTERS)
        for text in ("" if quoted else result.signature, result.doc)
        if "".join(text.split()) not in "".join(quoted.split())
    ]
    notes = list(result.notes.items())
    lines += [
        shortened(f"{name}: {value}", _TEXT_CHARACTERS) for name, value in notes[:_NOTE_PROPS]
    ]
    if len(notes) > _NOTE_PROPS:
        lines.append(f"({len(notes)} props in all; query_find lists them)")
    lines += recall_lines(result.memories)
    if result.outline:
        whole = f' of {result.source_lines} lines (all: cursor "source:0")'
        lines.append(f"Outline{whole if result.source_lines else ''}:")
    if page := result.source or result.outline:
        lines += [*map(_numbered, page.rows), *page.footer()]
    for section in result.sections:
        lines += _section_lines(section)
    if result.unresolved:
        lines.append(f"Unresolved calls: {listed_calls(result.unresolved)}")
    if is_uncalled(result):
        lines.append("No proven callers.")
    if node.type == "service" and node.path:
        lines.append(f"Its code is in {node.path}; overview with that path maps it.")
    return "\n".join(lines)


def is_uncalled(result: Explanation) -> bool:
    """Whether this is the first reply about a function that nothing is known to call."""
    names = {section.name for section in result.sections}
    callable_ = result.node.type in ("function", "method")
    return callable_ and result.source_lines > 0 and CALLERS not in names


def section_title(section: Section) -> str:
    return section.name.replace("_", " ")


def _section_lines(section: Section) -> list[str]:
    page = section.related
    facts = [str(page.total)]
    if section.tests:
        facts.append(f"{section.tests} in tests")
    if section.name.startswith("possible"):
        facts.append("unproven")
    if page.offset:
        facts.append(f"from {page.offset + 1}")
    more = f'; more: cursor "{page.cursor}"' if page.cursor else ""
    lines = [f"{section_title(section).capitalize()} ({', '.join(facts)}{more}):"]
    for path, rows in groupby(_by_file(page.rows), lambda row: row.node.path):
        listed = list(rows)
        items = [_related_text(section.name, row) for row in listed]
        if not path or listed[0].node.name == path:
            lines += [f" {item}" for item in items]
        elif any(row.code for row in listed):
            lines += [f" {path}", *(f"  {item}" for item in items)]
        else:
            lines.append(f" {path}: {'; '.join(items)}")
    return lines


def _by_file(rows: Sequence[Related]) -> list[Related]:
    paths = list(dict.fromkeys(row.node.path for row in rows))
    return sorted(rows, key=lambda row: paths.index(row.node.path))


def _related_text(section: str, row: Related) -> str:
    """`name:line` is always a line of the related node's own file: its call, or its definition."""
    lines = listed_lines(row.lines) if row.side == "in" and row.lines else row.node.line
    text = f"{row.node.name}:{lines}" if lines else row.node.name
    if section == "links":
        text = f"-{row.label}-> {text}" if row.side == "out" else f"<-{row.label}- {text}"
    return f"{text}  {row.code}" if row.code else text


def _numbered(line: SourceLine) -> str:
    return f"{line.number}\t{line.text}"


EXPLAIN = Operation(
    name="explain",
    description=(
        "Everything about one symbol or file: numbered source (an outline if long), callers with "
        "their call lines, possible callers, callees, overrides, tests and memories. "
        "Use it instead of grep and read."
    ),
    arguments=ExplainQuery,
    run=_explain,
    text=_explanation_text,
    toolset="code",
)
