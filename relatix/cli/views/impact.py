"""What a change reaches, in rings by distance, ending with commands that can be pasted."""

from rich.text import Text

from relatix.cli.console import console
from relatix.cli.views.rows import Sheet
from relatix.cli.views.sections import add_footer, add_heading, page_note
from relatix.cli.views.theme import POSSIBLE, QUIET, label_style, location, name_text
from relatix.operations.escaping import one_line
from relatix.operations.impact import (
    STOPPED,
    Changed,
    Impact,
    Reached,
    how_text,
    short_name,
    total_text,
)
from relatix.operations.paging import Page
from relatix.queries.drawing import DrawnNode

_INDENT = "  "
_HOW_STYLES = {"added": "green", "deleted": "red", "renamed": "magenta", "modified": "cyan"}


def print_impact(result: Impact) -> None:
    output = console()
    sheet = Sheet(output)
    if not result.changed.total:
        output.print("Nothing has changed. Name a symbol, or give --base REF.")
        return
    add_heading(sheet, "Changed", str(result.changed.total), first=True)
    for row in result.changed.rows:
        _add_change(sheet, row)
    add_footer(sheet, result.changed)
    _add_reached(sheet, "Affected", result.affected, result.possible_affected)
    if result.services:
        add_heading(sheet, "Services reached", str(len(result.services)))
        for service, count in result.services.items():
            sheet.row(Text(_INDENT), Text(one_line(service), "green"), Text(f"{count:,}", QUIET))
    if not result.complete:
        sheet.row(text=Text(STOPPED, POSSIBLE))
    _add_reached(sheet, "Tests", result.tests, result.possible_tests)
    sheet.print()
    if result.memories.total:
        from relatix.cli.views.memories import memory_card

        output.print(Text.assemble(("\nMemories", "bold"), (f"  {result.memories.total}", QUIET)))
        output.print(*map(memory_card, result.memories.memories))
    for title, commands in (
        ("Run the nearest first", result.nearest_commands),
        ("Run the tests", result.commands.rows),
    ):
        if commands:
            output.print(Text(f"\n{title}", "bold"))
            # Left to the terminal to wrap, so that it is still one line when copied.
            output.print(Text("\n".join(commands), "green"), soft_wrap=True)
    if note := page_note(result.commands, "--cursor"):
        output.print(note)


def _add_change(sheet: Sheet, row: Changed) -> None:
    text = Text(one_line(short_name(row.id)), "bold")
    how = how_text(row)
    text.append(f"  {how}", f"not bold {_HOW_STYLES.get(how, QUIET)}")
    path, _, name = row.id.partition("::")
    if row.now:
        text.append(f" to {one_line(row.now.removeprefix(f'{path}::'))}", "not bold")
    sheet.row(Text(_INDENT), text, location(path) if name else None)


def _add_reached(sheet: Sheet, title: str, page: Page[Reached], possible: int) -> None:
    add_heading(sheet, title, total_text(page, possible) if page.total else "none known")
    services = list(dict.fromkeys(row.service for row in page.rows))
    for service in services:
        if any(services):
            sheet.row(Text(_INDENT), Text(one_line(service or "outside any service"), "bold green"))
        for row in page.rows:
            if row.service == service:
                _add_row(sheet, row)
    add_footer(sheet, page)


def _add_row(sheet: Sheet, row: Reached) -> None:
    style = label_style(row.reason, possible=row.possible)
    mark = sheet.glyphs(f"{row.distance:>3} {'○' if row.possible else '●'} ", style)
    text = name_text(DrawnNode(row.id, row.type, row.name, row.path, row.line, False))
    text.append(f"  {one_line(row.reason or 'changed')} ", style)
    text.append(one_line(short_name(row.via)), QUIET)
    if row.possible:
        text.append(" (possible)", POSSIBLE)
    sheet.row(mark, text, location(row.path, row.line) if row.line else None)
