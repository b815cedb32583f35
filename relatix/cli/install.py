"""`relatix install`."""

from typing import Annotated

import typer

from relatix.cli.client_options import ClientOption, chosen_clients, print_edits, project_root
from relatix.cli.options import RootOption
from relatix.clients.catalog import DEFAULT_CLIENT


def command(
    client: ClientOption = None,
    instructions: Annotated[
        bool,
        typer.Option(
            "--instructions", help="Also tell the agent when to use it, in CLAUDE.md or AGENTS.md."
        ),
    ] = False,
    root: RootOption = None,
) -> None:
    """Add the MCP server to Claude Code, or to the clients that --client names.

    It keeps what the client's settings already hold, and is safe to run again.

    \b
    Examples:
      relatix install
      relatix install --client cursor --client codex --instructions
    """
    from relatix.clients.setup import install

    clients = chosen_clients(client or [DEFAULT_CLIENT])
    folder = project_root(root)
    edits = install(folder, clients, instructions=instructions)
    print_edits(edits, folder)
    if any(edit.file.changed for edit in edits):
        print("", *(each.next_step for each in clients), sep="\n")
