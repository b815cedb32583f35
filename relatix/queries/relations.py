"""Everything that is tied to one node, in the named lists that `explain` shows."""

from collections import defaultdict

from relatix.graph import GraphView, Node
from relatix.queries.links import (
    Hop,
    Side,
    flow_hops,
    in_reading_order,
    label_rank,
    possible_callers,
    possible_hops,
    stored_hops,
)

CALLERS = "callers"
POSSIBLE_CALLERS = "possible_callers"
TESTS = "tests"
INDIRECT_TESTS = "indirect_tests"

_SECTIONS: dict[tuple[str, Side], str] = {
    ("calls", "in"): CALLERS,
    ("requests", "in"): "clients",
    ("handled_by", "in"): "routes",
    ("references", "in"): "referenced_by",
    ("imports", "in"): "imported_by",
    ("handled_by", "out"): "handlers",
    ("calls", "out"): "callees",
    ("requests", "out"): "requests",
    ("references", "out"): "references",
    ("imports", "out"): "imports",
    ("overrides", "out"): "overrides",
    ("overrides", "in"): "overridden_by",
    ("inherits", "out"): "bases",
    ("inherits", "in"): "subclasses",
}
_NAMED = list(_SECTIONS.values())
_ORDER = [CALLERS, POSSIBLE_CALLERS, *_NAMED[1:], "possible_callees", "links"]
SECTION_NAMES = [*_ORDER, TESTS, INDIRECT_TESTS]

# `impact` finds every test; this is a glance at the nearest, within a fixed cost.
_TEST_HOPS = 3
_TEST_SEARCH_NODES = 24
_TEST_SEARCH_EDGES = 400


def relations(graph: GraphView, node: Node) -> dict[str, tuple[list[Hop], int]]:
    """Each list that is not empty, product code first, with how many of its rows are tests."""
    hops: dict[str, list[Hop]] = defaultdict(list)
    for hop in stored_hops(graph, node.id, "in") + stored_hops(graph, node.id, "out"):
        if hop.label != "contains" or node.origin == "notes":
            hops[_SECTIONS.get((hop.label, hop.side), "links")].append(hop)
    proven = {hop.far for hop in hops[CALLERS] + hops["clients"]}
    hops[POSSIBLE_CALLERS] = possible_callers(graph, node, proven)
    hops["possible_callees"] = possible_hops(graph, node.id, "out")

    found: dict[str, tuple[list[Hop], int]] = {}
    tests: dict[str, Hop] = {}
    for name in _ORDER:
        product, testing = in_reading_order(graph, hops[name]) if hops[name] else ([], [])
        found[name] = product + testing, len(testing)
        if name in (CALLERS, "clients", "referenced_by", "imported_by"):
            tests |= {hop.far: hop for hop in testing if hop.far not in tests}
    if node.props.get("test") != "true":
        found[TESTS] = list(tests.values()), 0
        found[INDIRECT_TESTS] = [] if tests else _nearest_tests(graph, node), 0
    return {name: section for name, section in found.items() if section[0]}


def _nearest_tests(graph: GraphView, node: Node) -> list[Hop]:
    """The first tests that are met on the way up through the node's callers."""
    seen, layer = {node.id}, [node.id]
    for _ in range(_TEST_HOPS):
        hops: list[Hop] = []
        for node_id in layer[:_TEST_SEARCH_NODES]:
            if len(hops) < _TEST_SEARCH_EDGES:
                hops += flow_hops(graph, node_id, "in")
        hops.sort(key=lambda hop: label_rank(hop.label), reverse=True)
        fresh = {hop.far: hop for hop in hops if hop.far not in seen}
        product, tests = in_reading_order(graph, fresh.values())
        if tests:
            return tests
        seen.update(fresh)
        layer = [hop.far for hop in product]
    return []
