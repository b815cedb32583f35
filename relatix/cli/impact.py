"""`relatix impact`: what a change reaches, and the tests to run."""

import sys
from typing import Annotated

import typer

from relatix.cli.options import (
    CursorOption,
    DbOption,
    JsonOption,
    RootOption,
    fresh_workspace,
    print_json,
)
from relatix.operations.impact import DEFAULT_ROWS, IMPACT, impact


def command(
    symbols: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SYMBOL]...", help="Symbols, files or nodes that will change."),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option("--base", metavar="REF", help="Take all changes since the work left REF."),
    ] = None,
    depth: Annotated[
        int | None, typer.Option("--depth", min=1, metavar="N", help="Follow at most N hops.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit",
            min=1,
            metavar="N",
            help=f"Rows in each list. [default: {DEFAULT_ROWS}; with --json, all]",
        ),
    ] = None,
    cursor: CursorOption = None,
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Show what a change reaches, and the command that runs its tests.

    With no symbol and no --base, the change is what you have not yet committed.

    \b
    Examples:
      relatix impact Cart.total
      relatix impact
      relatix impact --base main
    """
    rows = limit or (sys.maxsize if as_json else DEFAULT_ROWS)
    query = IMPACT.parse(
        {"symbols": symbols or [], "base": base, "depth": depth, "limit": rows, "cursor": cursor}
    )
    with fresh_workspace(root, db) as workspace:
        result = impact(workspace, query, characters=sys.maxsize)
    if as_json:
        print_json(result)
    else:
        from relatix.cli.views.impact import print_impact

        print_impact(result)
