"""`relatix serve`: the graph as MCP tools."""

from typing import Annotated

import typer

from relatix.cli.options import DbOption, RootOption
from relatix.errors import UsageError
from relatix.mcp_server.settings import DEFAULT_HOST, DEFAULT_PORT, Transport, choose_endpoint


def command(
    transport: Annotated[
        Transport | None,
        typer.Option(help="How clients connect. [default: stdio, or http with --port]"),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            metavar="N",
            help=f"The HTTP port; 0 takes a free one. [default: {DEFAULT_PORT}]",
        ),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help=f"The address to bind; any but loopback needs a token. [default: {DEFAULT_HOST}]",
        ),
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(
            "--token",
            envvar="RELATIX_TOKEN",
            metavar="SECRET",
            help="The bearer token that HTTP clients must send.",
        ),
    ] = None,
    toolsets: Annotated[
        str, typer.Option(metavar="SETS", help="The sets of tools to serve, joined by commas.")
    ] = "graph,code,explore,memory",
    read_only: Annotated[
        bool, typer.Option("--read-only", help="Leave out the tools that write.")
    ] = False,
    debug: Annotated[bool, typer.Option("--debug", help="Log calls to standard error.")] = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Serve the graph to agents over MCP.

    The server builds the index if there is none, and catches up with the files before each answer.

    \b
    Examples:
      relatix serve
      relatix serve --toolsets code,memory --read-only
      relatix serve --port 8765
    """
    from relatix.mcp_server.launch import launch
    from relatix.operations.catalog import tools
    from relatix.workspace import Workspace

    endpoint = choose_endpoint(transport, host, port, token)
    served = tools(toolsets.replace(",", " ").split(), read_only=read_only)
    if not served:
        raise UsageError("--toolsets names no set; give one or more, such as code,memory")
    with Workspace.open(root=root, db=db, watch=True, create=not read_only) as workspace:
        launch("relatix", workspace, served, endpoint, debug=debug)
