"""A server process that a test talks to line by line, as any client would."""

import json
import queue
import subprocess
import threading

import pytest

WAIT_SECONDS = 60
HANDSHAKE = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "test", "version": "1"},
}


class Wire:
    def __init__(self, command, cwd):
        self.process = subprocess.Popen(
            command, cwd=cwd, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.notifications = []
        self._lines = queue.SimpleQueue()
        self._last_id = 0
        threading.Thread(target=self._read, daemon=True).start()
        self.greeting = self.request("initialize", HANDSHAKE)["result"]
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put(None)

    def send(self, message):
        line = message if isinstance(message, bytes) else json.dumps(message).encode()
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def receive(self):
        while line := self._lines.get(timeout=WAIT_SECONDS):
            if "id" in (message := json.loads(line)):
                return message
            self.notifications.append(message)
        raise EOFError("the server closed its output")

    def post(self, method, params=None):
        self._last_id += 1
        self.send({"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": params or {}})

    def request(self, method, params=None):
        self.post(method, params)
        return self.receive()

    def tools(self):
        return {tool["name"]: tool for tool in self.request("tools/list")["result"]["tools"]}

    def call(self, tool, /, **arguments):
        """The reply's text. `from_` stands for `from`."""
        arguments = {name.rstrip("_"): value for name, value in arguments.items()}
        result = self.request("tools/call", {"name": tool, "arguments": arguments})["result"]
        (block,) = result["content"]
        assert result.get("isError", False) == block["text"].startswith("Error: ")
        return block["text"]

    def close(self):
        self.process.stdin.close()
        try:
            return self.process.wait(WAIT_SECONDS)
        finally:
            self.process.kill()


def _starter():
    started = []

    def start(*command, cwd=None):
        started.append(Wire(command, cwd))
        return started[-1]

    yield start
    for wire in started:
        wire.close()


@pytest.fixture
def start_server():
    """`start_server("relatixdb", "-db", path)` returns a `Wire` that has shaken hands."""
    yield from _starter()


@pytest.fixture(scope="module")
def start_shared_server():
    yield from _starter()
