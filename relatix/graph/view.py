"""Reading a graph: the union of the notes and, if there is one, the index."""

import heapq
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import groupby, pairwise
from operator import attrgetter
from typing import TYPE_CHECKING

from relatix import limits
from relatix.errors import UsageError
from relatix.graph.checks import Props, check_name, checked_props, node_not_found
from relatix.graph.notes import Notes
from relatix.graph.paths import shortest_paths
from relatix.graph.records import Counted, Direction, Edge, Neighbor, Node, Path, Paths

if TYPE_CHECKING:
    from relatix.store.index_reader import IndexReader

Labels = Collection[str] | str | None

_OUTGOING = {"out": (True,), "in": (False,), "both": (True, False)}
_ENDS = attrgetter("source", "target", "label")


class GraphView:
    """A graph at one moment: later writes to the notes do not show. Threads may share it."""

    def __init__(self, notes: Notes, index: "IndexReader | None") -> None:
        self._notes = notes
        self.index = index

    @property
    def notes(self) -> Notes:
        return self._notes

    def view(self) -> "GraphView":
        """The graph as it is now, for several reads that must agree with each other."""
        return self

    def __contains__(self, node_id: str) -> bool:
        return bool(self.index and self.index.node_type(node_id)) or self.notes.has(node_id)

    def node(self, node_id: str) -> Node | None:
        return self._with_index(node_id, self.notes.node(node_id))

    def nodes(self, ids: list[str]) -> list[Node | None]:
        """`node` for each id, at less cost."""
        notes = self.notes.nodes_among(ids)
        return list(map(self._with_index, ids, notes)) if self.index else notes

    def require(self, node_id: str) -> Node:
        """The node, or a `NotFound` error."""
        check_name("node", node_id)
        node = self.node(node_id)
        if node is None:
            raise node_not_found(node_id)
        return node

    def edge(self, source: str, target: str, label: str) -> Edge | None:
        link = self.notes.link(source, target, label)
        indexed = self._edge_in_index(source, target, label)
        note = link.edge if link else None
        return _overlaid_edge(indexed, note) if indexed else note

    def _edge_in_index(self, source: str, target: str, label: str) -> Edge | None:
        for other, other_label, lines, _ in self.index.outgoing(source) if self.index else ():
            if other == target and other_label == label:
                return indexed_edge(source, target, label, lines)
        return None

    def edges(
        self,
        node_id: str,
        direction: Direction = "out",
        labels: Labels = None,
        *,
        orphans: bool = False,
    ) -> list[Edge]:
        """The edges at a node. Both ends of each exist, unless `orphans` is asked for."""
        notes, wanted = self.notes, _label_set(labels)
        found: list[Edge] = []
        for outgoing in _sides(direction):
            edges = self._indexed_edges(node_id, outgoing, wanted)
            written = notes.edges(node_id, outgoing, orphans)
            if wanted:
                written = [edge for edge in written if edge.label in wanted]
            edges = _united(edges, written) if edges and written else edges or written
            # A loop is both outgoing and incoming, and is listed once.
            found += [edge for edge in edges if edge.source != edge.target] if found else edges
        return found

    def adjacent(
        self, node_id: str, direction: Direction = "out", labels: Labels = None
    ) -> set[str]:
        """The ids at the other ends of a node's edges: the cheapest way to walk."""
        notes, index, wanted = self.notes, self.index, _label_set(labels)
        found = set()
        for outgoing in _sides(direction):
            links: list[tuple[str, ...]] = [*notes.adjacent(node_id, outgoing)]
            if index:
                links += index.outgoing(node_id) if outgoing else index.incoming(node_id)
            found |= {link[0] for link in links if wanted is None or link[1] in wanted}
        return found

    def degree(self, node_id: str, direction: Direction = "out") -> int:
        """How many edges the index and the notes each hold at a node."""
        count = 0
        for outgoing in _sides(direction):
            count += len(self.notes.adjacent(node_id, outgoing))
            if self.index:
                count += len((self.index.outgoing if outgoing else self.index.incoming)(node_id))
        return count

    def neighbors(
        self,
        node_id: str,
        direction: Direction = "both",
        label: Labels = None,
        type: str | None = None,
    ) -> list[Neighbor]:
        """The distinct nodes next to one, sorted by id, each with the edges that join them."""
        view = self.view()
        joining = view.edges_by_neighbor(node_id, direction, label)
        ids = sorted(joining)
        found = [
            Neighbor(node or orphan(other), joining[other])
            for other, node in zip(ids, view.nodes(ids), strict=True)
        ]
        return [each for each in found if each.node.type == type] if type else found

    def edges_by_neighbor(
        self, node_id: str, direction: Direction, labels: Labels
    ) -> dict[str, list[Edge]]:
        """The edges at a node that exists, orphans included, by the id of their other end."""
        check_name("node", node_id)
        joining: dict[str, list[Edge]] = {}
        for edge in self.edges(node_id, direction, labels, orphans=True):
            other = edge.target if edge.source == node_id else edge.source
            joining.setdefault(other, []).append(edge)
        if not joining:
            self.require(node_id)
        return joining

    def paths(
        self,
        source: str,
        target: str,
        max_depth: int = 4,
        labels: Labels = None,
        directed: bool = True,
        limit: int = limits.PAGE_ROWS,
        avoid: Callable[[str], bool] | None = None,
    ) -> Paths:
        """Simple paths, shortest first. They pass through no node for which `avoid` is true."""
        check_search(max_depth, limit)
        view = self.view()
        check_name("from", source)
        check_name("to", target)
        ends = view.require(source).id, view.require(target).id
        forward: Direction = "out" if directed else "both"
        backward: Direction = "in" if directed else "both"

        def hop(node_id: str, direction: Direction) -> Iterable[str]:
            adjacent = view.adjacent(node_id, direction, labels)
            return (n for n in adjacent if n in ends or not avoid(n)) if avoid else adjacent

        found, stopped = shortest_paths(
            *ends, lambda n: hop(n, forward), lambda n: hop(n, backward), max_depth, limit
        )

        @cache
        def between(near: str, far: str) -> list[Edge]:
            edges = view.edges_between(near, far, labels)
            return edges if directed else edges + view.edges_between(far, near, labels)

        return Paths(
            [Path(ids, [between(*hop) for hop in pairwise(ids)]) for ids in found], stopped
        )

    def edges_between(self, source: str, target: str, labels: Labels = None) -> list[Edge]:
        wanted = _label_set(labels)
        indexed = [
            indexed_edge(source, target, label, lines)
            for other, label, lines, _ in (self.index.outgoing(source) if self.index else ())
            if other == target
        ]
        written = [link.edge for link in self.notes.links_between(source, target)]
        edges = _united(indexed, written) if indexed else written
        return [edge for edge in edges if wanted is None or edge.label in wanted]

    def find(self, type: str | None = None, props: Props | None = None) -> list[Node]:
        """The nodes that have the type and all of the props, sorted by id."""
        view = self.view()
        return list(filter(None, view.nodes(sorted(view.find_ids(type, props)))))

    def find_ids(self, type: str | None = None, props: Props | None = None) -> Counted[str]:
        """Their ids alone, in a steady order. A search by type reads only those that are taken."""
        wanted = checked_props(props)
        if not type and not wanted:
            raise UsageError("at least one of type or props is required")
        if type:
            check_name("type", type)
        view = self.view()
        if type and not wanted:
            return view._ids_of_type(type)
        candidates = {
            *view._noted_candidates(type, wanted),
            *view._indexed_candidates(type, wanted),
        }

        def fits(node: Node | None) -> bool:
            if node is None or type and node.type != type:
                return False
            return wanted.items() <= node.props.items()

        # An overlay is also found by the type and props that its writer gave it.
        ids = [
            node.id
            for node in filter(None, view.nodes(sorted(candidates)))
            if fits(node) or node.origin == "both" and fits(view.notes.node(node.id))
        ]
        return Counted(ids, len(ids))

    def all_nodes(self) -> Iterator[Node]:
        """Sorted by id."""
        indexed = (Node(*row, "index") for row in (self.index.all_nodes() if self.index else ()))
        by_id = attrgetter("id")
        for _, (first, *rest) in groupby(
            heapq.merge(indexed, self.notes.nodes(), key=by_id), by_id
        ):
            yield _overlaid(first, rest[0]) if rest else first

    def all_edges(self) -> Iterator[Edge]:
        """Sorted by source, target and label, without orphans."""
        notes = self.notes
        indexed = (indexed_edge(*row) for row in (self.index.all_edges() if self.index else ()))
        written = (link.edge for link in notes.links_under("") if not notes.is_orphan(link))
        for _, (first, *rest) in groupby(heapq.merge(indexed, written, key=_ENDS), _ENDS):
            yield _overlaid_edge(first, rest[0]) if rest else first

    def named(self, name: str) -> list[str]:
        """The ids of the nodes with this `name`, and of the files with this base name."""
        notes = self.notes
        candidates = filter(None, map(notes.node, notes.ids_with_prop("name", name)))
        written = [node.id for node in candidates if node.props.get("name") == name]
        return sorted({*written, *(self.index.ids_named(name) if self.index else ())})

    def names(self, prefix: str = "") -> Iterator[str]:
        """Every name that `named` knows, sorted."""
        written = (name for name, _ in self.notes.prop_values("name", prefix))
        names = heapq.merge(self.index.names(prefix) if self.index else (), written)
        return (name for name, _ in groupby(names))

    def nodes_in(self, path: str) -> list[Node]:
        """An indexed file's node, then its symbols."""
        notes = {note.id: note for note in self.notes.nodes(path)}
        rows = self.index.nodes_in(path) if self.index else []
        return [_overlaid(Node(*row, "index"), notes.get(row[0])) for row in rows]

    def possible_edges(self, node_id: str, direction: Direction = "out") -> list[Edge]:
        """Unproven hops with a known target, such as a call through a stored callable."""
        if not self.index:
            return []
        found = []
        for outgoing in _sides(direction):
            read = self.index.possible_outgoing if outgoing else self.index.possible_incoming
            for other, label, lines, _ in read(node_id):
                source, target = (node_id, other) if outgoing else (other, node_id)
                found.append(indexed_edge(source, target, label, lines))
        return found

    def unresolved_callers(self, name: str) -> list[tuple[str, str, str]]:
        """Each (caller, lines, caller's type) that calls `name` on something of unknown type."""
        return self.index.unresolved_callers(name) if self.index else []

    def unresolved_calls(self, caller: str) -> list[tuple[str, str]]:
        """Each (name, lines) that `caller` calls on something of unknown type."""
        return self.index.unresolved_calls(caller) if self.index else []

    def _with_index(self, node_id: str, note: Node | None) -> Node | None:
        indexed = self.index.node(node_id) if self.index else None
        return _overlaid(Node(node_id, *indexed, "index"), note) if indexed else note

    def _indexed_edges(self, node_id: str, outgoing: bool, wanted: set[str] | None) -> list[Edge]:
        if not self.index:
            return []
        links = self.index.outgoing(node_id) if outgoing else self.index.incoming(node_id)
        return [
            indexed_edge(node_id, other, label, lines)
            if outgoing
            else indexed_edge(other, node_id, label, lines)
            for other, label, lines, _ in links
            if wanted is None or label in wanted
        ]

    def _ids_of_type(self, node_type: str) -> Counted[str]:
        notes, index = self.notes, self.index
        indexed = index.count_of_type(node_type) if index else 0
        if not index or not indexed:
            return Counted(notes.ids_of_type(node_type), notes.count_of_type(node_type))
        written = [
            each for each in notes.ids_of_type(node_type) if index.node_type(each) != node_type
        ]
        return Counted(heapq.merge(index.ids_of_type(node_type), written), indexed + len(written))

    def _noted_candidates(self, node_type: str | None, props: dict[str, str]) -> Iterable[str]:
        notes = self.notes
        choices = [notes.ids_with_prop(name, value) for name, value in props.items()]
        if node_type:
            choices.append(notes.ids_of_type(node_type))
        if not self.index:
            return _shortest(choices)
        # An overlay may hold only some of what is asked for, and the index the rest.
        return (node_id for choice in choices for node_id in choice)

    def _indexed_candidates(self, node_type: str | None, props: dict[str, str]) -> Iterable[str]:
        if not self.index:
            return ()
        if "name" in props:
            return self.index.ids_named(props["name"])
        if "path" in props:
            return (row[0] for row in self.index.nodes_in(props["path"]))
        if node_type:
            return self.index.ids_of_type(node_type)
        return (row[0] for row in self.index.all_nodes() if props.items() <= row[2].items())


def _sides(direction: Direction) -> tuple[bool, ...]:
    if direction not in _OUTGOING:
        raise UsageError(f"direction must be in, out or both, not {direction!r}")
    return _OUTGOING[direction]


def _label_set(labels: Labels) -> set[str] | None:
    if not labels:
        return None
    return {labels} if isinstance(labels, str) else set(labels)


def check_search(max_depth: int, limit: int) -> None:
    if not isinstance(max_depth, int) or max_depth < 1:
        raise UsageError(f"max_depth must be from 1 to {limits.MAX_PATH_DEPTH}, not {max_depth!r}")
    if max_depth > limits.MAX_PATH_DEPTH:
        raise UsageError(
            f"maximum query depth exceeded: max_depth is {max_depth}; "
            f"give {limits.MAX_PATH_DEPTH} or less"
        )
    if not isinstance(limit, int) or limit < 1:
        raise UsageError(f"limit must be at least 1, not {limit!r}")


def _shortest(choices: list[Iterator[str]]) -> list[str]:
    """Read the choices in step until one ends, so that the longer ones cost no more than it."""
    read: list[list[str]] = [[] for _ in choices]
    while True:
        for choice, ids in zip(choices, read, strict=True):
            if (node_id := next(choice, None)) is None:
                return ids
            ids.append(node_id)


def orphan(node_id: str) -> Node:
    """Stands for code that a note links to and this checkout does not have."""
    return Node(node_id, "orphaned", {}, "orphaned")


def indexed_edge(source: str, target: str, label: str, lines: str) -> Edge:
    return Edge(source, target, label, {"lines": lines} if lines else {}, "index")


def _overlaid(indexed: Node, note: Node | None) -> Node:
    """What the index says stands: other code relies on its type, path and lines."""
    if note is None:
        return indexed
    return Node(indexed.id, indexed.type, {**note.props, **indexed.props}, "both")


def _overlaid_edge(indexed: Edge, note: Edge | None) -> Edge:
    if note is None:
        return indexed
    return Edge(*_ENDS(indexed), {**note.props, **indexed.props}, "both")


def _united(indexed: list[Edge], written: list[Edge]) -> list[Edge]:
    notes = {_ENDS(edge): edge for edge in written}
    overlaid = [_overlaid_edge(edge, notes.pop(_ENDS(edge), None)) for edge in indexed]
    return [*overlaid, *notes.values()]
