"""A server process from start to exit."""

import asyncio
import gc
import logging
from collections.abc import Sequence
from typing import Any

from relatix.mcp_server.sdk import import_sdk
from relatix.mcp_server.settings import Endpoint
from relatix.operations.operation import Operation
from relatix.serving.lifetime import end_with_parent
from relatix.serving.service import Service
from relatix.workspace import Workspace

# An answer makes thousands of short-lived rows, which the default of 700 scans again and again.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def launch(
    name: str,
    workspace: Workspace,
    tools: Sequence[Operation[Any, Any]],
    endpoint: Endpoint | None = None,
    *,
    debug: bool = False,
) -> None:
    """Serve `tools` at the endpoint, or over standard input and output, until told to stop."""
    logging.basicConfig(format=f"%(asctime)s {name}: %(message)s", level=logging.WARNING)
    logging.getLogger("relatix").setLevel(logging.DEBUG if debug else logging.WARNING)
    logging.getLogger(__name__).debug("serving %d tools", len(tools))
    # The index catches up in the background while the SDK is imported.
    with Service(workspace, tools) as service:
        gc.disable()  # What imports make lives for good.
        import_sdk()
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        gc.enable()
        from relatix.mcp_server.tools import build_server

        server = build_server(name, service, tools)
        if endpoint:
            from relatix.mcp_server.http import serve_endpoint

            serve_endpoint(server, endpoint)
        else:
            from relatix.mcp_server.stdio import serve_stdio

            end_with_parent()  # Another process may still hold the input open.
            asyncio.run(serve_stdio(server, on_end_of_input=service.hurry))
