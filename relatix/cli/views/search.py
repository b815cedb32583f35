"""Search results: a name and its place, with what it says of itself underneath."""

from rich.text import Text

from relatix.cli.console import console
from relatix.cli.views.rows import Sheet
from relatix.cli.views.sections import add_footer
from relatix.cli.views.theme import QUIET, name_text, place_text
from relatix.operations.escaping import one_line
from relatix.operations.search import Found, heading
from relatix.queries.drawing import DrawnNode


def print_search(found: Found) -> None:
    sheet = Sheet(console())
    sheet.row(text=Text(one_line(heading(found))))
    for rank, hit in enumerate(found.results.rows, found.results.offset + 1):
        node = DrawnNode(hit.id, hit.type, hit.name, hit.path, hit.line, hit.test)
        title = name_text(node)
        if hit.path:
            title.append(f"  {'test ' * hit.test}{one_line(hit.type)}", QUIET)
        sheet.row(Text(f"{rank:>3}  ", QUIET), title, place_text(node))
        if detail := hit.summary or hit.signature:
            sheet.row(Text(" " * 5), Text(one_line(detail), "italic" if hit.summary else "green"))
    add_footer(sheet, found.results)
    sheet.print()
