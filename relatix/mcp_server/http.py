"""MCP over Streamable HTTP at /mcp, or over the older SSE transport at /sse."""

import sys
from dataclasses import dataclass
from typing import Any

from mcp.server.lowlevel import Server
from mcp.server.sse import SseServerTransport
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.routing import Mount, Route
from starlette.types import Receive, Scope, Send

from relatix.limits import MAX_REQUEST_BYTES
from relatix.mcp_server.settings import Endpoint
from relatix.serving.guard import Guard, is_loopback
from relatix.serving.listener import address, listen, serve_http

# `Guard` checks Host and Origin for both transports and for the dashboard.
_GUARDED = TransportSecuritySettings(enable_dns_rebinding_protection=False)


def serve_endpoint(server: Server[Any], endpoint: Endpoint) -> None:
    if endpoint.transport == "sse":
        path, app = "/sse", _sse_app(server)
    else:
        path = "/mcp"
        app = server.streamable_http_app(
            streamable_http_path=path,
            max_request_body_size=MAX_REQUEST_BYTES,
            transport_security=_GUARDED,
        )
    guarded = Guard(app, endpoint.token, is_loopback(endpoint.host), local_origins=True)
    with listen(endpoint.host, endpoint.port) as listener:
        print(f"Serving MCP at {address(listener)}{path}", file=sys.stderr, flush=True)
        serve_http(guarded, listener)


def _sse_app(server: Server[Any]) -> Starlette:
    transport = SseServerTransport("/messages/", _GUARDED, MAX_REQUEST_BYTES)
    return Starlette(
        routes=[
            Route("/sse", SseSession(server, transport), methods=["GET"]),
            Mount("/messages/", transport.handle_post_message),
        ]
    )


@dataclass(frozen=True)
class SseSession:
    server: Server[Any]
    transport: SseServerTransport

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self.transport.connect_sse(scope, receive, send) as (requests, replies):
            await self.server.run(requests, replies, self.server.create_initialization_options())
