"""For languages in which a local belongs to its whole function, wherever it is assigned."""

from collections.abc import Iterable

from ingest import facts as f
from ingest.builder import FactsBuilder


def disown_uses(facts: FactsBuilder, names: Iterable[str], first_use: int) -> None:
    """Take back the uses, from one on, that were read as globals but are of these locals."""
    hidden = {facts.positions.get((f.NAME, name, facts.scope)) for name in names}
    if not any(hidden):
        return
    uses, facts.uses[first_use:] = facts.uses[first_use:], []
    for owner, kind, position, line in uses:
        if _root(facts, position) not in hidden:
            facts.uses.append((owner, kind, position, line))
        elif kind == f.CALLS:
            name = facts.expressions[position][1]
            call = facts.add((f.CALL, name, facts.add((f.MEMBER, name, f.UNKNOWN))))
            facts.uses.append((owner, kind, call, line))


def _root(facts: FactsBuilder, position: int) -> int:
    """The `a` of `a.b().c`."""
    while facts.expressions[position][0] in (f.MEMBER, f.CALL):
        position = facts.expressions[position][2]
    return position
