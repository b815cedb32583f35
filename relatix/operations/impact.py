"""The `impact` tool."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, TypeVar

import msgspec

from relatix.errors import UsageError
from relatix.memory.recall import Recalled, recall, recall_lines
from relatix.operations.operation import Operation
from relatix.operations.paging import Cursor, Limit, Page, cursor_offset, paginate, within_ceiling

if TYPE_CHECKING:
    from relatix.graph import GraphView
    from relatix.queries.impact.commands import Target
    from relatix.queries.impact.reach import Step
    from relatix.workspace import Workspace

ItemT = TypeVar("ItemT")
RowT = TypeVar("RowT")

DEFAULT_ROWS = 20
STOPPED = (
    "The walk stopped early: the totals are lower bounds, and the last command runs the whole "
    "suite. Give a higher limit or a depth to walk on."
)
_SECTIONS = ("changed", "affected", "tests", "commands")
_SECTION_CHARACTERS = 4500
_NEAREST_TESTS = 8
_PROVEN_TESTS = 200
_NEAREST_COMMANDS = 2
_LISTED_NAMES = 8
_MEMORIES = 4
_RECALLED_CHARACTERS = 4000


class ImpactArguments(msgspec.Struct):
    symbols: Annotated[list[str], msgspec.Meta(description="Symbols, files or nodes")] = []
    base: Annotated[str | None, msgspec.Meta(description="A git ref to diff against")] = None
    depth: Annotated[int, msgspec.Meta(ge=1)] | None = None
    limit: Limit = DEFAULT_ROWS
    cursor: Cursor = None


class Changed(msgspec.Struct):
    id: str
    how: str
    """named, modified, added, deleted, renamed, or unread for a file that is not indexed source."""
    now: str = ""


class Reached(msgspec.Struct):
    """Reads "`id` `reason` `via`", as in "checkout calls Cart.total"."""

    id: str
    type: str
    name: str
    path: str
    line: int | None
    """Of the use, or else of the definition."""
    service: str
    distance: int
    possible: bool
    reason: str
    via: str


class Impact(msgspec.Struct):
    changed: Page[Changed]
    affected: Page[Reached]
    possible_affected: int
    services: dict[str, int]
    """How many affected nodes each service has."""
    tests: Page[Reached]
    possible_tests: int
    nearest_commands: list[str]
    """Run only the closest tests; given when there are many."""
    commands: Page[str]
    """Together they run every selected test, from the root."""
    memories: Recalled
    complete: bool


def impact(
    workspace: Workspace, arguments: ImpactArguments, characters: int = _SECTION_CHARACTERS
) -> Impact:
    from relatix.queries.impact.analysis import analyse
    from relatix.queries.impact.commands import Projects
    from relatix.queries.impact.selection import target_id

    section, _, offset = (arguments.cursor or "").partition(":")
    if arguments.cursor and section not in _SECTIONS:
        raise UsageError(f"cursor {section[:40]!r} is not valid; pass one from the previous reply")

    def page(name: str, items: Sequence[ItemT], row: Callable[[ItemT], RowT]) -> Page[RowT]:
        """A cursor continues one section, and the others then give only their totals."""
        if section not in ("", name):
            return Page([], len(items))
        limit = len(items) if name == "commands" else arguments.limit
        found = paginate(items, row, _sized, limit=limit, cursor=offset, characters=characters)
        return msgspec.structs.replace(found, cursor=found.cursor and f"{name}:{found.cursor}")

    projects = Projects(workspace.root) if workspace.root else None

    def commands(targets: Iterable[Target], whole: bool = False) -> list[str]:
        return projects.commands(targets, whole=whole) if projects else []

    def test_row(test: tuple[Target, Step]) -> Reached:
        return _reached(view, test[1]._replace(id=target_id(test[0])), service_of)

    view = workspace.graph.view()
    wanted = cursor_offset(offset) + arguments.limit + 1
    found = analyse(workspace, view, arguments.symbols, arguments.base, arguments.depth, wanted)
    service_of = found.services.holding
    changed = [Changed(*edit) for edit in found.edits]
    changed += (Changed(path, "unread") for path in found.unread)
    tests = list(found.tests.items())
    every = commands(found.tests) if found.complete else commands(found.suites, whole=True)
    nearest = [] if section else commands(_nearest(found.tests, found.complete))
    affected = page("affected", found.affected, lambda step: _reached(view, step, service_of))
    services = Counter(service_of(step.id) for step in found.affected)
    about = [end for edit in found.edits for end in (edit.id, edit.now) if end]
    about += (row.id for row in affected.rows)
    return Impact(
        changed=page("changed", changed, lambda row: row),
        affected=affected,
        possible_affected=sum(step.possible for step in found.affected),
        services={service: count for service, count in services.most_common() if service},
        tests=page("tests", tests, test_row),
        possible_tests=sum(step.possible for _, step in tests),
        nearest_commands=[each for each in nearest if each not in every][:_NEAREST_COMMANDS],
        commands=page("commands", every, str),
        memories=Recalled() if section else recall(workspace, about, _MEMORIES),
        complete=found.complete,
    )


def _nearest(tests: dict[Target, Step], complete: bool) -> list[Target]:
    """The proven tests if they are a small part of all, or else the closest, in whole rings."""
    if not complete:  # The possible ones are then an arbitrary few of very many.
        tests = {target: step for target, step in tests.items() if not step.possible}
    ranks = [(step.possible, step.distance) for step in tests.values()]
    last = max(ranks[:_NEAREST_TESTS], default=(False, 0))
    closest = [target for target, rank in zip(tests, ranks, strict=True) if rank <= last]
    proven = [target for target, step in tests.items() if not step.possible]
    few = len(tests) // 3 if complete else len(tests)
    if 0 < len(proven) <= min(few, _PROVEN_TESTS):
        return proven
    return closest if len(closest) <= few else []


def _reached(view: GraphView, step: Step, service_of: Callable[[str], str]) -> Reached:
    from relatix.graph import Node
    from relatix.queries.drawing import drawn, line_numbers

    # An inherited test has an id of its own to run it by, but no node.
    path, _, name = step.id.partition("::")
    node = drawn(view.node(step.id) or Node(step.id, "method", {"path": path if name else ""}))
    return Reached(
        id=node.id,
        type=node.type,
        name=node.name,
        path=node.path,
        line=next(iter(line_numbers(step.lines)), node.line) if node.line or not name else None,
        service=service_of(node.id),
        distance=step.distance,
        possible=step.possible,
        reason=step.reason,
        via=step.via,
    )


def _sized(row: object) -> str:
    """A text at least as long as the row's share of the reply."""
    return f"{row.service}{row.path}{_row(row)}     " if isinstance(row, Reached) else str(row)


def short_name(node_id: str) -> str:
    return node_id.partition("::")[2] or node_id


def how_text(row: Changed) -> str:
    return {"named": "", "unread": "not indexed, effect unknown"}.get(row.how, row.how)


def _why(row: Reached) -> str:
    return f"{row.reason} {short_name(row.via)}" if row.reason else "changed"


def total_text(page: Page[Reached], possible: int) -> str:
    return f"{page.total - possible} proven, {possible} possible" if possible else str(page.total)


def _grouped(rows: list[Reached]) -> dict[str, dict[str, list[Reached]]]:
    """By service and then by file, each in the order of its nearest row."""
    groups: dict[str, dict[str, list[Reached]]] = {}
    for row in rows:
        path = row.path if row.type != "service" else ""
        groups.setdefault(row.service, {}).setdefault(path, []).append(row)
    return groups


def _row(row: Reached) -> str:
    name = "(top level)" if row.id == row.path else row.name
    mark = ", possible" if row.possible else ""
    return f"{f'{row.line}:' if row.line else '-'} {name} {_why(row)} [{row.distance}{mark}]"


def _rows(title: str, page: Page[Reached], possible: int) -> list[str]:
    lines = [f"{title} ({total_text(page, possible)}):"]
    groups = _grouped(page.rows)
    for service, files in groups.items():
        if any(groups):
            lines.append(f"# {service or 'outside any service'}")
        for path, rows in files.items():
            lines += [path] if path else []
            lines += (f"{'  ' if path else ''}{_row(row)}" for row in rows)
    return lines + page.footer() if page.rows else []


def _change_lines(page: Page[Changed]) -> list[str]:
    by_file: dict[str, list[str]] = {}
    for row in page.rows:
        path, _, name = row.id.partition("::")
        now = f"to {row.now.removeprefix(f'{path}::')}" if row.now else ""
        by_file.setdefault(path, []).append(" ".join(filter(None, [name, how_text(row), now])))
    rows = [f"{path}: {', '.join(edits)}".removesuffix(": ") for path, edits in by_file.items()]
    return [f"Changed ({page.total}):", *rows, *page.footer()] if rows else []


def _text(result: Impact) -> str:
    if not result.changed.total:
        return "Nothing has changed. Give symbols, or a git ref as base."
    lines = _change_lines(result.changed)
    if result.services:
        listed = list(result.services.items())[:_LISTED_NAMES]
        counts = ", ".join(f"{service[:100]} {count}" for service, count in listed)
        lines.append(f"Services reached ({len(result.services)}): {counts}")
    lines += _rows("Affected, with [distance]", result.affected, result.possible_affected)
    if not result.affected.total:
        lines.append("No other product code is known to depend on this.")
    if not result.complete:
        lines.append(STOPPED)
    if memories := recall_lines(result.memories):
        lines.append(within_ceiling("\n".join(memories), _RECALLED_CHARACTERS))
    lines += _rows("Tests", result.tests, result.possible_tests)
    if not result.tests.total:
        lines.append("No test is known to reach this.")
    if result.nearest_commands:
        lines += ["Run the nearest first:", *result.nearest_commands]
    if result.commands.rows:
        lines += [*result.commands.footer(), "Run the tests:", *result.commands.rows]
    return "\n".join(lines)


IMPACT = Operation(
    name="impact",
    description=(
        "What a change reaches, nearest first and why, ending with the command that runs its "
        "tests. Give symbols, or base; with neither, the uncommitted changes."
    ),
    arguments=ImpactArguments,
    run=impact,
    text=_text,
    toolset="code",
)
