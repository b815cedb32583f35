"""`relatix index`: build the index, or bring it up to date."""

import time
from pathlib import Path
from typing import Annotated

import typer

from relatix.cli.options import JsonOption, RootOption, print_json
from relatix.errors import UsageError


def command(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[DIR]", help="The project's root. [default: found from this folder]"
        ),
    ] = None,
    full: Annotated[
        bool, typer.Option("--full", help="Build again from nothing. Notes are kept.")
    ] = False,
    as_json: JsonOption = False,
    root: RootOption = None,
) -> None:
    """Build the index, or bring it up to date.

    Every other command does this by itself before it answers. This one also tells what it found.

    \b
    Examples:
      relatix index .
      relatix index ~/work/services --full
    """
    from relatix.cli.progress import progress_bar
    from relatix.operations.status import index
    from relatix.workspace import Workspace

    if folder and root and folder.resolve() != root.resolve():
        raise UsageError(f"{folder} and --root {root} both name the root; give only one")
    started = time.monotonic()
    with Workspace.open(root=folder or root) as workspace, progress_bar() as progress:
        indexed = index(workspace, full, progress)
    if as_json:
        print_json(indexed)
    else:
        from relatix.cli.views.status import print_indexed

        print_indexed(indexed, time.monotonic() - started)
