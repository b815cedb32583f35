"""What users' notes already hold, and so must not change without a way to carry them over.

A fixture is never edited. A new format gets a new one, and code that upgrades the earlier stores.
"""

from pathlib import Path
from shutil import copytree

import pytest

from ingest.fingerprint import fingerprints
from relatix import Graph
from relatix.graph.jsonl import export_lines, import_lines
from relatix.graph.upkeep import check_notes
from relatix.memory.likeness import memory_id
from relatix.store.folder import FORMAT, WRITE_KEY

STORED = Path(__file__).parents[2] / "fixtures/notes"


@pytest.mark.parametrize("stored", sorted(STORED.glob("format-*/")), ids=lambda path: path.name)
def test_notes_stored_by_every_earlier_version_still_open(stored, tmp_path):
    folder = copytree(stored, tmp_path / "notes")
    assert check_notes(folder).state == "sound"
    with Graph(folder) as graph:
        assert "".join(export_lines(graph)) == stored.with_suffix(".jsonl").read_text()
        assert len(list(graph.notes.postings("cent"))) == len(graph.notes.superseded()) == 2
        assert [node.id for node in graph.find("user", {"name": "Zoë"})] == ["user:zoë"]
        for memory in graph.find("memory"):
            assert memory_id(memory.props["text"], "project") == memory.id
        graph.add_node("new")


def test_the_same_notes_are_still_written_as_the_same_rows(tmp_path):
    """One memory there has every kind of word, so this also fails if `relatix.words` changes."""
    stored = STORED / f"format-{FORMAT}"
    with Graph(copytree(stored, tmp_path / "notes")) as earlier, Graph() as today:
        import_lines(today, stored.with_suffix(".jsonl").read_text().splitlines())
        rows = {key: value for key, value in earlier.notes.rows.scan() if key != WRITE_KEY}
        assert dict(today.notes.rows.scan()) == rows


@pytest.mark.parametrize(
    "path, source, stored",
    [
        (
            "a.py",
            'def f(a, b=1):\n    """Doc."""\n    return [g(a) for _ in b if a > 2]\n',
            "7dafde81cdba7cad",
        ),
        (
            "a.ts",
            "function f(a: number): string {\n  return g(a, [1], { b: `x${a}` });\n}\n",
            "df21dd18f02f7262",
        ),
        ("a.go", 'package a\n\nfunc f(a int) error {\n\treturn g(a, "x")\n}\n', "97b7f49bcd99f412"),
        ("a.rs", "fn f(a: &str) -> u8 {\n    g(a)?.len() as u8\n}\n", "7418cdc51fb3f350"),
        ("a.c", "int f(char *a) {\n    return a ? g(a[0]) : -1;\n}\n", "5313611944fbba65"),
        ("a.java", "class f {\n    int g(int a) { return a + 1; }\n}\n", "c6799283642ccc27"),
    ],
)
def test_the_same_code_still_has_the_fingerprint_that_anchors_hold(path, source, stored):
    assert fingerprints(path, source.encode())[f"{path}::f"][0] == stored
