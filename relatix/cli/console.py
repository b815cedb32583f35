"""Terminal output in which the user's text stays text: no markup, no emoji, no escape codes."""

from collections.abc import Iterable
from typing import Any

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Text

from relatix.operations.escaping import visible


class SafeConsole(Console):
    """A console that spells out any control character that reaches it.

    Text that is laid out in columns should pass through `one_line` first, to be measured right.
    """

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        for segment in super().render(renderable, options):
            if segment.control or segment.text.isprintable():
                yield segment
            else:
                yield Segment(visible(segment.text), segment.style)


def console(*, stderr: bool = False, **settings: Any) -> Console:
    """A console on standard output or error. `.options.ascii_only` tells if it can draw boxes."""
    return SafeConsole(stderr=stderr, markup=False, emoji=False, highlight=False, **settings)


def print_error(message: str) -> None:
    line = Text.assemble(("Error: ", "bold red"), visible(message))
    console(stderr=True).print(line, soft_wrap=True)
