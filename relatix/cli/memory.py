"""`relatix memory`: add, search, review and export memories."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from relatix.cli.options import (
    CursorOption,
    DbOption,
    JsonOption,
    LimitOption,
    RootOption,
    ask,
    open_workspace,
    print_json,
)
from relatix.cli.progress import progress_bar
from relatix.cli.scope import ScopeOption, scoped_graph
from relatix.errors import UsageError
from relatix.limits import MAX_MEMORY_CHARACTERS
from relatix.memory.records import Kind, Scope, all_memories
from relatix.workspace import Workspace

command = typer.Typer(help="Record what the code cannot show, find it again, and keep it true.")


AboutOption = Annotated[
    list[str] | None,
    typer.Option("--about", "-a", metavar="NAME", help="A symbol or file. May be repeated."),
]


@command.command()
def add(
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="The memory, or - for standard input.")
    ],
    about: AboutOption = None,
    kind: Annotated[
        Kind, typer.Option("--kind", "-k", help="An episode sums up work done.")
    ] = "fact",
    scope: ScopeOption = "project",
    facts: Annotated[
        list[str] | None,
        typer.Option(
            "--fact", metavar="'S|R|O'", help="Subject, relation and object. May be repeated."
        ),
    ] = None,
    supersedes: Annotated[
        list[str] | None,
        typer.Option("--supersedes", metavar="ID", help="A memory that this one replaces."),
    ] = None,
    source: Annotated[str, typer.Option(metavar="TEXT", help="Who or what it comes from.")] = "cli",
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Store a memory. It is tied to --about and to the symbols that it names in backticks.

    \b
    Examples:
      relatix memory add "Prices are in cents" --about Cart.total --kind decision
      relatix memory add "Billing owns refunds" --fact "billing|owns|refunds"
    """
    from relatix.operations.memory import ADD_MEMORY, may_name_code

    text = sys.stdin.read(MAX_MEMORY_CHARACTERS + 1) if text == "-" else text
    given = {"text": text, "about": about, "source": source}
    new = ADD_MEMORY.parse(
        given
        | {"kind": kind, "scope": scope, "supersedes": supersedes}
        | {"facts": [_fact(fact) for fact in facts or ()]}
    )
    opened = Workspace.open_global() if scope == "global" else open_workspace(root, db, create=True)
    with opened as workspace, progress_bar() as progress:
        write = partial(ADD_MEMORY.run, workspace, new)
        added = workspace.write_without_waiting(write, may_name_code(new), progress)
    if as_json:
        print_json(added)
    else:
        from relatix.cli.views.memories import print_added

        print_added(added)


@command.command()
def search(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORDS]...", help="Plain words, or a memory's id."),
    ] = None,
    about: AboutOption = None,
    kind: Annotated[Kind | None, typer.Option("--kind", "-k", help="Only this kind.")] = None,
    scope: Annotated[Scope | None, typer.Option(help="Only this scope. [default: both]")] = None,
    history: Annotated[
        bool, typer.Option("--history", help="Include superseded and retired memories.")
    ] = False,
    limit: LimitOption = 10,
    cursor: CursorOption = None,
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Find memories by words or by code, or list the latest.

    \b
    Examples:
      relatix memory search rounding of prices
      relatix memory search --about Cart --kind decision
    """
    from relatix.operations.memory import SEARCH_MEMORY

    query = SEARCH_MEMORY.parse(
        {"query": " ".join(words or ()), "about": about, "history": history}
        | {"kind": kind, "scope": scope}
        | {"limit": limit, "cursor": cursor}
    )
    with scoped_graph(scope, root, db) as (workspace, _):
        found = SEARCH_MEMORY.run(workspace, query)
    if as_json:
        print_json(found.memories)
    else:
        from relatix.cli.views.memories import print_found

        print_found(found)


@command.command()
def review(
    confirm: Annotated[
        str | None, typer.Option(metavar="ID", help="It holds for the code as it is now.")
    ] = None,
    reanchor: Annotated[
        str | None, typer.Option(metavar="ID", help="Tie it to --about instead.")
    ] = None,
    retire: Annotated[
        str | None, typer.Option(metavar="ID", help="Keep it as history only.")
    ] = None,
    about: AboutOption = None,
    limit: LimitOption = 20,
    cursor: CursorOption = None,
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """List the memories that need a second look, or settle one.

    Listed are the stale, orphaned, duplicate, contradicting and long-unconfirmed.

    \b
    Examples:
      relatix memory review
      relatix memory review --reanchor memory:5be1c07f3a9d2e41 --about Basket.total
    """
    from relatix.operations.memory import REVIEW_MEMORY

    actions = {"confirm": confirm, "reanchor": reanchor, "retire": retire}
    chosen = [{"action": name, "id": given} for name, given in actions.items() if given is not None]
    if len(chosen) > 1:
        raise UsageError("give only one of --confirm, --reanchor and --retire")
    if about and reanchor is None:
        raise UsageError("--about goes with --reanchor ID; to look memories up, use search")
    given = {"about": about, "limit": limit, "cursor": cursor, **(chosen[0] if chosen else {})}
    result = ask(REVIEW_MEMORY, given, root, db)
    if as_json:
        print_json(result)
    else:
        from relatix.cli.views.memories import print_review

        print_review(result)


@command.command()
def export(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")
    ] = None,
    scope: ScopeOption = "project",
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Write the memories as Markdown. To back up or share them, use `relatix export --notes`.

    \b
    Example:
      relatix memory export --output MEMORIES.md
    """
    from relatix.exports.output import write_documents
    from relatix.memory.markdown import markdown_lines
    from relatix.operations.escaping import visible

    with scoped_graph(scope, root, db) as (workspace, _):
        memories = all_memories(workspace, scope)
    write_documents({"": (f"{visible(line)}\n" for line in markdown_lines(memories))}, output)


def _fact(text: str) -> list[str]:
    parts = [part.strip() for part in text.split("|")]
    if len(parts) != 3:
        raise UsageError(f"--fact takes subject|relation|object, not {text[:80]!r}")
    return parts
