"""The command group: loads one subcommand, runs it, and turns failures into exit codes."""

import gc
import importlib
import io
import os
import sys
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import typer
import typer.core
import typer.main

from relatix.errors import RelatixError, UsageError

# Each command's module holds a function `command`, or a `typer.Typer` of that name for a group.
COMMAND_MODULES = {
    "index": "index",
    "show": "show",
    "search": "search",
    "explain": "explain",
    "impact": "impact",
    "overview": "overview",
    "explore": "explore",
    "find": "find",
    "memory": "memory",
    "status": "status",
    "doctor": "doctor",
    "export": "export",
    "import": "import_",
    "clear": "clear",
    "serve": "serve",
    "ui": "ui",
    "install": "install",
    "uninstall": "uninstall",
}
_CONTEXT = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


class LazyCommands(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        command = importlib.import_module(f"relatix.cli.{COMMAND_MODULES[name]}").command
        holder = typer.Typer(add_completion=False, rich_markup_mode=None)
        if isinstance(command, typer.Typer):
            holder.add_typer(command, name=name, no_args_is_help=True)
            return typer.main.get_group(holder).commands[name]
        holder.command(name)(command)
        return typer.main.get_command(holder)

    def __iter__(self) -> Iterator[str]:
        return iter(COMMAND_MODULES)

    def __len__(self) -> int:
        return len(COMMAND_MODULES)


class LazyGroup(typer.core.TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = LazyCommands()
        super().__init__(**settings)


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
    Start in a repository:
      relatix index .
      relatix show Cart.total
      relatix install
    """


def run() -> None:
    """Run the command line. Exits with 0, with 1 for a failure, or with 2 for wrong usage."""
    # What the imports allocate lives until exit; collecting it again and again is wasted time.
    gc.freeze()
    gc.set_threshold(50_000)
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
