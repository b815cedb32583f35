"""Reading a project's file, or saying why it is skipped."""

import os
import stat
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from ingest.listing import REPOSITORY_MARKER
from relatix import limits

# A file can become a link or a pipe between being listed and being read.
_OPEN_FLAGS = os.O_RDONLY | sum(
    getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY")
)


class Content(NamedTuple):
    data: bytes
    hash: int
    problem: str = ""


def read_source(root: str, path: str) -> Content:
    if path.rpartition("/")[2] == REPOSITORY_MARKER:
        return _content(b"")
    try:
        with open(os.open(f"{root}/{path}", _OPEN_FLAGS), "rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                return _skipped("it is not a regular file")
            if status.st_size > limits.MAX_FILE_BYTES:
                return _skipped(f"it is larger than {limits.MAX_FILE_BYTES / 2**20:g} MiB")
            return _content(file.readall())
    except OSError as failure:
        return _skipped(f"it cannot be read: {failure.strerror}")


def is_minified(data: bytes) -> bool:
    if len(data) < limits.MINIFIED_MIN_BYTES:
        return False
    lines = 1 + (data.count(b"\n") or data.count(b"\r"))
    return len(data) > lines * limits.MINIFIED_MEAN_LINE_BYTES


def _content(data: bytes) -> Content:
    return Content(data, xxh3_64_intdigest(data))


def _skipped(problem: str) -> Content:
    return Content(b"", xxh3_64_intdigest(problem.encode(), seed=1), problem)
