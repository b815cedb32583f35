"""Which folders had events since the last question.

The kernel queues an inotify event before the call that caused it returns. Reading the queue at the
moment of a question is therefore exact: there is no thread, no delay and no window in which an
edit is missed. Whenever that cannot be relied on, the answer is "any folder", which costs one scan.
"""

import errno
import sys
from collections.abc import Iterable

from ingest.discover import has_outside_changes
from ingest.listing import UNSETTLED, Tree

# The kernel does not hear of changes that another machine or the host makes to these.
_REMOTE_FILE_SYSTEMS = ("nfs", "cifs", "smb", "9p", "fuse", "virtiofs", "vboxsf", "drvfs", "ceph")


class Watcher:
    def __init__(self, root: str) -> None:
        self._root = root
        self._folders: dict[int, str] = {}
        self._watches: dict[str, int] = {}
        self._repositories: set[str] = set()
        self._suspects: set[str] = set()
        self._inotify = None
        if sys.platform == "linux" and _is_local(root):
            from inotify_simple import INotify, flags  # type: ignore[import-untyped]

            self._flags = flags
            self._mask = (
                flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.CREATE | flags.DELETE
            ) | (flags.MOVED_FROM | flags.MOVED_TO | flags.MOVE_SELF | flags.ONLYDIR)
            try:
                self._inotify = INotify(nonblocking=True)
            except OSError:
                self._inotify = None

    def suspects(self, tree: Tree) -> set[str] | None:
        """The folders to check, or `None` for all. They stay suspect until `follow` is called."""
        if self._inotify is None:
            return None
        for event in self._inotify.read(timeout=0):
            folder = self._folders.get(event.wd)
            if event.mask & self._flags.Q_OVERFLOW:
                self._suspects.update(tree)
            elif folder is not None:
                self._suspects.add(folder)
                if not event.name:
                    self._suspects.update(_subtree(tree, folder))
                elif event.mask & self._flags.ISDIR:
                    self._suspects.update(_subtree(tree, f"{folder}{event.name}/"))
        self._suspects.update(
            folder
            for folder in self._repositories
            if has_outside_changes(self._root, folder, tree[folder])
        )
        return self._suspects

    def start_over(self, tree: Tree) -> None:
        """Watch a tree of unknown age, all of which is therefore suspect."""
        self.follow(tree, {*tree, *self._watches, *self._repositories})
        self._suspects = set(tree)

    def follow(self, tree: Tree, changed: Iterable[str]) -> None:
        """Note that the suspects were checked, and watch the folders whose listing changed."""
        # Two unsettled stamps are equal even if one folder has replaced the other.
        folders = {f for f in self._suspects if f in tree and tree[f].stamp == UNSETTLED}
        folders.update(changed)
        self._suspects = set()
        self._repositories -= folders
        for folder in folders - tree.keys():
            self._forget(folder)
        for folder in folders & tree.keys():
            if tree[folder].tracked:
                self._repositories.add(folder)
            if self._watch(folder):
                self._suspects.add(folder)  # It may have changed between its listing and now.

    def close(self) -> None:
        if self._inotify is not None:
            self._inotify.close()
            self._inotify = None

    def _watch(self, folder: str) -> bool:
        """Say whether the watch is new. A name can come to mean another folder at any time."""
        if self._inotify is None:
            return False
        try:
            watch = self._inotify.add_watch(f"{self._root}/{folder}", self._mask)
        except OSError as failure:
            # The parent's watch tells when a missing or closed folder can be listed again.
            if failure.errno not in (errno.ENOENT, errno.ENOTDIR, errno.EACCES) or not folder:
                self.close()
            return False
        if self._watches.get(folder) == watch and self._folders.get(watch) == folder:
            return False
        if self._watches.get(folder) != watch:
            self._forget(folder)
        self._watches[folder], self._folders[watch] = watch, folder
        return True

    def _forget(self, folder: str) -> None:
        watch = self._watches.pop(folder, None)
        if watch is not None and self._folders.get(watch) == folder:
            del self._folders[watch]
            try:
                if self._inotify is not None:
                    self._inotify.rm_watch(watch)
            except OSError:
                return  # The kernel dropped it together with the folder.


def _subtree(tree: Tree, top: str) -> list[str]:
    folders = [top] if top in tree else []
    for folder in folders:
        folders += [f"{folder}{name}/" for name in tree[folder].folders]
    return folders


def _is_local(root: str) -> bool:
    """Whether the root and every mount below it is on this machine."""
    try:
        with open("/proc/self/mounts", encoding="utf-8", errors="surrogateescape") as table:
            entries = [line.split() for line in table]
    except OSError:
        return False
    kinds = {entry[1].replace("\\040", " ").rstrip("/") + "/": entry[2] for entry in entries}
    place = root + "/"
    holder = max((mount for mount in kinds if place.startswith(mount)), key=len, default="")
    involved = (kind for mount, kind in kinds.items() if mount == holder or mount.startswith(place))
    return not any(kind.startswith(_REMOTE_FILE_SYSTEMS) for kind in involved)
