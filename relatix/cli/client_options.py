"""What `install` and `uninstall` share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from relatix.errors import UsageError

if TYPE_CHECKING:
    from relatix.clients.catalog import Client
    from relatix.clients.setup import Edit

ClientOption = Annotated[
    list[str] | None,
    typer.Option(
        "--client",
        metavar="NAME",
        help="claude-code, claude-desktop, cursor, vscode or codex. May be repeated.",
    ),
]


def chosen_clients(names: list[str]) -> list[Client]:
    from relatix.clients.catalog import CLIENTS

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

    from relatix.cli.console import console, one_line

    for edit in edits:
        path = edit.file.path
        shown = path.relative_to(root) if path.is_relative_to(root) else path
        verb = "Updated" if edit.file.changed else "Kept"
        if edit.file.changed and not (edit.file.original and path.exists()):
            verb = "Created" if path.exists() else "Deleted"
        line = Text.assemble(
            (verb, "green" if edit.file.changed else "dim"),
            (f" {one_line(str(shown))}", "bold"),
            f": {one_line(edit.summary)}",
        )
        console().print(line, soft_wrap=True)
