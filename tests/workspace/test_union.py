"""Notes and the index, read as one graph."""

import json

import pytest

from relatix import Graph, RelatixError, Workspace
from relatix.graph.jsonl import export_lines, import_lines
from relatix.operations.graph_tools import QUERY_FIND, FindQuery

FILES = {"a.py": "def f():\n    g()\n\ndef g():\n    return 1\n"}


@pytest.fixture
def workspace(make_project):
    with Workspace.open(make_project(FILES, repository=True)) as opened:
        opened.refresh()
        opened.graph.add_node("service:x", "service")
        opened.graph.add_edge("a.py::g", "service:x", "uses")
        yield opened


def test_queries_cross_from_the_index_into_the_notes(workspace):
    graph = workspace.graph
    (path,) = graph.paths("a.py::f", "service:x").paths
    assert [(hop[0].label, hop[0].origin) for hop in path.hops] == [
        ("calls", "index"),
        ("uses", "notes"),
    ]
    assert [n.node.id for n in graph.neighbors("a.py::g")] == ["a.py", "a.py::f", "service:x"]


def test_a_note_overlays_an_indexed_node_and_only_the_note_can_be_deleted(workspace):
    graph = workspace.graph
    graph.add_node("a.py::g", "mine", {"owner": "billing"})
    (found,) = graph.find("function", {"owner": "billing", "name": "g"})
    assert (found.origin, found.props["line"]) == ("both", "4")
    assert graph.find("mine") == [found]
    graph.delete_node("a.py::g")
    assert graph.node("a.py::g").origin == "index" and graph.adjacent("a.py::g") == {"service:x"}
    with pytest.raises(RelatixError, match="comes from the source code"):
        graph.delete_node("a.py::g")
    with pytest.raises(RelatixError, match="comes from the source code"):
        graph.delete_edge("a.py::f", "a.py::g", "calls")
    with pytest.raises(RelatixError, match="edge already exists"):
        graph.add_edge("a.py::f", "a.py::g", "calls")


def test_links_survive_a_full_index_git_clean_and_a_branch_without_the_symbol(workspace, git):
    root, graph = workspace.root, workspace.graph
    workspace.refresh(full=True)
    git(root, "clean", "-xfd")
    git(root, "checkout", "-b", "other")
    (root / "a.py").write_text("def f():\n    pass\n")
    git(root, "commit", "-am", "Drop g")
    workspace.refresh()
    assert graph.edges("service:x", "in") == []
    assert [n.node.type for n in graph.neighbors("service:x")] == ["orphaned"]
    git(root, "checkout", "main")
    workspace.refresh()
    assert graph.adjacent("service:x", "in") == {"a.py::g"}


def test_a_project_skips_index_rows_and_a_standalone_graph_keeps_them(workspace, make_project):
    workspace.graph.add_node("a.py", props={"owner": "billing"})
    lines = list(export_lines(workspace.graph))
    assert [row["origin"] for row in map(json.loads, lines) if row.get("id") == "a.py"] == [
        "index",
        "notes",
    ]
    with Workspace.open(make_project(FILES)) as teammate:
        teammate.refresh()
        assert import_lines(teammate.graph, lines).skipped == 6
        assert list(export_lines(teammate.graph)) == lines
    standalone = Graph()
    import_lines(standalone, lines)
    assert standalone.node("a.py").props == workspace.graph.node("a.py").props
    assert standalone.paths("a.py::f", "service:x").paths
    assert import_lines(standalone, lines).unchanged == sum(standalone.notes.counts())


def test_finding_by_type_counts_an_overlay_once_and_pages_through_both_stores(workspace):
    for node_id in ("a.py::f", "a.py::fa", "a.py"):
        workspace.graph.add_node(node_id, "function")
    first = QUERY_FIND.run(workspace, FindQuery("function", limit=3)).nodes
    rest = QUERY_FIND.run(workspace, FindQuery("function", cursor=first.cursor)).nodes
    assert (first.total, rest.cursor) == (4, None)
    found = [node.id for node in first.rows + rest.rows]
    assert found == ["a.py", "a.py::f", "a.py::fa", "a.py::g"]
