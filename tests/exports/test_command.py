"""`relatix export`, run as a user runs it."""

import csv
import json

import networkx
import pytest

from relatix.workspace import Workspace

SHOP = {
    "shop/tax.py": """
        def rate():
            return 2

        def tax():
            return rate()
    """,
    "shop/cart.py": """
        from shop.tax import tax

        def total():
            return tax()
    """,
    "shopping.py": """
        from shop.cart import total

        def main():
            total()
    """,
}


@pytest.fixture(scope="module")
def root(make_project):
    root = make_project(SHOP, repository=True)
    with Workspace.open(root) as workspace:
        workspace.refresh()
        workspace.graph.add_node("team:円", "team")
        workspace.graph.add_edge("team:円", "shop/tax.py::rate", "owns")
    return root


@pytest.fixture
def exported(root, run_relatix):
    """The exported ids and edges, with symbols cut down to their names."""

    def run(*arguments, cwd=root):
        text = run_relatix("export", "--format", "graphml", *arguments, cwd=cwd).stdout
        graph = networkx.relabel_nodes(networkx.parse_graphml(text), lambda n: n.split("::")[-1])
        return set(graph), {" ".join(edge) for edge in graph.edges(data="label")}

    return run


def test_jsonl_is_sorted_with_nodes_first(root, run_relatix):
    rows = list(map(json.loads, run_relatix("export", cwd=root).stdout.splitlines()))
    ids = [row["id"] for row in rows if row["kind"] == "node"]
    assert [row.get("id") for row in rows[: len(ids)]] == sorted(ids)
    assert {"owns", "calls", "contains", "imports"} <= {row["label"] for row in rows[len(ids) :]}


def test_notes_come_with_the_code_that_they_link_to(root, run_relatix, exported):
    assert exported("--notes") == ({"team:円", "rate"}, {"team:円 rate owns"})
    lines = run_relatix("export", "--notes", cwd=root).stdout.splitlines()
    assert [json.loads(line)["origin"] for line in lines] == ["notes", "notes"]


def test_a_neighborhood(exported):
    _, edges = exported("--around", "shop/tax.py::tax", "--depth", "2", "--direction", "in")
    assert edges == {"main total calls", "total tax calls"}


def test_paths(exported):
    assert exported("--from", "total", "--to", "rate")[1] == {"total tax calls", "tax rate calls"}


def test_a_folder_is_not_a_prefix_of_names(root, exported):
    nodes, edges = exported("--folder", ".", "--label", "calls", cwd=root / "shop")
    assert nodes == {"shop/tax.py", "shop/cart.py", "rate", "tax", "total"}
    assert edges == {"total tax calls", "tax rate calls"}


def test_global_notes_are_exported_only_on_request(root, run_relatix, exported):
    with Workspace.open(root) as workspace:
        workspace.global_graph.add_node("memory:tabs", "memory")
    assert exported("--scope", "global")[0] == {"memory:tabs"}
    assert "memory:tabs" not in run_relatix("export", cwd=root).stdout


def test_csv_is_a_folder_of_two_files(root, run_relatix, tmp_path):
    run_relatix("export", "--format", "csv", "--output", tmp_path / "new", cwd=root)
    nodes, edges = (
        list(csv.DictReader((tmp_path / "new" / name).read_text("utf-8").splitlines()))
        for name in ("nodes.csv", "relationships.csv")
    )
    ends = {edge[end] for edge in edges for end in (":START_ID", ":END_ID")}
    assert ends == {node["id:ID"] for node in nodes}


def test_the_file_name_picks_the_format_unless_one_is_given(root, run_relatix, tmp_path):
    run_relatix("export", "-o", tmp_path / "a.dot", cwd=root)
    assert (tmp_path / "a.dot").read_text("utf-8").startswith("digraph")
    run_relatix("export", "-o", tmp_path / "a.dot", "-f", "jsonl", cwd=root)
    assert (tmp_path / "a.dot").read_text("utf-8").startswith('{"kind"')


def test_the_output_is_utf_8_in_any_terminal(root, run_relatix):
    done = run_relatix("export", "-f", "mermaid", cwd=root, env={"PYTHONIOENCODING": "cp1252"})
    assert "円" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--from", "total"], 2, "go together"),
        (["--around", "total", "--notes"], 2, "only one of"),
        (["--folder", "sho"], 1, "no indexed file"),
        (["--from", "rate", "--to", "main"], 1, "no path"),
        (["--format", "csv"], 1, "cannot write"),
    ],
)
def test_a_refusal_keeps_the_earlier_file(root, run_relatix, tmp_path, arguments, status, message):
    (earlier := tmp_path / "graph").write_text("earlier")
    done = run_relatix("export", *arguments, "--output", earlier, cwd=root, status=status)
    assert message in done.stderr
    assert earlier.read_text() == "earlier"


def test_a_memory_is_drawn_with_its_words(run_relatix, home):
    run_relatix("memory", "add", "Prices are in cents", "--db", "graph", cwd=home)
    drawn = run_relatix("export", "--format", "dot", "--db", "graph", cwd=home).stdout
    assert 'label="Prices are in cents"' in drawn
