"""A worker as its parent sees it: started, asked, and examined if it dies."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from relatix import limits
from relatix.errors import RelatixError
from relatix.indexing.worker import OUT_OF_MEMORY_STATUS


class WorkerDied(RelatixError):
    def __init__(self, subject: str, reason: str) -> None:
        super().__init__(f"an indexing process ended early: {reason}")
        self.subject = subject
        """What it was busy with, or empty if no file is to blame."""
        self.reason = reason


class Worker:
    """A fresh interpreter, never a fork: a child forked after RocksDB was opened hangs."""

    def __init__(self, root: Path) -> None:
        self._seconds = limits.MAX_PARSE_SECONDS
        program = (
            "import sys; sys.path[:] = sys.argv[1:]; "
            f"from relatix.indexing.worker import main; main({self._seconds})"
        )
        try:
            self._notes = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-S", "-c", program, *_import_path(root)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._notes,
                cwd=root.anchor,
            )
        except OSError as failure:
            raise RelatixError(f"cannot start an indexing process: {failure}") from None

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, *request: object) -> Any:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        try:
            pickle.dump(request, requests, pickle.HIGHEST_PROTOCOL)
            requests.flush()
            failure, result = pickle.load(replies)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            raise self._death() from None
        if failure:
            kind, message = failure
            raise kind.__new__(kind, message)  # Subclasses compose their message in `__init__`.
        return result

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for stream in (self._process.stdin, self._process.stdout, self._notes):
            with suppress(OSError):
                if stream:
                    stream.close()

    def _death(self) -> WorkerDied:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        status, notes = self._process.returncode, ""
        with suppress(ValueError):  # Closed by another thread.
            self._notes.seek(0)
            notes = self._notes.read(65536).decode(errors="replace")
        self.close()
        if not notes.startswith("\0"):
            return WorkerDied("", (notes.strip().splitlines() or [f"status {status}"])[-1])
        subject = notes.split("\0")[1]
        if sys.platform != "win32" and status == -signal.SIGPROF:
            return WorkerDied(subject, f"it took more than {self._seconds:g} s")
        if status == OUT_OF_MEMORY_STATUS:
            return WorkerDied(subject, "it ran out of memory")
        return WorkerDied(subject, "it crashed the parser" if subject else f"status {status}")


def _import_path(root: Path) -> list[str]:
    """This process's import path, without the project, whose `ingest/` is not ours."""
    home = str(Path(__file__).parents[2])
    project = {str(root), os.getcwd()} - {home}
    entries = [entry for entry in sys.path if entry and os.path.abspath(entry) not in project]
    return entries if home in entries else [home, *entries]
