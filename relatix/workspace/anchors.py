"""Tying notes to code: marking it, and telling later whether it is still what was marked."""

import os
import re
import time
from typing import Literal

from ingest.discover.git import run_git
from relatix.graph.records import Anchor, Mark
from relatix.indexing.indexer import Indexer
from relatix.workspace.bodies import Bodies

State = Literal["fresh", "stale", "orphaned"]

MOST_NAMESAKES = 32
"""A name that more files define says nothing about where one of them went."""
EVERYWHERE = "*"
"""Stands among a mark's twins for more namesakes than that."""

# A batch of edges asks for the commit once for each.
_COMMIT_HOLDS_SECONDS = 0.05


class Anchors:
    def __init__(self, indexer: Indexer) -> None:
        self.index = indexer.reader
        self.bodies = Bodies(indexer)
        self._root = str(indexer.root)
        self._commit, self._commit_expires = "", 0.0

    def mark(self, node_id: str) -> Mark:
        """An indexed node as it is now."""
        path = path_of(node_id)
        bodies = self.bodies.in_file(path)
        body = bodies.get(node_id)
        if body is None:  # A route or an import, which has no body of its own.
            return Mark(node_id, commit=self.commit())
        twins = [other for other in bodies if bodies[other] == body and other != node_id]
        namesakes = self.namesakes(node_id)
        if len(twins) > MOST_NAMESAKES or len(namesakes) > MOST_NAMESAKES:
            twins, namesakes = [], [EVERYWHERE]
        file_hash = self.bodies.file_hash(path)
        return Mark(node_id, body.fingerprint, file_hash, self.commit(), (*twins, *namesakes))

    def state(self, node_id: str, anchor: Anchor) -> State:
        """`node_id` is the anchor's id in this checkout."""
        if self.index.node_type(node_id) is None:
            # Before the first index, nothing is known to be gone.
            return "orphaned" if self.index.version else "fresh"
        path = path_of(node_id)
        file_hash = self.bodies.file_hash(path)
        known = {mark.fingerprint for mark in anchor} - {""}
        if not known or any(m.id == node_id and m.file_hash == file_hash for m in anchor):
            return "fresh"
        body = self.bodies.in_file(path).get(node_id)
        return "fresh" if body and body.fingerprint in known else "stale"

    def namesakes(self, node_id: str) -> list[str]:
        """The nodes that other files have under the same qualified name, or base name."""
        name = name_of(node_id)
        last = name if "::" not in node_id else re.sub(r".*\.|#\d+$", "", name)
        named = self.index.ids_named(last)
        return [other for other in named if name_of(other) == name and other != node_id]

    def commit(self) -> str:
        """The checked-out commit, or empty."""
        if time.monotonic() > self._commit_expires:
            head = run_git(self._root, "rev-parse", "--verify", "--quiet", "HEAD")
            self._commit = head.strip()
            self._commit_expires = time.monotonic() + _COMMIT_HOLDS_SECONDS
        return self._commit

    def content_at(self, commit: str, path: str) -> bytes:
        """Empty if the commit has no such file."""
        # A commit can come from an imported file, and must not become an option.
        if not re.fullmatch(r"[0-9a-f]{7,64}", commit):
            return b""
        return os.fsencode(run_git(self._root, "cat-file", "blob", f"{commit}:./{path}"))


def path_of(node_id: str) -> str:
    return node_id.partition("::")[0]


def name_of(node_id: str) -> str:
    """A symbol's qualified name, or a file's base name."""
    path, _, name = node_id.partition("::")
    return name or path.rpartition("/")[2]
