"""Several users of one store on disk."""

import signal
import subprocess
import sys
import textwrap
import threading

import pytest

from relatix import Graph, limits
from relatix.store.disk import DiskStore
from relatix.store.failures import StoreBusy, StoreError, StoreTooNew


def python(program, *arguments, **options):
    prelude = "import sys\nfrom relatix import Graph, RelatixError\ngraph = Graph(sys.argv[1])\n"
    command = [sys.executable, "-c", prelude + textwrap.dedent(program), *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_processes_see_each_others_writes_and_lose_no_update(tmp_path):
    program = """
        for _ in range(60):
            with graph.batch() as batch:
                node = batch.node("counter")
                count = int(node.props["count"]) if node else 0
                batch.add_node("counter", props={"count": count + 1}, replace=True)
    """
    processes = [python(program, tmp_path / "graph") for _ in range(3)]
    with Graph(tmp_path / "graph") as graph:
        graph.node("counter")
        assert [process.communicate()[0] for process in processes] == [""] * 3
        assert graph.node("counter").props == {"count": "180"}


def test_an_open_view_keeps_no_other_writer_out(tmp_path):
    with Graph(tmp_path / "graph") as first, Graph(tmp_path / "graph") as second:
        first.add_node("a")
        view = first.view()
        second.delete_node("a")
        assert "a" in view and "a" not in first


def test_a_suspended_holder_is_named_and_its_death_frees_the_store(tmp_path, monkeypatch):
    program = """
        with graph.batch() as batch:
            batch.add_node("unsaved")
            print(flush=True)
            sys.stdin.read()
    """
    with Graph(tmp_path) as graph, python(program, tmp_path, stdin=subprocess.PIPE) as holder:
        try:
            holder.stdout.readline()
            holder.send_signal(signal.SIGSTOP)
            with (
                monkeypatch.context() as patch,
                pytest.raises(StoreBusy, match=f"process {holder.pid}"),
            ):
                patch.setattr(limits, "LOCK_TIMEOUT_SECONDS", 0.2)
                graph.add_node("a")
        finally:
            holder.kill()
        graph.add_node("a")
        assert [node.id for node in graph.all_nodes()] == ["a"]


def test_others_outwait_a_long_write_unless_its_writer_is_suspended(tmp_path, monkeypatch):
    program = """
        with graph.batch() as batch:
            graph.store.expect_long_write()
            batch.add_node("imported")
            print(flush=True)
            sys.stdin.readline()
    """
    monkeypatch.setattr(limits, "LOCK_TIMEOUT_SECONDS", 1)
    with Graph(tmp_path) as graph, python(program, tmp_path, stdin=subprocess.PIPE) as holder:
        holder.stdout.readline()
        holder.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(StoreBusy):
                graph.add_node("a")
        finally:
            holder.send_signal(signal.SIGCONT)
        threading.Timer(2, holder.stdin.close).start()
        graph.add_node("a")
        assert [node.id for node in graph.all_nodes()] == ["a", "imported"]


def test_a_batch_in_one_thread_stops_no_reader_and_is_named_to_writers(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LOCK_TIMEOUT_SECONDS", 0.1)
    outcome = []

    def other():
        outcome.append("pending" in graph)
        with pytest.raises(StoreBusy, match="MainThread") as busy:
            graph.add_node("b")
        outcome.append(busy.type)

    with Graph(tmp_path) as graph, graph.batch() as batch:
        batch.add_node("pending")
        (thread := threading.Thread(target=other)).start()
        thread.join()
    assert outcome == [False, StoreBusy]


def test_a_full_disk_is_a_clear_error_that_loses_nothing(tmp_path):
    program = """
        import os, resource
        graph.add_node("before")
        _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, most))
        try:
            graph.add_node("large", props={"noise": os.urandom(300_000).hex()})
        except RelatixError as failure:
            print(failure)
        assert "before" in graph
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
        graph.add_node("after")
    """
    assert "no space left on the disk" in python(program, tmp_path).communicate()[0]
    with Graph(tmp_path) as graph:
        assert [node.id for node in graph.all_nodes()] == ["after", "before"]


def test_files_level_off_over_many_short_writers(tmp_path):
    with Graph(tmp_path) as idle_reader:
        for number in range(30):
            with Graph(tmp_path) as graph:
                graph.add_node(f"n{number}")
        assert idle_reader.notes.counts() == (30, 0)
    assert len(contents(tmp_path)) < 25


def test_a_newer_format_is_refused_untouched(tmp_path, run_relatix):
    with Graph(tmp_path / "graph") as graph:
        graph.add_node("a")
    (tmp_path / "graph" / "format").write_text("relatix store 99\n")
    before = contents(tmp_path / "graph")
    with pytest.raises(StoreTooNew, match="format 99.*Upgrade"):
        Graph(tmp_path / "graph")
    assert "Upgrade" in run_relatix("doctor", "--db", "graph", cwd=tmp_path, status=1).stderr
    assert contents(tmp_path / "graph") == before


def test_a_place_that_cannot_be_made_is_not_called_damaged(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "gone")
    with pytest.raises(StoreError, match="cannot make the folder"):
        DiskStore(tmp_path / "link" / "graph").create()


@pytest.mark.parametrize("path", [".", "mine.txt", "mine.txt/below"])
def test_what_is_not_a_graph_is_refused_untouched(tmp_path, path):
    (tmp_path / "mine.txt").write_text("mine")
    with pytest.raises(StoreError, match="not a Relatix graph"):
        Graph(tmp_path / path)
    assert contents(tmp_path) == {tmp_path / "mine.txt": b"mine"}
