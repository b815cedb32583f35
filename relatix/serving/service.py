"""A workspace that stays open and answers operations, each after catching up with the files."""

import asyncio
import logging
import math
import threading
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Self, TypeVar

from relatix.errors import RelatixError
from relatix.indexing.indexer import StillIndexing
from relatix.limits import (
    LINKING_PATIENCE_SECONDS,
    QUESTION_PATIENCE_SECONDS,
    WRITE_PATIENCE_SECONDS,
)
from relatix.operations.operation import Operation
from relatix.workspace import Workspace

ResultT = TypeVar("ResultT")
Report = Callable[[str], Awaitable[None]]

logger = logging.getLogger(__name__)

_HURRIED_SECONDS = 3.0
_POLL_SECONDS = 0.25
_IDLE_SECONDS = 2.0


class Service:
    """Runs operations one at a time, off the event loop, and writes in the order they came."""

    def __init__(self, workspace: Workspace, operations: Iterable[Operation[Any, Any]]) -> None:
        self.workspace = workspace
        self._preparations = [each.prepare for each in operations if each.prepare]
        self._last_asked = -math.inf
        self._ended = threading.Event()
        self._last_deadline = math.inf
        self._long_build_until = -math.inf
        self._thread = ThreadPoolExecutor(1, "answers")
        self._writing = asyncio.Lock()

    def __enter__(self) -> Self:
        if self.workspace.indexer:
            self.workspace.indexer.start()
            threading.Thread(target=self._prepare_when_idle, name="idle", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()
        self._thread.shutdown(cancel_futures=True)

    def hurry(self) -> None:
        """The client is leaving: what waits for the index gets only a few seconds more."""
        self._last_deadline = time.monotonic() + _HURRIED_SECONDS

    async def answer(
        self,
        operation: Operation[Any, ResultT],
        given: Mapping[str, Any],
        report: Report | None = None,
    ) -> ResultT:
        """The operation's result. Raises `StillIndexing` rather than answer from half an index."""
        arguments = operation.parse(given)
        self._last_asked = time.monotonic()

        def run() -> ResultT:
            if operation.prepare:
                operation.prepare(self.workspace, _POLL_SECONDS, None)
            return operation.run(self.workspace, arguments)

        async with self._writing:
            if operation.effect != "read":
                links = bool(operation.may_name_code and operation.may_name_code(arguments))
                return await self._write(run, links, report)
        return await self.when_fresh(run, QUESTION_PATIENCE_SECONDS, report)

    async def when_fresh(
        self, work: Callable[[], ResultT], patience: float, report: Report | None = None
    ) -> ResultT:
        """Do `work` once the index reflects the files, waiting up to `patience` seconds."""

        def refresh_and_work() -> ResultT:
            self.workspace.refresh(timeout=min(patience, _POLL_SECONDS), since=asked)
            return work()

        asked = time.monotonic()
        while True:
            try:
                return await self._in_thread(refresh_and_work)
            except StillIndexing as waiting:
                if time.monotonic() >= min(asked + patience, self._last_deadline):
                    raise
                if report:
                    await report(str(waiting))

    async def _write(
        self, work: Callable[[], ResultT], may_name_code: bool, report: Report | None
    ) -> ResultT:
        if may_name_code or time.monotonic() > self._long_build_until:
            patience = LINKING_PATIENCE_SECONDS if may_name_code else WRITE_PATIENCE_SECONDS
            with suppress(StillIndexing):
                return await self.when_fresh(work, patience, report)
            # The writes that follow this one need not each find that out again.
            self._long_build_until = time.monotonic() + WRITE_PATIENCE_SECONDS
        # A write that fails changes nothing, and may have named a symbol that is not indexed yet.
        with suppress(RelatixError):
            return await self._in_thread(work)
        return await self.when_fresh(work, QUESTION_PATIENCE_SECONDS, report)

    def _prepare_when_idle(self) -> None:
        """Start the operations' slow work in the first pause, so that no question waits for it."""
        started = time.monotonic()

        def prepare() -> None:
            self.workspace.refresh(timeout=0, since=started)
            for preparation in self._preparations:
                preparation(self.workspace, 0, None)

        # The next question meets any other failure too, and reports it.
        with suppress(Exception):
            while self._preparations and not self._ended.wait(_IDLE_SECONDS):
                if time.monotonic() - self._last_asked >= _IDLE_SECONDS:
                    with suppress(StillIndexing):
                        self._thread.submit(prepare).result()
                        break

    async def _in_thread(self, work: Callable[[], ResultT]) -> ResultT:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)


def failure_message(error: Exception) -> str:
    """What to tell a client. A fault of our own is also logged, and the server goes on."""
    if isinstance(error, RelatixError | OSError):
        return str(error)
    logger.error("internal error", exc_info=error)
    return f"internal error ({type(error).__name__}: {error}); see the server's standard error"
