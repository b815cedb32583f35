"""How the project's paths lie to one another."""

import posixpath
from collections.abc import Sequence


def beside(path: str, written: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), written))


def shared_folders(first: str, second: str) -> int:
    return posixpath.commonprefix([first, second]).count("/")


def nearest(paths: Sequence[str], viewer: str) -> str | None:
    """The path that shares most folders with the viewer's, if only one does."""
    if viewer in paths:
        return viewer
    depths = [shared_folders(path, viewer) for path in paths]
    return paths[depths.index(max(depths))] if paths and depths.count(max(depths)) == 1 else None
