"""What in memory needs a second look, and the three things that can be done about it."""

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from typing import Literal, NamedTuple, get_args

from relatix.errors import UsageError
from relatix.graph import Batch, Edge, GraphView
from relatix.graph.layout import MEMORY_TYPE
from relatix.graph.records import Anchor, Link
from relatix.memory.likeness import near_duplicates
from relatix.memory.records import (
    ABOUT,
    CONTRADICTS,
    SOURCES_PROP,
    anchor_state,
    hidden_ids,
    is_anchor,
    memory_node,
    now,
    scoped_views,
    worst_state,
)
from relatix.memory.writing import check_text
from relatix.workspace import Workspace
from relatix.workspace.anchors import State

Problem = Literal["orphaned", "stale", "contradicting", "duplicate", "unconfirmed"]

UNCONFIRMED_DAYS = 180


class Suspect(NamedTuple):
    """A memory, or else an edge that a user made to code."""

    problem: Problem
    memory_id: str = ""
    other_id: str = ""
    """The memory that it duplicates or contradicts."""
    edge: Edge | None = None
    commit: str = ""
    """For an edge, the commit at which its code was last as marked."""


def suspects(workspace: Workspace) -> list[Suspect]:
    """The gravest problems first."""
    workspace.follow_all()
    views = scoped_views(workspace, None).values()
    found = [suspect for view in views for suspect in _in_view(workspace, view)]
    return sorted(found, key=lambda suspect: get_args(Problem).index(suspect.problem))


def confirm(workspace: Workspace, memory_id: str) -> None:
    """It holds for the code as it is now, and differs from its near duplicates."""
    graph = workspace.graph_of(memory_id)
    graph.prepare_anchors(graph.adjacent(memory_id))
    with graph.batch() as batch:
        _set_props(batch, memory_id, confirmed=now(), retired="")
        for link in _anchors(batch, memory_id):
            _confirm_edge(batch, link.edge)


def reanchor(workspace: Workspace, memory_id: str, about: Sequence[str]) -> None:
    """Tie it to these ids instead of its present anchors, and confirm it."""
    graph = workspace.graph_of(memory_id)
    if graph is not workspace.graph:
        raise UsageError("a global memory has no code anchors; confirm or retire it instead")
    if not about:
        raise UsageError("about is required to re-anchor: name what the memory is about now")
    graph.prepare_anchors(about)
    with graph.batch() as batch:
        _set_props(batch, memory_id, confirmed=now())
        for link in _anchors(batch, memory_id):
            # What its facts mention stays while it exists, to keep them traceable.
            if link.edge.target in (about if link.edge.label == ABOUT else batch):
                _confirm_edge(batch, link.edge)
            else:
                batch.erase_link(link)
        for node_id in about:
            if batch.notes.link(memory_id, node_id, ABOUT) is None:
                batch.add_edge(memory_id, node_id, ABOUT)


def retire(workspace: Workspace, memory_id: str) -> None:
    """Keep it as history only."""
    with workspace.graph_of(memory_id).batch() as batch:
        _set_props(batch, memory_id, retired=now())


def reword(workspace: Workspace, memory_id: str, text: str, kind: str) -> None:
    """Change what leaves its id as it is: the kind, and the text's case or spacing."""
    check_text(text)
    with workspace.graph_of(memory_id).batch() as batch:
        _set_props(batch, memory_id, text=text.strip(), kind=kind)


def _in_view(workspace: Workspace, view: GraphView) -> Iterator[Suspect]:
    memories = {node.id: node.props for node in view.notes.of_type(MEMORY_TYPE)}
    hidden = hidden_ids(view)
    oldest_first = sorted(
        memories.keys() - hidden, key=lambda m: (memories[m].get("created", ""), m)
    )
    current = {memory_id: memories[memory_id] for memory_id in oldest_first}

    state_of = cache(partial(anchor_state, workspace, view))
    anchored: dict[str, list[Link]] = {}
    for link in view.notes.links_under(""):
        edge = link.edge
        if edge.label == CONTRADICTS and edge.source in current and edge.target in current:
            yield Suspect("contradicting", edge.source, edge.target)
        elif edge.source in memories:
            if edge.source in current and link.target_anchor:
                anchored.setdefault(edge.source, []).append(link)
        elif SOURCES_PROP not in edge.props and (problem := _problem(state_of, [link])):
            marks = (*link.source_anchor, *link.target_anchor)
            yield Suspect(problem, edge=edge, commit=marks[-1].commit)
    for memory_id, links in anchored.items():
        if problem := _problem(state_of, links):
            yield Suspect(problem, memory_id)

    texts = {memory_id: props.get("text", "") for memory_id, props in current.items()}
    for newer, older in near_duplicates(texts):
        confirmed = max(current[each].get("confirmed", "") for each in (newer, older))
        if confirmed <= current[newer].get("created", ""):
            yield Suspect("duplicate", newer, older)

    long_ago = (datetime.now(UTC) - timedelta(days=UNCONFIRMED_DAYS)).isoformat()
    for memory_id, props in current.items():
        last_known = props.get("confirmed") or props.get("created")
        # An episode tells what happened, which stays true.
        if last_known and last_known < long_ago and props.get("kind") != "episode":
            yield Suspect("unconfirmed", memory_id)


def _problem(state_of: Callable[[str, Anchor], State], links: list[Link]) -> Problem | None:
    ends = [(link.edge.source, link.source_anchor) for link in links]
    ends += [(link.edge.target, link.target_anchor) for link in links]
    state = worst_state([state_of(node_id, anchor) for node_id, anchor in ends if anchor])
    return None if state == "fresh" else state


def _anchors(batch: Batch, memory_id: str) -> list[Link]:
    return [link for link in batch.notes.links(memory_id, outgoing=True) if is_anchor(link)]


def _confirm_edge(batch: Batch, edge: Edge) -> None:
    batch.add_edge(edge.source, edge.target, edge.label, edge.props, replace=True)


def _set_props(batch: Batch, memory_id: str, **changes: str) -> None:
    """A prop is emptied and never removed, because an import only writes over props."""
    props = memory_node(batch, memory_id).props
    props |= {name: value for name, value in changes.items() if value or name in props}
    batch.add_node(memory_id, MEMORY_TYPE, props, replace=True)
