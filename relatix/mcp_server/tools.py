"""Operations as MCP tools, on the SDK's low-level server."""

import logging
import time
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import mcp.types as types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from relatix.operations.operation import Operation
from relatix.operations.paging import within_ceiling
from relatix.serving.service import Service, failure_message

logger = logging.getLogger(__name__)

# What an agent is told about each set that is served, the main rule first.
_INSTRUCTIONS = {
    "code": (
        "Ask this code graph before you grep or read files: it is always up to date. "
        "`search` finds a symbol, `explain` gives its source, callers and callees in one call, "
        "`impact` tells what a change reaches and which tests to run, `overview` maps the project. "
        "Name a symbol by id, by unique suffix (Cart.total) or as path:line. "
        'Edges are proven unless marked "possible".'
    ),
    "graph": (
        "`query_paths` shows how one node reaches another. Writes and deletes take exact ids."
    ),
    "memory": (
        "Record why code is as it is with `add_memory`, and recall it with `search_memory`. "
        'A "stale" memory is about code that has changed since.'
    ),
}


def build_server(name: str, service: Service, tools: Sequence[Operation[Any, Any]]) -> Server[Any]:
    by_name = {tool.name: tool for tool in tools}
    toolsets = {tool.toolset for tool in tools}

    async def list_tools(
        context: ServerRequestContext[Any], params: types.PaginatedRequestParams | None
    ) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_describe(tool) for tool in tools])

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in by_name:
            known = ", ".join(by_name)
            return _reply(f"Error: unknown tool {params.name[:80]!r}; use one of {known}", True)
        tool = by_name[params.name]
        if tool.toolset == "code" and (reason := service.workspace.unindexed_reason):
            return _reply(f"Error: {reason}", True)
        return await _call(service, tool, params.arguments or {}, context)

    server = Server(
        name,
        version=version("relatix"),
        instructions=" ".join(text for key, text in _INSTRUCTIONS.items() if key in toolsets),
        get_tool_input_schema=lambda name: by_name[name].schema() if name in by_name else None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    # The only default middleware makes telemetry spans, at a quarter of a call's cost.
    server.middleware.clear()
    return server


def _describe(operation: Operation[Any, Any]) -> types.Tool:
    return types.Tool(
        name=operation.name,
        description=operation.description,
        input_schema=operation.schema(),
        annotations=types.ToolAnnotations(
            read_only_hint=operation.effect == "read",
            destructive_hint=operation.effect == "destroy",
        ),
        # Claude Code hides other tools until the model searches for them.
        _meta={"anthropic/alwaysLoad": True} if operation.toolset == "code" else None,
    )


async def _call(
    service: Service,
    operation: Operation[Any, Any],
    arguments: dict[str, Any],
    context: ServerRequestContext[Any],
) -> types.CallToolResult:
    started = time.monotonic()

    async def report(progress: str) -> None:
        # Each stage counts from zero, but the protocol wants a figure that only grows.
        await context.session.report_progress(time.monotonic() - started, message=progress)

    failed = False
    try:
        text = operation.reply(await service.answer(operation, arguments, report))
    except Exception as error:
        text, failed = within_ceiling(f"Error: {failure_message(error)}"), True
    outcome = "failed" if failed else "answered"
    logger.debug("%s %s in %.1f ms", operation.name, outcome, (time.monotonic() - started) * 1000)
    return _reply(text, failed)


def _reply(text: str, failed: bool) -> types.CallToolResult:
    # A file name that is not UTF-8 holds surrogates, which JSON cannot carry.
    text = text.encode(errors="replace").decode()
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)
