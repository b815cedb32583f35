"""Adding a memory, with its anchors and facts, in one write."""

import re
from collections.abc import Sequence

import msgspec

from relatix.errors import UsageError
from relatix.graph import Batch, Edge, Node
from relatix.graph.checks import check_name, checked_props
from relatix.graph.layout import MEMORY_TYPE, SUPERSEDES, WITHDRAWN
from relatix.graph.merge import merge_link
from relatix.graph.records import Link
from relatix.limits import MAX_MEMORY_CHARACTERS, MAX_MEMORY_LINKS
from relatix.memory.likeness import memory_id, nearest_twin, normalised
from relatix.memory.records import (
    ABOUT,
    MENTIONS,
    SOURCES_PROP,
    Fact,
    Kind,
    Memory,
    Scope,
    get_memory,
    is_anchor,
    memory_node,
    now,
)
from relatix.workspace import Workspace

ENTITY_TYPE = "entity"

_BACKTICKED = re.compile(r"(?<!`)`([^`\n]{1,200})`(?!`)")


class Added(msgspec.Struct):
    memory: Memory
    is_new: bool
    twin: Memory | None
    """A near duplicate."""
    superseded: list[str]


def backticked(text: str) -> list[str]:
    return list(dict.fromkeys(_BACKTICKED.findall(text)))[:MAX_MEMORY_LINKS]


def add_memory(
    workspace: Workspace,
    text: str,
    *,
    about: Sequence[str] = (),
    named: Sequence[str] = (),
    kind: Kind = "fact",
    scope: Scope = "project",
    facts: Sequence[Fact] = (),
    supersedes: Sequence[str] = (),
    source: str = "",
) -> Added:
    """`about` holds exact ids, as does `named` for those in the text.

    An end of a fact that is not an id becomes an entity.
    """
    check_text(text)
    _check_links(about, facts, scope)
    graph = workspace.global_graph if scope == "global" else workspace.graph
    own_id = memory_id(text, scope)
    anchors = workspace.anchors if scope == "project" else None
    props = {"text": text.strip(), "kind": kind, "created": now(), "source": source}
    props["commit"] = anchors.commit() if anchors else ""
    props = {name: value for name, value in props.items() if value}
    ends = [end for fact in facts for end in (fact.subject, fact.object)]
    graph.prepare_anchors([*about, *named, *ends])
    with graph.batch() as batch:
        before = batch.notes.node(own_id)
        stated = [" ".join(msgspec.structs.astuple(fact)) for fact in facts]
        _store_node(batch, own_id, before.props if before else props, stated)
        for old_id in supersedes:
            _supersede(batch, own_id, old_id)
            if not about:
                _inherit_anchors(batch, own_id, old_id)
        for node_id in (*about, *named):
            _link_once(batch, own_id, node_id, ABOUT)
        for fact in facts:
            _state_fact(batch, own_id, fact)
    twin = "" if before else nearest_twin(graph.view(), own_id, text)
    return Added(
        get_memory(workspace, own_id),
        is_new=before is None,
        twin=get_memory(workspace, twin) if twin else None,
        superseded=list(supersedes),
    )


def check_text(text: str) -> None:
    if not text.strip():
        raise UsageError("text is required and must be a string that is not blank")
    if len(text) > MAX_MEMORY_CHARACTERS:
        raise UsageError(
            f"the text is too long: the limit is {MAX_MEMORY_CHARACTERS:,} characters; "
            "split it into several memories"
        )
    checked_props({"text": text})


def _check_links(about: Sequence[str], facts: Sequence[Fact], scope: Scope) -> None:
    if scope == "global" and about:
        raise UsageError("a global memory has no code anchors; leave out about, or the scope")
    for fact in facts:
        for role, name in msgspec.structs.asdict(fact).items():
            check_name(f"a fact's {role}", name.strip())


def _store_node(batch: Batch, own_id: str, props: dict[str, str], facts: list[str]) -> None:
    """The facts are repeated in a prop so that their words find the memory."""
    if facts:
        lines = "\n".join([props.get("facts", ""), *facts]).strip().splitlines()
        props = props | {"facts": "\n".join(dict.fromkeys(lines))}
    if batch.notes.node(own_id) != Node(own_id, MEMORY_TYPE, props):
        batch.add_node(own_id, MEMORY_TYPE, props, replace=True)


def _supersede(batch: Batch, own_id: str, old_id: str) -> None:
    if old_id == own_id:
        raise UsageError(f"{old_id} has this very text, and cannot supersede itself; change it")
    memory_node(batch, old_id)
    # Going back to an earlier decision makes it current again.
    for edge in batch.edges(own_id, "in", SUPERSEDES):
        _set_withdrawn(batch, edge, now())
    before = batch.notes.link(own_id, old_id, SUPERSEDES)
    if before is None:
        batch.add_edge(own_id, old_id, SUPERSEDES)
    else:
        _set_withdrawn(batch, before.edge, "")


def _set_withdrawn(batch: Batch, edge: Edge, when: str) -> None:
    if bool(when) != bool(edge.props.get(WITHDRAWN)):
        props = edge.props | {WITHDRAWN: when}
        batch.add_edge(edge.source, edge.target, edge.label, props, replace=True)


def _inherit_anchors(batch: Batch, own_id: str, old_id: str) -> None:
    for link in filter(is_anchor, batch.notes.links(old_id, outgoing=True)):
        target = link.edge.target
        if target in batch:
            _link_once(batch, own_id, target, ABOUT)
        else:  # Another branch may have it.
            merge_link(batch, Link(Edge(own_id, target, ABOUT), (), link.target_anchor))


def _state_fact(batch: Batch, own_id: str, fact: Fact) -> None:
    subject, target = _node_for(batch, fact.subject), _node_for(batch, fact.object)
    relation = fact.relation.strip()
    before = batch.notes.link(subject, target, relation)
    props = before.edge.props if before else {}
    sources = dict.fromkeys([*props.get(SOURCES_PROP, "").split(), own_id])
    props = props | {SOURCES_PROP: " ".join(sources)}
    batch.add_edge(subject, target, relation, props, replace=True)
    _link_once(batch, own_id, subject, MENTIONS)
    _link_once(batch, own_id, target, MENTIONS)


def _node_for(batch: Batch, name: str) -> str:
    if name in batch:
        return name
    entity_id = f"{ENTITY_TYPE}:{normalised(name)}"
    if entity_id not in batch:
        batch.add_node(entity_id, ENTITY_TYPE, {"name": name.strip()})
    return entity_id


def _link_once(batch: Batch, source: str, target: str, label: str) -> None:
    if batch.notes.link(source, target, label) is None:
        batch.add_edge(source, target, label)
