"""Where a server listens, checked before anything slow is imported or opened."""

from dataclasses import dataclass
from typing import Literal

from relatix.errors import UsageError

Transport = Literal["stdio", "http", "sse"]

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8765


@dataclass(frozen=True)
class Endpoint:
    transport: Transport
    host: str
    port: int
    token: str | None


def choose_endpoint(
    transport: Transport | None, host: str | None, port: int | None, token: str | None
) -> Endpoint | None:
    """The endpoint that the options name, or None for standard input and output."""
    addressed = host is not None or port is not None
    if transport == "stdio" and addressed:
        raise UsageError("--host and --port need --transport http or sse, not stdio")
    if transport == "stdio" or (transport is None and not addressed):
        return None

    from relatix.serving.guard import is_loopback

    host = DEFAULT_HOST if host is None else host
    if token is not None and not (token and token.isascii() and token.isprintable()):
        raise UsageError("the token must be printable ASCII, and not empty")
    if token is None and not is_loopback(host):
        raise UsageError(
            f"other machines may reach {host!r}, so it needs a bearer token; "
            "set RELATIX_TOKEN or pass --token"
        )
    return Endpoint(transport or "http", host, DEFAULT_PORT if port is None else port, token)
