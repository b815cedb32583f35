"""A durable store that any number of processes read and write, with no daemon.

A writer takes the lease and keeps the database open until it has been idle for a moment or someone
waits. A reader takes the lease only to open a snapshot, and does so again when the stamp moves.
"""

import atexit
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import rocksdict

from relatix.store import rocks
from relatix.store.failures import StoreError
from relatix.store.folder import WRITE_KEY, Stamp, StoreFolder, last_write
from relatix.store.lease import Lease
from relatix.store.rocks import Database
from relatix.store.rows import Change, Changes, History, Page, WritableRows
from relatix.store.store import Store

_IDLE_SECONDS = 0.2
_CHECK_SECONDS = 0.01
# Handing over costs tens of milliseconds, so a busy writer gets at least this long a turn.
_TURN_SECONDS = 0.05
_MANY_ROWS = 200_000


class DiskStore(Store):
    """Nothing is created in `folder` before `create` or the first transaction."""

    folder: Path

    def __init__(self, folder: Path) -> None:
        super().__init__(History(_NoRows()))
        self.folder = folder
        self._files = StoreFolder(folder)
        self._lease = Lease(self._files.lease)
        # Guards the lease and the two fields below. Unlike `_writing`, never held during a batch.
        self._opening = threading.RLock()
        self._turn_held: _Turn | None = None
        self._seen: bytes | None = None

    def create(self) -> None:
        self._files.create()

    def expect_long_write(self) -> None:
        if self._turn_held:
            self._turn_held.is_long = True

    def close(self) -> None:
        with self._writing, self._opening:
            self._hand_over()
            super().close()
            # Snapshots that are still in use keep their database; it closes with the last one.
            self._history = History(_NoRows())

    def _catch_up(self) -> None:
        if self._turn_held or self._files.stamp_bytes() == self._seen:
            return
        with self._opening:
            if self._turn_held or self._files.stamp_bytes() == self._seen:
                return
            if not self._files.check_format():
                self._history, self._seen, self.version = History(_NoRows()), b"", 0
                return
            with self._lease:
                self._history = History(self._files.open_checked() or _NoRows())
                self._seen, self.version = self._files.stamp_bytes(), self._files.stamp().started

    def _begin(self) -> None:
        if turn := self._turn_held:
            turn.is_long = False
            if turn.is_due_for_check() and self._lease.is_wanted():
                self._hand_over()
        if self._turn_held is None:
            self._take_turn()

    def _take_turn(self) -> None:
        with self._opening:
            self._files.create()
            self._lease.acquire()
            try:
                if checked := self._files.open_checked():
                    checked.close()
                database = Database(self._files.database, create=True, chosen=_writer_options())
                stamp = self._files.stamp()
                self.version = max(stamp.started, last_write(database))
                turn = _Turn(database, stamp, self._files.manifest())
            except BaseException:
                self._lease.release()
                raise
            self._history, self._turn_held = History(database), turn
        atexit.register(self._hand_over_at_exit)
        threading.Thread(target=self._linger, args=[turn], name="lease", daemon=True).start()

    def _commit(self, changes: Changes) -> None:
        turn = self._turn_held
        assert turn is not None
        number = self.version + 1
        turn.rows_written += len(changes)
        turn.is_long |= len(changes) > _MANY_ROWS
        try:
            self._files.write_stamp(turn.stamp._replace(started=number))
            changes[WRITE_KEY] = b"%d" % number
            self._history.write(changes)
            self.version = number
            manifest_bytes = self._files.manifest_bytes(turn.manifest)
            turn.stamp = Stamp(number, number, turn.manifest, manifest_bytes)
            self._files.write_stamp(turn.stamp)
        except StoreError:
            # RocksDB refuses every write after a failed one until it is opened again.
            self._hand_over()
            raise
        turn.last_used = time.monotonic()

    def _linger(self, turn: "_Turn") -> None:
        while self._turn_held is turn:
            time.sleep(_CHECK_SECONDS)
            if turn.is_long:
                self._lease.renew()
            if self._writing.acquire(blocking=False):
                try:
                    with suppress(StoreError):  # The next write meets it, and reports it.
                        if self._turn_held is turn and (turn.is_idle() or self._lease.is_wanted()):
                            self._hand_over()
                finally:
                    self._writing.release()

    def _hand_over_at_exit(self) -> None:
        if self._writing.acquire(timeout=1):
            try:
                self._hand_over()
            finally:
                self._writing.release()

    def _hand_over(self) -> None:
        """Give up the lease and carry on as a reader. The caller holds `_writing`."""
        with self._opening:
            turn = self._turn_held
            if turn is None:
                return
            self._seen = None
            try:
                # Every acknowledged write is in the log, so failing to tidy up loses nothing.
                with suppress(StoreError):
                    if turn.rows_written > _MANY_ROWS:
                        self._lease.renew()
                        turn.database.compact()
                    turn.database.settle()
                with self._history.lock:
                    with suppress(StoreError):
                        turn.database.close()
                    with suppress(StoreError):
                        self._history.replace(Database(self._files.database))
                        self._seen = self._files.stamp_bytes()
            finally:
                self._turn_held = None
                self._lease.release()
                atexit.unregister(self._hand_over_at_exit)


class _Turn:
    """One spell of holding the lease to write."""

    def __init__(self, database: Database, stamp: Stamp, manifest: int) -> None:
        self.database = database
        self.stamp = stamp
        self.manifest = manifest
        self.rows_written = 0
        self.is_long = False
        self.last_used = self._last_checked = time.monotonic()

    def is_idle(self) -> bool:
        return time.monotonic() - self.last_used > _IDLE_SECONDS

    def is_due_for_check(self) -> bool:
        now = time.monotonic()
        if now - self._last_checked < _TURN_SECONDS:
            return False
        self._last_checked = now
        return True


class _NoRows(WritableRows):
    def get(self, key: bytes) -> bytes | None:
        return None

    def page(self, prefix: bytes, start: bytes) -> Page:
        return [], None

    def write(self, changes: Iterable[Change]) -> None:
        raise StoreError("the store is not open for writing")


def _writer_options() -> rocksdict.Options:
    chosen = rocks.options()
    # Each turn leaves a small table. This style merges those without rewriting the large ones.
    chosen.set_compaction_style(rocksdict.DBCompactionStyle.universal())
    # Most writes first check that a key is absent, which a filter answers at once.
    chosen.set_memtable_prefix_bloom_ratio(0.05)
    chosen.set_memtable_whole_key_filtering(True)
    return chosen
