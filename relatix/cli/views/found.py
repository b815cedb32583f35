"""The view of `relatix find`."""

from rich.text import Text

from relatix.cli.console import console
from relatix.cli.views.rows import Sheet
from relatix.cli.views.sections import add_footer
from relatix.cli.views.theme import QUIET, location, name_text
from relatix.operations.escaping import one_line
from relatix.operations.graph_tools import Found
from relatix.queries.drawing import drawn
from relatix.queries.wording import counted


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
    add_footer(sheet, page)
    nothing = "No node matches exactly. `relatix search` takes fragments and plain words."
    summary = counted(page.total, "node") if page.total else nothing
    sheet.row(text=Text(summary, QUIET))
    sheet.print()
