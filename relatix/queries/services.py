"""Which service a file belongs to: the one whose `path` is its nearest folder."""

import posixpath

from relatix.graph import GraphView


class Services:
    def __init__(self, view: GraphView) -> None:
        self.nodes = view.find("service")
        self._by_folder = {
            posixpath.normpath(node.props["path"] or "."): node.id
            for node in self.nodes
            if "path" in node.props
        }

    def __bool__(self) -> bool:
        return bool(self.nodes)

    def holding(self, path: str) -> str:
        """The service's id, or nothing."""
        while self._by_folder and path and not path.startswith(("service:", "import:")):
            if path in self._by_folder:
                return self._by_folder[path]
            if path in (".", "/"):
                break
            path = path.rpartition("/")[0] or "."
        return ""
