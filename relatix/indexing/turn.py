"""Taking turns at indexing, so that one edit is indexed once however many processes notice it.

A build may rightly take minutes, so a waiter cannot go by time alone. The holder keeps rewriting a
file with its progress, and only a holder that stops doing so counts as stuck.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from relatix import limits
from relatix.store.failures import StoreBusy
from relatix.store.lease import Lease

Progress = Callable[[str, int, int], None]
"""Takes the stage, the files done, and their total, which is 0 in a stage that counts none."""

_BEAT_SECONDS = 0.2
_POLL_SECONDS = 0.004


@contextmanager
def indexing_turn(lease: Lease, progress: Progress) -> Iterator[Progress]:
    """Hold the lease. Progress given to the yielded function also reaches those who wait."""
    pulse = lease.path.with_name("progress")
    _wait(lease, pulse, progress)
    latest = ("listing", 0, 0)
    ended = threading.Event()

    def report(stage: str, done: int, total: int) -> None:
        nonlocal latest
        latest = (stage, done, total)
        progress(stage, done, total)

    def beat() -> None:
        while not ended.wait(_BEAT_SECONDS):
            with suppress(OSError):
                pulse.write_bytes(msgspec.json.encode((*latest, time.time_ns())))

    try:
        threading.Thread(target=beat, daemon=True).start()
        yield report
    finally:
        ended.set()
        lease.release()


def _wait(lease: Lease, pulse: Path, progress: Progress) -> None:
    last_sign, last_sign_at = None, time.monotonic()
    while not lease.try_acquire():
        beat = _read_beat(pulse)
        sign = (lease.holder(), beat or (last_sign and last_sign[1]))
        if sign != last_sign:
            if beat and last_sign:  # The first one may be left from an earlier turn.
                progress(*beat[:3])
            last_sign, last_sign_at = sign, time.monotonic()
        elif time.monotonic() - last_sign_at > limits.LOCK_TIMEOUT_SECONDS:
            raise StoreBusy(
                f"the index at {lease.path.parent} is locked by {lease.holder()}, which has shown "
                f"no sign of life for {limits.LOCK_TIMEOUT_SECONDS:g} s; resume it or end it"
            )
        time.sleep(_POLL_SECONDS)


def _read_beat(pulse: Path) -> tuple[str, int, int, int] | None:
    try:
        with pulse.open("rb") as file:
            return msgspec.json.decode(file.read(200), type=tuple[str, int, int, int])
    except (OSError, ValueError, msgspec.DecodeError):
        return None
