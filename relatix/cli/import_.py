"""`relatix import`: restore notes from JSON Lines."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from relatix.cli.options import DbOption, JsonOption, RootOption, print_json
from relatix.cli.scope import ScopeOption, scoped_graph
from relatix.errors import RelatixError
from relatix.limits import MAX_IMPORT_BYTES


def command(
    file: Annotated[
        str,
        typer.Argument(metavar="FILE", help="An export in JSON Lines, or - for standard input."),
    ],
    scope: ScopeOption = "project",
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Add the notes of a JSON Lines export: all of them, or on an error none.

    A project skips index rows, and a --db graph keeps them as notes. Importing twice changes
    nothing.

    \b
    Examples:
      relatix import notes.jsonl
      relatix export | relatix import - --db ~/graphs/shop
    """
    from relatix.graph.jsonl import import_lines
    from relatix.queries.wording import counted

    lines = (line[0] for line in re.finditer(r"(?m)^.*$", _read(file)))
    with scoped_graph(scope, root, db, create=True) as (workspace, graph):
        result = import_lines(graph, lines)
        if result.orphans:
            workspace.follow_all()
    if as_json:
        print_json(result)
        return
    print(f"Imported {counted(result.nodes, 'node')} and {counted(result.edges, 'edge')}.")
    if result.unchanged:
        print(f"Already present: {counted(result.unchanged, 'row')}.")
    if result.skipped:
        print(f"Skipped {counted(result.skipped, 'index row')}: a project indexes its own files.")
    if result.orphans:
        print(
            f"Linked to absent code: {counted(result.orphans, 'edge')}; see relatix memory review."
        )


def _read(file: str) -> str:
    from ingest.text import decode

    too_large = RelatixError(f"{file} is over {MAX_IMPORT_BYTES >> 20:,} MiB; split it by lines")
    try:
        with sys.stdin.buffer if file == "-" else Path(file).expanduser().open("rb") as stream:
            if os.fstat(stream.fileno()).st_size > MAX_IMPORT_BYTES:
                raise too_large
            data = stream.read(MAX_IMPORT_BYTES + 1)
    except OSError as failure:
        raise RelatixError(f"cannot read {file}: {failure.strerror}; check the path") from None
    if len(data) > MAX_IMPORT_BYTES:  # A pipe has no size to ask for.
        raise too_large
    return decode(data)
