"""`relatix clear`: empty the notes."""

import shlex
import sys
from typing import Annotated

import typer

from relatix.cli.options import DbOption, RootOption
from relatix.cli.scope import ScopeOption, scoped_graph
from relatix.errors import RelatixError


def command(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")] = False,
    scope: ScopeOption = "project",
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Delete all notes and memories, after confirmation and a backup. The index stays.

    \b
    Examples:
      relatix clear
      relatix clear --scope global --yes
    """
    from relatix.graph.upkeep import clear_notes
    from relatix.operations.escaping import one_line
    from relatix.queries.wording import counted

    with scoped_graph(scope, root, db) as (_, graph):
        nodes, edges = graph.notes.counts()
        if not nodes and not edges:
            print("There are no notes to delete.")
            return
        amount = f"{counted(nodes, 'node')} and {counted(edges, 'edge')}"
        if not yes:
            question = f"Delete {amount} from {one_line(str(graph.store.folder))}? [y/N] "
            print(question, end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes"):
                raise RelatixError("nothing was deleted; answer y, or pass --yes")
        backup = clear_notes(graph)
    restore = ["relatix", "import", str(backup)]
    if scope == "global":
        restore += ["--scope", scope]
    elif db or root:
        restore += ["--db" if db else "--root", str(db or root)]
    print(f"Deleted {amount}. To restore them:\n  {one_line(shlex.join(restore))}")
