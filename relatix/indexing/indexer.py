"""The one door to the index: `refresh` returns once it matches the files on disk."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.msgpack import Decoder

from ingest.discover import Survey, survey
from ingest.listing import Listing, Tree
from ingest.results import NodeRow
from relatix.errors import RelatixError
from relatix.indexing.code_version import code_version
from relatix.indexing.sources import read_source
from relatix.indexing.turn import Progress, indexing_turn
from relatix.indexing.watcher import Watcher
from relatix.store import index_layout as layout
from relatix.store.failures import StoreDamaged, StoreError
from relatix.store.index_reader import IndexReader
from relatix.store.index_store import IndexDatabase, IndexStore

if TYPE_CHECKING:
    from relatix.indexing.pipeline import Pipeline
    from relatix.indexing.pool import Pool

_listing = Decoder(Listing).decode


class StillIndexing(RelatixError):
    """The index is not ready yet. The work goes on."""


class Report(NamedTuple):
    """What this process did to the index since its last report."""

    rebuilt: bool = False
    changed: list[str] = []
    """The paths that an update found added, edited or removed."""
    resolved: int = 0
    """How many files had their edges worked out."""


class Indexer:
    """Threads may share one. With `watch`, a refresh checks only the folders that had events."""

    def __init__(self, root: Path, watch: bool = False) -> None:
        self.root = Path(os.path.realpath(root))
        self.reader = IndexReader(self._heal)
        self._store = IndexStore(self.root)
        self.place = self._store.place
        self._code = code_version()
        self._stays = watch
        self._watcher = Watcher(str(self.root)) if watch else None
        self._pool: Pool | None = None
        self._lock = threading.RLock()
        self._busy = False
        self._closed = False
        self._tree: Tree = {}
        self._stored_tree: Tree = {}
        self._store_stamp: object = None
        self._damaged: Path | None = None
        self._unreported = Report()
        self._fresh_since = float("-inf")
        self._progress = ("listing", 0, 0)
        self._background: _Background | None = None
        self._background_lock = threading.Lock()

    def __enter__(self) -> Indexer:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        """Begin to catch up, and return at once."""
        self._in_background()

    def refresh(
        self,
        full: bool = False,
        progress: Progress | None = None,
        timeout: float | None = None,
        since: float | None = None,
    ) -> Report:
        """Make `reader` reflect the files as they are now, building the index if need be.

        After `timeout` seconds it raises `StillIndexing`, and the work goes on in the background.
        A caller that then asks again passes the `time.monotonic()` of its first try as `since`,
        so that files which never stop changing cannot keep it waiting.
        """
        asked = time.monotonic()
        if timeout is None or full:
            self._catch_up(full, progress)
        else:
            needed = asked if since is None else since
            while self._fresh_since < needed and not self._is_plainly_fresh():
                if not self._in_background().wait(asked + timeout - time.monotonic()):
                    stage, done, total = self._progress
                    counted = f", {done:,} of {total:,} files" if total else ""
                    raise StillIndexing(
                        f"still indexing {self.root} ({stage}{counted}); ask again in a moment"
                    )
        with self._background_lock:
            report, self._unreported = self._unreported, Report()
        return report

    def run_in_worker(self, function: str, *arguments: object) -> Any:
        """Call `module:function` where a parser's crash or hang is only a `RelatixError`."""
        if self._lock.acquire(blocking=False):
            try:
                return self._workers().worker(0).ask("call", function, arguments)
            finally:
                self._lock.release()
        from relatix.indexing.worker_process import Worker

        # The pool is indexing, which must not hold up a note that needs a fingerprint.
        with closing(Worker(self.root)) as worker:
            return worker.ask("call", function, arguments)

    def nodes_of(self, path: str, data: bytes) -> list[NodeRow]:
        """The nodes that the file would have with this content."""
        nodes: list[NodeRow] = self.run_in_worker(
            "relatix.indexing.jobs:nodes_in_bytes", path, data
        )
        return nodes

    def size(self) -> int:
        """Bytes on disk."""
        return self._store.size()

    def close(self) -> None:
        """End the workers, and with them any build, which leaves the index as it was."""
        self._closed = True
        if self._pool:
            self._pool.close()
        if self._background:
            self._background.join(2)
        if self._watcher:
            self._watcher.close()

    def _is_plainly_fresh(self) -> bool:
        """Whether it is known, with no look at the files, that nothing changed."""
        if self._watcher is None or not self._lock.acquire(blocking=False):
            return False
        try:
            return self._is_attached() and self._watcher.suspects(self._tree) == set()
        finally:
            self._lock.release()

    def _is_attached(self) -> bool:
        return bool(self._tree) and self._store.stamp() == self._store_stamp

    def _in_background(self) -> _Background:
        with self._background_lock:
            if self._background is None or not self._background.is_alive():
                self._background = _Background(lambda: self._catch_up(False, None))
                self._background.start()
            return self._background

    def _catch_up(self, full: bool, progress: Progress | None) -> None:
        def note(stage: str, done: int, total: int) -> None:
            self._progress = (stage, done, total)
            if progress:
                progress(stage, done, total)

        with self._lock:
            began = time.monotonic()
            if not self.root.is_dir():
                raise RelatixError(f"the folder {self.root} is gone; start again in its new place")
            self._busy = True
            try:
                try:
                    self._synchronise(full, note)
                except StoreDamaged:
                    self._synchronise(True, note)
                if self._stays:
                    self._workers().warm_up(1)
            except BaseException:
                self._store_stamp = None
                raise
            finally:
                self._busy = False
                self._progress = ("listing", 0, 0)
                if self._pool:
                    self._pool.shrink(1)
            self._fresh_since = began

    def _synchronise(self, full: bool, progress: Progress) -> None:
        found = None
        if not full:
            if not self._is_attached():
                self._attach()
            found = self._survey()
            if found and not self._is_worth_storing(found):
                self._adopt(found)
                return

        try:
            self._write(found, full, progress)
        except StoreError as failure:
            # New stamps only spare the next command some reading. A full disk can do without.
            if found is None or self._changes_answers(found) or isinstance(failure, StoreDamaged):
                raise

    def _write(self, found: Survey | None, full: bool, progress: Progress) -> None:
        self._store.prepare()
        with indexing_turn(self._store.work_lease(), progress) as progress:
            if not full and not self._is_attached():
                self._attach()  # Whoever had the turn may have done the work.
                found = self._survey()
            if found is None or not self._update(found, progress):
                self._build(progress)

    def _survey(self) -> Survey | None:
        """The changes on disk, with `touched` narrowed to new content. `None` with no index."""
        if not self._tree:
            return None
        suspects = self._watcher.suspects(self._tree) if self._watcher else None
        found = survey(str(self.root), self._tree, suspects)
        edited = [path for path in found.touched if self._has_new_content(path)]
        return found._replace(touched=edited)

    def _has_new_content(self, path: str) -> bool:
        stored = self.reader.source(path)
        return stored is None or stored.content_hash != read_source(str(self.root), path).hash

    def _is_worth_storing(self, found: Survey) -> bool:
        # A server remembers new stamps by itself, and stores them with the next real change.
        return self._changes_answers(found) or bool(found.listings and not self._stays)

    def _changes_answers(self, found: Survey) -> bool:
        return bool(found.touched or found.removed) or any(
            _reported(listing) != _reported(self._tree.get(folder))
            for folder, listing in found.listings.items()
        )

    def _update(self, found: Survey, progress: Progress) -> bool:
        """False if a full build is the better way."""
        from relatix.indexing.pipeline import BuildInstead

        if self._is_worth_storing(found):
            tree = {**self._tree, **found.listings}
            unstored = {
                folder: tree.get(folder)
                for folder in tree.keys() | self._stored_tree.keys()
                if tree.get(folder) is not self._stored_tree.get(folder)
            }
            try:
                resolved = self._pipeline(progress).update(
                    self.reader, self._stored_tree, unstored, found.touched, found.removed
                )
            except BuildInstead:
                return False
            self._open()
            self._stored_tree = {folder: listing for folder, listing in tree.items() if listing}
            self._record(Report(False, found.touched + found.removed, resolved))
        self._adopt(found)
        return True

    def _build(self, progress: Progress) -> None:
        self._code = code_version()
        self._workers().shrink(0)
        tree, files = self._pipeline(progress).build(self._code)
        self._open()
        self._replace_tree(tree)
        self._record(Report(True, [], files))

    def _adopt(self, found: Survey) -> None:
        for folder, listing in found.listings.items():
            if listing:
                self._tree[folder] = listing
            else:
                del self._tree[folder]
        if self._watcher:
            self._watcher.follow(self._tree, found.listings)

    def _attach(self) -> None:
        """Take over the stored index, or leave the tree empty if there is none to use."""
        self._replace_tree({})
        pointer = self._store.pointer()
        if pointer is None or self.place / pointer.build == self._damaged:
            return
        if pointer.code != self._code:  # Relatix may have been upgraded under this process.
            self._code = code_version()
            self._workers().shrink(0)
        try:
            if self._open():
                rows = self.reader.scan(layout.FOLDER)
                self._replace_tree({key[1:].decode(): _listing(value) for key, value in rows})
        except StoreDamaged:
            self._damaged = self.place / pointer.build

    def _open(self) -> bool:
        database, self._store_stamp = self._store.open_current(self._code)
        if database:
            self.reader.attach(database)
        return database is not None

    def _replace_tree(self, tree: Tree) -> None:
        self._tree, self._stored_tree = tree, dict(tree)
        if self._watcher and tree:
            self._watcher.start_over(tree)

    def _heal(self, damaged: IndexDatabase) -> None:
        with self._lock:
            if not self._busy and self.reader.database is damaged:
                self._damaged, self._store_stamp = damaged.folder.parent, None
                self._catch_up(False, None)

    def _record(self, done: Report) -> None:
        with self._background_lock:
            earlier = self._unreported
            self._unreported = Report(
                earlier.rebuilt or done.rebuilt,
                sorted({*earlier.changed, *done.changed}),
                earlier.resolved + done.resolved,
            )

    # These two import lazily: a query on an index that is already fresh needs neither.

    def _workers(self) -> Pool:
        from relatix.indexing.pool import Pool

        if self._pool is None:
            self._pool = Pool(self.root)
        if self._closed:
            self._pool.close()
        return self._pool

    def _pipeline(self, progress: Progress) -> Pipeline:
        from relatix.indexing.pipeline import Pipeline

        return Pipeline(self.root, self._store, self._workers(), progress)


class _Background(threading.Thread):
    def __init__(self, work: Callable[[], None]) -> None:
        super().__init__(name="indexing", daemon=True)
        self._work = work
        self._failure: Exception | None = None

    def run(self) -> None:
        try:
            self._work()
        except Exception as failure:
            self._failure = failure

    def wait(self, seconds: float) -> bool:
        """Whether the work ended in time. Raises its failure."""
        self.join(max(seconds, 0))
        if self._failure:
            raise self._failure
        return not self.is_alive()


def _reported(listing: Listing | None) -> tuple[object, object]:
    """The part of a listing that users see."""
    return (listing.unsupported, listing.unreadable) if listing else ({}, {})
