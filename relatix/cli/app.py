"""The command group: loads one subcommand, runs it, and turns failures into exit codes."""

import importlib
import io
import keyword
import os
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import typer
import typer.core
import typer.main

from relatix.errors import RelatixError, UsageError

# Each has a module of its name, which holds a function `command`, or a `typer.Typer` for a group.
# The summaries are here so that listing the commands imports none of them.
COMMANDS = {
    "index": "Build the index, or bring it up to date.",
    "overview": "Map the services, modules, entry points and central symbols.",
    "search": "Find code by name, fragment, typo or plain words.",
    "explain": "Show a symbol's source, callers, callees, tests and memories.",
    "show": "Draw a node's neighborhood, or the paths from A to B.",
    "impact": "Show what a change reaches, and the tests to run.",
    "find": "List the nodes that have a type and exact props.",
    "explore": "Walk any graph, over edges of every label in either direction.",
    "memory": "Add, search, review and export memories.",
    "export": "Write the graph as JSON Lines, Mermaid, DOT, GraphML or CSV.",
    "import": "Add the notes of a JSON Lines export.",
    "clear": "Delete all notes and memories, after a backup.",
    "status": "Show where the index and the notes are, and what they hold.",
    "doctor": "Check the notes and the index, and repair them.",
    "install": "Add the MCP server to Claude Code or another client.",
    "uninstall": "Take the MCP server out of the clients again.",
    "serve": "Serve the graph to agents over MCP.",
    "ui": "Explore the graph and its memories in a browser.",
}
_CONTEXT = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


class LazyCommands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        summary = COMMANDS[name]
        module = f"{name}_" if keyword.iskeyword(name) else name
        command = importlib.import_module(f"relatix.cli.{module}").command
        holder = typer.Typer(add_completion=False, rich_markup_mode=None)
        if isinstance(command, typer.Typer):
            holder.add_typer(command, name=name, short_help=summary, no_args_is_help=True)
            return typer.main.get_group(holder).commands[name]
        holder.command(name, short_help=summary)(command)
        return typer.main.get_command(holder)

    def __iter__(self) -> Iterator[str]:
        return iter(COMMANDS)

    def __len__(self) -> int:
        return len(COMMANDS)


class LazyGroup(typer.core.TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = LazyCommands()
        super().__init__(**settings)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(COMMANDS.items())


app = typer.Typer(
    name="relatix",
    cls=LazyGroup,
    no_args_is_help=True,
    rich_markup_mode=None,
    context_settings=_CONTEXT,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"relatix {version('relatix')}")
        raise typer.Exit


@app.callback()
def relatix(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Show the version and exit.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """A code graph and memory for coding agents, over MCP and in the terminal.

    \b
    Start in a repository, which the first command indexes:
      relatix overview
      relatix search WORDS
      relatix show NAME
      relatix install
    """


def run() -> None:
    """Run the command line. Exits with 0, with 1 for a failure, or with 2 for wrong usage."""
    # A stream that the caller closed reads as empty, and no store's file takes its descriptor.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            typer.main.get_command(app).main(prog_name="relatix")
        finally:
            print(end="", flush=True)
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (RelatixError, OSError) as error:
        from relatix.cli.console import print_error

        print_error(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
