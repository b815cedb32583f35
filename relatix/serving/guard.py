"""Who may talk to an HTTP server: its own Host and Origin only, and a token where one is set."""

import hmac
import ipaddress
import re
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

_AUTHORITY = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[0-9a-z.-]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Guard:
    """Middleware against pages on other sites, which can reach loopback by DNS rebinding.

    A server on another address cannot know its names, so there the token stands in for Host.
    """

    app: ASGIApp
    token: str | None
    loopback: bool = True
    token_prefix: str = "/"
    # A page on another local port is another program. MCP clients that run in a browser are that.
    local_origins: bool = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self._refusal(scope)
        await (refusal or self.app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = ",".join(headers.getlist("host")).lower()
        if self.loopback and not _names_loopback(host):
            return PlainTextResponse("This server answers to localhost only.", 421)
        for origin in headers.getlist("origin"):
            scheme, _, authority = origin.lower().partition("://")
            local = self.local_origins and self.loopback and _names_loopback(authority)
            if scheme not in ("http", "https") or not (authority == host or local):
                return PlainTextResponse("Requests from another origin are refused.", 403)
        if self.token is not None and scope["path"].startswith(self.token_prefix):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            matches = hmac.compare_digest(given.encode("latin-1"), self.token.encode())
            if scheme.lower() != "bearer" or not matches:
                return PlainTextResponse(
                    "Send this server's token as 'Authorization: Bearer TOKEN'.",
                    401,
                    {"WWW-Authenticate": "Bearer"},
                )
        return None


def _names_loopback(authority: str) -> bool:
    match = _AUTHORITY.fullmatch(authority)
    return match is not None and is_loopback(match["ipv6"] or match["name"])
