"""The keys under which resolution records what it looked up, and edits say what they changed.

They are 32-bit hashes: a collision costs one needless re-resolution and nothing else.
"""

from collections.abc import Iterable, Iterator
from itertools import repeat
from zlib import crc32

INSPECTED = "framework:"
"""Starts the share keys of files whose bodies others read, so that any edit of one counts."""


def file_key(path: str) -> int:
    """Whether a file exists. It also seeds the keys of the file's names."""
    return crc32(path.encode(errors="replace"))


def name_key(file: int, name: str) -> int:
    return crc32(name.encode(), file)


def name_keys(files: Iterable[int], name: str) -> Iterator[int]:
    return map(crc32, repeat(name.encode()), files)


def listing_key(file: int, space: str) -> int:
    """All the declarations in one space of a file."""
    return name_key(file, "\0" + space)


def content_key(file: int) -> int:
    return name_key(file, "\1")


def share_key(share: str) -> int:
    return crc32(share.encode(errors="replace"), 1)


def share_of(space: str, name: str) -> str:
    return f"{space} {name}"
