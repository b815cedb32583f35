"""Several processes use one index, and any of them may die."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from relatix import limits
from relatix.indexing.turn import indexing_turn
from relatix.store.failures import StoreBusy
from relatix.store.index_store import IndexStore

HELPER = "def helper():\n    pass\n"
STAYS = """
import sys, time
from pathlib import Path
from relatix.indexing.indexer import Indexer
indexer = Indexer(Path(sys.argv[1]), watch=True)
indexer.refresh(progress=lambda *_: sys.argv[2:] and (print(flush=True), time.sleep(60)))
print(flush=True)
time.sleep(60)
"""


@pytest.fixture
def start_indexer():
    """A process that indexes and then stays, or with "stall" stays in the middle of its turn."""
    started = []

    def start(root, *stall):
        command = [sys.executable, "-c", STAYS, root, *stall]
        started.append(process := subprocess.Popen(command, stdout=subprocess.PIPE))
        with process.stdout:
            assert process.stdout.readline()
        return process

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_one_edit_is_indexed_once(make_project, write_files, open_indexer):
    root = make_project({"a.py": ""})
    indexers = [open_indexer(root, watch=number % 2 == 0) for number in range(4)]
    write_files(root, {"a.py": HELPER})
    with ThreadPoolExecutor(4) as threads:
        reports = list(threads.map(lambda indexer: indexer.refresh(), indexers))
    assert sorted(report.resolved for report in reports) == [0, 0, 0, 1]
    assert all(indexer.reader.node("a.py::helper") for indexer in indexers)


def test_commands_started_together_build_once(make_project, run_relatix):
    root = make_project({"a.py": HELPER})
    with ThreadPoolExecutor(3) as threads:
        runs = [threads.submit(run_relatix, "index", "--json", cwd=root) for _ in range(3)]
    results = [json.loads(run.result().stdout) for run in runs]
    assert sorted(result["rebuilt"] for result in results) == [False, False, True]
    assert [result["index"]["files"] for result in results] == [1, 1, 1]


def test_a_stuck_indexer_is_named_and_a_killed_one_replaced(
    make_project, start_indexer, open_indexer, monkeypatch
):
    root = make_project({"a.py": HELPER})
    holder = start_indexer(root, "stall")
    os.kill(holder.pid, signal.SIGSTOP)
    with monkeypatch.context() as patch, pytest.raises(StoreBusy, match=f"process {holder.pid}"):
        patch.setattr(limits, "LOCK_TIMEOUT_SECONDS", 0.3)
        open_indexer(root)
    holder.kill()
    assert open_indexer(root).reader.node("a.py::helper")


def test_a_slow_indexer_is_waited_for_and_its_progress_shown(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LOCK_TIMEOUT_SECONDS", 1.5)
    store, seen = IndexStore(tmp_path), []
    store.prepare()

    def wait_for_turn():
        with indexing_turn(store.work_lease(), lambda *progress: seen.append(progress)):
            return "had it"

    with ThreadPoolExecutor(1) as threads:
        with indexing_turn(store.work_lease(), lambda *_: None) as progress:
            progress("parsing", 3, 7)
            waiter = threads.submit(wait_for_turn)
            time.sleep(2)
        assert waiter.result() == "had it"
    assert ("parsing", 3, 7) in seen


def test_workers_end_with_a_killed_parent(make_project, start_indexer):
    parent = start_indexer(make_project({"a.py": HELPER}))
    workers = psutil.Process(parent.pid).children()
    assert workers
    parent.kill()
    deadline = time.monotonic() + 20
    while any(map(is_running, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_disk_use_levels_off_with_an_idle_server_attached(make_project, open_indexer):
    root = make_project({f"m{number}.py": HELPER for number in range(20)})
    idle, busy = open_indexer(root, watch=True), open_indexer(root, watch=True)
    sizes = []
    for edit in range(120):
        body = "".join(f"def f{edit}_{number}(): pass\n" for number in range(40))
        (root / "m0.py").write_text(body)
        busy.refresh()
        sizes.append(busy.size())
    assert max(sizes[80:]) < 1.25 * max(sizes[:40])
    assert idle.reader.node("m0.py::helper")
    idle.refresh()
    assert idle.reader.node("m0.py::f119_0")
