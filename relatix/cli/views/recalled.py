"""The memories on what a view shows."""

from rich.text import Text

from relatix.cli.console import one_line
from relatix.cli.views.rows import Sheet
from relatix.cli.views.theme import FRAME, POSSIBLE, QUIET
from relatix.memory.recall import Recalled
from relatix.memory.wording import details, warning
from relatix.queries.wording import shortened

_MARGIN = Text("  ")
_TEXT_CHARACTERS = 500
_SUBJECTS_CHARACTERS = 120


def draw_recalled(sheet: Sheet, recalled: Recalled) -> None:
    if not recalled.total:
        return
    sheet.row()
    sheet.row(_MARGIN, Text.assemble(("memories", "bold"), f" {recalled.total:,}"))
    for memory in recalled.memories:
        bar = _MARGIN + sheet.glyphs("│ ", FRAME if memory.state == "fresh" else POSSIBLE)
        subjects = ", ".join(about.id.rpartition("::")[2] for about in memory.about)
        title = f"{', '.join(details(memory))}, on {shortened(subjects, _SUBJECTS_CHARACTERS)}"
        if memory is not recalled.memories[0]:
            sheet.row()
        sheet.row(bar, Text(one_line(title), QUIET), Text(one_line(memory.id), QUIET), below=bar)
        if memory.state != "fresh":
            sheet.row(bar, Text(one_line(warning(memory).strip(" []")), POSSIBLE), below=bar)
        text = shortened(" ".join(memory.text.split()), _TEXT_CHARACTERS)
        sheet.row(bar, Text(one_line(text), "italic"), below=bar)
    if rest := recalled.total - len(recalled.memories):
        sheet.row(_MARGIN, Text(f"{rest:,} more; see relatix memory search --about", QUIET))
