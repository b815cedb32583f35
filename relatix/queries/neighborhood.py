"""What leads to a node and what it leads to, as trees grouped by label, with hubs summarised."""

import posixpath
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator

import msgspec

from relatix.graph import GraphView, Node
from relatix.memory.recall import Recalled
from relatix.queries.drawing import Drawing, DrawnEdge, DrawnNode, drawn, number_prop
from relatix.queries.links import (
    FLOW_LABELS,
    Hop,
    Side,
    file_of,
    flow_hops,
    heading,
    in_reading_order,
    label_rank,
    possible_callers,
    possible_hops,
    stored_hops,
)

GROUP_ROWS = 12
_NESTED_ROWS_PER_GROUP_ROW = 10
_SUMMARY_FOLDERS = 3
_CARD_PROPS = ("name", "path", "line", "end_line", "signature", "doc")
# Below a hop with one of these labels, only the same relation goes on.
_CHAINS = ("contains", "imports", "inherits", "overrides")


class Branch(msgspec.Struct):
    node: DrawnNode
    edge: DrawnEdge
    branches: list["Branch"] = []
    more: int = 0
    """Further branches that were left out."""
    repeated: bool = False
    """The node's branches are drawn at another place."""


class Rest(msgspec.Struct):
    """The members of a group that were left out."""

    count: int
    tests: int
    files: int
    """How many files the symbols among them are in."""
    folders: dict[str, int]
    """Those that hold the most."""


class Group(msgspec.Struct):
    heading: str
    label: str
    side: Side
    possible: bool
    total: int
    branches: list[Branch]
    rest: Rest | None


class Neighborhood(msgspec.Struct):
    node: DrawnNode
    end_line: int | None
    signature: str
    doc: str
    notes: dict[str, str]
    """The props that people and agents gave the node."""
    groups: list[Group]
    """Possible callers are a group with a total, which has branches only on request."""
    memories: Recalled = msgspec.field(default_factory=Recalled)

    def drawing(self) -> Drawing:
        branches = [branch for group in self.groups for branch in _walk(group.branches)]
        nodes = [self.node, *(branch.node for branch in branches)]
        return Drawing.of(nodes, (branch.edge for branch in branches))


def neighborhood(
    graph: GraphView,
    node: Node,
    *,
    depth: int = 1,
    sides: Collection[Side] = ("in", "out"),
    labels: Collection[str] = (),
    limit: int = GROUP_ROWS,
    list_possible: bool = False,
) -> Neighborhood:
    """Up to `limit` rows in each group, and half as many under each row down to `depth`."""
    groups: list[Group] = []
    for side in sides:
        own = []
        for (possible, _, label), hops in sorted(_grouped_hops(graph, node, side, labels).items()):
            listed = list_possible or not possible or side == "out" or label != "calls"
            own.append(_group(graph, node.id, hops, limit if listed else 0))
        _Growth(graph, node.id, side, labels, limit).grow(own, depth)
        groups += own
    return Neighborhood(
        node=drawn(node),
        end_line=number_prop(node, "end_line"),
        signature=node.props.get("signature", ""),
        doc=node.props.get("doc", ""),
        notes=written_props(graph, node),
        groups=groups,
    )


def written_props(graph: GraphView, node: Node) -> dict[str, str]:
    """What notes say of a node, apart from what has a place of its own in an answer."""
    note = graph.notes.node(node.id) if node.origin != "index" else None
    props = note.props if note else {}
    placed = _CARD_PROPS if "path" in node.props else ("signature", "doc")
    return {name: value for name, value in props.items() if name not in placed}


def _grouped_hops(
    graph: GraphView, node: Node, side: Side, labels: Collection[str]
) -> dict[tuple[bool, int, str], list[Hop]]:
    hops = stored_hops(graph, node.id, side, labels)
    proven = {hop.far for hop in hops if hop.label in ("calls", "requests")}
    if side == "out":
        hops += [hop for hop in possible_hops(graph, node.id, side) if hop.far not in proven]
    else:
        hops += possible_callers(graph, node, proven)
        if not labels and node.props.get("path"):
            # The name and location of a symbol already say what contains it.
            hops = [hop for hop in hops if hop.label != "contains"]
    grouped = defaultdict(list)
    for hop in hops:
        if not labels or hop.label in labels:
            grouped[hop.possible, *label_rank(hop.label)].append(hop)
    return grouped


def _group(graph: GraphView, near: str, hops: list[Hop], limit: int) -> Group:
    product, tests = in_reading_order(graph, hops)
    ordered = product + tests
    side, label, possible = hops[0].side, hops[0].label, hops[0].possible
    rest = None
    if left := ordered[limit:]:
        files = [file_of(hop.far) for hop in left if "::" in hop.far]
        folders = Counter(filter(None, map(posixpath.dirname, files)))
        rest = Rest(
            count=len(left),
            tests=min(len(tests), len(left)),
            files=len(set(files)),
            folders=dict(folders.most_common(_SUMMARY_FOLDERS)),
        )
    title = heading(label, side, possible=possible)
    branches = [_branch(graph, near, hop) for hop in ordered[:limit]]
    return Group(title, label, side, possible, len(hops), branches, rest)


def _branch(graph: GraphView, near: str, hop: Hop) -> Branch:
    return Branch(drawn(graph.require(hop.far)), hop.drawn_from(near))


class _Growth:
    """Deepens one side breadth first, so that a node is unfolded at its nearest place."""

    def __init__(
        self, graph: GraphView, centre: str, side: Side, labels: Collection[str], limit: int
    ) -> None:
        self._graph = graph
        self._side = side
        self._labels = labels
        self._limit = max(limit // 2, 1)
        self._rows_left = limit * _NESTED_ROWS_PER_GROUP_ROW
        self._unfolded = {centre}

    def grow(self, groups: list[Group], depth: int) -> None:
        waiting = deque((branch, depth) for group in groups for branch in group.branches)
        while waiting:
            branch, left = waiting.popleft()
            # A route and its handler are one step, so that a route shows what it really does.
            left -= branch.edge.label != "handled_by"
            if left > 0:
                self._unfold(branch)
                waiting += ((child, left) for child in branch.branches)

    def _unfold(self, branch: Branch) -> None:
        hops = self._onward(branch)
        if branch.node.id in self._unfolded:
            branch.repeated = bool(hops)
            return
        self._unfolded.add(branch.node.id)
        product, tests = in_reading_order(self._graph, hops)
        shown = (product + tests)[: min(self._limit, self._rows_left)]
        self._rows_left -= len(shown)
        branch.branches = [_branch(self._graph, branch.node.id, hop) for hop in shown]
        branch.more = len(hops) - len(shown)

    def _onward(self, branch: Branch) -> list[Hop]:
        """One hop for each further node, by its most telling label."""
        graph, node_id, label = self._graph, branch.node.id, branch.edge.label
        if self._labels or not branch.node.path:
            hops = stored_hops(graph, node_id, self._side, self._labels)
        elif label in _CHAINS:
            hops = stored_hops(graph, node_id, self._side, [label])
        else:
            stored = stored_hops(graph, node_id, self._side)
            hops = flow_hops(graph, node_id, self._side)
            hops += [hop for hop in stored if hop.label not in (*_CHAINS, *FLOW_LABELS)]
        hops.sort(key=lambda hop: label_rank(hop.label), reverse=True)
        return list({hop.far: hop for hop in hops}.values())


def _walk(branches: list[Branch]) -> Iterator[Branch]:
    for branch in branches:
        yield branch
        yield from _walk(branch.branches)
