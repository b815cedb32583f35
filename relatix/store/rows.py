"""Sorted keys and values to read, and changes laid over them."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any
from weakref import WeakSet

Row = tuple[bytes, bytes]
Page = tuple[list[Row], bytes | None]
"""Some rows in key order, and the key to continue from unless they are the last."""
Change = tuple[bytes, bytes | None]
"""A key and its new value; `None` deletes it."""
Changes = dict[bytes, bytes | None]

PAGE_ROWS = 256


class Rows(ABC):
    @abstractmethod
    def get(self, key: bytes) -> bytes | None: ...

    @abstractmethod
    def page(self, prefix: bytes, start: bytes) -> Page:
        """The first rows whose key has the prefix and is not below `start`."""

    def get_many(self, keys: list[bytes]) -> list[bytes | None]:
        return [self.get(key) for key in keys]

    def scan(self, prefix: bytes = b"") -> Iterable[Row]:
        """Every row whose key has the prefix, in key order. Read it once."""
        rows, start = self.page(prefix, prefix)
        return rows if start is None else self._scan_on(prefix, rows, start)

    def _scan_on(self, prefix: bytes, rows: list[Row], start: bytes | None) -> Iterator[Row]:
        yield from rows
        while start is not None:
            rows, start = self.page(prefix, start)
            yield from rows


class WritableRows(Rows):
    @abstractmethod
    def write(self, changes: Iterable[Change]) -> None:
        """Apply all changes or none."""


class Overlay(Rows):
    """Rows as they would be after `changes`, to which keys are added but never removed."""

    def __init__(self, base: Rows) -> None:
        self.base = base
        self.changes: Changes = {}
        self._sorted_keys: Any = None

    def get(self, key: bytes) -> bytes | None:
        changes = self.changes
        return changes[key] if key in changes else self.base.get(key)

    def page(self, prefix: bytes, start: bytes) -> Page:
        rows, following = self.base.page(prefix, start)
        if not self.changes:
            return rows, following
        merged: Changes = dict(rows)
        for key in self._changed_keys().irange(start, following, inclusive=(True, False)):
            if not key.startswith(prefix):
                break
            merged[key] = self.changes[key]
        return sorted(row for row in merged.items() if row[1] is not None), following  # type: ignore[misc]

    def _changed_keys(self) -> Any:
        """Sorted on demand, because most batches never scan."""
        if self._sorted_keys is None:
            from sortedcontainers import SortedList

            self._sorted_keys = SortedList()
        unsorted = len(self.changes) - len(self._sorted_keys)
        self._sorted_keys.update(islice(reversed(self.changes), unsorted))
        return self._sorted_keys


class History:
    """Rows that change, and the snapshots that must not notice.

    Each write first gives the old values to the snapshots that are still in use. RocksDB's own
    snapshots cannot serve: a live one keeps the folder locked, so one slow query would shut out
    every other process.
    """

    def __init__(self, rows: WritableRows) -> None:
        self.rows = rows
        self.lock = threading.Lock()
        self._snapshots: WeakSet[Snapshot] = WeakSet()

    def snapshot(self) -> "Snapshot":
        with self.lock:
            snapshot = Snapshot(self)
            self._snapshots.add(snapshot)
        return snapshot

    def write(self, changes: Changes) -> None:
        """Empties `changes`, whose memory the database then has for its own copy."""
        with self.lock:
            snapshots = list(self._snapshots)
            if snapshots:
                before = {key: self.rows.get(key) for key in changes}
                for snapshot in snapshots:
                    for key, value in before.items():
                        snapshot.changes.setdefault(key, value)
            self.rows.write(_drained(changes))

    def replace(self, rows: WritableRows) -> None:
        """Carry on with another handle to the same content. The caller holds `lock`."""
        self.rows = rows
        for snapshot in self._snapshots:
            snapshot.base = rows


class Snapshot(Overlay):
    """The rows at one moment. Threads may share it."""

    def __init__(self, history: History) -> None:
        super().__init__(history.rows)
        self._lock = history.lock

    def get(self, key: bytes) -> bytes | None:
        with self._lock:
            return Overlay.get(self, key)

    def get_many(self, keys: list[bytes]) -> list[bytes | None]:
        with self._lock:
            return list(map(self.changes.get, keys, self.base.get_many(keys)))

    def page(self, prefix: bytes, start: bytes) -> Page:
        with self._lock:
            return Overlay.page(self, prefix, start)


def _drained(changes: Changes) -> Iterator[Change]:
    keys = sorted(changes)
    yield from zip(keys, map(changes.pop, keys), strict=True)
    changes.clear()  # Only this frees its table.
