"""Which service a file belongs to: the one whose `path` is its nearest folder."""

import posixpath
from functools import lru_cache

from relatix.graph import GraphView
from relatix.store.index_reader import IndexReader


class Services:
    def __init__(self, view: GraphView) -> None:
        indexed = _indexed(view.index, view.index.version) if view.index else ()
        ids = {*indexed, *(node.id for node in GraphView(view.notes, None).find("service"))}
        self.nodes = [node for node in view.nodes(sorted(ids)) if node]
        self._ids = {node.id for node in self.nodes}
        self._by_folder = {
            posixpath.normpath(node.props["path"] or "."): node.id
            for node in self.nodes
            if "path" in node.props
        }

    def __bool__(self) -> bool:
        return bool(self.nodes)

    def holding(self, node_id: str) -> str:
        """The id of the service that holds a node or is that node, or nothing."""
        if node_id in self._ids:
            return node_id
        path = node_id.partition("::")[0]
        # An id such as `queue:jobs` is no path, and is not inside a service at the root.
        while self._by_folder and ":" not in path.partition("/")[0]:
            if path in self._by_folder or path == ".":
                return self._by_folder.get(path, "")
            path = path.rpartition("/")[0] or "."
        return ""


@lru_cache(maxsize=1)
def _indexed(index: IndexReader, _version: str) -> list[str]:
    """Kept, because finding them passes every module that the project imports."""
    return list(index.ids_of_type("service"))
