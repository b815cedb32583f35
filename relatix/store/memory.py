"""A store that never touches the disk."""

from collections.abc import Iterable

from sortedcontainers import SortedDict

from relatix.store.rows import PAGE_ROWS, Change, Changes, History, Page, Row, WritableRows
from relatix.store.store import Store


class MemoryStore(Store):
    def __init__(self) -> None:
        super().__init__(History(MemoryRows()))

    def _commit(self, changes: Changes) -> None:
        self._history.write(changes)
        self.version += 1


class MemoryRows(WritableRows):
    def __init__(self) -> None:
        self._values: SortedDict[bytes, bytes] = SortedDict()

    def get(self, key: bytes) -> bytes | None:
        return self._values.get(key)

    def page(self, prefix: bytes, start: bytes) -> Page:
        rows: list[Row] = []
        for key in self._values.irange(start):
            if not key.startswith(prefix):
                break
            if len(rows) == PAGE_ROWS:
                return rows, key
            rows.append((key, self._values[key]))
        return rows, None

    def write(self, changes: Iterable[Change]) -> None:
        for key, value in changes:
            if value is None:
                self._values.pop(key, None)
            else:
                self._values[key] = value
