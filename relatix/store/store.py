"""What a store on disk and one in memory share: snapshots, and one transaction at a time."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from relatix import limits
from relatix.store.failures import StoreBusy, StoreError
from relatix.store.rows import Changes, History, Overlay, Rows


class Store(ABC):
    """Threads may share one."""

    folder: Path | None = None

    def __init__(self, history: History) -> None:
        self.version = 0
        """Differs after any write that `snapshot` has seen."""
        self._history = history
        self._writing = threading.RLock()
        self._running = threading.local()
        self._writer_name = ""
        self._closed = False

    def snapshot(self) -> Rows:
        """Every acknowledged write. Inside a transaction, its thread sees the pending ones too."""
        return self.versioned_snapshot()[1]

    def versioned_snapshot(self) -> tuple[int, Rows]:
        running: Overlay | None = getattr(self._running, "transaction", None)
        if running is not None:
            return -1, running
        self._check_open()
        self._catch_up()
        # The version comes first: one that lags its rows only makes a cache refill once more.
        return self.version, self._history.snapshot()

    @contextmanager
    def transaction(self) -> Iterator[Overlay]:
        """Read, and fill `changes`, with no other writer between. An exception discards them.

        A transaction inside another becomes part of it.
        """
        with self._turn():
            outer: Overlay | None = getattr(self._running, "transaction", None)
            if outer is None:
                self._begin()
            transaction = self._running.transaction = Overlay(outer or self._history.rows)
            try:
                yield transaction
            finally:
                self._running.transaction = outer
            if outer is not None:
                outer.changes.update(transaction.changes)
            elif transaction.changes:
                self._commit(transaction.changes)

    def expect_long_write(self) -> None:  # noqa: B027
        """Let other processes outwait the running transaction, which is large but sure to end."""

    def close(self) -> None:
        self._closed = True

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._writing.acquire(timeout=limits.LOCK_TIMEOUT_SECONDS):
            raise StoreBusy(
                f"thread {self._writer_name!r} of this process has kept a batch open for "
                f"{limits.LOCK_TIMEOUT_SECONDS:g} s; try again when it is done"
            )
        try:
            self._check_open()
            self._writer_name = threading.current_thread().name
            yield
        finally:
            self._writing.release()

    def _check_open(self) -> None:
        if self._closed:
            raise StoreError("the graph is closed; open it again")

    def _catch_up(self) -> None:  # noqa: B027
        """Bring `_history` level with what other processes wrote."""

    def _begin(self) -> None:  # noqa: B027
        """Make `_history` current and writable."""

    @abstractmethod
    def _commit(self, changes: Changes) -> None: ...
