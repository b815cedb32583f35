"""`relatix status`: what the graph holds and where it is kept."""

from relatix.cli.options import (
    CursorOption,
    DbOption,
    JsonOption,
    LimitOption,
    RootOption,
    ask,
    print_json,
)
from relatix.limits import PAGE_ROWS


def command(
    limit: LimitOption = PAGE_ROWS,
    cursor: CursorOption = None,
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Show where the index and the notes are, and what they hold.

    It gives each language's share of resolved calls, counts the source files in languages that
    are not supported, and lists the files that were skipped or only partly read.

    \b
    Examples:
      relatix status
      relatix status --json
    """
    from relatix.operations.status import STATUS

    status = ask(STATUS, {"limit": limit, "cursor": cursor}, root, db)
    if as_json:
        print_json(status)
    else:
        from relatix.cli.views.status import print_status

        print_status(status)
