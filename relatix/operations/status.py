"""What the graph holds, where it is kept, and what the index could not make sense of."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec

from relatix.limits import PAGE_ROWS
from relatix.operations.operation import Operation
from relatix.operations.paging import Cursor, Limit, Page, paginate

if TYPE_CHECKING:
    from relatix.indexing.indexer import Indexer
    from relatix.indexing.turn import Progress
    from relatix.workspace import Workspace


class StatusArguments(msgspec.Struct):
    """The page is one of problem files."""

    limit: Limit = PAGE_ROWS
    cursor: Cursor = None


class Language(msgspec.Struct):
    name: str
    files: int
    calls: int
    calls_in_project: int
    calls_outside_project: int
    unresolved_calls: int
    resolved_share: float | None
    """Of all call sites, those with a known target; `None` with no calls."""


class ProblemFile(msgspec.Struct):
    path: str
    reason: str
    skipped: bool
    """False if it was partly read."""

    def outcome(self) -> str:
        return "skipped" if self.skipped else "partly read"


class IndexStatus(msgspec.Struct):
    path: str
    bytes: int
    files: int
    nodes: dict[str, int]
    edges: dict[str, int]
    languages: list[Language]
    unsupported: dict[str, int]
    """Source files in languages that are not supported, by extension."""
    skipped: int
    partly_read: int
    problems: Page[ProblemFile]


class NotesStatus(msgspec.Struct):
    path: str | None
    """`None` for a graph in memory."""
    nodes: int
    edges: int
    memories: int


class Status(msgspec.Struct):
    root: str | None
    index: IndexStatus | None
    notes: NotesStatus


class Indexed(msgspec.Struct):
    root: str
    rebuilt: bool
    changed_files: int
    resolved_files: int
    index: IndexStatus


def status(workspace: Workspace, arguments: StatusArguments) -> Status:
    notes, folder = workspace.graph.notes, workspace.notes_folder
    return Status(
        root=str(workspace.root) if workspace.root else None,
        index=_index_status(workspace.indexer, arguments) if workspace.indexer else None,
        notes=NotesStatus(
            str(folder) if folder else None, *notes.counts(), notes.count_of_type("memory")
        ),
    )


def index(workspace: Workspace, full: bool, progress: Progress) -> Indexed:
    """Build or update the index, and say what that took."""
    root = workspace.require_root()
    report = workspace.refresh(progress=progress, full=full)
    assert workspace.indexer and report
    summary = _index_status(workspace.indexer, StatusArguments())
    return Indexed(str(root), report.rebuilt, len(report.changed), report.resolved, summary)


def _index_status(indexer: Indexer, page: StatusArguments) -> IndexStatus:
    stats = indexer.reader.stats()
    problems = [ProblemFile(path, *problem) for path, problem in indexer.reader.problems().items()]
    problems.sort(key=lambda problem: not problem.skipped)
    skipped = sum(problem.skipped for problem in problems)
    languages = []
    for name, (files, bound, external, unresolved) in stats.languages.items():
        calls = bound + external + unresolved
        share = round((bound + external) / calls, 4) if calls else None
        languages.append(Language(name, files, calls, bound, external, unresolved, share))
    return IndexStatus(
        path=str(indexer.place.parent),
        bytes=indexer.size(),
        files=sum(language.files for language in languages),
        nodes=stats.nodes,
        edges=stats.edges,
        languages=languages,
        unsupported=stats.unsupported,
        skipped=skipped,
        partly_read=len(problems) - skipped,
        problems=paginate(problems, lambda row: row, repr, limit=page.limit, cursor=page.cursor),
    )


STATUS = Operation(
    name="status",
    description="Where the index and the notes are, what they hold, and which files had problems.",
    arguments=StatusArguments,
    run=status,
)
