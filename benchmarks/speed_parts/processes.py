"""Running a command or an MCP server under a clock."""

import json
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

Command = Sequence[str | Path]
_SAMPLE_SECONDS = 0.1


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    """The largest sum of resident memory over the process and its descendants."""


def timed(work: Callable[..., object], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def median_of(work: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    return statistics.median(timed(work, each) for each in inputs)


def run(command: Command, folder: Path, environment: dict[str, str]) -> str:
    done = subprocess.run(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True
    )
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{(done.stdout + done.stderr).decode()[-2000:]}")
    return done.stdout.decode()


def resident_bytes(process: psutil.Process) -> int:
    """Summed over the process and its descendants."""
    return sum(member.memory_info().rss for member in [process, *process.children(recursive=True)])


def cost_of(
    command: Command, folder: Path, environment: dict[str, str], cap: float = float("inf")
) -> Cost:
    """The command is killed as soon as its processes together hold more than `cap` bytes."""
    peak, ended = 0, threading.Event()

    def sample() -> None:
        nonlocal peak
        while not ended.wait(_SAMPLE_SECONDS):
            with suppress(psutil.Error):
                peak = max(peak, resident_bytes(process))
                if peak > cap:
                    process.kill()

    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        process = psutil.Popen(command, cwd=folder, env=environment, **streams)
        threading.Thread(target=sample, daemon=True).start()
        process.communicate()
        spent = time.perf_counter() - started
        ended.set()
        if process.returncode:
            output.seek(0)
            why = "it passed the memory cap" if peak > cap else output.read().decode()[-2000:]
            raise SystemExit(f"{command} failed: {why}")
    return Cost(spent, peak)


class Server:
    """A bare MCP client over stdio, so that its own cost hides neither server's."""

    def __init__(self, command: Command, folder: Path, environment: dict[str, str]) -> None:
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(
            command, cwd=folder, env=environment, stderr=subprocess.DEVNULL, **streams
        )
        self._requests = 0
        client = {"name": "speed", "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")

    def close(self) -> None:
        self._process.communicate(timeout=60)

    def call(self, tool: str, **arguments: object) -> str:
        result = self.ask("tools/call", name=tool, arguments=arguments)
        text: str = result["content"][0]["text"]
        if result.get("isError"):
            raise SystemExit(f"{tool} {arguments} failed: {text}")
        return text

    def ask(self, method: str, **parameters: object) -> Any:
        self._requests += 1
        self._send(id=self._requests, method=method, params=parameters)
        for line in self._process.stdout:
            reply = json.loads(line)
            if reply.get("id") == self._requests and "method" not in reply:
                if "error" in reply:
                    raise SystemExit(f"{method} {parameters} failed: {reply['error']}")
                return reply["result"]
        raise SystemExit(f"{self._process.args} ended before it answered {method}")

    def _send(self, **message: object) -> None:
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()
