"""Questions about the index, each answered from a few rows."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec.msgpack import Decoder

from ingest.results import EdgeRow, NodeRow
from relatix.store import index_layout as layout
from relatix.store.failures import StoreDamaged
from relatix.store.index_layout import Link, Problem, UnresolvedCall, key, run_prefix, subject_of
from relatix.store.index_store import IndexDatabase
from relatix.store.rows import Page, Row, Rows

_CACHED_NODES = 65_536
_CACHED_NAMES = 4_096

_record = Decoder(layout.NodeRecord).decode
_links = Decoder(list[Link]).decode
_ids = Decoder(list[str]).decode
_pairs = Decoder(list[tuple[str, str]]).decode
_unresolved = Decoder(list[UnresolvedCall]).decode
_number = Decoder(int).decode
_source = Decoder(layout.Source).decode
_summary = Decoder(layout.FileSummary).decode
_problem = Decoder(Problem).decode
_state = Decoder(layout.State).decode


class LanguageStats(NamedTuple):
    """Files, and call sites by how they were resolved."""

    files: int
    bound: int
    external: int
    unresolved: int


class IndexStats(NamedTuple):
    nodes: dict[str, int]
    """By type."""
    edges: dict[str, int]
    """By label."""
    languages: dict[str, LanguageStats]
    unsupported: dict[str, int]
    """Source files in languages that are not supported, by extension."""


class IndexReader(Rows):
    """A steady snapshot of the index, which is empty until `attach` gives it a database.

    Threads may share one. The lists that it returns are cached: do not change them. `heal` is
    called when a read meets damage; it must attach a sound database, and the read is repeated.
    """

    def __init__(self, heal: Callable[[IndexDatabase], None] | None = None) -> None:
        self._heal = heal
        self.attach(None)

    def attach(self, database: IndexDatabase | None) -> None:
        state = database.get(layout.STATE) if database else None
        self.database = database
        self.state = _state(state) if state else layout.State()
        self._record = lru_cache(_CACHED_NODES)(self._read_record)
        self._few_subjects = cache(self._read_few_subjects)
        self.outgoing = lru_cache(_CACHED_NODES)(self._read_outgoing)
        self.incoming = lru_cache(_CACHED_NODES)(self._read_incoming)
        self.ids_named = lru_cache(_CACHED_NAMES)(self._read_ids_named)
        self.unresolved_callers = lru_cache(_CACHED_NAMES)(self._read_unresolved_callers)

    @property
    def version(self) -> str:
        """A token that changes whenever the graph does; empty before the first build."""
        return self.state.version

    @property
    def folder(self) -> Path | None:
        """A place for data derived from this build, which the next full build deletes."""
        return self.database.folder.parent if self.database else None

    def node(self, node_id: str) -> tuple[str, dict[str, str]] | None:
        record = self._record(node_id)
        return (record.type, dict(record.props)) if record else None

    def node_type(self, node_id: str) -> str | None:
        record = self._record(node_id)
        return record.type if record else None

    def prop(self, node_id: str, name: str) -> str:
        """Empty if the node or the prop is absent."""
        record = self._record(node_id)
        return record.props.get(name, "") if record else ""

    def possible_incoming(self, node_id: str) -> list[Link]:
        return _merged(self._run_of_links(layout.POSSIBLE_INCOMING, node_id))

    def possible_outgoing(self, node_id: str) -> list[Link]:
        return _merged(self._run_of_links(layout.POSSIBLE_OUTGOING, node_id))

    def unresolved_calls(self, caller: str) -> list[tuple[str, str]]:
        """Each (name, lines) that `caller` calls on something of unknown type."""
        record = self._record(caller)
        return _pairs(record.unresolved) if record else []

    def names(self, prefix: str = "") -> Iterator[str]:
        """Every name that `ids_named` knows, sorted."""
        last = None
        for row_key, _ in self.scan(key(layout.NAME, prefix)):
            name = subject_of(row_key)
            if name != last:
                yield (last := name)

    def ids_of_type(self, node_type: str) -> Iterator[str]:
        """In the order of their files."""
        for _, value in self.scan(run_prefix(layout.TYPE, node_type)):
            yield from sorted(_ids(value))
        yield from (row[0] for row in self._shared_nodes(f"{node_type}:") if row[1] == node_type)

    def count_of_type(self, node_type: str) -> int:
        counted = self.state.counts.get(f"nodes {node_type}")
        return counted or sum(1 for _ in self.ids_of_type(node_type))

    def ids_with_prefix(self, prefix: str) -> Iterator[str]:
        own = (row_key[1:].decode() for row_key, _ in self.scan(key(layout.NODE, prefix)))
        return heapq.merge(own, (row[0] for row in self._shared_nodes(prefix)))

    def nodes_in(self, path: str) -> list[NodeRow]:
        """The file's node, then its symbols sorted by id."""
        return [_node_row(*row) for row in self._rows_in(path)]

    def summaries(self) -> dict[str, layout.FileSummary]:
        """By path, sorted."""
        return {row[1:].decode(): _summary(value) for row, value in self.scan(layout.SUMMARY)}

    def all_nodes(self) -> Iterator[NodeRow]:
        own = (_node_row(*row) for row in self.scan(layout.NODE))
        return heapq.merge(own, self._shared_nodes())

    def all_edges(self) -> Iterator[EdgeRow]:
        """Sorted by source, target and label."""
        own = (
            (row_key[1:].decode(), _links(_record(value).outgoing))
            for row_key, value in self.scan(layout.NODE)
        )
        source, links = "", list[Link]()
        for next_source, more in heapq.merge(own, self._lent_links(), [("\U0010ffff", [])]):
            if next_source != source:
                yield from ((source, *link[:3]) for link in sorted(_merged(links)))
                source, links = next_source, []
            links += more

    def file_hashes(self) -> dict[str, int]:
        """The XXH3-64 hash of the bytes of each source file and manifest."""
        rows = self.scan(layout.SOURCE)
        return {row_key[1:].decode(): _source(value).content_hash for row_key, value in rows}

    def manifests(self) -> list[str]:
        """The paths of the manifests, and of the marker of each nested repository."""
        return [row_key[1:].decode() for row_key, _ in self.scan(layout.MANIFEST)]

    def graph_digests(self) -> dict[str, int]:
        """For each file, a number that changes whenever its nodes or edges do."""
        return {row_key[1:].decode(): _number(value) for row_key, value in self.scan(layout.DIGEST)}

    def graph_digest(self, path: str) -> int | None:
        value = self.get(key(layout.DIGEST, path))
        return _number(value) if value else None

    def source(self, path: str) -> layout.Source | None:
        value = self.get(key(layout.SOURCE, path))
        return _source(value) if value else None

    def problems(self) -> dict[str, Problem]:
        """The files that were skipped or only partly read."""
        tables = (layout.LISTING_PROBLEM, layout.PROBLEM, layout.GRAPH_PROBLEM)
        rows = (row for table in tables for row in self.scan(table))
        found = {row_key[1:].decode() or ".": _problem(value) for row_key, value in rows}
        return dict(sorted(found.items()))

    def stats(self) -> IndexStats:
        counts: dict[str, Counter[str]] = {
            kind: Counter() for kind in ("nodes", "edges", "unsupported", *LanguageStats._fields)
        }
        for counted, count in self.state.counts.items():
            kind, _, name = counted.partition(" ")
            counts[kind][name] = count
        # What several files can give is counted here, where duplicates show.
        counts["nodes"].update(row[1] for row in self._shared_nodes())
        for source in {source for source, _ in self._lent_links()}:
            record = self._record(source)
            counts["edges"].update(link[1] for link in self.outgoing(source))
            counts["edges"].subtract(
                link[1] for link in (_links(record.outgoing) if record else ())
            )
        return IndexStats(
            nodes=_largest_first(counts["nodes"]),
            edges=_largest_first(counts["edges"]),
            languages={
                language: LanguageStats(*(counts[kind][language] for kind in LanguageStats._fields))
                for language in _largest_first(counts["files"])
            },
            unsupported=_largest_first(counts["unsupported"]),
        )

    def get(self, key: bytes) -> bytes | None:
        database = self.database
        try:
            return database.get(key) if database else None
        except StoreDamaged as damage:
            return self._healed(database, damage).get(key)

    def page(self, prefix: bytes, start: bytes) -> Page:
        database = self.database
        try:
            return database.page(prefix, start) if database else ([], None)
        except StoreDamaged as damage:
            return self._healed(database, damage).page(prefix, start)

    def _first(self, prefix: bytes, start: bytes) -> Row | None:
        database = self.database
        try:
            return database.first(prefix, start) if database else None
        except StoreDamaged as damage:
            return self._healed(database, damage).first(prefix, start)

    def _healed(self, damaged: IndexDatabase | None, damage: StoreDamaged) -> IndexDatabase:
        if self._heal and damaged:
            self._heal(damaged)
        if self.database is None or self.database is damaged:
            raise damage
        return self.database

    def _read_record(self, node_id: str) -> layout.NodeRecord | None:
        value = self.get(key(layout.NODE, node_id))
        if value is None and ":" in node_id:
            prefix = run_prefix(layout.SHARED_NODE, node_id)
            row = self._first(prefix, prefix)
            value = row[1] if row else None
        return _record(value) if value else None

    def _read_outgoing(self, node_id: str) -> list[Link]:
        record = self._record(node_id)
        own = _links(record.outgoing) if record else []
        lent = self._run_of_links(layout.OUTGOING, node_id)
        return _merged(own + lent) if lent else own

    def _read_incoming(self, node_id: str) -> list[Link]:
        record = self._record(node_id)
        links = _links(record.incoming) if record else []
        links += self._run_of_links(layout.INCOMING, node_id)
        # Only a link from a node of another file, whose type is unknown, can be given twice.
        return links if all(link[3] for link in links) else _merged(links)

    def _read_ids_named(self, name: str) -> list[str]:
        """Nodes by their `name`, files by base name, and routes by method and pattern; sorted."""
        rows = self.scan(run_prefix(layout.NAME, name))
        return sorted({node_id for _, value in rows for node_id in _ids(value)})

    def _read_unresolved_callers(self, name: str) -> list[UnresolvedCall]:
        """Who calls `name` on something of unknown type."""
        rows = self.scan(run_prefix(layout.UNRESOLVED, name))
        return [call for _, value in rows for call in _unresolved(value)]

    def _run_of_links(self, table: bytes, node_id: str) -> list[Link]:
        links: list[Link] = []
        subjects = self._few_subjects(table)
        if subjects is None or node_id in subjects:
            for _, value in self.scan(run_prefix(table, node_id)):
                links += _links(value)
        return links

    def _read_few_subjects(self, table: bytes) -> set[str] | None:
        """All that a nearly empty table is about, which spares a walk a seek at every node."""
        rows, following = self.page(table, table)
        return None if following else {subject_of(row_key) for row_key, _ in rows}

    def _lent_links(self) -> Iterator[tuple[str, list[Link]]]:
        """The outgoing links that files give to nodes which are not their own, by source."""
        return (
            (subject_of(row_key), _links(value)) for row_key, value in self.scan(layout.OUTGOING)
        )

    def _rows_in(self, path: str) -> list[Row]:
        file_key = key(layout.NODE, path)
        value = self.get(file_key)
        return [(file_key, value), *self.scan(file_key + b"::")] if value else []

    def _shared_nodes(self, id_prefix: str = "") -> Iterator[NodeRow]:
        """Those that several files give. Each one's id starts with its type and a colon."""
        start = prefix = key(layout.SHARED_NODE, id_prefix)
        while row := self._first(prefix, start):
            node_id, record = subject_of(row[0]), _record(row[1])
            yield node_id, record.type, record.props
            # Step over the other files that give this node.
            start = key(layout.SHARED_NODE, node_id) + b"\1"


def _node_row(row_key: bytes, value: bytes) -> NodeRow:
    record = _record(value)
    return row_key[1:].decode(), record.type, record.props


def _merged(links: list[Link]) -> list[Link]:
    """One link for each other end and label, with the lines of all."""
    merged: dict[tuple[str, str], Link] = {}
    for link in links:
        earlier = merged.setdefault(link[:2], link)
        if earlier is not link:
            lines = {int(line) for line in f"{earlier[2]},{link[2]}".split(",") if line}
            merged[link[:2]] = (*link[:2], ",".join(map(str, sorted(lines))), earlier[3] or link[3])
    return list(merged.values())


def _largest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted((+counts).items(), key=lambda item: (-item[1], item[0])))
