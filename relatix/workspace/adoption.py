"""Bringing a project's notes along when their place changes: after a move, a copy or `git init`.

Except at the top of a repository, notes are found by the root's path. `.relatix/id` remembers that
path, with a random token that is also kept in the user's data folder, so an id that arrives with a
download claims nothing.
"""

import json
import os
import shlex
import time
from contextlib import suppress
from pathlib import Path

from relatix.graph import Graph
from relatix.graph.merge import merge_notes
from relatix.store.disk import DiskStore
from relatix.store.failures import StoreDamaged, StoreError
from relatix.store.folder import StoreFolder
from relatix.store.lease import Lease
from relatix.workspace import places


def adopt_notes(graph: Graph, root: Path, repository: places.Repository | None) -> None:
    """Merge into the graph whatever notes this project had in an earlier place."""
    earlier_root = _root_in_id(root)
    if earlier_root and earlier_root != root:
        _adopt(graph, places.notes_folder(earlier_root, None), moved=not earlier_root.exists())
        if around := places.find_repository(earlier_root):
            # Other branches may still have the folder in its old place.
            _adopt(graph, places.notes_folder(earlier_root, around), moved=False)
    if repository:
        _adopt(graph, places.notes_folder(root, None), moved=True)
    if repository is None or repository.top != root:
        if earlier_root != root:
            _record_id(root)
        return
    if outer := places.find_repository(root.parent):
        _adopt(graph, places.notes_folder(root, outer), moved=True)
    if earlier_root:
        (root / places.INDEX_FOLDER / "id").unlink(missing_ok=True)


def _record_id(root: Path) -> None:
    folder = root / places.INDEX_FOLDER
    if folder.is_symlink():
        return
    with suppress(OSError):  # A read-only project keeps its notes by its path alone.
        token_file = _token_file(root)
        if not token_file.exists():
            token_file.parent.mkdir(parents=True, exist_ok=True)
            with suppress(FileExistsError), token_file.open("x") as file:
                file.write(os.urandom(16).hex())
        folder.mkdir(exist_ok=True)
        draft = folder / f"id.{os.urandom(4).hex()}"
        draft.write_text(json.dumps([str(root), token_file.read_text()]))
        draft.replace(folder / "id")


def _root_in_id(root: Path) -> Path | None:
    id_file = root / places.INDEX_FOLDER / "id"
    with suppress(OSError, ValueError, TypeError, RecursionError):
        if id_file.is_file():
            with id_file.open("rb") as file:
                recorded, token = json.loads(file.read(65536))
            if token and _token_file(Path(recorded)).read_text() == token:
                return Path(recorded)
    return None


def _token_file(root: Path) -> Path:
    return Path(f"{places.notes_folder(root, None)}.id")


def _adopt(graph: Graph, earlier: Path, *, moved: bool) -> None:
    """The earlier store is renamed, never deleted, and only if unchanged since the merge."""
    if not os.path.isdir(earlier) or earlier == graph.store.folder:
        return
    files = StoreFolder(earlier)
    with Lease(earlier.with_name("adoption")):
        while earlier.is_dir():
            stamp = files.stamp_bytes()
            _merge(graph, earlier)
            if not moved:
                return
            with Lease(files.lease):
                if files.stamp_bytes() == stamp:
                    earlier.rename(f"{earlier}.adopted-{time.time_ns()}")


def _merge(graph: Graph, earlier: Path) -> None:
    try:
        with Graph(DiskStore(earlier)) as source:
            notes = source.notes
            merge_notes(graph, notes.nodes(), notes.links_under(""))
    except StoreDamaged as damage:
        if not damage.folder.is_relative_to(earlier):
            raise
        raise StoreError(
            f"the notes from this project's earlier place are damaged ({damage.reason}); "
            f"run `relatix doctor --db {shlex.quote(str(earlier))}` to take a copy and repair them"
        ) from None
