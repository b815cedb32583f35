"""A listening socket, bound before anything is announced, and the HTTP server that runs on it."""

import socket

import uvicorn
from starlette.types import ASGIApp

from relatix.errors import RelatixError
from relatix.serving.lifetime import end_with_parent, is_detached

# Event streams never end by themselves, so a shutdown does not wait long for them.
_SHUTDOWN_SECONDS = 1


def listen(host: str, port: int) -> socket.socket:
    """Bind the address. Port 0 takes any free port."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise RelatixError(
            f"cannot listen on {host} port {port} ({error.strerror}); "
            "choose another port with --port, or 0 for any free one"
        ) from None
    # Accepted sockets inherit this. Without it, each small reply waits 40 ms for a delayed ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve_http(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until interrupted, terminated or left behind."""
    if not is_detached():
        end_with_parent()
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="critical",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    uvicorn.Server(config).run([listener])
