"""`relatix explore`: the three explore tools, which work on any graph."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from relatix.cli.options import (
    CursorOption,
    DbOption,
    JsonOption,
    LimitOption,
    RootOption,
    ask,
    label_option,
    print_json,
)
from relatix.graph import Direction
from relatix.limits import MAX_PATH_DEPTH, PAGE_ROWS

if TYPE_CHECKING:
    from relatix.operations.operation import Operation

command = typer.Typer(help="Walk any graph, over edges of every label in either direction.")

DepthOption = Annotated[
    int, typer.Option("--depth", min=0, max=MAX_PATH_DEPTH, metavar="N", help="Hops to follow.")
]
_NAME = "A symbol, file or any id."
_STYLES = {
    r"(?<= )(?:<-|-)\S.*?(?:->|-)(?= )": "cyan",
    r" \([^()\n]*\)| \{[^\n]*?\}": "dim",
    r"(?m)\A.*|^(?:Path|Flow|Nodes|Control flow)[^:\n]*:": "bold",
}


@command.command()
def paths(
    source: Annotated[str, typer.Argument(metavar="A", help=_NAME)],
    target: Annotated[str, typer.Argument(metavar="B", help=_NAME)],
    depth: Annotated[
        int, typer.Option(min=1, max=MAX_PATH_DEPTH, metavar="N", help="Hops to follow.")
    ] = 5,
    limit: LimitOption = 10,
    cursor: CursorOption = None,
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """List the paths between two nodes, whichever way edges point.

    \b
    Example:
      relatix explore paths checkout tax.py
    """
    from relatix.operations.explore import FIND_PATHS

    given = {"from_uuid": source, "to_uuid": target, "max_depth": depth, "max_paths": limit}
    _answer(FIND_PATHS, given | {"cursor": cursor}, root, db, as_json=as_json)


@command.command()
def subgraph(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help=_NAME)],
    depth: DepthOption = 1,
    with_paths: Annotated[
        bool, typer.Option("--paths", help="Add a shortest path between each two of the names.")
    ] = False,
    limit: LimitOption = PAGE_ROWS,
    cursor: CursorOption = None,
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """List the nodes near some nodes, and the edges among them.

    \b
    Example:
      relatix explore subgraph Cart.total checkout --paths
    """
    from relatix.operations.explore import BUILD_SUBGRAPH

    given = {"entity_uuids": names, "max_hop": depth, "include_paths": with_paths}
    _answer(BUILD_SUBGRAPH, given | {"limit": limit, "cursor": cursor}, root, db, as_json=as_json)


@command.command()
def traverse(
    name: Annotated[str, typer.Argument(metavar="NAME", help=_NAME)],
    depth: DepthOption = 1,
    direction: Annotated[Direction, typer.Option(help="The edges to follow.")] = "both",
    label: Annotated[str, label_option("Follow only this label, such as calls.")] = "",
    limit: LimitOption = PAGE_ROWS,
    cursor: CursorOption = None,
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Outline what is joined to a node, nested.

    \b
    Example:
      relatix explore traverse Cart --depth 2
    """
    from relatix.operations.explore import TRAVERSE

    given = {"start_node_uuid": name, "depth": depth, "direction": direction, "label": label}
    _answer(TRAVERSE, given | {"limit": limit, "cursor": cursor}, root, db, as_json=as_json)


def _answer(
    operation: Operation[Any, Any],
    given: dict[str, Any],
    root: Path | None,
    db: Path | None,
    *,
    as_json: bool,
) -> None:
    result = ask(operation, given, root, db)
    if as_json:
        print_json(result)
        return
    from rich.text import Text

    from relatix.cli.console import console
    from relatix.operations.escaping import visible

    text = Text(visible(operation.text(result)))
    for pattern, style in _STYLES.items():
        text.highlight_regex(pattern, style)
    console().print(text, soft_wrap=True)
