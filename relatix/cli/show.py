"""`relatix show`: a neighborhood, or the paths between two nodes."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from relatix.cli.options import DbOption, JsonOption, RootOption, fresh_workspace, print_json
from relatix.errors import UsageError
from relatix.graph import Direction

if TYPE_CHECKING:
    from relatix.queries.flow import Flow
    from relatix.queries.neighborhood import Neighborhood
    from relatix.workspace import Workspace


Format = Literal["terminal", "mermaid", "dot"]


def command(
    name: Annotated[
        str, typer.Argument(metavar="A", help="A symbol, file, path:line, route or any id.")
    ],
    other: Annotated[
        str | None, typer.Argument(metavar="[B]", help="Draw the paths from A to this node.")
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(metavar="N", help="Hops to follow. [default: 1 around A, up to 10 to B]"),
    ] = None,
    direction: Annotated[
        Direction | None,
        typer.Option(help="What leads to A, what A leads to, or both. [default: both]"),
    ] = None,
    label: Annotated[
        list[str] | None,
        typer.Option("--label", metavar="LABEL", help="Follow only this label. May be repeated."),
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(metavar="N", help="Rows in a group, or paths. [default: 12 rows, 4 paths]"),
    ] = None,
    possible: Annotated[
        bool, typer.Option("--possible", help="List the possible callers, not only their number.")
    ] = False,
    format_: Annotated[
        Format, typer.Option("--format", help="Draw it here, or write it for another tool.")
    ] = "terminal",
    json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Draw a node's neighborhood, or the paths from A to B.

    Paths follow calls, references and overrides between symbols, and imports between files.

    \b
    Examples:
      relatix show Cart.total --depth 2
      relatix show checkout tax.rate
      relatix show "GET /users/{id}" --format mermaid
    """
    from relatix.operations.show import FLOW, NEIGHBORHOOD

    if json and format_ != "terminal":
        raise UsageError(f"--json and --format {format_} exclude each other; give one")
    if other is not None and direction is not None:
        raise UsageError("--direction is for one name; paths always lead from A to B")
    shared = {"depth": depth, "labels": label, "limit": limit}
    if other is None:
        around = NEIGHBORHOOD.parse(
            {"symbol": name, "direction": direction, "possible": possible} | shared
        )
        with fresh_workspace(root, db) as workspace:
            _print(workspace, NEIGHBORHOOD.run(workspace, around), format_, json=json)
    else:
        between = FLOW.parse({"from": name, "to": other} | shared)
        with fresh_workspace(root, db) as workspace:
            _print(workspace, FLOW.run(workspace, between), format_, json=json)


def _print(
    workspace: Workspace, shown: Neighborhood | Flow, format_: Format, *, json: bool
) -> None:
    if json:
        print_json(shown)
    elif format_ == "terminal":
        from relatix.cli.console import console
        from relatix.cli.views.show import print_shown

        print_shown(console(), shown)
    else:
        from relatix.exports.dot import dot
        from relatix.exports.mermaid import mermaid

        write = mermaid if format_ == "mermaid" else dot
        lines = write(*shown.drawing().records(workspace.graph.view()))
        sys.stdout.buffer.writelines(line.encode() for line in lines)
