"""Letting notes follow code that was moved or renamed, when the match is certain.

A match has the fingerprint of the lost symbol, is the only one that does, and was not already there
beside it. A new name also needs a body long enough not to be the same by chance. A match appends
to the anchor, so a branch that still has the old symbol keeps its notes.
"""

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress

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
_MOST_FILES_TO_SEARCH = 64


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
            # What is lost is remembered: code is often cut in one edit and pasted in the next.
            record = folder / "anchors"
            followed, lost = read_derived(record, tuple[str, list[str]]) or ("", [])
            if everything or changed or followed != version:
                only_changes = followed and changed and not everything
                prefixes = [*changed, *lost] if only_changes else [""]
                write_derived(record, (version, self._follow_under(notes, prefixes, changed)))
        self._followed_version = version

    def _follow_under(self, notes: Notes, prefixes: list[str], changed: list[str]) -> list[str]:
        """Return the ids that are still lost."""
        searched = changed if len(changed) <= _MOST_FILES_TO_SEARCH else []
        lost = dict(self._lost(notes, prefixes))
        found = {anchor: self._successor(anchor, searched) for anchor in lost}
        marks = {anchor: self._anchors.mark(new) for anchor, new in found.items() if new}
        if marks:
            with self._graph.batch() as batch:
                for node_id in {lost[anchor] for anchor in marks}:
                    for outgoing in (True, False):
                        for link in batch.notes.links(node_id, outgoing):
                            if (extended := _extended(link, marks)) != link:
                                batch.put_link(extended, link)
        return sorted({node_id for anchor, node_id in lost.items() if anchor not in marks})

    def _lost(self, notes: Notes, prefixes: Iterable[str]) -> Iterator[tuple[Anchor, str]]:
        for prefix in prefixes:
            for outgoing in (True, False):
                for link in notes.links_under(prefix, outgoing):
                    node_id = link.edge.source if outgoing else link.edge.target
                    anchor = link.source_anchor if outgoing else link.target_anchor
                    if anchor and self._index.node_type(node_id) is None:
                        yield anchor, node_id

    def _successor(self, anchor: Anchor, changed: list[str]) -> str | None:
        lost = anchor[-1]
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


def _extended(link: Link, marks: dict[Anchor, Mark]) -> Link:
    source, target = (
        (*anchor, marks[anchor]) if anchor in marks else anchor
        for anchor in (link.source_anchor, link.target_anchor)
    )
    return Link(link.edge, source, target)


def _own_name(node_id: str) -> str:
    return name_of(node_id).rpartition(".")[2] if "::" in node_id else name_of(node_id)
