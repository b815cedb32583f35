"""The two stages of indexing, as they run in a worker: extract, then resolve.

Both give rows. In a full build those go to sorted tables in the build's folder; in an update they
go back to the parent, together with the deletion of the rows that they replace.
"""

import gc
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from msgspec.msgpack import Decoder

from ingest.catalog import classify
from ingest.changes import changed_lookups
from ingest.extract import extract
from ingest.nodes import nodes_of
from ingest.resolve import Resolver
from ingest.results import Extraction, FileGraph, NodeRow
from relatix.indexing.output import Output
from relatix.indexing.sources import is_minified, read_source
from relatix.store import index_layout as layout
from relatix.store.failures import StoreError
from relatix.store.index_layout import Rows, key
from relatix.store.index_store import Changes, open_snapshot, write_table
from relatix.store.rows import Overlay

_BYTES_IN_A_TABLE = 32 * 1024 * 1024
_BYTES_OF_OVERHEAD_IN_A_ROW = 220

_source = Decoder(layout.Source).decode
_owned = Decoder(layout.Owned).decode


class _RowJob:
    def __init__(self, build: Path | None) -> None:
        self._build = build
        self._output = Output()
        self._bytes = 0

    def collect(self, final: bool) -> Output | None:
        if self._build and not final and self._bytes < _BYTES_IN_A_TABLE:
            return None
        output, self._output, self._bytes = self._output, Output(), 0
        if self._build and output.changes:
            output.tables.append(write_table(self._build, cast(Rows, output.changes)))
            output.changes = {}
        return output

    def _add(self, rows: Rows) -> None:
        self._output.changes.update(rows)
        self._bytes += sum(map(len, rows.values())) + len(rows) * _BYTES_OF_OVERHEAD_IN_A_ROW

    def _delete(self, keys: list[bytes]) -> None:
        self._output.changes.update(dict.fromkeys(keys))


class ExtractJob(_RowJob):
    def __init__(self, root: str, build: Path | None, stored: Path | None, removed: set[str]):
        super().__init__(build)
        self._root = root
        self._stored = open_snapshot(stored) if stored else None
        self._removed = removed

    def work(self, path: str, failure: str) -> None:
        rows: Rows = {}
        facts = None
        if path not in self._removed:
            content = read_source(self._root, path)
            extraction = _extract(path, content.data, content.problem or failure)
            rows = layout.source_rows(path, content.hash, extraction)
            facts = rows.get(key(layout.FACTS, path))
        if self._stored:
            old_facts = self._stored.get(key(layout.FACTS, path))
            self._delete(layout.source_keys(path, old_facts))
            if old_facts != facts:
                self._output.lookups |= changed_lookups(path, old_facts, facts)
        self._add(rows)
        gc.collect(0)  # Any cycles that a walker left are cheapest to free while still in cache.


class ResolveJob(_RowJob):
    def __init__(self, build: Path | None, stored: Path, pending: Changes) -> None:
        super().__init__(build)
        self._stored = open_snapshot(stored)
        self._pending = Overlay(self._stored)
        self._pending.changes.update(pending)
        self._project = StoredProject(self._pending)
        self._resolver = Resolver(self._project)

    def work(self, path: str, failure: str) -> None:
        rows: Rows = {}
        counts: dict[str, int] = {}
        if self._project.has(path):
            source = _source(self._pending.get(key(layout.SOURCE, path)) or b"")
            graph, failure = self._resolve(path, failure)
            rows, counts = layout.graph_rows(path, source.language, graph, failure)
        if not self._build and (owned := self._stored.get(key(layout.OWNED, path))):
            digest, lookups = key(layout.DIGEST, path), key(layout.LOOKUPS, path)
            if self._stored.get(digest) == rows.get(digest):
                if self._stored.get(lookups) != rows[lookups]:
                    self._add({lookups: rows[lookups]})
                return
            before = _owned(owned)
            self._delete(layout.graph_keys(path, before))
            self._output.counts.subtract(before.counts)
        self._output.counts.update(counts)
        self._add(rows)

    def _resolve(self, path: str, failure: str) -> tuple[FileGraph, str]:
        if not failure:
            try:
                return self._resolver.resolve(path), ""
            except (StoreError, MemoryError):
                raise
            except Exception as error:
                failure = repr(error)
                self._resolver = Resolver(self._project)  # Its caches may be half filled.
        nodes = nodes_of(self._project.facts(path) or b"")
        return FileGraph(nodes, [], [], [], (0, 0, 0), b""), f"its edges are missing: {failure}"


class StoredProject:
    """The stored extractions, as they will be once the pending changes are written."""

    def __init__(self, rows: Overlay) -> None:
        self._rows = rows

    def facts(self, path: str) -> bytes | None:
        return self._rows.get(key(layout.FACTS, path))

    def has(self, path: str) -> bool:
        source = self._rows.get(key(layout.SOURCE, path))
        return source is not None and _source(source).has_facts

    def providers(self, key: str) -> Sequence[str]:
        prefix = layout.run_prefix(layout.PROVIDER, key)
        return [row_key[len(prefix) :].decode() for row_key, _ in self._rows.scan(prefix)]


def nodes_in_bytes(path: str, data: bytes) -> list[NodeRow]:
    facts = _extract(path, data, "").facts
    return nodes_of(facts) if facts else []


def _extract(path: str, data: bytes, problem: str) -> Extraction:
    if not problem and is_minified(data) and classify(path) == "source":
        problem = "it is minified"
    if not problem:
        try:
            return extract(path, data)
        except (MemoryError, ImportError):  # Neither says anything lasting about the file.
            raise
        except Exception as error:
            problem = f"it could not be read: {error!r}"
    return Extraction(b"", [], "", problem)
