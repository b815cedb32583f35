"""What `install` and `uninstall` share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from relatix.clients.catalog import CLIENTS, Client
from relatix.errors import UsageError

if TYPE_CHECKING:
    from relatix.clients.files import TextFile
    from relatix.clients.setup import Edit

ClientOption = Annotated[
    list[str] | None,
    typer.Option(
        "--client",
        metavar="NAME",
        help=f"One of {', '.join(CLIENTS)}. May be repeated.",
        autocompletion=lambda: list(CLIENTS),
    ),
]


def chosen_clients(names: list[str]) -> list[Client]:
    for name in names:
        if name not in CLIENTS:
            raise UsageError(f"unknown client {name!r}; choose from {', '.join(CLIENTS)}")
    return [CLIENTS[name] for name in dict.fromkeys(names)]


def project_root(given: Path | None) -> Path:
    from relatix.workspace.places import find_root, is_too_wide

    root = find_root(given)
    if given is None and is_too_wide(root):
        raise UsageError(
            f"{root} is not a project; change to a project's folder, or name one with --root"
        )
    return root


def print_edits(edits: list[Edit], root: Path) -> None:
    from rich.text import Text

    from relatix.cli.console import console
    from relatix.operations.escaping import one_line

    for edit in edits:
        path = edit.file.path
        shown = path.relative_to(root) if path.is_relative_to(root) else path
        line = Text.assemble(
            (_verb(edit.file), "green" if edit.file.changed else "dim"),
            (f" {one_line(str(shown))}", "bold"),
            f": {one_line(edit.summary)}",
        )
        console().print(line, soft_wrap=True)


def _verb(file: TextFile) -> str:
    if not file.changed:
        return "Kept"
    if not file.path.exists():
        return "Deleted"
    return "Updated" if file.original else "Created"
