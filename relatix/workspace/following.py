"""Letting notes follow code that was moved or renamed, when the match is certain.

A match has the fingerprint of the lost symbol, is the only one that does, and was not already there
beside it. A new name also needs a body long enough not to be the same by chance. A match appends
to the anchor, so a branch that still has the old symbol keeps its notes.
"""

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product

import msgspec

from relatix.errors import RelatixError
from relatix.graph import Graph
from relatix.graph.notes import Notes
from relatix.graph.records import Anchor, Link, Mark
from relatix.store.failures import StoreError
from relatix.workspace.anchors import EVERYWHERE, MOST_NAMESAKES, Anchors, name_of, path_of
from relatix.workspace.derived import read_derived, write_derived

_TOKENS_TO_RENAME = 7
_TOKENS_TO_RENAME_AND_MOVE = 10
# After a larger change, such as a branch switch, only a symbol's own file and namesakes are read.
_MOST_FILES = 64


class _Trail(msgspec.Struct):
    """What one checkout remembers between updates."""

    version: str = ""
    """Of the index, when it was last followed."""
    lost: list[str] = []
    """Code is often cut in one edit and pasted in the next."""
    drifted: dict[str, Mark] = {}
    """How code with stale notes was last seen, to know it again when it moves."""


class Follower:
    def __init__(self, graph: Graph, anchors: Anchors) -> None:
        self._graph = graph
        self._anchors = anchors
        self._index = anchors.index
        self._followed_version = ""
        self._lock = threading.Lock()

    def catch_up(self, changed: list[str]) -> None:
        """Follow what the last update moved. Notes that cannot be read must not stop indexing."""
        with self._lock, suppress(StoreError):
            if changed or self._followed_version != self._index.version:
                self._follow(changed, everything=False)

    def follow_all(self) -> None:
        with self._lock:
            self._follow([], everything=True)

    def _follow(self, changed: list[str], *, everything: bool) -> None:
        version, folder, notes = self._index.version, self._index.folder, self._graph.notes
        if folder is not None and notes.edge_count():
            trail = read_derived(folder / "anchors", _Trail) or _Trail()
            if everything or changed or trail.version != version:
                only_changes = trail.version and changed and not everything
                ends = dict(_anchored(notes, [*changed, *trail.lost] if only_changes else [""]))
                self._follow_ends(ends, changed if len(changed) <= _MOST_FILES else [], trail)
                trail.version = version
                write_derived(folder / "anchors", trail)
        self._followed_version = version

    def _follow_ends(self, ends: dict[Anchor, str], changed: list[str], trail: _Trail) -> None:
        marks: dict[Anchor, Mark] = {}
        lost = set()
        for anchor, node_id in ends.items():
            if self._index.node_type(node_id) is not None:
                if path_of(node_id) in changed:
                    self._note_drift(anchor, node_id, trail)
            elif mark := self._next_mark(anchor, changed, trail):
                marks[anchor] = mark
            else:
                lost.add(node_id)
        trail.lost = sorted(lost)
        if marks:
            with self._graph.batch() as batch:
                for node_id, outgoing in product({ends[each] for each in marks}, (True, False)):
                    for link in batch.notes.links(node_id, outgoing):
                        extended = _extended(link, marks)
                        if extended != link and not _would_lose_props(batch.notes, extended):
                            batch.put_link(extended, link)

    def _note_drift(self, anchor: Anchor, node_id: str, trail: _Trail) -> None:
        if self._anchors.state(node_id, anchor) == "stale":
            trail.drifted[node_id] = self._anchors.mark(node_id)

    def _next_mark(self, anchor: Anchor, changed: list[str], trail: _Trail) -> Mark | None:
        marked = anchor[-1]
        if node_id := self._successor(marked, changed):
            return self._anchors.mark(node_id)
        drifted = trail.drifted.get(marked.id)
        if drifted and (node_id := self._successor(drifted, changed)):
            mark = trail.drifted[node_id] = self._anchors.mark(node_id)
            # With the body that the note was written for, it stays stale in its new place.
            return Mark(node_id, marked.fingerprint, "", marked.commit, mark.twins)
        return None

    def _successor(self, lost: Mark, changed: list[str]) -> str | None:
        if not lost.fingerprint:
            return None
        namesakes = self._anchors.namesakes(lost.id)
        namesakes = namesakes if len(namesakes) <= MOST_NAMESAKES else []
        matches = {
            node_id: body.tokens
            for path in {path_of(lost.id), *map(path_of, namesakes), *changed}
            for node_id, body in self._anchors.bodies.in_file(path).items()
            if body.fingerprint == lost.fingerprint
            and ("::" in node_id) == ("::" in lost.id)
            and node_id not in lost.twins
        }
        # Among equal bodies, as when a class is renamed, the one that kept its own name is meant.
        kept_name = [node_id for node_id in matches if _own_name(node_id) == _own_name(lost.id)]
        candidates = [new for new in kept_name or matches if not self._was_there(new, lost)]
        if len(candidates) == 1 and self._is_certain(lost, candidates[0], matches[candidates[0]]):
            return candidates[0]
        return None

    def _is_certain(self, lost: Mark, new: str, tokens: int) -> bool:
        # With too many twins to list, only a commit can show that this was not one of them.
        if EVERYWHERE in lost.twins and not lost.commit:
            return False
        if name_of(new) == name_of(lost.id):
            return True
        same_file = path_of(new) == path_of(lost.id)
        if tokens < (_TOKENS_TO_RENAME if same_file else _TOKENS_TO_RENAME_AND_MOVE):
            return same_file and _own_name(new) == _own_name(lost.id) and self._lost_its_class(lost)
        # If a twin is gone too, either of the two may be the one that was renamed.
        rivals = (twin for twin in lost.twins if path_of(twin) == path_of(lost.id))
        gone = [twin for twin in rivals if self._index.node_type(twin) is None]
        if _own_name(new) == _own_name(lost.id):
            return all(_own_name(twin) != _own_name(new) for twin in gone)
        return not gone

    def _lost_its_class(self, lost: Mark) -> bool:
        return self._index.node_type(lost.id.rpartition(".")[0]) is None

    def _was_there(self, node_id: str, lost: Mark) -> bool:
        """Whether the commit of the mark already has the candidate."""
        path = path_of(node_id)
        content = self._anchors.content_at(lost.commit, path)
        try:
            return bool(content) and node_id in self._anchors.bodies.in_content(path, content)
        except RelatixError:
            return True


def _anchored(notes: Notes, id_prefixes: Iterable[str]) -> Iterator[tuple[Anchor, str]]:
    """Each anchor, with its id in this checkout."""
    for prefix in id_prefixes:
        for link in notes.links_under(prefix):
            if link.source_anchor:
                yield link.source_anchor, link.edge.source
            if link.target_anchor and not prefix:
                yield link.target_anchor, link.edge.target
        for link in notes.links_under(prefix, outgoing=False) if prefix else ():
            if link.target_anchor:
                yield link.target_anchor, link.edge.target


def _extended(link: Link, marks: dict[Anchor, Mark]) -> Link:
    source, target = (
        (*anchor, marks[anchor]) if anchor in marks else anchor
        for anchor in (link.source_anchor, link.target_anchor)
    )
    return Link(link.edge, source, target)


def _would_lose_props(notes: Notes, moved: Link) -> bool:
    """Whether another edge, which says something else, is already where this one would go."""
    edge = moved.edge
    source = notes.id_in_force(moved.source_anchor) if moved.source_anchor else edge.source
    target = notes.id_in_force(moved.target_anchor) if moved.target_anchor else edge.target
    there = notes.link(source, target, edge.label)
    return there is not None and not there.edge.props.items() <= edge.props.items()


def _own_name(node_id: str) -> str:
    return name_of(node_id).rpartition(".")[2] if "::" in node_id else name_of(node_id)
