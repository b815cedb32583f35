"""A sheet of rows: lines drawn at the left, a name, and a location flush right.

Nothing is ever cut. What does not fit moves to the next line, and the drawing continues beside it.
"""

from typing import NamedTuple

from rich.console import Console
from rich.text import Text

_GAP = 2
_NARROWEST = 80
_NARROWEST_TEXT = 16
_ASCII = str.maketrans("│┆─┄├┤┬┴┼╭╮╰╯▸▼▲●○◆·…↺→", "||--+++++++++>v^*o*-~^>")


class _Row(NamedTuple):
    prefix: Text
    text: Text
    aside: Text
    below: Text
    boxed: str


class _Rule(NamedTuple):
    start: str
    end: str
    style: str


class Sheet:
    """Collects rows, then prints them at one common width."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._rows: list[_Row | _Rule] = []

    def glyphs(self, text: str, style: str = "") -> Text:
        """Our own drawing characters, replaced where the output cannot encode them."""
        return Text(text.translate(_ASCII) if self._console.options.ascii_only else text, style)

    def row(
        self,
        prefix: Text | None = None,
        text: Text | None = None,
        aside: Text | None = None,
        *,
        below: Text | None = None,
    ) -> None:
        """Add a row. `below` stands in for `prefix` on any further lines that it needs."""
        prefix = prefix or Text()
        below = below or Text()
        below = below + Text(" " * (prefix.cell_len - below.cell_len))
        self._rows.append(_Row(prefix, text or Text(), aside or Text(), below, ""))

    def box(self, rows: list[tuple[Text, Text]], style: str, *, under: bool = False) -> None:
        """Add rows in a frame. A line leaves it if more is drawn `under` it."""
        side = self.glyphs("│ ", style)
        self._rows.append(_Rule("╭", "╮", style))
        self._rows += [_Row(side, text, aside, side, style) for text, aside in rows]
        self._rows.append(_Rule("╰─┬" if under else "╰", "╯", style))

    def print(self) -> None:
        widest = max((_width(row) for row in self._rows if isinstance(row, _Row)), default=0)
        width = min(self._console.width, max(widest, _NARROWEST))
        lines = [line for row in self._rows for line in self._lines(row, width)]
        for line in lines:
            line.rstrip()
        self._console.print(Text("\n").join(lines), soft_wrap=True)

    def _lines(self, row: _Row | _Rule, width: int) -> list[Text]:
        if isinstance(row, _Rule):
            return [self.glyphs(row.start.ljust(width - 1, "─") + row.end, row.style)]
        edge = self.glyphs(" │", row.boxed) if row.boxed else Text()
        room = max(width - row.prefix.cell_len - edge.cell_len, _NARROWEST_TEXT)
        parts = self._wrapped(row.text, room)
        if row.aside:
            gap = room - parts[-1].cell_len - row.aside.cell_len
            if gap >= _GAP:
                parts[-1] = Text.assemble(parts[-1], " " * gap, row.aside)
            else:
                for part in self._wrapped(row.aside, room):
                    parts.append(Text.assemble(" " * (room - part.cell_len), part))
        return [
            Text.assemble(
                row.below if number else row.prefix, part, " " * (room - part.cell_len), edge
            )
            for number, part in enumerate(parts)
        ]

    def _wrapped(self, text: Text, room: int) -> list[Text]:
        if text.cell_len <= room:
            return [text]
        return list(text.wrap(self._console, room, overflow="fold"))


def _width(row: _Row) -> int:
    """What the row needs. Prose alone does not widen the sheet: it wraps."""
    if not row.aside:
        return min(row.prefix.cell_len + row.text.cell_len + 2 * bool(row.boxed), 100)
    return row.prefix.cell_len + row.text.cell_len + _GAP + row.aside.cell_len + 2 * bool(row.boxed)
