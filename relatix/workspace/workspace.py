"""A graph with what keeps it current: its project's root, the indexer, and the global notes."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from relatix.errors import RelatixError, UsageError
from relatix.graph import Edge, Graph
from relatix.limits import LINKING_PATIENCE_SECONDS, WRITE_PATIENCE_SECONDS
from relatix.store.disk import DiskStore
from relatix.workspace import places
from relatix.workspace.adoption import adopt_notes

if TYPE_CHECKING:
    from relatix.indexing.indexer import Indexer, Report
    from relatix.indexing.turn import Progress
    from relatix.workspace.anchors import Anchors
    from relatix.workspace.following import Follower

StrPath = str | os.PathLike[str]
ResultT = TypeVar("ResultT")

GLOBAL_MEMORY = "memory:global:"
"""How the id of a global memory starts."""
_SELF_CONTAINED = "this graph is self-contained; leave out --db to use a project"


class Workspace:
    """Threads may share one. Call `refresh` before each answer."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.root: Path | None = None
        """`None` for a graph that has no code: `--db`, in memory, or opened in a home folder."""
        self.indexer: Indexer | None = None
        self.anchors: Anchors | None = None
        self._follower: Follower | None = None
        self.repository: places.Repository | None = None
        self._global_graph: Graph | None = None
        self.unindexed_reason = ""
        """Why there is no root, if the user may have expected one."""
        self._lock = threading.Lock()

    @classmethod
    def open(
        cls,
        root: StrPath | None = None,
        db: StrPath | None = None,
        watch: bool = False,
        *,
        create: bool = True,
    ) -> "Workspace":
        """The graph at `db`, the project at `root`, or else the project of the current folder.

        Without `create`, a `db` that does not exist is an error.
        """
        if db is not None:
            if root is not None:
                raise UsageError("--db names a self-contained graph; give it or a root, not both")
            from relatix.workspace.standalone import open_standalone

            return cls(open_standalone(db, create=create))
        found = places.find_root(root)
        workspace = cls(Graph(DiskStore(cls.notes_folder_of(found))))
        if root is None and places.is_too_wide(found):
            workspace.unindexed_reason = (
                f"{found} is not a project, and is not indexed unasked; "
                "change to a project's folder, or name one with --root"
            )
        else:
            workspace._open_project(found, watch)
        return workspace

    @classmethod
    def open_global(cls) -> "Workspace":
        """The global notes alone, with no project."""
        workspace = cls(Graph())
        workspace._global_graph = Graph(DiskStore(places.global_folder()))
        return workspace

    @staticmethod
    def notes_folder_of(root: Path) -> Path:
        return places.notes_folder(root, places.find_repository(root))

    def __enter__(self) -> "Workspace":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for part in (self.indexer, self._global_graph, self.graph):
            if part is not None:
                part.close()

    @property
    def index_folder(self) -> Path | None:
        return self.root / places.INDEX_FOLDER if self.root else None

    @property
    def notes_folder(self) -> Path | None:
        return self.graph.store.folder

    @property
    def global_graph(self) -> Graph:
        """The user's own notes, which every project reads. A graph in memory has its own."""
        with self._lock:
            if self._global_graph is None:
                on_disk = self.notes_folder is not None
                self._global_graph = Graph(DiskStore(places.global_folder()) if on_disk else None)
            return self._global_graph

    def require_root(self) -> Path:
        """The root, or an error that says why there is no code to ask about."""
        if self.root is None:
            raise UsageError(self.unindexed_reason or _SELF_CONTAINED)
        return self.root

    def refresh(
        self,
        progress: "Progress | None" = None,
        timeout: float | None = None,
        full: bool = False,
        since: float | None = None,
    ) -> "Report | None":
        """Catch up with the files. With a `timeout`, a long build raises `StillIndexing`."""
        if self.indexer is None or self._follower is None:
            return None
        report = self.indexer.refresh(full=full, progress=progress, timeout=timeout, since=since)
        if self.repository is None:
            self._notice_git_init()
        self._follower.catch_up(report.changed)
        return report

    def write_without_waiting(
        self, write: Callable[[], ResultT], may_name_code: bool, progress: "Progress | None" = None
    ) -> ResultT:
        """Do `write` once the index is fresh or, if that takes long, on the index as it stands."""
        from relatix.indexing.indexer import StillIndexing

        patience = LINKING_PATIENCE_SECONDS if may_name_code else WRITE_PATIENCE_SECONDS
        try:
            self.refresh(timeout=patience)
        except StillIndexing:
            # A write that fails changes nothing, and may have named code that is not indexed yet.
            if not may_name_code or (self.graph.index and self.graph.index.version):
                with suppress(RelatixError):
                    return write()
            self.refresh(progress)
        return write()

    def follow_all(self) -> None:
        """Look again for all lost code, as after notes came from another checkout."""
        if self._follower:
            self._follower.follow_all()

    def is_stale(self, edge: Edge) -> bool:
        """Whether someone made this edge to code whose body has changed since."""
        if edge.origin == "index" or self.anchors is None:
            return False
        link = self.graph.notes.link(edge.source, edge.target, edge.label)
        ends = (
            ((edge.source, link.source_anchor), (edge.target, link.target_anchor)) if link else ()
        )
        return any(anchor and self.anchors.state(end, anchor) == "stale" for end, anchor in ends)

    def graph_of(self, node_id: str) -> Graph:
        """The graph in which to change a node: the global one for a global memory."""
        is_global = node_id.startswith(GLOBAL_MEMORY) and node_id not in self.graph
        return self.global_graph if is_global else self.graph

    def _open_project(self, root: Path, watch: bool) -> None:
        from relatix.indexing.indexer import Indexer
        from relatix.workspace.anchors import Anchors
        from relatix.workspace.following import Follower

        self.root, self.repository = root, places.find_repository(root)
        adopt_notes(self.graph, root, self.repository)
        self.indexer = Indexer(root, watch=watch)
        self.anchors = Anchors(self.indexer)
        self.graph = Graph(self.graph.store, index=self.indexer.reader, mark=self.anchors.mark)
        self._follower = Follower(self.graph, self.anchors)

    def _notice_git_init(self) -> None:
        root = self.require_root()
        with self._lock:
            if self.repository is None and (repository := places.find_repository(root)):
                earlier = self.graph.store
                moved = Graph(DiskStore(places.notes_folder(root, repository)))
                adopt_notes(moved, root, repository)
                self.graph.store, self.repository = moved.store, repository
                earlier.close()
