"""`relatix export`: the graph, or a part of it, for other tools."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from relatix.cli.options import DbOption, RootOption, label_option, path_from_root
from relatix.cli.scope import ScopeOption, scoped_graph
from relatix.errors import UsageError
from relatix.graph import Direction
from relatix.limits import MAX_PATH_DEPTH

Format = Literal["jsonl", "mermaid", "dot", "graphml", "csv"]
_FORMATS_BY_ENDING: dict[str, Format] = {
    ".mmd": "mermaid",
    ".dot": "dot",
    ".gv": "dot",
    ".graphml": "graphml",
    ".csv": "csv",
}


def command(
    format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            "-f",
            help="csv is Neo4j's bulk-import layout. [default: by --output's ending, else jsonl]",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file, or for csv a folder."),
    ] = None,
    around: Annotated[
        str | None, typer.Option("--around", metavar="NAME", help="Only this node's neighborhood.")
    ] = None,
    source: Annotated[
        str | None, typer.Option("--from", metavar="NAME", help="Only the paths from this node.")
    ] = None,
    target: Annotated[
        str | None, typer.Option("--to", metavar="NAME", help="Where those paths end.")
    ] = None,
    folder: Annotated[
        str | None, typer.Option("--folder", metavar="DIR", help="Only the code in this folder.")
    ] = None,
    notes: Annotated[
        bool, typer.Option("--notes", help="Only what people and agents wrote.")
    ] = False,
    depth: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_PATH_DEPTH, metavar="N", help="Hops, for --around and --from."),
    ] = None,
    direction: Annotated[Direction, typer.Option(help="For --around.")] = "both",
    labels: Annotated[
        list[str] | None,
        label_option("Only edges with this label, such as calls. May be repeated."),
    ] = None,
    scope: ScopeOption = "project",
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Write the graph, or a part of it, as JSON Lines, Mermaid, DOT, GraphML or CSV.

    \b
    Examples:
      relatix export --notes > notes.jsonl
      relatix export --format mermaid --around Cart.total --depth 2
      relatix export --format dot --folder src/shop --label calls | dot -Tsvg > shop.svg
      relatix export --format csv --output neo4j
    """
    from relatix.exports import selection
    from relatix.exports.formats import documents
    from relatix.exports.output import write_documents
    from relatix.graph.jsonl import export_lines
    from relatix.queries.names import resolve_name

    if (source is None) != (target is None):
        raise UsageError("--from and --to go together; for one node, use --around")
    if notes + sum(part is not None for part in (around, source, folder)) > 1:
        raise UsageError("give only one of --around, --from and --to, --folder, and --notes")
    if depth and around is None and source is None:
        raise UsageError("--depth needs --around, or --from and --to")
    if direction != "both" and around is None:
        raise UsageError("--direction needs --around")
    if format == "csv" and output is None:
        raise UsageError("csv is two files; name a folder for them with --output")

    format = format or _FORMATS_BY_ENDING.get(output.suffix.lower() if output else "", "jsonl")
    labels = labels or []
    with scoped_graph(scope, root, db) as (workspace, graph):
        view = graph.view()
        named = [
            resolve_name(view, name, workspace.root)
            for name in (around, source, target)
            if name is not None
        ]
        if around is not None:
            part = selection.around(view, named[0], depth or 1, direction, labels)
        elif source is not None:
            part = selection.between(view, named[0], named[1], depth, labels)
        elif folder is not None:
            part = selection.folder(view, path_from_root(folder, workspace.require_root()))
        elif format == "jsonl" and not labels:
            # The form that `import` restores in full: with anchors, orphans and overlays.
            write_documents({"": export_lines(view, notes_only=notes)}, output)
            return
        else:
            part = selection.notes(view) if notes else selection.everything(view)
        write_documents(documents(format, part.with_labels(labels)), output)
    if part.warning:
        print(part.warning, file=sys.stderr)
