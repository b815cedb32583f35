"""One open RocksDB folder, as bytes to bytes, with rocksdict's traps closed.

Open a database only while holding its `Lease`: next to an active writer, even a read-only open can
miss keys without any error. A read-only database is a snapshot and needs no lease once it is open.
"""

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, cast

import rocksdict

from relatix.store.failures import StoreError, explain_failure
from relatix.store.rows import PAGE_ROWS, Change, Page, Row, WritableRows

_CACHE_BYTES = 128 * 1024 * 1024


def options() -> rocksdict.Options:
    """Raw mode, because the default mode unpickles whatever the folder holds."""
    table = rocksdict.BlockBasedOptions()
    table.set_bloom_filter(10, False)
    table.set_block_cache(rocksdict.Cache(_CACHE_BYTES))
    chosen = rocksdict.Options(raw_mode=True)
    chosen.set_block_based_table_factory(table)
    chosen.set_compression_type(rocksdict.DBCompressionType.lz4())
    # With every file open, a reader outlives compactions and even the deletion of its folder.
    chosen.set_max_open_files(-1)
    chosen.set_max_file_opening_threads(1)
    chosen.set_keep_log_file_num(1)
    chosen.set_stats_dump_period_sec(0)
    chosen.set_stats_persist_period_sec(0)
    chosen.set_manifest_preallocation_size(4096)
    # This also bounds the log that each reader replays when it opens.
    chosen.set_write_buffer_size(8 * 1024 * 1024)
    return chosen


def write_table(path: Path, rows: Iterable[Row], chosen: rocksdict.Options | None = None) -> None:
    """Write at least one row, in ascending key order, as a file for `Database.ingest`."""
    writer = rocksdict.SstFileWriter(chosen or options())
    try:
        writer.open(str(path))
        for key, value in rows:
            writer[key] = value
        writer.finish()
    except Exception as failure:
        if type(failure) is not Exception:  # It came from `rows`, not from RocksDB.
            raise
        raise explain_failure(path.parent, failure) from None


def repair(folder: Path) -> None:
    """Rebuild the list of files from the tables and logs that can still be read."""
    try:
        rocksdict.Rdict.repair(str(folder), options())
    except Exception as failure:
        raise explain_failure(folder, failure) from None


class Database(WritableRows):
    """Threads may share one. Every failure is raised as a `StoreError`."""

    def __init__(
        self,
        folder: Path,
        *,
        writable: bool = False,
        create: bool = False,
        chosen: rocksdict.Options | None = None,
    ) -> None:
        self.folder = folder
        self.writable = writable or create
        # Every open rewrites this file, and would follow a link that was put in its place.
        settings = folder / "rocksdict-config.json"
        if folder.is_symlink() or settings.is_symlink():
            raise StoreError(f"the store at {folder} holds a symbolic link; remove it")
        chosen = chosen or options()
        chosen.create_if_missing(create)
        kinds = rocksdict.AccessType
        access = kinds.read_write() if self.writable else kinds.read_only(False)
        try:
            self._rocks: Any = rocksdict.Rdict(str(folder), chosen, {"default": chosen}, access)
        except Exception as failure:
            raise explain_failure(folder, failure) from None
        # A live iterator would keep the folder locked after `close`, so there is only this one.
        # Seeking it again is also much cheaper than making another.
        self._cursor: Any = None
        self._cursor_lock = threading.Lock()

    def get(self, key: bytes) -> bytes | None:
        try:
            value: bytes | None = self._rocks.get(key)
        except Exception as failure:
            raise explain_failure(self.folder, failure) from None
        return value

    def get_many(self, keys: list[bytes]) -> list[bytes | None]:
        try:
            return cast("list[bytes | None]", self._rocks.get(keys))
        except Exception as failure:
            raise explain_failure(self.folder, failure) from None

    def page(self, prefix: bytes, start: bytes) -> Page:
        rows: list[Row] = []
        with self._cursor_lock:
            try:
                cursor = self._cursor = self._cursor or self._rocks.iter()
                cursor.seek(start)
                while (key := cursor.key()) is not None:
                    if not key.startswith(prefix):
                        return rows, None
                    if len(rows) == PAGE_ROWS:
                        return rows, key
                    rows.append((key, cursor.value()))
                    cursor.next()
                # A corrupt block ends an iterator as quietly as the last key does.
                cursor.status()
            except Exception as failure:
                self._cursor = cursor = None
                raise explain_failure(self.folder, failure) from None
        return rows, None

    def write(self, changes: Iterable[Change], *, sync: bool = True) -> None:
        """Apply all changes or none; a value of `None` deletes. Sorted changes are faster."""
        batch = rocksdict.WriteBatch(raw_mode=True)
        for key, value in changes:
            if value is None:
                batch.delete(key)
            else:
                batch[key] = value
        durability = rocksdict.WriteOptions()
        durability.sync = sync
        self._change(self._rocks.write, batch, durability)

    def ingest(self, tables: Sequence[Path]) -> None:
        """Move files from `write_table` into the database, atomically."""
        moving = rocksdict.IngestExternalFileOptions()
        moving.set_move_files(True)
        self._change(self._rocks.ingest_external_file, [str(path) for path in tables], moving)

    def compact(self) -> None:
        """Merge all tables into one run, which is the fastest to read."""
        self._change(self._rocks.compact_range, None, None)

    def settle(self) -> None:
        """Flush, and finish the compactions that are due, which closing would cancel."""
        self._change(self._rocks.flush)
        count = self._rocks.property_int_value
        # RocksDB can call a compaction pending and then find none worth running.
        quiet_polls = 0
        while quiet_polls < 5 and not count("rocksdb.background-errors"):
            if count("rocksdb.num-running-compactions"):
                quiet_polls = 0
            elif count("rocksdb.compaction-pending"):
                quiet_polls += 1
            else:
                return
            time.sleep(0.001)

    def readable_rows(self) -> dict[bytes, bytes]:
        """All that can still be read, stepping over corrupt blocks."""
        rows: dict[bytes, bytes] = {}
        last = self._walk(b"", rows, forwards=True) or b"\0"
        while True:
            for probe in _keys_after(last):
                if reached := self._walk(probe, rows, forwards=True):
                    self._walk(probe, rows, forwards=False)
                    last = reached
                    break
            else:
                self._walk(b"\xff", rows, forwards=False)
                return rows

    def _walk(self, start: bytes, rows: dict[bytes, bytes], *, forwards: bool) -> bytes | None:
        """Collect rows up to the end, damage or known rows, and return the last key."""
        cursor, last = self._rocks.iter(), None
        if forwards:
            cursor.seek(start)
        else:
            cursor.seek_for_prev(start)
        while (key := cursor.key()) is not None and (key not in rows or key == start):
            rows[last := key] = cursor.value()
            cursor.next() if forwards else cursor.prev()
        return last

    def close(self) -> None:
        with self._cursor_lock:
            self._cursor = None
            try:
                self._rocks.close()
            except Exception as failure:
                # Closing flushes, which a reader cannot do and need not.
                if self.writable:
                    raise explain_failure(self.folder, failure) from None

    def _change(self, action: Any, *arguments: object) -> None:
        try:
            action(*arguments)
        except Exception as failure:
            raise explain_failure(self.folder, failure) from None
        finally:
            with self._cursor_lock:
                self._cursor = None


def _keys_after(key: bytes) -> Iterator[bytes]:
    """Ever more distant keys above `key`."""
    for length in reversed(range(min(len(key), 64))):
        for byte in range(key[length] + 1, 256):
            yield key[:length] + bytes([byte])
