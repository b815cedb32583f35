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
    if page.cursor:
        rest = page.total - page.offset - len(page.rows)
        sheet.row(Text("  "), Text(f"{rest:,} more; see --limit or --cursor {page.cursor}", QUIET))
