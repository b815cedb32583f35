"""The seven tools' reply texts, through the drop-in server."""

import itertools
import re

import pytest

from relatix.limits import MAX_REPLY_CHARACTERS


@pytest.fixture(scope="module")
def server(start_shared_server):
    wire = start_shared_server("relatixdb")
    for name in "abc":
        wire.call("add_node", id=name, type="user", props={"name": name.upper()})
    wire.call("add_node", id="t", type="team")
    for source, target, label in ["abx", "aby", "bcx", "acy", "tax"]:
        wire.call("add_edge", from_=source, to=target, label=label)
    return wire


def rows(text):
    return [line for line in text.splitlines() if line.startswith(("- ", "Path "))]


def every_page(server, tool, **arguments):
    found, cursor = [], None
    while True:
        text = server.call(tool, cursor=cursor, **arguments)
        assert len(text) <= MAX_REPLY_CHARACTERS
        found += rows(text)
        if not (more := re.search(r'cursor "(\w+)"', text)):
            return found
        cursor = more[1]


def test_it_offers_the_seven_tools_with_their_required_arguments(server):
    required = {name: tool["inputSchema"].get("required") for name, tool in server.tools().items()}
    assert required == {
        "add_node": ["id"],
        "add_edge": ["from", "to", "label"],
        "delete_node": ["id"],
        "delete_edge": ["from", "to", "label"],
        "query_neighbors": ["node"],
        "query_paths": ["from", "to"],
        "query_find": None,
    }
    assert server.greeting["capabilities"]["tools"] == {"listChanged": False}


def test_writes_and_deletes(server):
    edge = {"from_": "m", "to": "a", "label": "x"}
    assert server.call("add_node", id="m", type="user") == (
        "Successfully added node 'm' with type 'user'"
    )
    assert server.call("add_edge", **edge) == "Successfully added edge 'm' -> 'a' with label 'x'"
    assert server.call("delete_edge", **edge) == (
        "Successfully deleted edge 'm' -> 'a' with label 'x'"
    )
    server.call("add_edge", **edge)
    assert server.call("delete_node", id="m") == "Successfully deleted node 'm'"
    assert "- m " not in server.call("query_neighbors", node="a")


def test_neighbors_are_distinct_and_filtered(server):
    assert server.call("query_neighbors", node="a").splitlines() == [
        "Found 3 neighbors for node 'a':",
        "- b (type: user) [out: x, out: y] {name: B}",
        "- c (type: user) [out: y] {name: C}",
        "- t (type: team) [in: x]",
    ]
    for filters, expected in [
        ({"direction": "in"}, "t"),
        ({"direction": "out", "label": "x"}, "b"),
        ({"type": "user"}, "bc"),
        ({"label": "none"}, ""),
    ]:
        text = server.call("query_neighbors", node="a", **filters)
        assert "".join(row[2] for row in rows(text)) == expected


def test_paths_are_distinct_directed_and_shortest_first(server):
    assert server.call("query_paths", from_="a", to="c").splitlines() == [
        "Found 2 paths from 'a' to 'c':",
        "Path 1: a -> c",
        "  Edges: y",
        "Path 2: a -> b -> c",
        "  Edges: x | y, x",
    ]
    assert rows(server.call("query_paths", from_="a", to="c", label="x")) == ["Path 1: a -> b -> c"]
    assert rows(server.call("query_paths", from_="a", to="c", max_depth=1.0)) == ["Path 1: a -> c"]
    assert server.call("query_paths", from_="c", to="a").startswith("Found 0 paths")


def test_find_needs_no_type_and_keeps_numbers_as_text(server):
    assert server.call("query_find", props={"name": "A"}) == (
        "Found 1 nodes matching criteria:\n- a (type: user) {name: A}"
    )
    server.call("add_node", id="n", props={"age": 3, "on": True})
    assert "{age: 3, on: true}" in server.call("query_find", props={"age": "3"})
    server.call("add_node", id="n", props={"age": 4}, replace=True)
    assert rows(server.call("query_find", props={"age": 4})) == ["- n (type: ) {age: 4}"]


@pytest.mark.parametrize(
    ("tool", "arguments", "start"),
    [
        ("add_node", {}, "id is required and must be a string"),
        ("add_node", {"id": 7}, "id is required and must be a string"),
        ("add_node", {"id": ""}, "id is required and must be a string"),
        ("add_node", {"id": "a"}, "node already exists"),
        ("add_node", {"id": "z", "props": [1]}, "props must be an object"),
        ("add_node", {"id": "z", "props": {"k": [1]}}, "prop"),
        ("add_node", {"id": "z", "kind": "x"}, "unknown argument 'kind'"),
        ("add_edge", {"to": "b", "label": "x"}, "from is required and must be a string"),
        ("add_edge", {"from": "a", "label": "x"}, "to is required and must be a string"),
        ("add_edge", {"from": "a", "to": "b"}, "label is required and must be a string"),
        ("add_edge", {"from": "a", "to": "b", "label": "x"}, "edge already exists"),
        ("add_edge", {"from": "a", "to": "z", "label": "x"}, "node not found"),
        ("delete_node", {"id": "A"}, "node not found"),
        ("delete_edge", {"from": "b", "to": "a", "label": "x"}, "edge not found"),
        ("query_neighbors", {"node": ""}, "node is required and must be a string"),
        ("query_neighbors", {"node": "z"}, "node not found"),
        ("query_neighbors", {"node": "a", "direction": "up"}, "direction must be one of"),
        ("query_neighbors", {"node": "a", "limit": 0}, "limit must be an integer of at least 1"),
        ("query_neighbors", {"node": "a", "cursor": "x"}, "cursor 'x' is not valid"),
        ("query_paths", {"from": "a", "to": "c", "max_depth": 11}, "maximum query depth exceeded"),
        ("query_paths", {"from": "a", "to": "c", "max_depth": 0}, "max_depth must be"),
        ("query_find", {}, "at least one of type or props"),
    ],
)
def test_errors(server, tool, arguments, start):
    assert server.call(tool, **arguments).startswith(f"Error: {start}")


def test_pages_add_up_to_the_total_under_the_ceiling(server):
    server.call("add_node", id="hub")
    for number in range(130):
        server.call("add_node", id=f"spoke{number}", type="spoke", props={"text": "x" * 400})
        server.call("add_edge", from_="hub", to=f"spoke{number}", label="has")
    assert server.call("query_neighbors", node="hub").startswith("Found 130 neighbors")
    assert len(set(every_page(server, "query_neighbors", node="hub", limit=10**9))) == 130
    assert len(set(every_page(server, "query_find", type="spoke", limit=7))) == 130


def test_one_huge_row_is_cut_and_the_next_is_still_reached(server):
    for name in "12":
        server.call("add_node", id=f"huge{name}", type="huge", props={"text": "x" * 200_000})
    assert [row[:7] for row in every_page(server, "query_find", type="huge")] == [
        "- huge1",
        "- huge2",
    ]


def test_a_search_that_stops_early_says_so(server):
    names = [f"k{number}" for number in range(11)]
    for name in names:
        server.call("add_node", id=name)
    for source, target in itertools.permutations(names, 2):
        server.call("add_edge", from_=source, to=target, label="x")
    assert len(set(every_page(server, "query_paths", from_="k0", to="k1"))) == 1 + 9 + 72 + 504
    assert "lower bound" in server.call("query_paths", from_="k0", to="k1", max_depth=10)


def test_any_unicode_id_comes_back(server):
    odd = "名前 '\"\x00\u2028🙂"
    server.call("add_node", id=odd, type="odd")
    assert f"- {odd} (type: odd)" in server.call("query_find", type="odd")
