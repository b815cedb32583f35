"""The options that commands share, and the steps that each query command takes."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import msgspec
import typer

from relatix.cli.progress import progress_bar
from relatix.operations.escaping import one_line

if TYPE_CHECKING:
    from relatix.operations.operation import Operation
    from relatix.workspace import Workspace

ResultT = TypeVar("ResultT")

RootOption = Annotated[
    Path | None,
    typer.Option(
        "--root", metavar="DIR", help="The project's root. [default: found from this folder]"
    ),
]
DbOption = Annotated[
    Path | None,
    typer.Option("--db", metavar="PATH", help="Use the self-contained graph at PATH instead."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]
LimitOption = Annotated[
    int, typer.Option("--limit", min=1, metavar="N", help="Show at most N rows.")
]
CursorOption = Annotated[
    str | None,
    typer.Option("--cursor", metavar="CURSOR", help="Go on where the previous page ended."),
]

_CODE_LABELS = ("calls", "references", "imports", "inherits", "overrides", "contains")


def label_option(help: str) -> Any:
    """`--label`. Notes may have any label, so those of code are only offered."""
    return typer.Option("--label", metavar="LABEL", help=help, autocompletion=lambda: _CODE_LABELS)


def open_workspace(root: Path | None, db: Path | None, *, create: bool) -> Workspace:
    """The workspace that the options name."""
    from relatix.workspace import Workspace

    workspace = Workspace.open(root=root, db=db, create=create)
    if workspace.unindexed_reason:
        print(f"Note: {one_line(workspace.unindexed_reason)}", file=sys.stderr)
    return workspace


@contextmanager
def fresh_workspace(
    root: Path | None, db: Path | None, *, create: bool = False
) -> Iterator[Workspace]:
    """The same, with its index caught up with the files."""
    with open_workspace(root, db, create=create) as workspace:
        with progress_bar() as progress:
            workspace.refresh(progress=progress)
        yield workspace


def ask(
    operation: Operation[Any, ResultT], given: dict[str, Any], root: Path | None, db: Path | None
) -> ResultT:
    """Check the arguments before anything is opened, then answer from a fresh workspace."""
    arguments = operation.parse(given)
    with fresh_workspace(root, db) as workspace:
        if operation.prepare:
            with progress_bar() as progress:
                operation.prepare(workspace, None, progress)
        return operation.run(workspace, arguments)


def path_from_root(given: str, root: Path | None) -> str:
    """A path is looked for from the current folder first, and then from the root."""
    here = Path(os.path.realpath(given))
    if root and os.path.exists(here) and here.is_relative_to(root):
        return here.relative_to(root).as_posix()
    return Path(os.path.normpath(given)).as_posix()


def print_json(result: Any) -> None:
    # ASCII only, so that it is the same JSON through any pipe and holds no escape code.
    print(json.dumps(msgspec.to_builtins(result), indent=2).replace("\x7f", "\\u007f"))
