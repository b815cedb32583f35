"""Damage to notes is noticed, never made worse, and repaired as far as the files allow."""

import json
import os
import random
import shutil

import pytest

from relatix import Graph, limits
from relatix.graph.jsonl import export_lines
from relatix.graph.upkeep import check_notes, repair_notes
from relatix.store.failures import StoreDamaged

NODES = 1500


@pytest.fixture
def folder(tmp_path):
    chance = random.Random(1)
    for start in range(0, NODES, 500):
        with Graph(tmp_path / "graph") as graph, graph.batch() as batch:
            for number in range(start, start + 500):
                batch.add_node(f"n{number}", "note", {"text": chance.randbytes(200).hex()})
                batch.add_edge(f"n{number}", "n0", "x")
    return tmp_path / "graph"


def largest(folder, pattern):
    return max(folder.rglob(pattern), key=lambda path: path.stat().st_size)


def cut(path, share):
    os.truncate(path, int(path.stat().st_size * (1 - share)))


def overwrite(path, share):
    with path.open("r+b") as file:
        file.seek(int(path.stat().st_size * share))
        file.write(b"\xa5" * 16)


def exported(folder):
    with Graph(folder) as graph:
        return list(export_lines(graph))


def tables(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.sst")}


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: cut(largest(folder, "MANIFEST-*"), 0.07),
        lambda folder: cut(largest(folder, "MANIFEST-*"), 0.6),
        lambda folder: overwrite(largest(folder, "MANIFEST-*"), 0.5),
        lambda folder: largest(folder, "MANIFEST-*").unlink(),
        lambda folder: largest(folder, "CURRENT").unlink(),
        lambda folder: largest(folder, "CURRENT").write_bytes(b"\xff\xfe"),
        lambda folder: (folder / "stamp").write_text("garbage"),
        lambda folder: (folder / "format").write_text("garbage, and longer than it was"),
        lambda folder: (folder / "format").unlink(),
    ],
)
def test_damage_around_the_data_is_refused_then_repaired_in_full(folder, damage):
    before, files = exported(folder), tables(folder)
    damage(folder)
    with pytest.raises(StoreDamaged, match="relatix doctor"):
        Graph(folder).add_node("more")
    assert tables(folder) == files
    checkup = repair_notes(folder, check_notes(folder).problem)
    assert (checkup.lost_nodes, checkup.lost_edges, checkup.lost_last_writes) == (0, 0, 0)
    assert tables(folder / "backups") == files
    assert exported(folder) == before and check_notes(folder).state == "sound"


def test_a_corrupt_block_is_an_error_and_costs_only_its_own_rows(folder):
    overwrite(largest(folder, "*.sst"), 0.3)
    with pytest.raises(StoreDamaged):
        exported(folder)
    checkup = repair_notes(folder, check_notes(folder).problem)
    assert 0 < checkup.lost_nodes < 30 and checkup.nodes + checkup.lost_nodes == NODES
    assert checkup.edges == NODES


@pytest.mark.parametrize("damage", [lambda table: table.unlink(), lambda table: cut(table, 0.5)])
def test_a_lost_table_is_noticed_and_its_loss_is_reported(folder, damage):
    damage(largest(folder, "*.sst"))
    assert check_notes(folder).state == "damaged"
    checkup = repair_notes(folder, "")
    assert checkup.nodes == 1000 and (checkup.lost_nodes == 500 or checkup.lost_last_writes == 1)


def test_a_log_cut_after_a_kill_is_noticed(tmp_path):
    with Graph(tmp_path / "live") as graph:
        for number in range(10):
            graph.add_node(f"n{number}")
        with graph.batch():  # Keeps the log from being flushed, as a kill would.
            shutil.copytree(tmp_path / "live", tmp_path / "killed")
    cut(largest(tmp_path / "killed", "*.log"), 0.35)
    assert check_notes(tmp_path / "killed").problem == "it holds 6 of 10 acknowledged writes"
    checkup = repair_notes(tmp_path / "killed", "")
    assert (checkup.nodes, checkup.lost_last_writes) == (6, 4)


def test_a_missing_database_is_not_taken_for_an_empty_one(folder):
    shutil.rmtree(folder / "rocksdb")
    assert check_notes(folder).state == "damaged"
    assert repair_notes(folder, "").lost_last_writes == 3


def test_doctor_reports_then_repairs_under_an_open_graph(folder, run_relatix):
    with Graph(folder) as graph:
        cut(largest(folder, "MANIFEST-*"), 0.3)
        checked = run_relatix("doctor", "--check", "--db", folder, cwd=folder.parent, status=1)
        assert "damaged" in checked.stdout and not (folder / "backups").exists()
        repaired = run_relatix("doctor", "--json", "--db", folder, cwd=folder.parent)
        assert json.loads(repaired.stdout)["notes"]["nodes"] == NODES
        graph.add_node("more")
        assert graph.notes.counts() == (NODES + 1, NODES)


@pytest.mark.parametrize("names", [("format", "stamp"), ("format", "lease")])
def test_a_store_that_lost_two_of_its_own_files_is_still_repaired(folder, names):
    before = exported(folder)
    for name in names:
        (folder / name).unlink()
    repair_notes(folder, check_notes(folder).problem)
    assert exported(folder) == before


def test_lock_files_left_by_a_deleted_store_are_no_obstacle(tmp_path):
    (tmp_path / "lease.next").touch()
    assert exported(tmp_path) == []


def test_a_corrupt_block_brings_back_nothing_that_was_deleted_elsewhere_in_its_table(tmp_path):
    chance = random.Random(1)
    with Graph(tmp_path) as graph:
        graph.add_node("deleted")
    with Graph(tmp_path) as graph, graph.batch() as batch:
        batch.delete_node("deleted")
        for number in range(500):
            batch.add_node(f"n{number}", "note", {"text": chance.randbytes(200).hex()})
    overwrite(largest(tmp_path, "*.sst"), 0.3)
    assert 0 < repair_notes(tmp_path, "").lost_nodes < 30
    with Graph(tmp_path) as graph:
        assert "deleted" not in graph


def test_a_store_of_more_than_one_batch_is_repaired(folder, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BATCH_WRITES", 1000)
    assert repair_notes(folder, "").nodes == NODES


def test_nodes_are_missed_even_if_no_later_write_added_one(tmp_path):
    for write in (lambda g: g.add_node("a"), lambda g: g.add_edge("a", "a", "x")):
        with Graph(tmp_path) as graph:
            write(graph)
    min(tmp_path.rglob("*.sst")).unlink()
    assert repair_notes(tmp_path, "").lost_nodes == 1
