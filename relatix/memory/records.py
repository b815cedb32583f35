"""A memory as answers show it, read from its node and its edges."""

from datetime import UTC, datetime
from typing import Literal

import msgspec

from relatix.graph import GraphView, Node
from relatix.graph.checks import NotFound, quoted
from relatix.graph.layout import MEMORY_TYPE
from relatix.graph.records import Anchor, Link
from relatix.workspace import Workspace
from relatix.workspace.anchors import State

Kind = Literal["decision", "pattern", "fact", "episode"]
Scope = Literal["project", "global"]

ABOUT = "about"
MENTIONS = "mentions"
"""From a memory to the subject and the object of each of its facts."""
CONTRADICTS = "contradicts"
SOURCES_PROP = "memory"
"""On a fact's edge, the ids of the memories that state it, with spaces between."""


class Subject(msgspec.Struct, frozen=True):
    """A node that a memory is about, under the id that it has in this checkout."""

    id: str
    state: State = "fresh"


class Fact(msgspec.Struct, frozen=True):
    subject: str
    relation: str
    object: str


class Memory(msgspec.Struct):
    id: str
    text: str
    kind: str
    scope: Scope
    state: State
    """The worst state among `about`."""
    about: list[Subject]
    facts: list[Fact]
    created: str
    commit: str
    source: str
    confirmed: str
    retired: str
    """When it was retired, or empty."""
    superseded_by: str


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def scoped_views(workspace: Workspace, scope: Scope | None) -> dict[Scope, GraphView]:
    views: dict[Scope, GraphView] = {}
    if scope != "global":
        views["project"] = workspace.graph.view()
    if scope != "project":
        views["global"] = workspace.global_graph.view()
    return views


def hidden_ids(view: GraphView) -> set[str]:
    """The memories that are history: superseded or retired."""
    notes = view.notes
    retired = (node_id for when, node_id in notes.prop_values("retired") if when)
    return {*notes.superseded(), *retired}


def memory_node(view: GraphView, memory_id: str) -> Node:
    node = view.notes.node(memory_id)
    if node is None or node.type != MEMORY_TYPE:
        raise NotFound(f"memory not found: {quoted(memory_id)}; searching memory lists the ids")
    return node


def get_memory(workspace: Workspace, memory_id: str) -> Memory:
    graph = workspace.graph_of(memory_id)
    scope: Scope = "project" if graph is workspace.graph else "global"
    return read_memory(workspace, graph.view(), memory_id, scope)


def all_memories(workspace: Workspace, scope: Scope) -> list[Memory]:
    view = scoped_views(workspace, scope)[scope]
    return [
        read_memory(workspace, view, each, scope) for each in view.notes.ids_of_type(MEMORY_TYPE)
    ]


def read_memory(workspace: Workspace, view: GraphView, memory_id: str, scope: Scope) -> Memory:
    props = memory_node(view, memory_id).props
    links = view.notes.links(memory_id, outgoing=True)
    about = {
        link.edge.target: anchor_state(workspace, view, link.edge.target, link.target_anchor)
        for link in links
        if is_anchor(link)
    }
    mentioned = [link.edge.target for link in links if link.edge.label == MENTIONS]
    return Memory(
        id=memory_id,
        text=props.get("text", ""),
        kind=props.get("kind", ""),
        scope=scope,
        state=worst_state(list(about.values())),
        about=[Subject(*subject) for subject in about.items()],
        facts=_facts(view, memory_id, mentioned),
        created=props.get("created", ""),
        commit=props.get("commit", ""),
        source=props.get("source", ""),
        confirmed=props.get("confirmed", ""),
        retired=props.get("retired", ""),
        superseded_by=view.notes.superseded(memory_id).get(memory_id, ""),
    )


def is_anchor(link: Link) -> bool:
    """Whether an edge from a memory says what the memory is about."""
    return link.edge.label == ABOUT or bool(link.target_anchor)


def anchor_state(workspace: Workspace, view: GraphView, node_id: str, anchor: Anchor) -> State:
    if not anchor:
        return "fresh"
    has_body = any(mark.fingerprint for mark in anchor)
    if workspace.anchors and (has_body or not view.notes.has(node_id)):
        return workspace.anchors.state(node_id, anchor)
    return "fresh" if node_id in view else "orphaned"


def worst_state(states: list[State]) -> State:
    return "orphaned" if "orphaned" in states else "stale" if "stale" in states else "fresh"


def _facts(view: GraphView, memory_id: str, mentioned: list[str]) -> list[Fact]:
    edges = (
        link.edge
        for subject in mentioned
        for other in mentioned
        for link in view.notes.links_between(subject, other)
    )
    return [
        Fact(edge.source, edge.label, edge.target)
        for edge in edges
        if memory_id in edge.props.get(SOURCES_PROP, "").split()
    ]
