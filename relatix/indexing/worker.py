"""The program that a worker process runs. Parsers can crash or hang, so they only ever run here.

Requests and replies are pickles on standard input and output. Standard error is a file in which
the worker notes the path that it is busy with, so that its parent can tell what killed it.
"""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from queue import Empty, SimpleQueue
from typing import Any, BinaryIO, Protocol

from relatix.errors import RelatixError

OUT_OF_MEMORY_STATUS = 12

_IDLE_SECONDS = 0.25
_FILES_BETWEEN_FULL_COLLECTIONS = 4000
# A finished job leaves its resolver behind, with all that it had loaded.
_FILES_THAT_A_JOB_COUNTS_FOR = 150


class Job(Protocol):
    """Work on many files. It may hold results back, and they are redone if the worker dies."""

    def work(self, path: str, failure: str) -> None:
        """`failure` says how an earlier attempt ended a worker, and is otherwise empty."""

    def collect(self, final: bool) -> object | None:
        """The result of all work since the last one, or `None` to hold it back."""


class _Session:
    """Its methods are the requests. The cycle collector runs only when `tidy` calls it."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._job: Job
        self._finished_job: Job | None = None
        self._files_since_tidy = 0

    def start(self, factory: str, arguments: tuple[object, ...]) -> None:
        self._job = _named(factory)(*arguments)

    def work(self, paths: list[str], failures: dict[str, str]) -> object:
        for path in paths:
            with self._busy_with(path):
                self._job.work(path, failures.get(path, ""))
            self._count(1)
        return self._job.collect(False)

    def finish(self) -> object:
        result = self._job.collect(True)
        # Freeing a resolver's caches takes a while, and the reply need not wait for that.
        self._finished_job = self._job
        del self._job
        self._files_since_tidy += _FILES_THAT_A_JOB_COUNTS_FOR
        return result

    def call(self, function: str, arguments: tuple[object, ...]) -> object:
        called = _named(function)
        self._count(_FILES_THAT_A_JOB_COUNTS_FOR)
        with self._busy_with(function):
            return called(*arguments)

    def tidy(self) -> None:
        if self._files_since_tidy:
            self._finished_job, self._files_since_tidy = None, 0
            gc.collect()

    def _count(self, files: int) -> None:
        self._files_since_tidy += files
        if self._files_since_tidy > _FILES_BETWEEN_FULL_COLLECTIONS:
            self.tidy()

    @contextmanager
    def _busy_with(self, subject: str) -> Iterator[None]:
        _note(subject)
        _die_after(self._seconds)
        try:
            yield
        except MemoryError:
            os._exit(OUT_OF_MEMORY_STATUS)  # A new process has the best chance with other files.
        finally:
            _die_after(0)
            _note("")


def main(seconds: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    requests: SimpleQueue[tuple[Any, ...]] = SimpleQueue()
    threading.Thread(target=_listen, args=(sys.stdin.buffer, requests), daemon=True).start()

    gc.disable()
    import_module("relatix.indexing.jobs")  # While the parent is still listing files.
    gc.freeze()

    session = _Session(seconds)
    reply: tuple[tuple[type[Exception], str] | None, object]
    while True:
        method, *arguments = _next_request(requests, session)
        try:
            reply = (None, getattr(session, method)(*arguments))
        except MemoryError:
            os._exit(OUT_OF_MEMORY_STATUS)
        except Exception as failure:
            known = isinstance(failure, RelatixError)
            kind = type(failure) if known else RelatixError
            reply = ((kind, str(failure) if known else f"indexing failed: {failure!r}"), None)
        pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()


def _next_request(requests: "SimpleQueue[tuple[Any, ...]]", session: _Session) -> tuple[Any, ...]:
    """Collects garbage in a pause, so that a server's next update does not have to."""
    try:
        return requests.get(timeout=_IDLE_SECONDS)
    except Empty:
        session.tidy()
        return requests.get()


def _listen(source: BinaryIO, requests: "SimpleQueue[tuple[Any, ...]]") -> None:
    """The input ends when the parent does, however it dies, and then so does the worker."""
    try:
        while True:
            requests.put(pickle.load(source))
    finally:
        os._exit(0)


def _named(name: str) -> Any:
    module, _, attribute = name.partition(":")
    return getattr(import_module(module), attribute)


def _note(subject: str) -> None:
    os.lseek(2, 0, os.SEEK_SET)
    os.write(2, b"\0%b\0" % subject.encode())


def _die_after(seconds: float) -> None:
    """Counts processor time, so that a busy or suspended machine condemns no file."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
