"""What a folder held when it was last listed, with stamps that show whether that still holds."""

import os
import time
from collections.abc import Iterator

import msgspec

UNSETTLED = 0
"""The stamp of something changed so lately that another change could leave the same times."""
ABSENT = 2
REPOSITORY_MARKER = ".git"

_CLOCK_TICK_NS = 20_000_000
_COARSE_CLOCK_TICK_NS = 2_000_000_000


class Tracked(msgspec.Struct, array_like=True, gc=False):
    """A repository's files that git tracks although a rule or a folder's name hides them."""

    witnesses: dict[str, int]
    """Stamps of git's index and of every such file, by absolute or folder-relative path."""
    files: list[str]


class Listing(msgspec.Struct, array_like=True, gc=False, omit_defaults=True):
    stamp: int
    files: dict[str, int] = {}
    """Stamps of source files and manifests, by name."""
    folders: list[str] = []
    rules: dict[str, int] = {}
    """Stamps of the files that decide what is hidden from here down, by name or absolute path."""
    unsupported: dict[str, int] = {}
    """How many source files are in a language that is not supported, by extension."""
    unreadable: dict[str, str] = {}
    """Why an entry could not be listed, by name."""
    tracked: Tracked | None = None
    """Set on the root and on each repository."""

    def stamped_paths(self, folder: str) -> Iterator[tuple[str, int]]:
        """Every file that this listing puts in the index."""
        for name, stamp in self.files.items():
            yield folder + name, stamp
        if self.tracked:
            for name in self.tracked.files:
                yield folder + name, self.tracked.witnesses[name]
            if folder:
                yield folder + REPOSITORY_MARKER, ABSENT


Tree = dict[str, Listing]
"""By folder. The root is `""`, and every other folder ends in `/`."""


def stamp_of(status: os.stat_result) -> int:
    """An odd number that changes with the file, even if its size and mtime are put back."""
    changed = status.st_ctime_ns
    tick = _CLOCK_TICK_NS if changed % 1_000_000_000 else _COARSE_CLOCK_TICK_NS
    if -tick < time.time_ns() - changed < tick:
        return UNSETTLED
    return hash((changed, status.st_mtime_ns, status.st_size, status.st_ino)) | 1


def stamp_at(path: str) -> int:
    try:
        return stamp_of(os.stat(path))
    except OSError:
        return ABSENT


def still_hold(base: str, stamps: dict[str, int]) -> bool:
    """Whether all stamps are certainly current."""
    for name, stamp in stamps.items():
        if stamp == UNSETTLED or stamp != stamp_at(os.path.join(base, name)):
            return False
    return True


def is_text(name: str) -> bool:
    """False for a name with bytes that are not UTF-8, which Python keeps as lone surrogates."""
    return name.isascii() or not any("\ud800" <= mark <= "\udfff" for mark in name)
