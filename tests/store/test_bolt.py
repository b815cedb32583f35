"""Importing the Go server's BoltDB file, which these tests lay out page by page."""

import json
import struct

import pytest

from relatix import Edge, Node, RelatixError, Workspace
from relatix.store.bolt import fnv1a

PAGE = 4096
LONG = "long " * 2000


def page(number, flags, count, body):
    return struct.pack("<QHHI", number, flags, count, (len(body) + 15) // PAGE) + body


def leaf(number, entries, flags=0):
    elements, data = b"", b""
    for position, (key, value) in enumerate(entries):
        offset = 16 * (len(entries) - position) + len(data)
        elements += struct.pack("<IIII", flags, offset, len(key), len(value))
        data += key + value
    return page(number, 2, len(entries), elements + data)


def header(number, root, transaction):
    fields = struct.pack("<IIIIQQQQQ", 0xED0CDAED, 2, PAGE, 0, root, 0, 0, 9, transaction)
    return page(number, 4, 0, fields + struct.pack("<Q", fnv1a(fields)))


def rows(*records):
    return [(b"key", json.dumps(record).encode()) for record in records]


def bolt_file(second_leaf=6):
    """Nodes under a branch page, one of them overflowing; edges inline; an older, empty root."""
    edges = rows(
        {"from": "a", "to": "b", "label": "knows", "props": {"since": "2024"}},
        {"from": "a", "to": "deleted", "label": "knows"},
    )
    buckets = [(b"edges", bytes(16) + leaf(0, edges)), (b"nodes", struct.pack("<QQ", 4, 0))]
    pages = [
        header(0, root=2, transaction=1),
        header(1, root=3, transaction=2),
        leaf(2, []),
        leaf(3, buckets, flags=1),
        page(4, 1, 2, struct.pack("<IIQIIQ", 0, 0, 5, 0, 0, second_leaf)),
        leaf(5, rows({"id": "a", "type": "user", "props": None})),
        leaf(6, rows({"id": "b", "props": {"text": LONG}})),
    ]
    return b"".join(each + bytes(-len(each) % PAGE) for each in pages)


def test_the_file_is_imported_once_and_left_untouched(tmp_path):
    path = tmp_path / "graph.db"
    path.write_bytes(bolt_file())
    with Workspace.open(db=path) as workspace:
        graph = workspace.graph
        assert list(graph.all_nodes()) == [Node("a", "user"), Node("b", "", {"text": LONG})]
        assert list(graph.all_edges()) == [Edge("a", "b", "knows", {"since": "2024"})]
        assert workspace.notes_folder == tmp_path / "graph.db.relatix"
        graph.delete_node("a")
    assert path.read_bytes() == bolt_file()
    for _ in ("with the original", "without it"):
        with Workspace.open(db=path) as workspace:
            assert [node.id for node in workspace.graph.all_nodes()] == ["b"]
        path.unlink(missing_ok=True)


@pytest.mark.parametrize(
    "content, message",
    [
        (b"SQLite format 3\0" + bytes(PAGE), "neither a Relatix graph nor a RelatixDB file"),
        (bolt_file().replace(b"nodes", b"other"), "neither a Relatix graph nor a RelatixDB file"),
        (bolt_file()[: 7 * PAGE], "damaged BoltDB file"),
        (bolt_file()[:40], "damaged BoltDB file"),
        (bolt_file(second_leaf=4), "used twice"),
    ],
    ids=["foreign", "another program's", "cut in a value", "cut in the header", "a loop"],
)
def test_any_other_file_is_refused_and_nothing_is_created(tmp_path, content, message):
    (tmp_path / "graph.db").write_bytes(content)
    with pytest.raises(RelatixError, match=message):
        Workspace.open(db=tmp_path / "graph.db")
    assert [path.name for path in tmp_path.iterdir()] == ["graph.db"]
