"""Symbols for which the graph knows no use. Reflection or another project may still use them."""

from collections.abc import Iterator
from pathlib import Path

from relatix.graph import GraphView, Node
from relatix.queries.drawing import number_prop
from relatix.queries.overview.entry_points import entry_points
from relatix.queries.overview.scope import Scope

_CALLED_BY_THE_LANGUAGE = ("main", "init", "constructor", "initialize", "default")


def symbols_with_no_known_use(view: GraphView, root: Path | None, scope: Scope) -> Iterator[Node]:
    """In the order of the source. What lies inside a listed symbol is not listed again."""
    entries = {entry.id for entry in entry_points(view, root, scope)}
    for file in scope.files:
        nodes = view.nodes_in(file)[1:]
        used = {node.id for node in nodes if node.id in entries or _has_use(view, node)}
        holders = {node_id[:end] for node_id in used for end in _dots(node_id)}
        unused = {node.id for node in nodes} - used - holders
        for node in sorted(nodes, key=lambda node: number_prop(node, "line") or 0):
            inside_listed = any(node.id[:end] in unused for end in _dots(node.id))
            if node.id in unused and node.type != "variable" and not inside_listed:
                yield node


def _dots(node_id: str) -> list[int]:
    return [end for end in range(node_id.find("::"), len(node_id)) if node_id[end] == "."]


def _has_use(view: GraphView, node: Node) -> bool:
    name = node.props.get("name", "")
    if node.type == "route" or node.props.get("test") == "true":
        return True
    if node.type == "method" and (name.startswith("__") or name in _CALLED_BY_THE_LANGUAGE):
        # It runs when its class is used, and so says nothing about whether that is.
        return _has_edge(view, node.id.rpartition(".")[0]) or _has_edge(view, node.id)
    return bool(
        _has_edge(view, node.id)
        or name in _CALLED_BY_THE_LANGUAGE
        or name.startswith("__")
        or view.adjacent(node.id, "out", "overrides")
        or view.possible_edges(node.id, "in")
        or view.unresolved_callers(name)
    )


def _has_edge(view: GraphView, node_id: str) -> bool:
    return any(
        edge.label != "contains"
        and edge.source != node_id
        and not edge.source.startswith(("memory:", f"{node_id}."))
        for edge in view.edges(node_id, "in")
    )
