"""How control gets from one node to another, or where the chain breaks off.

Proven paths are tried first, then paths through stored callables, then paths that guess at
unresolved calls. `contains` is never a hop, so a shared file or class never fakes a flow. Between
two pieces of product code, a path through a test, such as a test's subclass, is the last resort.
"""

from collections.abc import Callable, Collection
from functools import partial
from itertools import islice, pairwise
from pathlib import Path

import msgspec

from relatix.graph import GraphView, Node
from relatix.limits import MAX_PATH_DEPTH
from relatix.memory.recall import Recalled
from relatix.queries.drawing import Drawing, DrawnEdge, DrawnNode, drawn, line_numbers
from relatix.queries.flow_search import FlowSearch
from relatix.queries.guesses import allow_guesses
from relatix.queries.links import FLOW_LABELS, file_of, is_test
from relatix.queries.source import Sources
from relatix.queries.wording import counted

FLOW_PATHS = 4
_LISTED_BREAKS = 5
_COUNTED_NODES = 300


class Break(msgspec.Struct):
    """A node at which the known chain ends."""

    node: DrawnNode
    hops: int
    """Its distance from the source, or for an entry, to the target."""
    unresolved: dict[str, list[int]]
    """The names that it calls on something of unknown type, and their lines."""


class BrokenChain(msgspec.Struct):
    reached: int
    """How many nodes the source leads to."""
    ends: list[Break]
    """The nearest of them with unresolved calls; if there are none, those that lead nowhere."""
    reaching: int
    """How many nodes lead to the target."""
    entries: list[Break]
    """The nearest of them that nothing is known to lead to."""
    reverse: bool
    """There is a proven path the other way."""
    counted_up_to: int = _COUNTED_NODES
    """A count that has come to this is a lower bound."""


class Flow(msgspec.Struct):
    source: DrawnNode
    target: DrawnNode
    max_depth: int
    paths: list[list[str]]
    """Shortest first. With a file or class at an end, a path may start or end in a member."""
    nodes: list[DrawnNode]
    edges: list[DrawnEdge]
    """The hops of all paths, merged. They point the way that control flows."""
    stopped: str = ""
    """`limit` if there are more paths, `budget` if the search gave up."""
    broken: BrokenChain | None = None
    memories: Recalled = msgspec.field(default_factory=Recalled)

    def drawing(self) -> Drawing:
        return Drawing.of(self.nodes or [self.source, self.target], self.edges)


def flow(
    graph: GraphView,
    source: Node,
    target: Node,
    *,
    max_depth: int | None = None,
    labels: Collection[str] = (),
    limit: int = FLOW_PATHS,
    root: Path | None = None,
) -> Flow:
    """The best `limit` paths. With no `max_depth`, long detours are left out.

    With the project's `root`, each possible hop quotes its line.
    """
    depth = max_depth or MAX_PATH_DEPTH
    between_files = {source.type, target.type} <= {"file", "import"}
    followed = labels or (["imports"] if between_files else FLOW_LABELS)
    written = not labels and "notes" in (source.origin, target.origin)
    new_search = partial(
        FlowSearch, graph, followed, source_id=source.id, follow_notes=written, max_depth=depth
    )
    search = new_search(through_tests=drawn(source).test or drawn(target).test)

    def ends(containers: Collection[str]) -> tuple[list[str], list[str]]:
        whole = between_files or source.id == target.id
        return (
            [source.id] if whole else _with_members(graph, source, target, containers),
            [target.id] if whole else _with_members(graph, target, source, containers),
        )

    starts, goals = ends(["file"])
    if not search.connects(starts, goals):
        starts, goals = ends(["file", "class"])
    if not search.connects(starts, goals):
        search.allow_possible()
    if not search.connects(starts, goals) and "calls" in followed:
        allow_guesses(graph, search, starts, goals)
    proven = new_search(through_tests=True)
    if not search.connects(starts, goals):
        search = proven

    paths, stopped = search.paths(starts, goals, limit, detours=max_depth is not None)
    nodes = [drawn(graph.require(node_id)) for path in paths for node_id in path]
    edges = [search.hop(*pair).drawn_from(pair[0]) for path in paths for pair in pairwise(path)]
    sources = Sources(graph, root)
    merged = Drawing.of(nodes, (_quoted(edge, sources) for edge in edges))
    found = Flow(drawn(source), drawn(target), depth, paths, merged.nodes, merged.edges, stopped)
    if not paths:
        found.broken = _broken_chain(graph, proven, starts, goals)
    return found


def nodes_counted(count: int) -> str:
    """One of a broken chain's counts, which stop at a budget."""
    return ("at least " if count >= _COUNTED_NODES else "") + counted(count, "node")


def _quoted(edge: DrawnEdge, sources: Sources) -> DrawnEdge:
    if not edge.possible or not edge.lines:
        return edge
    return msgspec.structs.replace(edge, code=sources.line(file_of(edge.source), edge.lines[0]))


def _with_members(graph: GraphView, end: Node, other: Node, types: Collection[str]) -> list[str]:
    """An end and, if it is a container, what it holds, unless that is the other end."""
    inside = (f"{end.id}::", f"{end.id}.")
    if end.type not in types or other.id.startswith(inside):
        return [end.id]
    if end.id.startswith((f"{other.id}::", f"{other.id}.")):
        return [end.id]
    members = [end.id]
    for member in members:
        members += sorted(graph.adjacent(member, "out", ["contains"]).difference(members))
    return members


def _broken_chain(
    graph: GraphView, search: FlowSearch, starts: list[str], goals: list[str]
) -> BrokenChain:
    reached = search.distances(starts, "out", _COUNTED_NODES)
    reaching = search.distances(goals, "in", _COUNTED_NODES)

    def first(distances: dict[str, int], is_break: Callable[[str], object]) -> list[Break]:
        product_first = sorted(distances, key=partial(is_test, graph))
        found = islice(filter(is_break, product_first), _LISTED_BREAKS)
        return [Break(drawn(graph.require(node_id)), distances[node_id], {}) for node_id in found]

    ends = first(reached, graph.unresolved_calls)
    for end in ends:
        calls = graph.unresolved_calls(end.node.id)
        end.unresolved = {name: line_numbers(lines) for name, lines in calls}
    return BrokenChain(
        reached=len(reached) - len(starts),
        ends=ends or first(reached, lambda node_id: not search.hops(node_id, "out")),
        reaching=len(reaching) - len(goals),
        entries=first(reaching, lambda node_id: not search.hops(node_id, "in")),
        reverse=search.connects(goals, starts),
    )
