"""Sharing files out among workers, so that one bad file costs only itself."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from relatix.errors import RelatixError
from relatix.indexing.worker_process import Worker, WorkerDied

_FILES_WORTH_A_WORKER = 24
_MOST_FILES_IN_A_REQUEST = 24


class Pool:
    """For one thread at a time, except that any thread may `close` it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._workers: dict[int, Worker] = {}
        self._lock = threading.Lock()
        self._closed = False

    def warm_up(self, count: int) -> None:
        for seat in range(min(count, _cores())):
            self.worker(seat)

    def worker(self, seat: int) -> Worker:
        with self._lock:
            if self._closed:
                raise RelatixError("indexing was stopped")
            worker = self._workers.get(seat)
            if worker is None or not worker.is_alive():
                if worker:
                    worker.close()
                worker = self._workers[seat] = Worker(self._root)
            return worker

    def run(
        self,
        factory: str,
        arguments: tuple[object, ...],
        paths: Sequence[str],
        advance: Callable[[int], None],
    ) -> Generator[Any, None, None]:
        """Run a `worker.Job` over the paths, and yield what the workers collect."""
        seats = min(_cores(), -(-len(paths) // _FILES_WORTH_A_WORKER))
        run = _Run(self, (factory, arguments), paths, seats)
        drivers = [threading.Thread(target=run.drive, args=(n,), daemon=True) for n in range(seats)]
        for driver in drivers:
            driver.start()
        done = 0
        try:
            while seats:
                kind, value = run.events.get()
                if kind == "result":
                    yield value
                elif kind == "progress":
                    advance(done := done + value)
                elif kind == "failure":
                    raise value
                else:
                    seats -= 1
        finally:
            if seats:
                run.cancelled = True
                self.shrink(0)
                # A driver that is still running could take a worker meant for the next run.
                for driver in drivers:
                    driver.join()
                self.shrink(0)

    def shrink(self, count: int) -> None:
        with self._lock:
            leaving = [self._workers.pop(seat) for seat in list(self._workers) if seat >= count]
        for worker in leaving:
            worker.close()

    def close(self) -> None:
        self._closed = True
        self.shrink(0)


class _Run:
    """Each worker takes a stretch of neighbouring files, whose imports overlap, and then helps."""

    def __init__(self, pool: Pool, job: tuple[object, ...], paths: Sequence[str], seats: int):
        self._pool = pool
        self._job = job
        bounds = [len(paths) * seat // max(seats, 1) for seat in range(seats + 1)]
        self._queues = [deque(paths[bounds[seat] : bounds[seat + 1]]) for seat in range(seats)]
        self._lock = threading.Lock()
        self._deaths: dict[str, int] = {}
        self._failures: dict[str, str] = {}
        self.events: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self.cancelled = False

    def drive(self, seat: int) -> None:
        try:
            while not self.cancelled and not self._serve(seat):
                pass
            self.events.put(("done", None))
        except Exception as failure:
            self.events.put(("failure", failure))

    def _serve(self, seat: int) -> bool:
        """Feed one worker until the work runs out, or, returning false, until it dies."""
        held_back: list[str] = []
        counted = 0
        worker = self._pool.worker(seat)
        try:
            worker.ask("start", *self._job)
            while paths := self._take(seat):
                held_back += paths
                result = worker.ask("work", paths, dict(self._failures))
                counted += len(paths)
                self.events.put(("progress", len(paths)))
                if result is not None:
                    self.events.put(("result", result))
                    held_back, counted = [], 0
            self.events.put(("result", worker.ask("finish")))
        except WorkerDied as death:
            self._blame(death)
            self.events.put(("progress", -counted))
            with self._lock:
                self._queues[seat].extendleft(reversed(held_back))
            return False
        return True

    def _blame(self, death: WorkerDied) -> None:
        """A crash can come from outside, such as from a kill, so a file gets a second chance."""
        with self._lock:
            deaths = self._deaths[death.subject] = self._deaths.get(death.subject, 0) + 1
            if death.subject in self._failures or deaths > 3:
                raise death
            if death.subject and (deaths > 1 or death.reason.startswith("it took")):
                self._failures[death.subject] = death.reason

    def _take(self, seat: int) -> list[str]:
        with self._lock:
            own = self._queues[seat]
            if not own:
                longest = max(self._queues, key=len)
                own.extendleft([longest.pop() for _ in range((len(longest) + 1) // 2)])
            # Small requests near the end let all workers finish together.
            count = min(_MOST_FILES_IN_A_REQUEST, (len(own) + 7) // 8)
            return [] if self.cancelled else [own.popleft() for _ in range(count)]


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
