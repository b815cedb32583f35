import json
import shlex

import pytest

from relatix import Graph, RelatixError
from relatix.graph.jsonl import export_lines, import_lines

NODE = '{"kind": "node", "origin": "notes", "id": "a", "type": "user", "props": {"k": "\\u00e9"}}\n'
EDGE = '{"kind": "edge", "origin": "notes", "from": "a", "to": "a", "label": "x", "props": {}}\n'


def test_an_export_imports_to_the_same_and_only_once(graph):
    result = import_lines(graph, [EDGE, "\n", NODE])
    assert (result.nodes, result.edges) == (1, 1)
    assert list(export_lines(graph)) == [NODE, EDGE]
    version = graph.notes.version
    assert import_lines(graph, [NODE, EDGE]).unchanged == 2
    assert graph.notes.version == version


@pytest.mark.parametrize(
    "line",
    [
        "{not json",
        "[]",
        '{"kind": "other"}',
        '{"kind": "node"}',
        '{"kind": "node", "id": ""}',
        '{"kind": "node", "id": "b", "props": {"k": {}}}',
        '{"kind": "node", "id": "b", "props": {"k": ' + "[" * 100_000,
        '{"kind": "node", "id": "b", "type": "' + "t" * 5000 + '"}',
        '{"kind": "edge", "from": "a", "to": "a", "label": ""}',
        '{"kind": "edge", "from": "a", "to": "b", "label": "x", "to_anchor": [{"id": "c"}]}',
    ],
    ids=range(10),
)
def test_an_error_names_its_line_and_imports_nothing(line):
    graph = Graph()
    with pytest.raises(RelatixError, match="^line 3: .*Nothing was imported"):
        import_lines(graph, [NODE, "", line, EDGE])
    assert graph.notes.counts() == (0, 0)


def test_a_link_to_what_is_absent_is_an_orphan_until_it_appears(graph):
    assert import_lines(graph, [NODE, EDGE.replace('"to": "a"', '"to": "b"')]).orphans == 1
    assert graph.edges("a") == []
    assert [(n.node.id, n.node.type) for n in graph.neighbors("a")] == [("b", "orphaned")]
    graph.add_node("b")
    assert graph.adjacent("a") == {"b"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_command_reads_what_other_shells_write(tmp_path, run_relatix, encoding):
    (tmp_path / "in.jsonl").write_text(NODE + EDGE, encoding=encoding, newline="\r\n")
    done = run_relatix("import", "in.jsonl", "--db", "graph", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["edges"] == 1


def test_clear_asks_first_and_prints_the_command_that_undoes_it(tmp_path, run_relatix):
    run_relatix("import", "-", "--db", "graph", cwd=tmp_path, stdin=NODE + EDGE)
    refused = run_relatix("clear", "--db", "graph", cwd=tmp_path, status=1)
    assert "nothing was deleted" in refused.stderr
    cleared = run_relatix("clear", "--db", "graph", cwd=tmp_path, stdin="y\n")
    with Graph(tmp_path / "graph") as graph:
        assert list(graph.notes.rows.scan(b"n")) == [] and graph.notes.counts() == (0, 0)
        run_relatix(*shlex.split(cleared.stdout.splitlines()[-1])[1:], cwd=tmp_path)
        assert list(export_lines(graph)) == [NODE, EDGE]


def edge_row(to, anchor=(), **more):
    row = json.loads(EDGE) | {"to": to, "to_anchor": [{"id": each} for each in anchor]}
    return json.dumps(row | more)


def test_two_edges_that_an_anchor_joins_keep_the_props_of_both(graph):
    import_lines(graph, [edge_row("old", props={"j": "1"}), edge_row("new", props={"k": "2"})])
    import_lines(graph, [edge_row("new", ["old", "new"])])
    assert [edge.props for edge in graph.edges("a", orphans=True)] == [{"j": "1", "k": "2"}]
    assert graph.notes.counts() == (0, 1)


def test_anchors_that_would_multiply_an_edge_are_refused():
    ids = "abcdefghijklmnopq"
    with pytest.raises(RelatixError, match="line 1: its anchors make 289 pairs"):
        import_lines(Graph(), [edge_row("a", ids, from_anchor=[{"id": each} for each in ids])])
