"""The view of `relatix find`."""

from rich.text import Text

from relatix.cli.console import console, one_line
from relatix.cli.views.rows import Sheet
from relatix.cli.views.theme import QUIET, location, name_text
from relatix.operations.graph_tools import Found
from relatix.queries.drawing import drawn


def print_found(found: Found) -> None:
    page = found.nodes
    sheet = Sheet(console())
    types = [one_line(node.type) for node in page.rows]
    width = min(max(map(len, types), default=0), 16)
    for node, node_type in zip(page.rows, types, strict=True):
        shown = drawn(node)
        place = location(shown.path, shown.line) if shown.name != shown.path else None
        sheet.row(Text(f"{node_type:{width}}  ", QUIET), name_text(shown), place)
        if node.origin == "notes":
            for name, value in node.props.items():
                prop = Text.assemble((f"{one_line(name)}: ", QUIET), one_line(value))
                sheet.row(Text(" " * (width + 4)), prop)
    if not page.total:
        summary = "No node matches exactly. relatix search takes fragments and plain words."
    elif page.cursor:
        summary = f"{len(page.rows):,} of {page.total:,} nodes. For more: --cursor {page.cursor}"
    else:
        summary = f"{page.total:,} node{'s' * (page.total != 1)}"
    sheet.row(text=Text(summary, QUIET))
    sheet.print()
