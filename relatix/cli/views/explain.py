"""An explanation: the node's card, its highlighted source, and a list for each relation."""

from rich.text import Text

from relatix.cli.console import console
from relatix.cli.views.neighborhood import card
from relatix.cli.views.recalled import print_recalled
from relatix.cli.views.rows import Sheet
from relatix.cli.views.sections import page_note
from relatix.cli.views.theme import FRAME, POSSIBLE, QUIET, label_style, name_text, place_text
from relatix.operations.escaping import one_line, visible
from relatix.operations.explain import Explanation, Section, is_uncalled, section_title
from relatix.operations.paging import Page
from relatix.queries.source import SourceLine
from relatix.queries.wording import listed_calls, listed_lines

_MARGIN = Text("  ")


def print_explanation(result: Explanation) -> None:
    output = console()
    sheet = Sheet(output)
    sheet.box(card(result.node, result.end_line, result.signature, result.doc, result.notes), FRAME)
    if result.outline and result.source_lines:
        hint = f"Outline of {result.source_lines:,} lines; read them with --cursor source:0"
        sheet.row(_MARGIN, Text(hint, QUIET))
    if page := result.source or result.outline:
        _draw_source(sheet, page, result.node.path, highlight=output.color_system is not None)
    if is_uncalled(result):
        sheet.row()
        sheet.row(_MARGIN, Text("No proven callers.", QUIET))
    for section in result.sections:
        _draw_section(sheet, section)
    if result.unresolved:
        calls = one_line(listed_calls(result.unresolved))
        sheet.row()
        sheet.row(_MARGIN, Text.assemble(("unresolved calls ", f"bold {POSSIBLE}"), calls))
    sheet.print()
    print_recalled(output, result.memories)


def _draw_source(sheet: Sheet, page: Page[SourceLine], path: str, *, highlight: bool) -> None:
    code = "\n".join(visible(line.text.expandtabs(4)) for line in page.rows)
    text = Text(code)
    if highlight:
        from rich.syntax import Syntax  # It loads Pygments, which plain output is spared.

        text = Syntax(code, Syntax.guess_lexer(path), theme="ansi_dark").highlight(code)
    digits = max((len(str(line.number)) for line in page.rows), default=0)
    bar = sheet.glyphs(" │ ", FRAME)
    for line, shown in zip(page.rows, text.split(allow_blank=True), strict=False):
        number = _MARGIN + Text(f"{line.number:{digits}}", QUIET)
        sheet.row(number + bar, shown, below=Text(" " * number.cell_len) + bar)
    if note := page_note(page, "--cursor"):
        sheet.row(_MARGIN, note)


def _draw_section(sheet: Sheet, section: Section) -> None:
    page = section.related
    label = page.rows[0].label if page.rows else ""
    style = label_style(label, possible=section.name.startswith("possible"))
    title = Text.assemble((section_title(section), f"bold {style}"), (f" {page.total:,}", style))
    if section.tests:
        title.append(f"  {section.tests:,} in tests", QUIET)
    sheet.row()
    sheet.row(_MARGIN, title)
    for row in page.rows:
        last = row is page.rows[-1] and not page.cursor
        joint = _MARGIN + sheet.glyphs("╰─" if last else "├─", FRAME)
        below = _MARGIN + sheet.glyphs("    " if last else "│   ", FRAME)
        name = name_text(row.node)
        if section.name == "links":
            name.append(f"  {one_line(row.label)}", style)
        site = listed_lines(row.lines) if row.side == "in" else ""
        mark = sheet.glyphs("● " if row.side == "in" else "▸ ", style)
        sheet.row(joint + mark, name, place_text(row.node, site), below=below)
        if row.code:
            sheet.row(below + _MARGIN, Text(one_line(row.code), QUIET), below=below + _MARGIN)
    if note := page_note(page, "--cursor"):
        sheet.row(_MARGIN + sheet.glyphs("╰┄┄ ", FRAME), note)
