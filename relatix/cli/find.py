"""`relatix find`: nodes by type and exact props."""

from typing import Annotated

import typer

from relatix.cli.options import (
    CursorOption,
    DbOption,
    JsonOption,
    LimitOption,
    RootOption,
    ask,
    print_json,
)
from relatix.errors import UsageError
from relatix.limits import PAGE_ROWS


def command(
    terms: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME | PROP=VALUE]...", help="An exact name, or a prop's value."),
    ] = None,
    node_type: Annotated[
        str, typer.Option("--type", "-t", metavar="TYPE", help="Such as class, route or service.")
    ] = "",
    limit: LimitOption = PAGE_ROWS,
    cursor: CursorOption = None,
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """List the nodes that have a type and exact props.

    For fragments, typos or plain words, use `relatix search`.

    \b
    Examples:
      relatix find total
      relatix find --type class path=src/shop/cart.py
      relatix find --type route method=POST
    """
    from relatix.operations.graph_tools import QUERY_FIND

    wanted = _wanted_props(terms or [])
    if not wanted and not node_type:
        raise UsageError("give a name, PROP=VALUE or --type, as in: relatix find --type class")
    given = {"type": node_type, "props": wanted, "limit": limit, "cursor": cursor}
    found = ask(QUERY_FIND, given, root, db)
    if as_json:
        print_json(found.nodes)
    else:
        from relatix.cli.views.found import print_found

        print_found(found)


def _wanted_props(terms: list[str]) -> dict[str, str]:
    wanted: dict[str, str] = {}
    for term in terms:
        name, value = term.split("=", 1) if "=" in term else ("name", term)
        if wanted.setdefault(name, value) != value:
            raise UsageError(
                f"{name!r} is given twice, and a node has one value for each prop; "
                "for plain words, use `relatix search`"
            )
    return wanted
