"""`relatix show`: a neighborhood, or the paths between two nodes."""

import sys
from typing import Annotated, Any, Literal

import typer

from relatix.cli.options import (
    DbOption,
    JsonOption,
    RootOption,
    fresh_workspace,
    label_option,
    print_json,
)
from relatix.errors import UsageError
from relatix.graph import Direction, GraphView
from relatix.operations.escaping import one_line
from relatix.operations.operation import Operation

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
    labels: Annotated[
        list[str] | None, label_option("Follow only this label, such as calls. May be repeated.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(metavar="N", help="Rows in a group, or paths. [default: 12 rows, 4 paths]"),
    ] = None,
    possible: Annotated[
        bool, typer.Option("--possible", help="List the possible callers, not only their number.")
    ] = False,
    format: Annotated[
        Format, typer.Option("--format", help="Draw it here, or write it for another tool.")
    ] = "terminal",
    as_json: JsonOption = False,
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

    if as_json and format != "terminal":
        raise UsageError(f"--json and --format {format} exclude each other; give one")
    if other is not None and (direction or possible):
        raise UsageError("--direction and --possible are for one name, not for paths from A to B")
    operation: Operation[Any, Any] = NEIGHBORHOOD if other is None else FLOW
    given: dict[str, Any] = {"depth": depth, "labels": labels, "limit": limit}
    if other is None:
        given |= {"symbol": name, "direction": direction, "possible": possible}
    else:
        given |= {"from": name, "to": other}
    arguments = operation.parse(given)
    with fresh_workspace(root, db) as workspace:
        shown = operation.run(workspace, arguments)
        view = workspace.graph.view()
        if as_json:
            print_json(shown)
        elif format == "terminal":
            from relatix.cli.views.show import print_shown

            print_shown(shown)
        else:
            from relatix.exports.formats import documents
            from relatix.exports.output import write_documents
            from relatix.exports.selection import Selection

            write_documents(documents(format, Selection(*shown.drawing().records(view))), None)
        if labels and other is None and not shown.groups:
            _name_labels(view, shown.node.id)


def _name_labels(view: GraphView, node_id: str) -> None:
    """Any text is a valid label, so a misspelt one can only be pointed out."""
    if labels := sorted({edge.label for edge in view.edges(node_id, "both")}):
        print(one_line(f"Its edges have the labels: {', '.join(labels)}"), file=sys.stderr)
