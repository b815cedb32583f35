"""Drop the possible tests that could reach a change only through an object that they never make.

A call of `get` on an unknown receiver may run any method of that name, and a few such hops connect
everything to everything. But a test runs `Cache.get` only if it also reaches a use of `Cache`. That
is rapid type analysis, done here for all tests at once: each node gets the set of tests that reach
it, as the bits of an integer, and a hop that needs a class passes only the tests in its set.
"""

from collections import defaultdict
from collections.abc import Iterable

from relatix.queries.impact.commands import Target
from relatix.queries.impact.dependents import Hop, dependents_in
from relatix.queries.impact.reach import Reach, Step, possible_room
from relatix.store.index_reader import IndexReader

_EVERY_TEST = -1


def feasible_tests(
    index: IndexReader,
    reached: Reach,
    starts: Iterable[Step],
    tests: dict[Target, Step],
) -> dict[Target, Step]:
    """`tests`, less the impossible ones. Those that are proven all stay."""
    bits = {target: 1 << n for n, target in enumerate(t for t in tests if tests[t].possible)}
    if not bits:
        return tests
    within: defaultdict[Target, int] = defaultdict(int)
    for target, bit in bits.items():
        for outer in [*_enclosing(target), target]:
            within[outer] |= bit

    hops, reaching = _with_users_of_classes(index, reached.hops)
    targets_of = dependents_in(index).targets
    for node_id in hops:
        # A `setUp` runs for every test of its class, and a file's top level for all of the file.
        for target in targets_of(node_id):
            reaching[node_id] |= within.get(target, 0)
            reaching[node_id] |= sum(bits.get(outer, 0) for outer in _enclosing(target))
    _spread(hops, reaching)

    arrived = 0
    for start in starts:
        arrived |= reaching[start.id]
    return {t: step for t, step in tests.items() if t not in bits or bits[t] & arrived}


def _enclosing(target: Target) -> list[Target]:
    return [Target(target.path, target.names[:kept]) for kept in range(len(target.names))]


def _with_users_of_classes(
    index: IndexReader, walked: dict[str, list[Hop]]
) -> tuple[dict[str, list[Hop]], defaultdict[str, int]]:
    """Walk on from each class that a hop needs. Where that is in doubt, every test is let by."""
    code, hops = dependents_in(index), dict(walked)
    reaching: defaultdict[str, int] = defaultdict(int)
    classes = list(dict.fromkeys(h.needs for found in walked.values() for h in found if h.needs))
    waiting, seen, room = list(classes), set(classes), possible_room(index)
    for number, node_id in enumerate(waiting):
        if node_id in walked:
            continue
        if number > room:
            reaching[node_id] = _EVERY_TEST
            continue
        hops[node_id] = [hop for hop in code.of(node_id) if not hop.faint]
        classes += (hop.needs for hop in hops[node_id] if hop.needs)
        fresh = {end for hop in hops[node_id] for end in (hop.dependent, hop.needs) if end} - seen
        seen |= fresh
        waiting += sorted(fresh)
    for class_id in set(classes):
        users = code.users(class_id)
        # One with no known user is made by reflection, and a module's own instance exists for all.
        doubtful = [user for user in users if "::" not in user] if users else [class_id]
        if any(
            index.node_type(doubt) and index.prop(doubt, "test") != "true" for doubt in doubtful
        ):
            reaching[class_id] = _EVERY_TEST
    return hops, reaching


def _spread(hops: dict[str, list[Hop]], reaching: defaultdict[str, int]) -> None:
    """Pass each set along the flow until none grows. The farthest nodes go first."""
    grown = True
    while grown:
        grown = False
        for node_id in reversed(hops):
            before = tests = reaching[node_id]
            for hop in hops[node_id]:
                if more := reaching.get(hop.dependent):
                    tests |= more & reaching[hop.needs] if hop.needs else more
            if tests != before:
                reaching[node_id], grown = tests, True
