"""The part of a graph that an export holds. Both ends of each edge are among its nodes."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Literal

from relatix.errors import RelatixError
from relatix.graph import Edge, GraphView, Node
from relatix.limits import PAGE_ROWS

_SIDES: tuple[Literal["in", "out"], ...] = ("in", "out")
_BY_ID = attrgetter("id")
_BY_ENDS = attrgetter("source", "target", "label")


@dataclass(frozen=True)
class Selection:
    nodes: Iterable[Node]
    edges: Iterable[Edge]
    warning: str = ""

    @classmethod
    def sorted(cls, nodes: Iterable[Node], edges: Iterable[Edge]) -> "Selection":
        return cls(sorted(nodes, key=_BY_ID), sorted(edges, key=_BY_ENDS))

    def with_labels(self, labels: list[str]) -> "Selection":
        """The same nodes, and only the edges that have one of the labels, if any is given."""
        return replace(self, edges=(e for e in self.edges if not labels or e.label in labels))


def everything(view: GraphView) -> Selection:
    return Selection(view.all_nodes(), view.all_edges())


def notes(view: GraphView) -> Selection:
    """What people and agents wrote, with the indexed nodes that it links to."""
    links = view.notes.links_under("")
    edges = [link.edge for link in links if not view.notes.is_orphan(link)]
    ids = {node.id for node in view.notes.nodes()}
    ids.update(end for edge in edges for end in (edge.source, edge.target))
    return Selection.sorted(map(view.require, ids), edges)


def folder(view: GraphView, path: str) -> Selection:
    """The code in a folder or file, given from the root, and the edges within it."""
    prefix = "" if path == "." else f"{path}/"
    files = [
        file
        for file in (view.index.ids_of_type("file") if view.index else ())
        if f"{file}/".startswith(prefix)
    ]
    if not files:
        raise RelatixError(f"no indexed file is in {path}; `relatix overview` lists the folders")
    nodes = {node.id: node for file in files for node in view.nodes_in(file)}
    edges = (edge for source in nodes for edge in view.edges(source, "out") if edge.target in nodes)
    return Selection.sorted(nodes.values(), edges)


def around(view: GraphView, node: Node, depth: int, direction: str, labels: list[str]) -> Selection:
    """What `show` draws around a node, with no hub summarised and possible callers listed."""
    from relatix.queries.neighborhood import neighborhood

    found = neighborhood(
        view,
        node,
        depth=depth,
        sides=[side for side in _SIDES if direction in (side, "both")],
        labels=labels,
        limit=sys.maxsize,
        list_possible=True,
    )
    return Selection.sorted(*found.drawing().records(view))


def between(
    view: GraphView, source: Node, target: Node, depth: int | None, labels: list[str]
) -> Selection:
    """The paths that `show` draws between two nodes, and more of them."""
    from relatix.queries.flow import flow

    found = flow(view, source, target, max_depth=depth, labels=labels, limit=PAGE_ROWS)
    if not found.paths:
        raise RelatixError(
            f"no path from {source.id} to {target.id} within {found.max_depth} hops; "
            "`relatix show` with both names says where the chain breaks off"
        )
    part = Selection.sorted(*found.drawing().records(view))
    if found.stopped:
        return replace(part, warning=f"Only the {len(found.paths)} shortest paths are exported.")
    return part
