"""The map of a project, its import cycles, and its symbols with no known use."""

from rich.text import Text

from relatix.cli.console import console
from relatix.cli.views.rows import Sheet
from relatix.cli.views.sections import add_footer, add_heading
from relatix.cli.views.theme import POSSIBLE, QUIET, location, name_text, place_text
from relatix.operations import overview
from relatix.operations.escaping import one_line
from relatix.operations.paging import Page
from relatix.queries.drawing import DrawnNode
from relatix.queries.overview.cycles import Cycle
from relatix.queries.overview.survey import Survey
from relatix.queries.wording import counted

_INDENT = "  "
_BAR_CELLS = 8
_LISTED = 6
_ENTRY_POINTS = 12


def print_overview(found: Survey, limit: int) -> None:
    sheet = Sheet(console())
    sheet.row(text=Text(one_line(overview.summary(found)), "bold"))
    _add_services(sheet, found, limit)
    _add_modules(sheet, found, limit)
    _add_cycles(sheet, found)
    if found.entry_points:
        add_heading(sheet, "Entry points", str(len(found.entry_points)))
        for entry in found.entry_points[found.offset :][: min(limit, _ENTRY_POINTS)]:
            _add_row(sheet, one_line(entry.id), Text(one_line(entry.kind), QUIET))
        _add_rest(sheet, found, len(found.entry_points), min(limit, _ENTRY_POINTS))
    if found.central:
        add_heading(sheet, "Central symbols", "by the number of product files that use them")
    for symbol in found.central:
        path, _, name = symbol.id.partition("::")
        node = DrawnNode(symbol.id, symbol.type, name, path, symbol.line, False)
        sheet.row(Text(f"{symbol.files:>5}  ", "cyan"), name_text(node), place_text(node))
    for title, counts in overview.side_lists(found).items():
        add_heading(sheet, title)
        _add_row(sheet, one_line(overview.listed(counts, _LISTED * 2)))
    sheet.print()


def print_cycles(page: Page[Cycle]) -> None:
    sheet = Sheet(console())
    add_heading(sheet, "Import cycles", str(page.total or "none"), first=True)
    for cycle in page.rows:
        add_heading(sheet, counted(len(cycle.members), "file"), "that all depend on one another")
        last = len(cycle.example) - 2
        for number, file in enumerate(cycle.example[:-1]):
            joint = "╭▸ " if number == 0 else "╰─ " if number == last else "│  "
            sheet.row(sheet.glyphs(_INDENT + joint, POSSIBLE), Text(one_line(file)))
        if others := sorted(set(cycle.members) - set(cycle.example)):
            also = f"and {overview.some(others, _LISTED)}"
            sheet.row(Text(" " * 5), Text(one_line(also), QUIET))
    add_footer(sheet, page)
    sheet.print()


def print_unused(page: Page[DrawnNode]) -> None:
    sheet = Sheet(console())
    add_heading(sheet, "Symbols with no known use", str(page.total or "none"), first=True)
    if page.total:
        sheet.row(text=Text(overview.UNUSED_CAVEAT, QUIET))
    for node in page.rows:
        sheet.row(Text(_INDENT), name_text(node), place_text(node))
    add_footer(sheet, page)
    sheet.print()


def _add_services(sheet: Sheet, found: Survey, limit: int) -> None:
    if found.services:
        add_heading(sheet, "Services", str(len(found.services)))
    for service in found.services[found.offset :][:limit]:
        name = Text(one_line(service.id), "bold green")
        sheet.row(Text(_INDENT), name, location(overview.service_details(service)))
        for used in overview.service_uses(service):
            sheet.row(sheet.glyphs("    → ", "green"), Text(one_line(used)))
    _add_rest(sheet, found, len(found.services), limit)


def _add_modules(sheet: Sheet, found: Survey, limit: int) -> None:
    if not found.modules:
        return
    add_heading(sheet, "Modules", "with the modules that they import, by how many files")
    prefix, largest = overview.common_folder(found), max(found.modules[0].symbols, 1)
    block = "#" if console().options.ascii_only else "▇"
    for module in found.modules[found.offset :][:limit]:
        bar = (block * max(1, round(_BAR_CELLS * module.symbols / largest))).rjust(_BAR_CELLS)
        size = f"{counted(module.files, 'file')}, {counted(module.symbols, 'symbol')}"
        name = Text(one_line(module.path), "bold")
        sheet.row(Text(f"{_INDENT}{bar} ", "cyan"), name, Text(size, QUIET))
        margin = " " * (len(_INDENT) + _BAR_CELLS + 1)
        if module.doc:
            sheet.row(Text(margin), Text(one_line(module.doc), "italic"))
        if module.uses:
            used = Text(one_line(overview.listed(module.uses, _LISTED, prefix)), QUIET)
            sheet.row(sheet.glyphs(f"{margin}→ ", "green"), used)
    _add_rest(sheet, found, len(found.modules), limit)


def _add_cycles(sheet: Sheet, found: Survey) -> None:
    if not found.cycles:
        return
    prefix = overview.common_folder(found)
    add_heading(sheet, "Cycles", "among modules; --cycles lists those among files")
    for cycle in found.cycles:
        names = [overview.short(member, prefix) for member in cycle.members]
        sheet.row(sheet.glyphs("  ↺ ", POSSIBLE), Text(one_line(overview.some(names, 30))))
    if pairs := overview.mutual_pairs(found, prefix):
        sheet.row(Text("    "), Text(one_line(overview.some(pairs, _LISTED)), QUIET))


def _add_row(sheet: Sheet, text: str, aside: Text | None = None) -> None:
    sheet.row(Text(_INDENT), Text(text), aside)


def _add_rest(sheet: Sheet, found: Survey, total: int, limit: int) -> None:
    if (end := found.offset + limit) < total:
        sheet.row(Text(_INDENT), Text(f"{total - end:,} more; see --cursor {end}", QUIET))
