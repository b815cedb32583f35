"""Where a project's root and its stores are. Git's files are read directly, to start quickly."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import xxhash

from relatix.errors import UsageError

INDEX_FOLDER = ".relatix"


class Repository(NamedTuple):
    top: Path
    """The top of the work tree."""
    git_folder: Path
    """This work tree's own: it holds `HEAD`."""
    common_folder: Path
    """The one that all work trees share."""


def find_root(root: str | os.PathLike[str] | None = None) -> Path:
    """`root` if given, else the nearest project from the current folder up, else that folder."""
    try:
        start = Path(os.path.expanduser(root) if root is not None else ".").resolve()
    except (OSError, RuntimeError, ValueError) as failure:
        raise UsageError(f"cannot use the folder {root or '.'} ({failure}); name another") from None
    if root is not None:
        if not os.path.isdir(start):
            problem = "is not a folder" if os.path.exists(start) else "does not exist"
            raise UsageError(f"{root} {problem}; give the project's folder")
        return start
    for folder in _upwards(start):
        if os.path.isdir(folder / INDEX_FOLDER) or os.path.exists(folder / ".git"):
            return folder
    return start


def is_too_wide(root: Path) -> bool:
    """A home folder, a folder above one, or `/`: indexed only when asked for by name."""
    return root == root.parent or _home().is_relative_to(root)


def find_repository(folder: Path) -> Repository | None:
    for top in _upwards(folder):
        git_folder = top / ".git"
        if os.path.isfile(git_folder):
            git_folder = _pointed_to(git_folder, "gitdir:")
            if not os.path.isfile(git_folder / "HEAD"):
                return None
        if os.path.isdir(git_folder):
            pointer = git_folder / "commondir"
            return Repository(
                top, git_folder, _pointed_to(pointer) if pointer.exists() else git_folder
            )
    return None


def notes_folder(root: Path, repository: Repository | None) -> Path:
    if repository is None:
        return data_folder() / "projects" / _folder_name(root.name, str(root))
    place = repository.common_folder / "relatix"
    if root == repository.top:
        return place / "notes"
    return place / "roots" / _folder_name(root.name, root.relative_to(repository.top).as_posix())


def global_folder() -> Path:
    return data_folder() / "global"


def data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("relatix", appauthor=False)


def _upwards(start: Path) -> Iterator[Path]:
    for folder in (start, *start.parents):
        if folder == _home() or folder == folder.parent:
            return
        yield folder


def _home() -> Path:
    return Path(os.path.realpath(os.path.expanduser("~")))


def _pointed_to(pointer: Path, prefix: str = "") -> Path:
    try:
        with pointer.open("rb") as file:
            line = os.fsdecode(file.readline(8192))
        return (pointer.parent / line.removeprefix(prefix).strip()).resolve()
    except (OSError, ValueError):
        return pointer


def _folder_name(name: str, identity: str) -> str:
    readable = "".join(letter for letter in name if letter.isascii() and letter.isalnum())
    return f"{readable[:40] or 'root'}-{xxhash.xxh3_64_hexdigest(os.fsencode(identity))}"
