"""Either answer of `show`, with the memories on what it draws."""

from rich.console import Console

from relatix.cli.views.flow import draw_flow
from relatix.cli.views.neighborhood import draw_neighborhood
from relatix.cli.views.recalled import print_recalled
from relatix.cli.views.rows import Sheet
from relatix.queries.flow import Flow
from relatix.queries.neighborhood import Neighborhood


def print_shown(console: Console, shown: Neighborhood | Flow) -> None:
    sheet = Sheet(console)
    if isinstance(shown, Flow):
        draw_flow(sheet, shown)
    else:
        draw_neighborhood(sheet, shown)
    sheet.print()
    print_recalled(console, shown.memories)
