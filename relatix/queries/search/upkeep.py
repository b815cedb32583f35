"""Keep the term tables in step with the graph, apart from indexing.

The index's table is stored beside the index, built on first need and then updated for the
files whose digests moved. The notes' table lives in memory, because notes may have no disk.
"""

import shutil
import threading
import weakref
from contextlib import suppress

from ingest.results import NodeRow
from relatix.errors import RelatixError
from relatix.graph import Graph, GraphView
from relatix.indexing.indexer import StillIndexing
from relatix.indexing.turn import Progress
from relatix.queries.search.building import current_table
from relatix.queries.search.table import TermTable, Weighed, update
from relatix.store.memory import MemoryStore

_FOLDER = "terms-1"
"""Raise the number whenever words are split, stemmed or weighed differently."""


class TermTables:
    """The tables of one graph. Hold `lock` while using them."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._notes = MemoryStore()
        self._current: dict[str, tuple[object, TermTable]] = {}
        self._builder: threading.Thread | None = None
        self._prepared = ""

    def prepare(self, view: GraphView, patience: float | None, progress: Progress | None) -> None:
        """Build the index's table in the background, so that a server can answer meanwhile."""
        index = view.index
        while index and (self._builder or index.version != self._prepared):
            builder = self._builder
            if builder is None:
                self._prepared = index.version
                builder = self._builder = threading.Thread(
                    target=self._build, args=[view, progress], name="terms", daemon=True
                )
                builder.start()
            builder.join(patience)
            if builder.is_alive():
                raise StillIndexing("still building the table for search; ask again in a moment")
            self._builder = None

    def is_ready(self, view: GraphView) -> bool:
        """False after a failure, and once another process has replaced the index's folder."""
        index = view.index
        if not index or not index.database:
            return True
        is_current = self._version("index") == (index.folder, index.version)
        return is_current and index.database.folder.exists()

    def _build(self, view: GraphView, progress: Progress | None) -> None:
        # The search that follows meets the same failure, and mends or reports it.
        with self.lock, suppress(RelatixError, OSError):
            self.current(view, progress)

    def current(self, view: GraphView, progress: Progress | None = None) -> list[TermTable]:
        if self._version("notes") != view.notes.version:
            self._current["notes"] = (view.notes.version, self._notes_table(view))
        index = view.index
        if index and index.folder and self._version("index") != (index.folder, index.version):
            version = (index.folder, index.version)
            table = current_table(index, index.folder / _FOLDER, progress or (lambda *_: None))
            self._current["index"] = (version, table)
        return [table for _, table in self._current.values() if table.size]

    def discard(self, view: GraphView) -> None:
        """Delete the stored table, which the next search builds again."""
        self._current.clear()
        if view.index and view.index.folder:
            shutil.rmtree(view.index.folder / _FOLDER, ignore_errors=True)

    def _version(self, name: str) -> object:
        return self._current[name][0] if name in self._current else ...

    def _notes_table(self, view: GraphView) -> TermTable:
        nodes: dict[str, NodeRow] = {
            node.id: (node.id, node.type, node.props)
            for node in view.notes.nodes()
            if node.type != "memory"
        }
        digests = {key: hash((row[1], *row[2].items())) for key, row in nodes.items()}
        self._current.pop("notes", None)
        with self._notes.transaction() as rows:
            weighed = Weighed()
            for key in TermTable(rows).outdated(digests):
                weighed.add(key, digests.get(key), [nodes[key]] if key in nodes else [])
            update(rows, weighed)
        return TermTable(self._notes.snapshot())


_tables: weakref.WeakKeyDictionary[Graph, TermTables] = weakref.WeakKeyDictionary()


def tables_of(graph: Graph) -> TermTables:
    return _tables.get(graph) or _tables.setdefault(graph, TermTables())
