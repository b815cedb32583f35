"""`relatix overview`: a map of the project, its import cycles, or what has no known use."""

from typing import Annotated, Any

import typer

from relatix.cli.options import (
    CursorOption,
    DbOption,
    JsonOption,
    LimitOption,
    RootOption,
    fresh_workspace,
    path_from_root,
    print_json,
)
from relatix.errors import UsageError
from relatix.limits import PAGE_ROWS
from relatix.operations.operation import Operation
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
    if cycles and unused:
        raise UsageError("--cycles and --unused are separate lists; give one of them")
    with fresh_workspace(root, db) as workspace:
        path = path and path_from_root(path, workspace.root)
        given: dict[str, Any] = {"path": path, "cursor": cursor}
        operation: Operation[Any, Any] = OVERVIEW
        if cycles or unused:
            operation = IMPORT_CYCLES if cycles else UNUSED_SYMBOLS
            given["limit"] = limit
        found = operation.run(workspace, operation.parse(given))
    if as_json:
        print_json(found)
        return
    from relatix.cli.views.overview import print_cycles, print_overview, print_unused

    if cycles:
        print_cycles(found)
    elif unused:
        print_unused(found)
    else:
        print_overview(found, limit)
