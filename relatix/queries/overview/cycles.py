"""Groups of files or modules that all depend on one another."""

from collections import defaultdict
from collections.abc import Collection, Mapping

import msgspec

Links = Mapping[str, Collection[str]]


class Cycle(msgspec.Struct):
    members: list[str]
    example: list[str]
    """A shortest way round from the first member, which ends where it starts."""


def cycles_in(links: Links) -> list[Cycle]:
    """The strongly connected groups among the keys of `links`, largest first."""
    users = defaultdict(list)
    for source, targets in links.items():
        for target in targets:
            users[target].append(source)
    groups, placed = [], set()
    for start in reversed(_finishing_order(links)):
        if start not in placed:
            placed.add(start)
            group = [start]
            for member in group:
                group += (fresh := [user for user in users[member] if user not in placed])
                placed.update(fresh)
            groups.append(sorted(group))
    groups.sort(key=lambda group: (-len(group), group))
    return [Cycle(group, _way_round(links, group)) for group in groups if len(group) > 1]


def _finishing_order(links: Links) -> list[str]:
    """Depth first, with a stack of its own: a chain of imports can be thousands long."""
    finished, seen = [], set()
    stack = [("", iter(links))]
    while stack:
        node, remaining = stack[-1]
        following = next((n for n in remaining if n in links and n not in seen), None)
        if following is None:
            finished.append(node)
            stack.pop()
        else:
            seen.add(following)
            stack.append((following, iter(links[following])))
    return finished[:-1]


def _way_round(links: Links, group: list[str]) -> list[str]:
    start, unvisited = group[0], set(group[1:])
    ways = [[start]]
    for way in ways:
        if len(way) > 1 and start in links[way[-1]]:
            return [*way, start]
        onward = unvisited.intersection(links[way[-1]])
        unvisited -= onward
        ways += ([*way, node] for node in sorted(onward))
    return []
