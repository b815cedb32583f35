"""The product's processes under a memory cap, and clients that can send them input of any size."""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import psutil
from speed_parts.processes import resident_bytes

RELATIX = Path(sys.executable).with_name("relatix")

_SAMPLE_SECONDS = 0.02
_HANDSHAKE = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "limits", "version": "1"},
}

Pieces = Iterable[bytes]


class Capped:
    """One trial. Each way to drive the product returns what it answered, and leaves the cost."""

    def __init__(self, folder: Path, cap: float) -> None:
        self.project = folder / "project"
        (self.project / ".git").mkdir(parents=True)
        self.seconds = 0.0
        self.peak_bytes = 0
        """The largest sum of resident memory over a process and its descendants."""
        self._cap = cap
        inherited = {name: value for name, value in os.environ.items() if name[:4] != "XDG_"}
        self._environment = inherited | {"HOME": str(folder)}

    def command(self, *arguments: str, stdin: Pieces = ()) -> str:
        return self._run([RELATIX, *arguments], stdin)

    def python(self, program: str) -> str:
        """The program has the project's notes as `graph`."""
        prelude = "from relatix import Graph\ngraph = Graph('.git/relatix/notes')\n"
        return self._run([sys.executable, "-c", prelude + program], ())

    def stdio(self, request: Pieces, indexed: bool = True) -> str:
        """If `indexed`, a question comes before the request, and again after it."""
        with self._started([RELATIX, "serve"], subprocess.DEVNULL) as server:

            def ask(pieces: Pieces) -> str:
                server.stdin.writelines(pieces)
                server.stdin.write(b"\n")
                server.stdin.flush()
                return _text_of(server.stdout.readline())

            ask([_message("initialize", _HANDSHAKE)])
            question = tool_call("query_find", type="file")
            assert not indexed or "Found" in ask(question), "the server does not answer"
            with self._timed():
                answer = ask(request)
            assert not indexed or "Found" in ask(question), "the request broke the server"
            return answer

    def http(self, request: Pieces) -> str:
        with self._started([RELATIX, "serve", "--transport", "http", "--port", "0"]) as server:
            url = server.stdout.readline().split()[-1].decode()
            _, headers = _post(url, [_message("initialize", _HANDSHAKE)], {})
            with self._timed():
                return _post(url, request, {"Mcp-Session-Id": headers["mcp-session-id"]})[0]

    def dashboard(self, operation: str, request: Pieces) -> str:
        with self._started([RELATIX, "ui", "--port", "0"], subprocess.DEVNULL) as server:
            page = urlsplit(server.stdout.readline().strip().decode())
            headers = {"Authorization": f"Bearer {parse_qs(page.query)['token'][0]}"}
            url = f"http://{page.netloc}/api/call/{operation}"
            _post(url, [b"{}"], headers)
            with self._timed():
                return _post(url, request, headers)[0]

    def _run(self, command: list[str | Path], stdin: Pieces) -> str:
        with self._timed(), self._started(command) as process:
            with suppress(BrokenPipeError), process.stdin:
                process.stdin.writelines(stdin)
            output = process.stdout.read().decode()
            process.wait()
        return output

    @contextmanager
    def _timed(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds = time.perf_counter() - started

    @contextmanager
    def _started(
        self, command: list[str | Path], errors: int = subprocess.STDOUT
    ) -> Iterator[psutil.Popen]:
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors}
        process = psutil.Popen(command, cwd=self.project, env=self._environment, **streams)
        sampler = threading.Thread(target=self._sample, args=[process])
        self.peak_bytes = 0
        sampler.start()
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()
            process.wait()
            sampler.join()
        if self.peak_bytes > self._cap:
            raise MemoryError("killed at the memory cap")

    def _sample(self, process: psutil.Popen) -> None:
        while process.returncode is None:
            with suppress(psutil.Error):
                held = resident_bytes(process)
                self.peak_bytes = max(self.peak_bytes, held)
                if held > self._cap:
                    process.kill()
            time.sleep(_SAMPLE_SECONDS)


def tool_call(tool: str, **arguments: object) -> list[bytes]:
    return [_message("tools/call", {"name": tool, "arguments": arguments})]


def padded(pieces: list[bytes], size: int) -> Iterator[bytes]:
    """The JSON and spaces after it, `size` bytes in all."""
    yield from pieces
    megabyte = b" " * 2**20
    for left in range(size - sum(map(len, pieces)), 0, -len(megabyte)):
        yield megabyte[:left]


def _message(method: str, parameters: object) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}).encode()


def _text_of(reply: bytes) -> str:
    message = json.loads(reply)
    if "error" in message:
        return message["error"]["message"]
    return "".join(block["text"] for block in message["result"].get("content", ()))


def _post(url: str, body: Pieces, headers: dict[str, str]) -> tuple[str, dict[str, str]]:
    """The body is sent in chunks, so the server cannot tell its size beforehand."""
    address = urlsplit(url)
    kinds = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    with closing(HTTPConnection(address.netloc)) as connection:
        with suppress(ConnectionError):  # A server that has refused need not read on.
            connection.request("POST", address.path, iter(body), headers | kinds)
        reply = connection.getresponse()
        return f"{reply.status} {reply.read().decode()}", dict(reply.getheaders())
