"""The headings and footers of answers that are lists."""

from typing import Any

from rich.text import Text

from relatix.cli.views.rows import Sheet
from relatix.cli.views.theme import QUIET
from relatix.operations.paging import Page


def add_heading(sheet: Sheet, title: str, detail: str = "", *, first: bool = False) -> None:
    if not first:
        sheet.row()
    sheet.row(text=Text.assemble((title, "bold"), (f"  {detail}", QUIET)))


def add_footer(sheet: Sheet, page: Page[Any]) -> None:
    if note := page_note(page):
        sheet.row(Text("  "), note)


def page_note(page: Page[Any], see: str = "--limit or --cursor") -> Text:
    """How to get what the page leaves out. It is empty on the last page."""
    if page.cursor:
        rest = page.total - page.offset - len(page.rows)
        return Text(f"{rest:,} more; see {see} {page.cursor}", QUIET)
    return Text("The cursor is past the last row." if page.total and not page.rows else "", QUIET)
