"""The graph that programs open."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from relatix.errors import UsageError
from relatix.graph.batch import Batch
from relatix.graph.checks import Props
from relatix.graph.notes import Notes
from relatix.graph.records import Edge, Mark, Node
from relatix.graph.view import GraphView
from relatix.store.store import Store

if TYPE_CHECKING:
    from relatix.store.index_reader import IndexReader


class Graph(GraphView):
    """A directed, labelled multigraph, in the folder `path` or else in memory.

    A write returns once it is on disk. Threads may share a graph, and processes may open the same
    path; every read sees every write that has returned.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | Store | None = None,
        *,
        index: "IndexReader | None" = None,
        mark: Callable[[str], Mark] = Mark,
    ) -> None:
        self.store = path if isinstance(path, Store) else _open_store(path)
        self.index = index
        self._mark = mark

    def __enter__(self) -> "Graph":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    @property
    def notes(self) -> Notes:
        version, rows = self.store.versioned_snapshot()
        return Notes(rows, version, self.index)

    def view(self) -> GraphView:
        return GraphView(self.notes, self.index)

    @contextmanager
    def batch(self) -> Iterator[Batch]:
        """Save many writes at once, or on an exception none. Other writers wait meanwhile."""
        with self.store.transaction() as transaction:
            batch = Batch(transaction, self.index, self._mark)
            try:
                yield batch
                batch.finish()
            finally:
                batch.end()

    def prepare_anchors(self, ids: Iterable[str]) -> None:
        """Do the slow part of linking to code ahead of a batch, so that no writer waits for it."""
        for node_id in ids:
            if self.index and isinstance(node_id, str) and self.index.node_type(node_id):
                self._mark(node_id)

    def add_node(
        self, id: str, type: str | None = "", props: Props | None = None, *, replace: bool = False
    ) -> Node:
        with self.batch() as batch:
            return batch.add_node(id, type, props, replace=replace)

    def add_edge(
        self,
        source: str,
        target: str,
        label: str,
        props: Props | None = None,
        *,
        replace: bool = False,
    ) -> Edge:
        self.prepare_anchors((source, target))
        with self.batch() as batch:
            return batch.add_edge(source, target, label, props, replace=replace)

    def delete_node(self, id: str) -> None:
        with self.batch() as batch:
            batch.delete_node(id)

    def delete_edge(self, source: str, target: str, label: str) -> None:
        with self.batch() as batch:
            batch.delete_edge(source, target, label)


def _open_store(path: str | os.PathLike[str] | None) -> Store:
    if path is None:
        from relatix.store.memory import MemoryStore

        return MemoryStore()
    if path == "" or "\0" in str(path):
        raise UsageError(f"{path!r} is not a path; name a folder, or none for a graph in memory")
    from relatix.store.disk import DiskStore

    store = DiskStore(Path(os.path.expanduser(path)).resolve())
    store.create()
    store.snapshot()  # Damage shows at once, not at some later read.
    return store
