"""The self-contained graph that `--db PATH` names, which may start as the Go server's file."""

import os
from pathlib import Path

import msgspec

from relatix.errors import RelatixError, UsageError
from relatix.graph import Graph
from relatix.store.failures import StoreError, explain_failure


class _BoltNode(msgspec.Struct):
    id: str
    type: str = ""
    props: dict[str, str] | None = None


class _BoltEdge(msgspec.Struct):
    source: str = msgspec.field(name="from")
    target: str = msgspec.field(name="to")
    label: str
    props: dict[str, str] | None = None


def standalone_folder(db: str | os.PathLike[str]) -> Path:
    """`PATH` itself, or `PATH.relatix` where `PATH` is, or once was, a file."""
    path = _expanded(db)
    beside = Path(f"{path}.relatix")
    if os.path.isfile(path) or (os.path.isdir(beside) and not os.path.exists(path)):
        return beside
    return path


def require_standalone(db: str | os.PathLike[str]) -> None:
    """Refuse a mistyped path, which would otherwise read as an empty graph."""
    if not os.path.exists(_expanded(db)) and not os.path.exists(standalone_folder(db)):
        raise RelatixError(
            f"there is no graph at {db}; check the path, or start one by importing or serving it"
        )


def open_standalone(db: str | os.PathLike[str], *, create: bool) -> Graph:
    if not create:
        require_standalone(db)
    path, folder = _expanded(db), standalone_folder(db)
    if not os.path.isfile(path):
        return Graph(folder)
    if os.path.isdir(folder):
        graph = Graph(folder)
        if graph.notes.version:
            return graph
        graph.close()
    nodes, edges = _read_bolt(path)
    graph = Graph(folder)
    try:
        _import_once(graph, nodes, edges)
    except UsageError as failure:
        graph.close()
        raise StoreError(f"cannot import {path}, which was left untouched: {failure}") from None
    return graph


def _expanded(db: str | os.PathLike[str]) -> Path:
    return Path(os.path.abspath(os.path.expanduser(db)))


def _read_bolt(path: Path) -> tuple[list[_BoltNode], list[_BoltEdge]]:
    from relatix.store import bolt

    try:
        if path.stat().st_size == 0:  # As with the Go server, an empty file is an empty graph.
            return [], []
        buckets = bolt.read_buckets(path) if bolt.is_bolt(path) else {}
        return (
            [msgspec.json.decode(value, type=_BoltNode) for value in buckets[b"nodes"]],
            [msgspec.json.decode(value, type=_BoltEdge) for value in buckets[b"edges"]],
        )
    except OSError as failure:
        raise explain_failure(path, failure) from None
    except (KeyError, msgspec.MsgspecError, UnicodeError):
        raise StoreError(
            f"{path} is neither a Relatix graph nor a RelatixDB file, and was left untouched; "
            "give the path of a graph, or one that does not exist yet"
        ) from None


def _import_once(graph: Graph, nodes: list[_BoltNode], edges: list[_BoltEdge]) -> None:
    with graph.batch() as batch:
        if graph.store.version:  # Another process was first.
            return
        graph.store.expect_long_write()
        for node in nodes:
            batch.add_node(node.id, node.type, node.props, replace=True)
        for edge in edges:
            # The Go server left the edges of a deleted node in its file.
            if edge.source in batch and edge.target in batch:
                batch.add_edge(edge.source, edge.target, edge.label, edge.props, replace=True)
