"""`relatix explain`: one symbol or file in full."""

from typing import Annotated

import typer

from relatix.cli.options import (
    CursorOption,
    DbOption,
    JsonOption,
    RootOption,
    ask,
    print_json,
)


def command(
    symbol: Annotated[
        str, typer.Argument(metavar="NAME", help="A symbol, file, path:line, route or any id.")
    ],
    cursor: CursorOption = None,
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Show a symbol's source, callers, callees, overrides, tests and memories.

    \b
    Examples:
      relatix explain Cart.total
      relatix explain src/shop/cart.py:42
      relatix explain Cart.total --cursor callers:15
    """
    from relatix.operations.explain import EXPLAIN

    explanation = ask(EXPLAIN, {"symbol": symbol, "cursor": cursor}, root, db)
    if as_json:
        print_json(explanation)
    else:
        from relatix.cli.views.explain import print_explanation

        print_explanation(explanation)
