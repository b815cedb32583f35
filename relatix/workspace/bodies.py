"""Fingerprints of the code as it is now, taken in a worker and kept until their file changes."""

import os
from functools import lru_cache
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest

from relatix.errors import RelatixError
from relatix.indexing.indexer import Indexer
from relatix.indexing.sources import read_source
from relatix.store.failures import StoreError
from relatix.workspace.derived import read_derived, write_derived

_CACHED_FILES = 256


class Body(NamedTuple):
    fingerprint: str
    tokens: int


class Bodies:
    def __init__(self, indexer: Indexer) -> None:
        self._indexer = indexer
        self._of_version = lru_cache(_CACHED_FILES)(self._load)

    def file_hash(self, path: str) -> str:
        """Empty if the index has no such file."""
        source = self._indexer.reader.source(path)
        return f"{source.content_hash:016x}" if source else ""

    def in_file(self, path: str) -> dict[str, Body]:
        """By id. Empty for a file that is gone or cannot be parsed."""
        file_hash = self.file_hash(path)
        try:
            return self._of_version(path, file_hash) if file_hash else {}
        except StoreError:
            raise
        except RelatixError:
            return {}

    def in_content(self, path: str, data: bytes) -> dict[str, Body]:
        found = self._indexer.run_in_worker("ingest.fingerprint:fingerprints", path, data)
        return {node_id: Body(*body) for node_id, body in found.items()}

    def _load(self, path: str, file_hash: str) -> dict[str, Body]:
        """The copy on disk saves each command the start of a worker."""
        folder = self._indexer.reader.folder
        assert folder is not None
        kept = folder / "bodies" / xxh3_64_hexdigest(os.fsencode(path))
        stored = read_derived(kept, tuple[str, dict[str, Body]])
        if stored and stored[0] == file_hash:
            return stored[1]
        content = read_source(str(self._indexer.root), path)
        bodies = self.in_content(path, content.data)
        write_derived(kept, (f"{content.hash:016x}", bodies))
        return bodies
