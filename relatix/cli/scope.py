"""The choice between a project's notes and the user's global ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from relatix.cli.options import fresh_workspace
from relatix.graph import Graph
from relatix.memory.records import Scope
from relatix.workspace import Workspace

ScopeOption = Annotated[
    Scope, typer.Option("--scope", help="global is the memories that all your projects share.")
]


@contextmanager
def scoped_graph(
    scope: Scope | None, root: Path | None, db: Path | None, *, create: bool = False
) -> Iterator[tuple[Workspace, Graph]]:
    """Global notes have no code, so using them indexes nothing."""
    if scope == "global":
        with Workspace.open_global() as workspace:
            yield workspace, workspace.global_graph
    else:
        with fresh_workspace(root, db, create=create) as workspace:
            yield workspace, workspace.graph
