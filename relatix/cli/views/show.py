"""Either answer of `show`, with the memories on what it draws."""

from relatix.cli.console import console
from relatix.cli.views.flow import draw_flow
from relatix.cli.views.neighborhood import draw_neighborhood
from relatix.cli.views.recalled import print_recalled
from relatix.cli.views.rows import Sheet
from relatix.queries.flow import Flow
from relatix.queries.neighborhood import Neighborhood


def print_shown(shown: Neighborhood | Flow) -> None:
    output = console()
    sheet = Sheet(output)
    if isinstance(shown, Flow):
        draw_flow(sheet, shown)
    else:
        draw_neighborhood(sheet, shown)
    sheet.print()
    print_recalled(output, shown.memories)
