"""The memory tools: add, search and review, and the edit that the dashboard makes."""

from collections import Counter
from typing import Annotated, Literal, cast

from msgspec import Meta, Struct

from relatix.errors import UsageError
from relatix.graph import Edge, GraphView
from relatix.graph.layout import MEMORY_TYPE
from relatix.graph.records import Counted
from relatix.limits import (
    MAX_ID_BYTES,
    MAX_MEMORY_CHARACTERS,
    MAX_MEMORY_LINKS,
    MAX_QUERY_CHARACTERS,
)
from relatix.memory import review
from relatix.memory.likeness import memory_id
from relatix.memory.records import (
    Fact,
    Kind,
    Memory,
    Scope,
    get_memory,
    read_memory,
    scoped_views,
)
from relatix.memory.search import Filter, ranked
from relatix.memory.wording import memory_lines
from relatix.memory.writing import Added, add_memory, backticked
from relatix.operations.operation import Operation
from relatix.operations.paging import Cursor, Limit, Page, cursor_offset, paginate
from relatix.queries.names import match_name, resolve_name
from relatix.workspace import Workspace

_SEARCH_CHARACTERS = 1200
_BRIEF_CHARACTERS = 240
_MOST_ON_A_PAGE = 1000
_DONE = {"confirm": "Confirmed", "reanchor": "Re-anchored", "retire": "Retired"}


class NewMemory(Struct):
    text: str
    about: Annotated[list[str], Meta(description="Symbols or files")] = []
    kind: Kind = "fact"
    scope: Scope = "project"
    facts: list[Fact] = []
    supersedes: Annotated[list[str], Meta(description="Memory ids")] = []
    source: str = ""


class MemoryQuery(Struct):
    query: str = ""
    about: Annotated[list[str], Meta(description="Symbols or files")] = []
    kind: Kind | None = None
    scope: Scope | None = None
    history: Annotated[bool, Meta(description="Include superseded")] = False
    limit: Limit = 10
    cursor: Cursor = None


class FoundMemories(Struct):
    memories: Page[Memory]
    characters: int
    """How much of each text a reply shows."""


class ReviewRequest(Struct):
    action: Literal["confirm", "reanchor", "retire"] | None = None
    id: str = ""
    about: list[str] = []
    limit: Limit = 20
    cursor: Cursor = None


class Finding(Struct):
    """About a memory, or else about an edge that a user made to code."""

    problem: review.Problem
    memory: Memory | None
    other: Memory | None
    """The memory that it duplicates or contradicts."""
    edge: Edge | None
    commit: str


class Review(Struct):
    findings: Page[Finding]
    counts: dict[str, int] = {}
    done: str = ""
    """With an action there are no findings; this says what was done to `memory`."""
    memory: Memory | None = None


class MemoryEdit(Struct):
    id: str
    text: str
    kind: Kind | None = None


def _add(workspace: Workspace, new: NewMemory) -> Added:
    about, facts, supersedes = new.about, new.facts, new.supersedes
    named: list[str] = []
    for name, given in (("about", about), ("facts", facts), ("supersedes", supersedes)):
        _check_count(name, len(given))
    if new.scope == "project":
        view = workspace.graph.view()
        about = [resolve_name(view, name, workspace.root).id for name in about]
        named += filter(None, (_only_match(workspace, view, n) for n in backticked(new.text)))
        facts = [
            Fact(
                _only_match(workspace, view, fact.subject) or fact.subject,
                fact.relation,
                _only_match(workspace, view, fact.object) or fact.object,
            )
            for fact in facts
        ]
    return add_memory(
        workspace,
        new.text,
        about=about,
        named=named,
        kind=new.kind,
        scope=new.scope,
        facts=facts,
        supersedes=supersedes,
        source=new.source or "agent",
    )


def _search(workspace: Workspace, asked: MemoryQuery) -> FoundMemories:
    views, query, names = scoped_views(workspace, asked.scope), asked.query.strip(), asked.about
    _check_count("about", len(names))
    if len(query) > MAX_QUERY_CHARACTERS:
        raise UsageError(
            f"query must have at most {MAX_QUERY_CHARACTERS} characters; give a few words"
        )
    if names and "project" not in views:
        raise UsageError("global memories have no code anchors; leave out about, or the scope")
    about = [_subject_id(workspace, views["project"], name) for name in names]
    limit = min(asked.limit, _MOST_ON_A_PAGE)
    count = cursor_offset(asked.cursor) + limit
    hits, total = ranked(views, query, about, Filter(asked.kind, asked.history), count)
    by_id = [hit.id for hit in hits] == [query]
    characters = MAX_MEMORY_CHARACTERS if by_id else _SEARCH_CHARACTERS
    page = paginate(
        Counted(hits, total),
        lambda hit: read_memory(workspace, views[hit.scope], hit.id, hit.scope),
        lambda memory: "\n".join(memory_lines(memory, characters)),
        limit=limit,
        cursor=asked.cursor,
    )
    return FoundMemories(page, characters)


def _review(workspace: Workspace, asked: ReviewRequest) -> Review:
    if asked.action or asked.id:
        return _act(workspace, asked)

    def finding(suspect: review.Suspect) -> Finding:
        memory, other = (
            get_memory(workspace, each) if each else None
            for each in (suspect.memory_id, suspect.other_id)
        )
        return Finding(suspect.problem, memory, other, suspect.edge, suspect.commit)

    suspects = review.suspects(workspace)
    page = paginate(suspects, finding, _finding_text, limit=asked.limit, cursor=asked.cursor)
    return Review(page, dict(Counter(suspect.problem for suspect in suspects)))


def _act(workspace: Workspace, asked: ReviewRequest) -> Review:
    if not asked.action or not asked.id:
        raise UsageError("give both an action (confirm, reanchor or retire) and a memory's id")
    if asked.action == "reanchor":
        _check_count("about", len(asked.about))
        view = workspace.graph.view()
        about = [resolve_name(view, name, workspace.root).id for name in asked.about]
        review.reanchor(workspace, asked.id, about)
    elif asked.about:
        raise UsageError(f"about goes with the action reanchor, not with {asked.action}")
    elif asked.action == "confirm":
        review.confirm(workspace, asked.id)
    else:
        review.retire(workspace, asked.id)
    return Review(Page([], 0), done=_DONE[asked.action], memory=get_memory(workspace, asked.id))


def _edit(workspace: Workspace, edit: MemoryEdit) -> Added:
    old = get_memory(workspace, edit.id)
    kind = edit.kind or cast(Kind, old.kind or "fact")
    if memory_id(edit.text, old.scope) == old.id:
        review.reword(workspace, old.id, edit.text, kind)
        return Added(get_memory(workspace, old.id), is_new=False, twin=None, superseded=[])
    view = workspace.graph_of(old.id).view()
    facts = [fact for fact in old.facts if fact.subject in view and fact.object in view]
    new = NewMemory(edit.text, [], kind, old.scope, facts, [old.id], source="edit")
    return _add(workspace, new)


def _check_count(name: str, count: int) -> None:
    if count > MAX_MEMORY_LINKS:
        raise UsageError(f"{name} has {count:,} items; give at most {MAX_MEMORY_LINKS}")


def _only_match(workspace: Workspace, view: GraphView, name: str) -> str:
    usable = name.strip() and len(name) <= MAX_ID_BYTES
    matches = match_name(view, name, workspace.root) if usable else []
    return matches[0].id if len(matches) == 1 and matches[0].type != MEMORY_TYPE else ""


def _subject_id(workspace: Workspace, view: GraphView, name: str) -> str:
    """The exact id of code that is gone still finds its memories."""
    if view.notes.links(name, outgoing=False):
        return name
    return resolve_name(view, name, workspace.root).id


def may_name_code(new: NewMemory) -> bool:
    return new.scope == "project" and bool(new.facts or backticked(new.text))


def added_heading(added: Added) -> str:
    memory = added.memory
    if added.is_new:
        return f"Stored {memory.id}."
    heading = f"Already stored as {memory.id}; any new anchors and facts were added to it."
    if memory.superseded_by:
        return f"{heading} It stays history unless it supersedes {memory.superseded_by} in turn."
    if memory.retired:
        return f"{heading} It stays retired unless a review confirms it."
    return heading


def _added_text(added: Added) -> str:
    lines = [added_heading(added), *memory_lines(added.memory, _BRIEF_CHARACTERS)]
    if added.superseded:
        lines.append(f"It supersedes {', '.join(added.superseded)}.")
    if added.twin:
        lines.append(
            "It is a near duplicate of this one; if it replaces it, repeat with supersedes:"
        )
        lines += memory_lines(added.twin, _BRIEF_CHARACTERS)
    return "\n".join(lines)


def _found_text(found: FoundMemories) -> str:
    page = found.memories
    rows = (line for memory in page.rows for line in memory_lines(memory, found.characters))
    return "\n".join([f"Found {page.total} memories:", *rows, *page.footer()])


def finding_heading(finding: Finding) -> str:
    if finding.edge:
        edge = finding.edge
        made = f", made at commit {finding.commit[:10]}" if finding.commit else ""
        return f"{finding.problem} edge {edge.source} -> {edge.target} ({edge.label}{made})"
    if finding.problem == "unconfirmed":
        return f"unconfirmed for over {review.UNCONFIRMED_DAYS} days"
    return finding.problem


def review_heading(result: Review) -> str:
    if result.memory:
        return f"{result.done} {result.memory.id}."
    counts = ", ".join(f"{count} {problem}" for problem, count in result.counts.items())
    return f"{result.findings.total} to review: {counts}." if counts else "Nothing to review."


def _finding_text(finding: Finding) -> str:
    memories = filter(None, (finding.memory, finding.other))
    lines = [line for memory in memories for line in memory_lines(memory, _BRIEF_CHARACTERS)]
    return "\n".join([finding_heading(finding) + (":" if lines else ""), *lines])


def _review_text(result: Review) -> str:
    lines = [review_heading(result), *map(_finding_text, result.findings.rows)]
    if result.memory:
        lines += memory_lines(result.memory, _BRIEF_CHARACTERS)
    if any(finding.memory for finding in result.findings.rows):
        lines.append("Settle a memory with its id and an action: confirm, reanchor or retire.")
    if any(finding.edge for finding in result.findings.rows):
        lines.append("Confirm an edge with add_edge and replace, or remove it with delete_edge.")
    return "\n".join([*lines, *result.findings.footer()])


ADD_MEMORY = Operation(
    name="add_memory",
    description=(
        "Record what the code cannot show, such as why it is as it is. The memory is tied to "
        "`about` and to symbols in backticks, and is marked stale when they change."
    ),
    arguments=NewMemory,
    run=_add,
    text=_added_text,
    toolset="memory",
    effect="write",
    may_name_code=may_name_code,
)
SEARCH_MEMORY = Operation(
    name="search_memory",
    description="Find memories and facts by words or closeness to symbols; else the latest.",
    arguments=MemoryQuery,
    run=_search,
    text=_found_text,
    toolset="memory",
)
REVIEW_MEMORY = Operation(
    name="review_memory",
    description=(
        "List stale, orphaned, duplicate, contradicting and long-unconfirmed memories, "
        "or apply an action to one id."
    ),
    arguments=ReviewRequest,
    run=_review,
    text=_review_text,
    toolset="memory",
    effect="write",
)
EDIT_MEMORY = Operation(
    name="edit_memory",
    description="Change a memory's text or kind. New words supersede the old ones.",
    arguments=MemoryEdit,
    run=_edit,
    text=_added_text,
    effect="write",
)
