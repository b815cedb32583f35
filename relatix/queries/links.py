"""The hops that lead from a node: stored edges, the flow of control, and what is only possible."""

from collections.abc import Callable, Collection, Iterable
from operator import attrgetter
from typing import Literal

import msgspec

from relatix.graph import Edge, GraphView, Node
from relatix.graph.layout import MEMORY_TYPE
from relatix.queries.drawing import DrawnEdge, line_numbers

Side = Literal["in", "out"]

SYMBOL_TYPES = ("function", "method", "class", "variable")
CALLABLE_TYPES = ("function", "method")
FLOW_LABELS = ("calls", "handled_by", "requests", "references", "overrides")
OVERRIDDEN_BY = "overridden_by"
"""The label of a flow's hop from a method to its override, against the stored edge."""

_HEADINGS = {
    "calls": ("called by", "calls"),
    "references": ("referenced by", "references"),
    "requests": ("requested by", "requests"),
    "handled_by": ("handles", "handled by"),
    "overrides": ("overridden by", "overrides"),
    OVERRIDDEN_BY: ("overrides", "overridden by"),
    "inherits": ("inherited by", "inherits"),
    "imports": ("imported by", "imports"),
    "contains": ("contained in", "contains"),
}
_RANKS = {label: rank for rank, label in enumerate(_HEADINGS)}
# Languages whose code calls each other's functions directly.
_FAMILIES = (
    {"javascript", "typescript", "vue", "svelte"},
    {"c", "cpp"},
    {"java", "kotlin", "scala"},
)


class Hop(msgspec.Struct, frozen=True, order=True, gc=False):
    far: str
    """The node at the other end."""
    side: Side
    label: str
    lines: str
    possible: bool = False

    def drawn_from(self, near: str) -> DrawnEdge:
        source, target = (near, self.far) if self.side == "out" else (self.far, near)
        return DrawnEdge(source, target, self.label, line_numbers(self.lines), self.possible)


def heading(label: str, side: Side = "out", *, possible: bool = False) -> str:
    """What the near node is to those at the far end of such hops, as in "called by"."""
    if possible and (label, side) == ("calls", "in"):
        return "possible callers"
    words = _HEADINGS.get(label, (label, label))[side == "out"]
    return f"possibly {words}" if possible else words


def label_rank(label: str) -> tuple[int, str]:
    """Sorts the labels that matter most first, and users' own last."""
    return _RANKS.get(label, len(_RANKS)), label


def stored_hops(
    graph: GraphView, node_id: str, side: Side, labels: Collection[str] | None = None
) -> list[Hop]:
    """The node's edges, less those to memories, which are recalled and not drawn."""
    edges = [
        edge
        for edge in graph.edges(node_id, side, labels)
        if edge.origin == "index"
        or not is_memory(graph, edge.target if side == "out" else edge.source)
    ]
    return _hops(edges, side)


def flow_hops(
    graph: GraphView, node_id: str, side: Side, labels: Collection[str] = FLOW_LABELS
) -> list[Hop]:
    """Where control goes next, or comes from. A call of a method may run any of its overrides."""
    along = [label for label in labels if label != "overrides"]
    hops = stored_hops(graph, node_id, side, along) if along else []
    if "overrides" in labels:
        against = stored_hops(graph, node_id, "in" if side == "out" else "out", ["overrides"])
        hops += [Hop(hop.far, side, OVERRIDDEN_BY, "") for hop in against]
    return hops


def possible_hops(graph: GraphView, node_id: str, side: Side) -> list[Hop]:
    """Unproven hops whose target is known: a stored callable, or a route that is one of several."""
    return _hops(graph.possible_edges(node_id, side), side, possible=True)


def possible_callers(graph: GraphView, node: Node, proven: Collection[str] = ()) -> list[Hop]:
    """Who may reach the node through a stored callable or an unresolved call of its name."""
    hops = {hop.far: hop for hop in possible_hops(graph, node.id, "in")}
    if node.type in (*CALLABLE_TYPES, "class"):
        can_call = language_check(graph, node.props.get("language", ""))
        for caller, lines, _ in graph.unresolved_callers(node.props.get("name", "")):
            if caller not in proven and caller not in hops and can_call(file_of(caller)):
                hops[caller] = Hop(caller, "in", "calls", lines, True)
    return [hop for caller, hop in hops.items() if caller not in proven]


def language_check(graph: GraphView, language: str) -> Callable[[str], bool]:
    """Tells whether a file's code can call code in `language`."""
    family = next((family for family in _FAMILIES if language in family), {language})
    return lambda path: _indexed_prop(graph, path, "language") in family


def in_reading_order(graph: GraphView, hops: Iterable[Hop]) -> tuple[list[Hop], list[Hop]]:
    """Hops that end in product code, and those that end in tests.

    Callees come in the order of their calls and members in that of their file, the project's own
    before outside modules; the rest by id.
    """

    def position(hop: Hop) -> tuple[int, bool, int]:
        lines = _indexed_prop(graph, hop.far, "line") if hop.label == "contains" else hop.lines
        return (
            label_rank(hop.label)[0],
            hop.far.startswith("import:"),
            min(line_numbers(lines), default=0),
        )

    ordered = sorted(hops, key=attrgetter("far"))
    if ordered and ordered[0].side == "out":
        ordered.sort(key=position)
    product: list[Hop] = []
    tests: list[Hop] = []
    for hop in ordered:
        (tests if is_test(graph, hop.far) else product).append(hop)
    return product, tests


def file_of(node_id: str) -> str:
    return node_id.partition("::")[0]


def is_test(graph: GraphView, node_id: str) -> bool:
    """Whether it is indexed test code, or anything else in a test file, such as a route."""
    # The file is asked first: most walks meet many nodes of each test file.
    return (
        _indexed_prop(graph, file_of(node_id), "test") == "true"
        or _indexed_prop(graph, node_id, "test") == "true"
    )


def is_memory(graph: GraphView, node_id: str) -> bool:
    note = graph.notes.node(node_id)
    if note is None or note.type != MEMORY_TYPE:
        return False
    return not (graph.index and graph.index.node_type(node_id))


def _indexed_prop(graph: GraphView, node_id: str, name: str) -> str:
    return graph.index.prop(node_id, name) if graph.index else ""


def _hops(edges: list[Edge], side: Side, *, possible: bool = False) -> list[Hop]:
    outward = side == "out"
    return [
        Hop(
            edge.target if outward else edge.source,
            side,
            edge.label,
            edge.props.get("lines", ""),
            possible,
        )
        for edge in edges
    ]
