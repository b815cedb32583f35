"""The `search` tool."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import msgspec

from relatix.graph.records import Counted
from relatix.operations.operation import Operation
from relatix.operations.paging import Cursor, Limit, Page, cursor_offset, paginate

if TYPE_CHECKING:
    from relatix.graph import GraphView
    from relatix.indexing.turn import Progress
    from relatix.workspace import Workspace

DEFAULT_ROWS = 10
_SUMMARY_CHARACTERS = 110
_SIGNATURE_CHARACTERS = 100


class SearchArguments(msgspec.Struct):
    query: Annotated[str, msgspec.Meta(description="A name, a fragment or plain words")]
    limit: Limit = DEFAULT_ROWS
    cursor: Cursor = None


class Hit(msgspec.Struct):
    id: str
    type: str
    name: str
    path: str
    line: int | None
    test: bool
    signature: str
    summary: str
    """The start of a symbol's doc comment, or of a note's props."""


class Found(msgspec.Struct):
    query: str
    results: Page[Hit]
    complete: bool
    """False if the total is a lower bound, as it is for very common words."""


def _prepare(workspace: Workspace, patience: float | None, progress: Progress | None) -> None:
    from relatix.queries.search.upkeep import tables_of

    tables, view = tables_of(workspace.graph), workspace.graph.view()
    tables.prepare(view, patience, progress)
    if not tables.is_ready(view):
        workspace.refresh(progress, patience)
        tables.prepare(view, patience, progress)


def _run(workspace: Workspace, arguments: SearchArguments) -> Found:
    from relatix.queries.search.ranking import search
    from relatix.queries.search.upkeep import tables_of

    wanted = cursor_offset(arguments.cursor) + arguments.limit
    view = workspace.graph.view()
    ids, total, complete = search(tables_of(workspace.graph), view, arguments.query, wanted)
    page = paginate(
        Counted(ids, total),
        lambda node_id: _hit(view, node_id),
        lambda hit: hit.path + _row(hit),
        limit=arguments.limit,
        cursor=arguments.cursor,
    )
    return Found(arguments.query, page, complete)


def _hit(view: GraphView, node_id: str) -> Hit:
    from relatix.graph import Node
    from relatix.queries.drawing import drawn
    from relatix.queries.links import is_test

    node = view.node(node_id) or Node(node_id, "", {})
    shown, summary = drawn(node), node.props.get("doc", "")
    if node.origin == "notes":
        summary = ", ".join(f"{name}: {value}" for name, value in node.props.items())
    return Hit(
        id=shown.id,
        type=shown.type,
        name=shown.name,
        path=shown.path,
        line=shown.line,
        test=is_test(view, node_id),
        signature=_shortened(node.props.get("signature", ""), _SIGNATURE_CHARACTERS),
        summary=_shortened(summary, _SUMMARY_CHARACTERS),
    )


def _shortened(text: str, characters: int) -> str:
    text = " ".join(text[: characters * 4].split())
    return text if len(text) <= characters else text[: characters - 3].rstrip() + "..."


def heading(found: Found) -> str:
    total = found.results.total
    if not total:
        return f"Nothing matches '{found.query}'. Try other words, or a part of the name."
    count = f"{total}{'' if found.complete else '+'} {'match' if total == 1 else 'matches'}"
    return f"{count} for '{found.query}', best first:"


def _row(hit: Hit) -> str:
    kind = ", ".join(filter(None, [hit.type, "test" * hit.test]))
    words = [f"{hit.line}:" if hit.line else "-", hit.name, f"({kind})" if kind else ""]
    return " ".join(filter(None, [*words, hit.summary or hit.signature]))


def _text(found: Found) -> str:
    lines = [heading(found)]
    # Only neighbours share a heading, so that the order stays the ranking.
    for path, hits in groupby(found.results.rows, lambda hit: hit.path if hit.line else ""):
        lines += [path] if path else []
        lines += (f"{'  ' if path else ''}{_row(hit)}" for hit in hits)
    return "\n".join(lines + found.results.footer())


SEARCH = Operation(
    name="search",
    description=(
        "Find symbols, files and nodes by name, fragment, typo or plain words "
        '("where is the token checked"). Use it before grep.'
    ),
    arguments=SearchArguments,
    run=_run,
    text=_text,
    toolset="code",
    prepare=_prepare,
)
