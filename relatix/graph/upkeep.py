"""Checking, repairing and emptying a notes store. The last two take a copy first."""

from collections import Counter
from pathlib import Path
from typing import Literal

import msgspec

from relatix.file_swap import replace_text
from relatix.graph import layout
from relatix.graph.graph import Graph
from relatix.graph.jsonl import export_lines
from relatix.graph.layout import END, IN, NODE, OUT
from relatix.graph.merge import merge_notes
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
        rows = repair.rows
        merge_notes(
            rebuilt,
            (layout.node_in_row(key, rows[key]) for key in rows if key[:1] == NODE),
            # Each edge is stored at both of its ends, so either row will do.
            (layout.link_in_row(key, rows[key]) for key in rows if key[:1] in (OUT, IN)),
        )
        repair.replace_with(rebuilt.notes.rows.scan())
        nodes, edges = rebuilt.notes.counts()
    listed = sum(key[:1] == layout.TYPE for key in rows)
    return Checkup(
        str(folder),
        "repaired",
        nodes,
        edges,
        problem,
        copy=str(repair.copy),
        lost_nodes=max(int(rows.get(layout.NODE_COUNT, 0)), listed, nodes) - nodes,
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
            replace_text(backup, export_lines(graph, notes_only=True))
        except OSError as failure:
            raise explain_failure(graph.store.folder, failure) from None
        transaction.changes |= {key: None for key, _ in transaction.scan() if key[:1] != END}
    return backup
