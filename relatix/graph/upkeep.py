"""Checking, repairing and emptying a notes store. The last two take a copy first."""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from relatix.graph import layout
from relatix.graph.graph import Graph
from relatix.graph.jsonl import export_lines
from relatix.graph.layout import END, IN, NODE, OUT, text_of
from relatix.graph.merge import merge_link
from relatix.graph.records import Edge, Link
from relatix.store.disk import DiskStore
from relatix.store.failures import StoreDamaged, StoreError, explain_failure
from relatix.store.folder import StoreFolder
from relatix.store.repair import repairing


class Checkup(msgspec.Struct, omit_defaults=True):
    folder: str
    state: Literal["sound", "damaged", "repaired"]
    nodes: int = 0
    edges: int = 0
    problem: str = ""
    copy: str = ""
    """Where the damaged files are kept."""
    lost_nodes: int = 0
    lost_edges: int = 0
    lost_last_writes: int = 0
    """Writes at the end, whose size is unknown and not part of the two counts above."""


def check_notes(folder: Path) -> Checkup:
    """Read every row, which verifies every checksum, and compare with the stored counts."""
    try:
        with Graph(DiskStore(folder)) as graph:
            notes = graph.notes
            tables = Counter(key[:1] for key, _ in notes.rows.scan())
            nodes, edges = notes.counts()
    except StoreDamaged as damage:
        return Checkup(str(folder), "damaged", problem=damage.reason)
    if nodes == tables[NODE] == tables[layout.TYPE] and edges <= tables[OUT] == tables[IN]:
        return Checkup(str(folder), "sound", nodes, edges)
    return Checkup(str(folder), "damaged", problem="its rows disagree with its counts")


def repair_notes(folder: Path, problem: str) -> Checkup:
    """Rebuild the store from every node and edge that can still be read."""
    with repairing(folder) as repair, Graph() as rebuilt:
        _restore_nodes(rebuilt, repair.rows)
        _restore_edges(rebuilt, repair.rows)
        repair.replace_with(rebuilt.notes.rows.scan())
        nodes, edges = rebuilt.notes.counts()
    rows = repair.rows
    counted = sum(int(count) for key, count in rows.items() if key[:1] == layout.NODE_COUNT)
    listed = sum(key[:1] == layout.TYPE for key in rows)
    return Checkup(
        str(folder),
        "repaired",
        nodes,
        edges,
        problem,
        copy=str(repair.copy),
        lost_nodes=max(counted, listed, nodes) - nodes,
        lost_edges=max(int(rows.get(layout.EDGE_COUNT, 0)), edges) - edges,
        lost_last_writes=repair.lost_last_writes,
    )


def clear_notes(graph: Graph) -> Path:
    """Delete every note, and return the export from which `import` restores them."""
    if graph.store.folder is None:
        raise StoreError("a graph in memory has no place for a backup; open a new one instead")
    with graph.store.transaction() as transaction:
        graph.store.expect_long_write()
        try:
            backup = StoreFolder(graph.store.folder).new_backup(".jsonl")
            with backup.open("x", encoding="utf-8") as file:
                file.writelines(export_lines(graph, notes_only=True))
                file.flush()
                os.fsync(file.fileno())
        except OSError as failure:
            raise explain_failure(graph.store.folder, failure) from None
        keys = [key for key, _ in transaction.scan() if not key.startswith(END)]
        transaction.changes.update(dict.fromkeys(keys))
    return backup


def _restore_nodes(graph: Graph, rows: dict[bytes, bytes]) -> None:
    with graph.batch() as batch:
        for key, value in rows.items():
            if key[:1] == NODE:
                with suppress(msgspec.MsgspecError):
                    batch.add_node(text_of(key[1:]), *layout.decode_node(value))


def _restore_edges(graph: Graph, rows: dict[bytes, bytes]) -> None:
    """Each edge is stored at both of its ends, so either row will do."""
    with graph.batch() as batch:
        for key, value in rows.items():
            if key[:1] in (OUT, IN):
                near, far, label = layout.texts_of(key[1:])
                source, target = (near, far) if key[:1] == OUT else (far, near)
                stored = layout.decode_edge(value) if value else layout.EdgeValue()
                edge = Edge(source, target, label, stored.props)
                merge_link(batch, Link(edge, stored.source_anchor, stored.target_anchor))
