"""`relatix search`: nodes by name, fragment, typo or plain words."""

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
from relatix.operations.search import DEFAULT_ROWS, SEARCH


def command(
    words: Annotated[
        list[str], typer.Argument(metavar="QUERY...", help="A name, a fragment or plain words.")
    ],
    limit: LimitOption = DEFAULT_ROWS,
    cursor: CursorOption = None,
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Find code by name, fragment, typo or plain words.

    It reads names, paths, signatures and doc comments, and your own nodes too.

    \b
    Examples:
      relatix search Cart.total
      relatix search where is the csrf token checked
    """
    found = ask(SEARCH, {"query": " ".join(words), "limit": limit, "cursor": cursor}, root, db)
    if as_json:
        print_json(found)
    else:
        from relatix.cli.views.search import print_search

        print_search(found)
