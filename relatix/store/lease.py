"""The right to open a store, passed among processes with no daemon.

A lease is an operating-system lock on a file, so it ends with its holder, however that dies. A
second lock marks the next in line. It tells a holder that someone waits, and stops the holder from
taking the lease straight back.
"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from relatix import limits
from relatix.store.failures import StoreBusy, explain_failure

_POLL_SECONDS = 0.002
# The next in line may be suspended, so after this long the others stop deferring to it.
_COURTESY_SECONDS = 1.0
_OPEN_FLAGS = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0)

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        # Locked bytes cannot be read there, so lock one past the holder's name.
        os.lseek(descriptor, 4096, os.SEEK_SET)
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


class Lease:
    """An exclusive lock, named by a file in an existing folder.

    Two `Lease` objects exclude each other even in one process. One object is neither reentrant nor
    for several threads at once.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._queue = path.with_name(path.name + ".next")
        self._descriptor: int | None = None
        self._stuck_since: int | None = None

    def __enter__(self) -> "Lease":
        self.acquire()
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def acquire(self) -> None:
        """Wait for the lease. A holder that is silent for too long is named in `StoreBusy`."""
        timeout = limits.LOCK_TIMEOUT_SECONDS
        started = last_sign = time.monotonic()
        place = renewed = None
        try:
            while True:
                waited = time.monotonic() - started
                if place is None:
                    place = _try_lock(self._queue)
                in_turn = place is not None or waited >= min(timeout, _COURTESY_SECONDS)
                if in_turn and self.try_acquire():
                    return
                if renewed != (renewed := self._renewed_at()):
                    last_sign = time.monotonic()
                # One call can need the lease several times, and should time out only once.
                known_stuck = renewed is not None and renewed == self._stuck_since
                patience = min(timeout, _COURTESY_SECONDS) if known_stuck else timeout
                if time.monotonic() - last_sign >= patience:
                    self._stuck_since = renewed
                    raise StoreBusy(
                        f"the store at {self.path.parent} has been locked for {timeout:g} s by "
                        f"{self.holder()}; wait for that process, resume it or end it"
                    )
                time.sleep(_POLL_SECONDS)
        finally:
            if place is not None:
                os.close(place)

    def try_acquire(self) -> bool:
        descriptor = _try_lock(self.path)
        if descriptor is None:
            return False
        self._descriptor = descriptor
        command = " ".join([os.path.basename(sys.argv[0]), *sys.argv[1:2]]) if sys.argv else ""
        name = f"process {os.getpid()} ({command[:80]})\n"
        with suppress(OSError):  # A full disk must not stop readers.
            os.lseek(descriptor, 0, os.SEEK_SET)
            os.write(descriptor, name.encode(errors="replace"))
        return True

    def renew(self) -> None:
        """Tell those who wait that the holder is at work, and not stuck."""
        with suppress(OSError):
            os.utime(self.path)

    def release(self) -> None:
        if self._descriptor is not None:
            descriptor, self._descriptor = self._descriptor, None
            os.close(descriptor)

    def is_wanted(self) -> bool:
        """Whether someone is waiting in `acquire`."""
        place = _try_lock(self._queue)
        if place is not None:
            os.close(place)
        return place is None

    def holder(self) -> str:
        """The process that took the lease last, as `process 4711 (relatix serve)`."""
        name = ""
        with suppress(OSError), self.path.open(encoding="utf-8", errors="replace") as file:
            name = file.readline(200).strip()
        return name if name and name.isprintable() else "an unknown process"

    def _renewed_at(self) -> int | None:
        with suppress(OSError):
            return os.stat(self.path).st_mtime_ns
        return None


def _try_lock(path: Path) -> int | None:
    try:
        descriptor = os.open(path, _OPEN_FLAGS, 0o666)
    except OSError as failure:
        raise explain_failure(path.parent, failure) from None
    try:
        _lock(descriptor)
    except OSError as failure:
        os.close(descriptor)
        if isinstance(failure, BlockingIOError | PermissionError):
            return None
        raise explain_failure(path.parent, failure) from None
    return descriptor
