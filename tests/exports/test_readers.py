"""Each format is read back by a program that users would open it with."""

import csv
import io
import json
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import networkx
import pytest

from relatix.exports.dot import dot
from relatix.exports.graphml import graphml
from relatix.exports.mermaid import mermaid
from relatix.exports.neo4j import nodes_csv, relationships_csv
from relatix.graph import Edge, Node

MERMAID_READER = Path(__file__).with_name("mermaid_reader")

AWKWARD = [
    'say "hi"',
    "it's [a] (b) {c} <d> |e|",
    "two\nlines",
    "ends in a backslash\\",
    '\\"\\N\\l',
    '"] --> x["',
    '"; x -> y; "',
    "<script>alert(1)</script>",
    "&amp; #35; a,b;c",
    "%%{init: {}}%%",
    "style a fill:#f00;",
    "direction TB",
    "`**__init__**` $$x$$ fa:fa-car",
    "end",
    " padded ",
    "]]>",
    "日本語 🙂",
]
CONTROLS = ["a\x00b", "a\x01b", "a\\u0001b", "\x1b[31m", "a\rb", "a\r\nb", "a\tb", "a b", "\uffff"]


def ring(ids):
    """Each id is also a type, a prop and the label of the edge to the next node."""
    nodes = [Node(text, text, {"note": text}) for text in ids]
    pairs = zip(ids, ids[1:] + ids[:1], strict=True)
    return nodes, [Edge(source, target, source, {"note": source}) for source, target in pairs]


def drawn(text):
    return text.replace("\n", "↵")


def symbols():
    nodes = [
        Node("a.py::f", "function", {"path": "a.py", "line": "1"}),
        Node('b "2".py::G', "class", {"path": 'b "2".py', "line": "7"}),
        Node("a.py::h", "function", {"path": "a.py", "line": "4"}),
    ]
    edges = [
        Edge("a.py::f", 'b "2".py::G', "calls", {"lines": "2,3"}),
        Edge("a.py::f", "a.py::h", "calls", {"possible": "true"}),
    ]
    return nodes, edges


def run_reader(command, lines, *, installed):
    if not installed and not os.environ.get("CI"):
        pytest.skip(f"{command[-1]} is not set up here; .ci/run installs it")
    done = subprocess.run(command, input="".join(lines).encode(), capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def read_dot(nodes, edges):
    """For each kind of group in Graphviz's drawing, its texts and whether it is dashed."""
    svg = run_reader(["dot", "-Tsvg"], dot(nodes, edges), installed=shutil.which("dot"))
    found = {"node": [], "edge": [], "cluster": [], "graph": []}
    for group in ElementTree.fromstring(svg).iterfind(".//{*}g"):
        texts = [text.text.replace("\xa0", " ") for text in group.findall("{*}text")]
        dashed = any("stroke-dasharray" in part.attrib for part in group)
        found[group.get("class")].append(("|".join(texts), dashed))
    return {kind: sorted(groups) for kind, groups in found.items()}


def read_mermaid(nodes, edges):
    installed = (MERMAID_READER / "node_modules").is_dir()
    command = ["node", MERMAID_READER / "read.mjs"]
    return json.loads(run_reader(command, mermaid(nodes, edges), installed=installed))


def read_graphml(nodes, edges):
    return networkx.parse_graphml("".join(graphml(nodes, edges)), force_multigraph=True)


def test_graphviz_draws_awkward_text_as_it_is():
    picture = read_dot(*ring(AWKWARD))
    assert picture["node"] == picture["edge"] == sorted((drawn(text), False) for text in AWKWARD)


def test_graphviz_keeps_long_and_unprintable_ids_apart():
    ids = [*CONTROLS, "\x01" * 4000 + "a", "\x01" * 4000 + "b", "\\" * 4001, "%1", "\\u00251"]
    picture = read_dot(*ring(ids))
    assert len(picture["node"]) == len(picture["edge"]) == len(ids)


def test_graphviz_boxes_files_and_dashes_possible_edges():
    picture = read_dot(*symbols())
    assert picture["cluster"] == [("a.py", False), ('b "2".py', False)]
    assert picture["node"] == [("G|line 7", False), ("f|line 1", False), ("h|line 4", False)]
    assert picture["edge"] == [("calls (possible)", True), ("calls at 2,3", False)]


def test_mermaid_reads_awkward_text_as_it_is():
    chart = read_mermaid(*ring(AWKWARD + CONTROLS))
    assert chart["nodes"][: len(AWKWARD)] == [drawn(text) for text in AWKWARD]
    assert len(set(chart["nodes"])) == len(AWKWARD + CONTROLS)
    assert [label for _, _, label, _ in chart["edges"]] == chart["nodes"]


def test_mermaid_boxes_files_and_dots_possible_edges():
    chart = read_mermaid(*symbols())
    assert chart["boxes"] == ["a.py", 'b "2".py']
    assert chart["edges"] == [
        ["f<br>line 1", "G<br>line 7", "calls at 2,3", "normal"],
        ["f<br>line 1", "h<br>line 4", "calls (possible)", "dotted"],
    ]


def test_networkx_gets_back_every_id_and_prop():
    nodes, edges = ring([*AWKWARD, "a\rb", "a\r\nb", "a\tb"])
    graph = read_graphml(nodes, edges)
    assert dict(graph.nodes(data=True)) == {
        node.id: {"type": node.id, "origin": "notes", "note": node.id} for node in nodes
    }
    assert list(graph.edges(data="label")) == [(e.source, e.target, e.label) for e in edges]


def test_networkx_keeps_unprintable_ids_apart():
    assert len(read_graphml(*ring(CONTROLS))) == len(CONTROLS)


def test_lines_are_numbers_unless_a_note_says_otherwise():
    nodes, _ = symbols()
    assert read_graphml(nodes, []).nodes["a.py::h"]["line"] == 4
    nodes.append(Node("note", props={"line": "the last"}))
    assert read_graphml(nodes, []).nodes["a.py::h"]["line"] == "4"


def test_props_that_cannot_be_columns_share_one():
    odd = {"type": "mine", "id": "7", "props": "p", 'a:"b"': "c\x01", "\x7f": "\\u0001"}
    many = {f"key{number}": "x" for number in range(300)}
    data = read_graphml([Node("a", "user", odd | many)], []).nodes["a"]
    assert (data.pop("type"), data.pop("origin")) == ("user", "notes")
    assert json.loads(data.pop("props")) | data == odd | many


def test_csv_has_the_headers_of_neo4j_admin():
    nodes, edges = symbols()
    assert list(csv.reader(io.StringIO("".join(nodes_csv(nodes)))))[:2] == [
        ["id:ID", "type", "origin", "path", "line:int", ":LABEL"],
        ["a.py::f", "function", "notes", "a.py", "1", "Node;function"],
    ]
    assert list(relationships_csv(edges))[::2] == [
        ":START_ID,:END_ID,:TYPE,origin,lines,possible\n",
        '"a.py::f","a.py::h","calls","notes",,"true"\n',
    ]


def test_a_cypher_database_loads_the_csv(tmp_path):
    kuzu = pytest.importorskip("kuzu", reason="Kuzu has no wheel for this Python")
    nodes, edges = ring(AWKWARD)
    database = kuzu.Connection(kuzu.Database(":memory:", max_db_size=1 << 30))
    database.execute(
        "CREATE NODE TABLE Node(id STRING PRIMARY KEY, type STRING, origin STRING, note STRING,"
        " labels STRING);"
        "CREATE REL TABLE Link(FROM Node TO Node, type STRING, origin STRING, note STRING)"
    )
    for table, lines in {"Node": nodes_csv(nodes), "Link": relationships_csv(edges)}.items():
        file = tmp_path / f"{table}.csv"
        file.write_bytes("".join(lines).encode())
        database.execute(f"COPY {table} FROM '{file}' (header=true, parallel=false)")
    rows = database.execute("MATCH (a)-[link]->(b) RETURN a.id, b.id, link.type").get_all()
    assert sorted(rows) == sorted([edge.source, edge.target, edge.label] for edge in edges)
