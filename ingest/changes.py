"""Which look-ups an edit can have changed."""

from collections import defaultdict

from ingest import lookups
from ingest.facts import Expression, Facts, unpack

_Outline = dict[tuple[str, str], list[tuple[object, ...]]]


def changed_lookups(path: str, old_facts: bytes | None, new_facts: bytes | None) -> set[int]:
    file = lookups.file_key(path)
    if old_facts is None or new_facts is None:
        shares = unpack(old_facts or new_facts or b"").all_shares()
        return {file, *map(lookups.share_key, shares)}

    old, new = unpack(old_facts), unpack(new_facts)
    changed = set(map(lookups.share_key, old.all_shares() ^ new.all_shares()))
    changed.update(lookups.share_key(s) for s in new.shares if s.startswith(lookups.INSPECTED))
    if old.manifest != new.manifest:
        changed.add(lookups.content_key(file))
    if old.language != new.language:
        changed.add(file)
    numbers: dict[Expression, int] = {}
    before, after = _outline(old, numbers), _outline(new, numbers)
    for space, name in before.keys() | after.keys():
        if before.get((space, name)) != after.get((space, name)):
            changed.add(lookups.name_key(file, name))
            changed.add(lookups.listing_key(file, space))
    # The order of members matters to records that are taken apart by position.
    old_order, new_order = _names_by_space(before), _names_by_space(after)
    reordered = (space for space, names in old_order.items() if names != new_order[space])
    changed.update(lookups.listing_key(file, space) for space in reordered)
    return changed


def _names_by_space(outline: _Outline) -> dict[str, list[str]]:
    names = defaultdict(list)
    for space, name in outline:
        names[space].append(name)
    return names


def _outline(facts: Facts, numbers: dict[Expression, int]) -> _Outline:
    """The declarations, with equal expressions numbered alike in every version of the file."""
    renumbered: list[int] = []
    for operator, text, *operands in facts.expressions:
        expression = (operator, text, *[renumbered[operand] for operand in operands])
        renumbered.append(numbers.setdefault(expression, len(numbers)))
    outline: _Outline = defaultdict(list)
    for d in facts.declarations:
        groups = ((d.value,), d.parameters, d.decorators, d.type_parameters, d.bases)
        outline[d.space, d.name].append(
            (
                (d.kind, d.symbol, d.flags, d.meanings, d.parameter_names, d.required, d.body),
                [[renumbered[expression] for expression in group] for group in groups],
            )
        )
    return outline
