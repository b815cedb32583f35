"""`relatix overview`: a map of the project, its import cycles, or what has no known use."""

from typing import Annotated

import typer

from relatix.cli.options import (
    CursorOption,
    DbOption,
    JsonOption,
    LimitOption,
    RootOption,
    fresh_workspace,
    print_json,
)
from relatix.errors import UsageError
from relatix.limits import PAGE_ROWS
from relatix.operations.overview import IMPORT_CYCLES, OVERVIEW, UNUSED_SYMBOLS


def command(
    path: Annotated[
        str | None,
        typer.Argument(metavar="[PATH]", help="A folder, file or service to zoom in on."),
    ] = None,
    cycles: Annotated[
        bool, typer.Option("--cycles", help="List the files that import one another.")
    ] = False,
    unused: Annotated[
        bool, typer.Option("--unused", help="List the symbols with no known use.")
    ] = False,
    limit: LimitOption = PAGE_ROWS,
    cursor: CursorOption = None,
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Map the services, modules, entry points and central symbols.

    \b
    Examples:
      relatix overview
      relatix overview src/shop
      relatix overview --cycles
      relatix overview --unused src/shop
    """
    from relatix.cli.views import overview as views

    if cycles and unused:
        raise UsageError("--cycles and --unused are separate lists; give one of them")
    query = IMPORT_CYCLES.parse({"path": path, "limit": limit, "cursor": cursor})
    with fresh_workspace(root, db) as workspace:
        if cycles:
            (print_json if as_json else views.print_cycles)(IMPORT_CYCLES.run(workspace, query))
        elif unused:
            (print_json if as_json else views.print_unused)(UNUSED_SYMBOLS.run(workspace, query))
        else:
            found = OVERVIEW.run(workspace, OVERVIEW.parse({"path": path, "cursor": cursor}))
            print_json(found) if as_json else views.print_overview(found, limit)
