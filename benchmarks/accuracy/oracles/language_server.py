"""As much of the Language Server Protocol as it takes to ask where a name is declared."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit


class Spot(NamedTuple):
    """Where a name begins, in the protocol's terms: from zero, in UTF-16 units."""

    file: Path
    line: int
    character: int

    @classmethod
    def after(cls, file: Path, line: int, prefix: bytes) -> "Spot":
        return cls(file, line, len(prefix.decode(errors="replace").encode("utf-16-le")) // 2)


class LanguageServer:
    def __init__(self, process: subprocess.Popen[bytes], settings: dict[str, Any]) -> None:
        self._process = process
        self._settings = settings

    def locate(self, question: str, spot: Spot) -> list[Spot]:
        position = {"line": spot.line, "character": spot.character}
        document = {"uri": spot.file.as_uri()}
        answers = self.ask(f"textDocument/{question}", textDocument=document, position=position)
        return [
            Spot(Path(unquote(urlsplit(answer["uri"]).path)), **answer["range"]["start"])
            for answer in answers or []
        ]

    def ask(self, method: str, **params: Any) -> Any:
        self._write({"id": "question", "method": method, "params": params})
        reply = next(message for message in self.messages() if "method" not in message)
        if "error" in reply:
            raise RuntimeError(f"{method} failed: {reply['error']}")
        return reply["result"]

    def tell(self, method: str, **params: Any) -> None:
        self._write({"method": method, "params": params})

    def messages(self) -> Iterator[dict[str, Any]]:
        """Replies and notifications. The server's own questions are answered on the way."""
        stream = self._process.stdout
        while headers := dict(
            line.split(b":") for line in iter(lambda: stream.readline().strip(), b"")
        ):
            message = json.loads(stream.read(int(headers[b"Content-Length"])))
            if "method" in message and "id" in message:
                wanted = (message.get("params") or {}).get("items", [])
                values = [self._settings.get(item.get("section"), {}) for item in wanted]
                self._write({"id": message["id"], "result": values or None})
            else:
                yield message
        raise RuntimeError(f"{self._process.args[0]} ended early")

    def _write(self, message: dict[str, Any]) -> None:
        body = json.dumps({"jsonrpc": "2.0"} | message)
        self._process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self._process.stdin.flush()


@contextmanager
def serve(
    command: list[str | Path], root: Path, settings: dict[str, Any], **start: Any
) -> Iterator[LanguageServer]:
    with subprocess.Popen(
        command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        try:
            server = LanguageServer(process, settings)
            folder = {"uri": root.as_uri(), "name": root.name}
            server.ask("initialize", processId=None, workspaceFolders=[folder], **start)
            server.tell("initialized")
            yield server
        finally:
            process.kill()
