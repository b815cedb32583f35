"""The memories on what a view shows."""

import msgspec
from rich.console import Console
from rich.text import Text

from relatix.cli.views.theme import QUIET
from relatix.memory.recall import Recalled
from relatix.queries.wording import shortened

_TEXT_CHARACTERS = 500


def print_recalled(console: Console, recalled: Recalled) -> None:
    if not recalled.total:
        return
    # Most answers have no memory, and start sooner without this.
    from relatix.cli.views.memories import Indented, memory_card

    console.print(Text.assemble(("\n  memories", "bold"), f" {recalled.total:,}"))
    for memory in recalled.memories:
        brief = msgspec.structs.replace(memory, text=shortened(memory.text, _TEXT_CHARACTERS))
        console.print(Indented(memory_card(brief)))
    if rest := recalled.total - len(recalled.memories):
        console.print(Text(f"  {rest:,} more; see relatix memory search --about", QUIET))
