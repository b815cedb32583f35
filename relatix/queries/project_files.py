"""Reading a project's files for an answer, and never anything outside its root."""

import os
from pathlib import Path

from relatix.indexing.sources import read_source


def read_inside(root: Path, path: str) -> bytes | None:
    """None if the file is absent, unreadable, too large, a pipe or a link out of the root.

    `root` holds no link itself, as a workspace's does not.
    """
    folder, real = os.path.join(root, ""), os.path.realpath(os.path.join(root, path))
    if not real.startswith(folder):
        return None
    content = read_source(folder, real.removeprefix(folder))
    return None if content.problem else content.data
