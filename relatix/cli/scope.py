"""The choice between a project's notes and the user's global ones."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from relatix.cli.options import fresh_workspace

if TYPE_CHECKING:
    from relatix.graph import Graph
    from relatix.workspace import Workspace


class Scope(StrEnum):
    project = "project"
    global_ = "global"


ScopeOption = Annotated[
    Scope, typer.Option("--scope", help="global is the memories that all your projects share.")
]


@contextmanager
def scoped_graph(
    scope: Scope | None, root: Path | None, db: Path | None, *, refresh: bool
) -> Iterator[tuple[Workspace, Graph]]:
    """Global notes have no code, so using them indexes nothing."""
    from relatix.workspace import Workspace

    if scope == Scope.global_:
        with Workspace.open_global() as workspace:
            yield workspace, workspace.global_graph
    else:
        with (fresh_workspace if refresh else Workspace.open)(root, db) as workspace:
            yield workspace, workspace.graph
