"""Reading a BoltDB file, the storage of the Go server RelatixDB. The file is never written to.

A file is a run of pages. Pages 0 and 1 are two versions of its header, and the sound one with the
later transaction names the root of a B+ tree of buckets, each of which is a tree of its own.
"""

import struct
from collections.abc import Iterator
from pathlib import Path

from relatix.store.failures import StoreError

_MAGIC = struct.pack("<I", 0xED0CDAED)
_PAGE = struct.Struct("<QHHI")  # id, flags, elements, overflow pages
_HEADER = struct.Struct("<4sIIIQQQQQQ")  # magic, version, page size, flags, root, ..., checksum
_BRANCH_ELEMENT = struct.Struct("<IIQ")  # key offset, key size, child page
_LEAF_ELEMENT = struct.Struct("<IIII")  # flags, key offset, key size, value size
_BUCKET = struct.Struct("<QQ")  # root page, or 0 if the page follows inline; sequence
_BRANCH, _LEAF = 1, 2
_IS_BUCKET = 1
_PAGE_SIZES = [1 << power for power in range(9, 17)]


def is_bolt(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(_PAGE.size + len(_MAGIC))[_PAGE.size :] == _MAGIC


def read_buckets(path: Path) -> dict[bytes, list[bytes]]:
    """The values in each top-level bucket, in key order."""
    data = memoryview(path.read_bytes())
    try:
        page_size, root = _newest_header(data)
        file = _File(data, page_size)
        return {
            name: [value for _, value, nested in file.bucket(bucket) if not nested]
            for name, bucket, is_bucket in file.entries(file.page(root))
            if is_bucket
        }
    except (ValueError, struct.error) as failure:
        raise StoreError(
            f"{path} is a damaged BoltDB file ({failure}) and was left untouched; "
            "restore it from a backup, or give another path"
        ) from None


class _File:
    def __init__(self, data: memoryview, page_size: int) -> None:
        self._data = data
        self._page_size = page_size
        self._visited: set[int] = set()

    def page(self, number: int) -> memoryview:
        if number in self._visited:
            raise ValueError(f"page {number} is used twice")
        self._visited.add(number)
        page = self._data[number * self._page_size :]
        if len(page) < _PAGE.size:
            raise ValueError(f"it ends before page {number}")
        return page

    def bucket(self, value: bytes) -> Iterator[tuple[bytes, bytes, bool]]:
        root, _ = _BUCKET.unpack_from(value)
        return self.entries(self.page(root) if root else memoryview(value)[_BUCKET.size :])

    def entries(self, root: memoryview) -> Iterator[tuple[bytes, bytes, bool]]:
        """Each key, its value, and whether that is a bucket."""
        pending = [root]
        while pending:
            page = pending.pop()
            _, flags, count, _ = _PAGE.unpack_from(page)
            offsets = [_PAGE.size + _LEAF_ELEMENT.size * position for position in range(count)]
            if flags == _BRANCH:
                children = [_BRANCH_ELEMENT.unpack_from(page, at)[2] for at in reversed(offsets)]
                pending += map(self.page, children)
            elif flags == _LEAF:
                yield from (_leaf_entry(page, at) for at in offsets)
            else:
                raise ValueError(f"a page of a tree has the flags {flags}")


def _leaf_entry(page: memoryview, at: int) -> tuple[bytes, bytes, bool]:
    flags, offset, key_size, value_size = _LEAF_ELEMENT.unpack_from(page, at)
    key_end = at + offset + key_size
    if key_end + value_size > len(page):
        raise ValueError("it ends inside a value")
    key, value = page[at + offset : key_end], page[key_end : key_end + value_size]
    return bytes(key), bytes(value), bool(flags & _IS_BUCKET)


def _newest_header(data: memoryview) -> tuple[int, int]:
    """The page size and the root page."""
    sound = []
    for start in (0, *_PAGE_SIZES):
        header = data[start + _PAGE.size :][: _HEADER.size]
        if len(header) == _HEADER.size:
            magic, _, page_size, _, root, *_, transaction, checksum = _HEADER.unpack(header)
            if magic == _MAGIC and start in (0, page_size) and checksum == fnv1a(header[:-8]):
                sound.append((transaction, page_size, root))
    if not sound:
        raise ValueError("neither header passes its checksum")
    return max(sound)[1:]


def fnv1a(data: bytes | memoryview) -> int:
    digest = 0xCBF29CE484222325
    for byte in data:
        digest = (digest ^ byte) * 0x100000001B3 % (1 << 64)
    return digest
