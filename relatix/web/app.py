"""The dashboard's routes. Everything under /api/ needs the token."""

import asyncio
import json
import mimetypes
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import msgspec
from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from relatix.errors import RelatixError, UsageError
from relatix.indexing.indexer import StillIndexing
from relatix.limits import MAX_REQUEST_BYTES
from relatix.operations import catalog
from relatix.operations.operation import Operation
from relatix.queries.names import AmbiguousName, UnknownName
from relatix.serving.guard import Guard
from relatix.serving.service import Service, failure_message
from relatix.web.memories import FINDINGS, RECALL
from relatix.web.rehearsal import rehearsal_of
from relatix.web.source import SOURCE

_POLL_SECONDS = 0.3
# Where there is no watcher each poll scans the files, and should not take over a core.
_REST_PER_POLL = 5
_LISTED_CANDIDATES = 200
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Call(msgspec.Struct, forbid_unknown_fields=True):
    arguments: dict[str, Any] = {}
    confirmed: bool = False
    """Without it, a write is only previewed."""


def dashboard(service: Service, token: str, *, read_only: bool = False) -> ASGIApp:
    # Browsers refuse modules of another type, and some systems map .js to text/plain.
    mimetypes.add_type("text/javascript", ".js")
    api = Api(service, read_only)
    app = Starlette(
        routes=[
            Route("/api/about", api.about),
            Route("/api/events", api.events),
            Route("/api/call/{name}", api.call, methods=["POST"]),
            Mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True)),
        ]
    )
    return _with_headers(Guard(app, token, token_prefix="/api/"))


class Api:
    def __init__(self, service: Service, read_only: bool) -> None:
        self._service = service
        self._read_only = read_only
        self._operations: dict[str, Operation[Any, Any]] = {
            operation.name: operation
            for operation in (*catalog.operations().values(), SOURCE, RECALL, FINDINGS)
            if operation.effect == "read" or not read_only
        }

    async def about(self, request: Request) -> Response:
        workspace = self._service.workspace
        place = workspace.root or workspace.notes_folder
        tools = [
            {
                "name": tool.name,
                "description": tool.description,
                "toolset": tool.toolset,
                "effect": tool.effect,
                "schema": tool.schema(),
            }
            for tool in catalog.tools(read_only=self._read_only)
        ]
        name = place.name if place else ""
        return _json({"project": name, "read_only": self._read_only, "tools": tools})

    async def call(self, request: Request) -> Response:
        operation = self._operations.get(request.path_params["name"])
        if operation is None:
            return _json({"error": "this server has no such operation"}, 404)
        try:
            call = await _read_call(request)
            if operation.effect != "read" and not call.confirmed:
                preview = await self._service.answer(rehearsal_of(operation), call.arguments)
                return _json({"preview": preview})
            result = await self._service.answer(operation, call.arguments)
            return _json({"result": result, "text": operation.reply(result)})
        except Exception as error:
            return _failure(error)

    async def events(self, request: Request) -> Response:
        return EventSourceResponse(self._changes(), sep="\n")

    async def _changes(self) -> AsyncIterator[str]:
        """The state of the graph: at once, and again whenever it differs."""
        sent = None
        while True:
            started = time.monotonic()
            try:
                state = {"version": await self._service.when_fresh(self._version, _POLL_SECONDS)}
            except StillIndexing as waiting:
                state = {"indexing": str(waiting)}
            except Exception as error:
                state = {"error": failure_message(error)}
            if state != sent:
                yield json.dumps(sent := state)
            # Waiting for a build is not work, and needs no rest.
            spent = 0 if "indexing" in state else time.monotonic() - started
            await asyncio.sleep(max(_POLL_SECONDS, spent * _REST_PER_POLL))

    def _version(self) -> str:
        workspace = self._service.workspace
        index = workspace.graph.index.version if workspace.graph.index else ""
        return f"{index}/{workspace.graph.notes.version}/{workspace.global_graph.notes.version}"


async def _read_call(request: Request) -> Call:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_REQUEST_BYTES:
            raise UsageError(f"the request is larger than the limit of {MAX_REQUEST_BYTES:,} bytes")
    try:
        return msgspec.json.decode(body or b"{}", type=Call)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UsageError(f'the body must be JSON such as {{"arguments": {{}}}}: {error}') from None


def _failure(error: Exception) -> Response:
    body: dict[str, Any] = {"error": failure_message(error)}
    if isinstance(error, AmbiguousName):
        body["candidates"] = [node.id for node in error.candidates[:_LISTED_CANDIDATES]]
    elif isinstance(error, UnknownName):
        body["candidates"] = error.near
    if isinstance(error, StillIndexing):
        return _json(body, 503)
    return _json(body, 400 if isinstance(error, RelatixError) else 500)


def _json(body: Any, status: int = 200) -> Response:
    # The standard encoder escapes the surrogates of a file name that is not UTF-8.
    return Response(json.dumps(msgspec.to_builtins(body)), status, media_type="application/json")


def _with_headers(app: ASGIApp) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await app(scope, receive, send_with_headers)

    return wrapped
