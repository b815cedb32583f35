"""Which service a file belongs to: the one whose `path` is its nearest folder."""

import posixpath

from relatix.graph import GraphView


class Services:
    def __init__(self, view: GraphView) -> None:
        self.nodes = view.find("service")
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
