"""MCP over standard input and output, one JSON message a line.

The SDK has such a transport, but it cancels the requests in flight when input ends, reads lines of
any length, leaves malformed ones unanswered, and crosses threads three times a call.
"""

import asyncio
import json
import math
import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, BinaryIO

import anyio
import mcp.types as types
from mcp.server.lowlevel import Server
from mcp.shared.message import SessionMessage

from relatix.limits import MAX_REQUEST_BYTES

# After the end of input, how long the server may go without a reply before it gives up.
_SILENCE_SECONDS = 5.0
# A handshake that is typed into a pipe often leaves some of these out.
_PLAIN_HANDSHAKE = {
    "protocolVersion": "2024-11-05",
    "capabilities": {},
    "clientInfo": {"name": "unknown", "version": "0"},
}


class MalformedLine(Exception):
    def __init__(self, code: int, message: str, request_id: Any = None) -> None:
        known = isinstance(request_id, str | int) and not isinstance(request_id, bool)
        self.reply = json.dumps(
            {
                "jsonrpc": "2.0",
                "id": request_id if known else None,
                "error": {"code": code, "message": message},
            }
        )


async def serve_stdio(server: Server[Any], on_end_of_input: Callable[[], None]) -> None:
    """Serve until input ends and every request that came before the end has its reply."""
    await StdioConnection(server, on_end_of_input).run()


class StdioConnection:
    def __init__(self, server: Server[Any], on_end_of_input: Callable[[], None]) -> None:
        self._server = server
        self._on_end_of_input = on_end_of_input
        self._input, self._output = _claim_standard_streams()
        self._to_server, self._requests = anyio.create_memory_object_stream[
            SessionMessage | Exception
        ](math.inf)
        self._replies, self._from_server = anyio.create_memory_object_stream[SessionMessage]()
        self._unanswered: Counter[str] = Counter()
        self._ended = False
        self._give_up: asyncio.TimerHandle | None = None

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._read, args=(loop,), name="input", daemon=True).start()
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._write_replies)
            options = self._server.create_initialization_options()
            await self._server.run(self._requests, self._replies, options)

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        # A client that dies may reset its socket, which is an end of input like any other.
        with suppress(OSError):
            for line in _bounded_lines(self._input):
                loop.call_soon_threadsafe(self._receive, line)
        loop.call_soon_threadsafe(self._end_input)

    def _receive(self, line: bytes) -> None:
        try:
            message = _decode(line)
        except MalformedLine as malformed:
            self._write(malformed.reply)
            return
        if isinstance(message, types.JSONRPCRequest):
            self._unanswered[str(message.id)] += 1
            if message.method == "initialize":
                message.params = _PLAIN_HANDSHAKE | (message.params or {})
        elif (
            isinstance(message, types.JSONRPCNotification)
            and message.method == "notifications/cancelled"
        ):
            self._settle((message.params or {}).get("requestId"))
        self._to_server.send_nowait(SessionMessage(message))

    async def _write_replies(self) -> None:
        async for reply in self._from_server:
            message = reply.message
            self._write(message.model_dump_json(by_alias=True, exclude_unset=True))
            if isinstance(message, types.JSONRPCResponse | types.JSONRPCError):
                self._settle(message.id)

    def _write(self, line: str) -> None:
        try:
            self._output.write(line.encode() + b"\n")
            self._output.flush()
        except ConnectionError:
            # The client has gone: nobody waits for a reply, and every write so far is on disk.
            os._exit(0)

    def _settle(self, request_id: object) -> None:
        key = str(request_id)
        self._unanswered[key] -= 1
        if self._unanswered[key] <= 0:
            del self._unanswered[key]
        self._close_when_done()

    def _end_input(self) -> None:
        self._ended = True
        self._on_end_of_input()
        self._close_when_done()

    def _close_when_done(self) -> None:
        if not self._ended:
            return
        if self._give_up:
            self._give_up.cancel()
        delay = _SILENCE_SECONDS if self._unanswered else 0
        self._give_up = asyncio.get_running_loop().call_later(delay, self._to_server.close)


def _claim_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Move the protocol to private descriptors, out of reach of stray prints and of children."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(sys.stderr.fileno(), 1)
    return streams


def _bounded_lines(stream: BinaryIO) -> Iterator[bytes]:
    """The lines that are not blank. Of one past the limit, only as much as shows that it is."""
    while line := stream.readline(MAX_REQUEST_BYTES + 1):
        if line.strip():
            yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(MAX_REQUEST_BYTES)


def _decode(line: bytes) -> types.JSONRPCMessage:
    if len(line) > MAX_REQUEST_BYTES:
        raise MalformedLine(
            types.INVALID_REQUEST,
            f"The request is larger than the limit of {MAX_REQUEST_BYTES:,} bytes",
            _leading_id(line),
        )
    try:
        data = json.loads(line)
    except (ValueError, RecursionError):
        raise MalformedLine(types.PARSE_ERROR, "Parse error: the line is not JSON") from None
    request_id = data.get("id") if isinstance(data, dict) else None
    del data  # It can be thirty times the size of the line.
    try:
        # From the bytes again, as this parser refuses lone surrogates, which no reply could hold.
        message = types.jsonrpc_message_adapter.validate_json(
            line.removeprefix(b"\xef\xbb\xbf"), by_name=False
        )
    except ValueError:
        message = None
    # A request with an id of the wrong type passes for a notification.
    if message is None or isinstance(message, types.JSONRPCNotification) and request_id is not None:
        raise MalformedLine(
            types.INVALID_REQUEST, "Invalid request: not a JSON-RPC 2.0 message", request_id
        )
    return message


def _leading_id(line: bytes) -> Any:
    """The id of a request that was cut short, if it came before the parameters."""
    try:
        return json.loads(line.partition(b'"params"')[0][:1000] + b'"":0}').get("id")
    except (ValueError, RecursionError):
        return None
