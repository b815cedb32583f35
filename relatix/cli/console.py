"""Terminal output in which the user's text stays text: no markup, no emoji, no escape codes."""

import re
import sys
from collections.abc import Iterable
from typing import Any

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Text

# Control characters other than newline and tab, and those that reorder a line's text.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """Spell out control characters, so that a name cannot drive the terminal."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """As `visible`, for a name that must also keep to its row."""
    return visible(text).replace("\n", "\\n").replace("\t", "\\t")


class SafeConsole(Console):
    """A console that spells out any control character that reaches it.

    Text that is laid out in columns should pass through `one_line` first, to be measured right.
    """

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        for segment in super().render(renderable, options):
            if not segment.control and _CONTROLS.search(segment.text):
                yield Segment(visible(segment.text), segment.style)
            else:
                yield segment


def console(*, stderr: bool = False, **settings: Any) -> Console:
    """A console on standard output or error. `.options.ascii_only` tells if it can draw boxes."""
    return SafeConsole(stderr=stderr, markup=False, emoji=False, highlight=False, **settings)


def print_error(message: str) -> None:
    sys.stdout.flush()
    line = Text.assemble(("Error: ", "bold red"), visible(message))
    console(stderr=True).print(line, soft_wrap=True)
