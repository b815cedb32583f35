import pytest

from relatix import Graph
from relatix.errors import UsageError
from relatix.graph import Edge, Node
from relatix.limits import MAX_REPLY_CHARACTERS
from relatix.workspace import Workspace


@pytest.fixture
def people():
    graph = Graph()
    for name in ("ann", "bob", "cat", "dan"):
        graph.add_node(name, "person", {"initial": name[0]})
    graph.add_node("memory:1", "memory")
    graph.add_edge("ann", "bob", "knows", {"since": "2020"})
    graph.add_edge("cat", "bob", "manages")
    graph.add_edge("cat", "ann", "knows")
    graph.add_edge("memory:1", "ann", "about")
    graph.add_edge("memory:1", "dan", "about")
    return Workspace(graph)


@pytest.fixture(scope="module")
def star():
    graph = Graph()
    with graph.batch() as batch:
        batch.add_node("hub")
        for number in range(300):
            batch.add_node(f"n{number}", "leaf", {"text": "x" * 1000})
            batch.add_node(f"n{number}.tip")
            batch.add_edge("hub", f"n{number}", "has")
            batch.add_edge(f"n{number}", f"n{number}.tip", "has")
    return Workspace(graph)


def test_paths_go_either_way_with_details(people, ask):
    _, reply = ask(people, "find_paths_between_entities", from_uuid="ann", to_uuid="cat")
    assert "Path 1: ann <-knows- cat\n" in reply
    assert "Path 2: ann -knows {since: 2020}-> bob <-manages- cat\n" in reply
    assert "- bob (person) {initial: b}" in reply


def test_paths_page(people, ask):
    ends = {"from_uuid": "ann", "to_uuid": "cat", "max_paths": 1}
    first, _ = ask(people, "find_paths_between_entities", **ends)
    second, reply = ask(people, "find_paths_between_entities", **ends, cursor=first.paths.cursor)
    assert "Path 2: ann" in reply and second.paths.cursor is None


def test_too_deep_a_search_is_refused(people, ask):
    with pytest.raises(UsageError, match="maximum query depth exceeded"):
        ask(people, "find_paths_between_entities", from_uuid="ann", to_uuid="cat", max_depth=11)


def test_paths_between_code_add_the_flow(shop, ask):
    _, reply = ask(shop, "find_paths_between_entities", from_uuid="Till.sell", to_uuid="lookup")
    assert (
        "possibly calls at line 11 (`return self._next()`): src/shop/till.py::Till._ring" in reply
    )


def test_memories_are_left_out_unless_one_is_a_start(people, ask):
    paths = "find_paths_between_entities"
    assert not ask(people, paths, from_uuid="ann", to_uuid="dan")[0].paths.rows
    assert ask(people, paths, from_uuid="memory:1", to_uuid="bob")[0].paths.rows
    assert "memory" not in ask(people, "build_subgraph", entity_uuids=["ann"], max_hop=3)[1]
    assert "memory" not in ask(people, "traverse_knowledge_graph", start_node_uuid="ann")[1]
    assert "dan" in ask(people, "traverse_knowledge_graph", start_node_uuid="memory:1")[1]


def test_subgraph_holds_the_edges_among_its_nodes(people, ask):
    result, reply = ask(people, "build_subgraph", entity_uuids=["ann", "ann"])
    assert (result.node_total, result.edge_total) == (3, 3)
    assert result.adjacency["bob"] == ["ann", "cat"]
    assert "- cat (person) {initial: c}\n  -knows-> ann\n  -manages-> bob" in reply


def test_subgraph_adds_paths_on_request(people, ask):
    starts = {"entity_uuids": ["bob", "cat"], "max_hop": 0}
    assert "Path:" not in ask(people, "build_subgraph", **starts)[1]
    assert (
        "Path: bob <-manages- cat" in ask(people, "build_subgraph", **starts, include_paths=True)[1]
    )


def test_traversal_is_nested_and_ends_on_a_cycle(people, ask):
    _, reply = ask(people, "traverse_knowledge_graph", start_node_uuid="ann", depth=10)
    assert reply.splitlines() == [
        "Reached 3 nodes over 3 edges:",
        "ann (person) {initial: a}",
        "  -knows {since: 2020}-> bob (person) {initial: b}",
        "    <-manages- cat (seen)",
        "  <-knows- cat (person) {initial: c}",
    ]


def test_depth_0_is_the_node_alone(people, ask):
    result, _ = ask(people, "traverse_knowledge_graph", start_node_uuid="ann", depth=0)
    assert (result.node_total, result.tree.children) == (1, [])


def pages(ask, workspace, name, page_of, **arguments):
    cursor = None
    while True:
        result, reply = ask(workspace, name, **arguments, limit=10_000, cursor=cursor)
        assert len(reply) <= MAX_REPLY_CHARACTERS and "[cut:" not in reply
        yield from page_of(result).rows
        if not (cursor := page_of(result).cursor):
            return


def test_cursors_reach_all_of_a_large_subgraph(star, ask):
    rows = list(pages(ask, star, "build_subgraph", lambda r: r.rows, entity_uuids=["hub"]))
    assert len({row.id for row in rows if isinstance(row, Node)}) == 301
    assert sum(isinstance(row, Edge) for row in rows) == 300


def test_cursors_reach_all_of_a_large_traversal(star, ask):
    arguments = {"start_node_uuid": "hub", "depth": 2}
    edges = list(pages(ask, star, "traverse_knowledge_graph", lambda r: r.edges, **arguments))
    assert len(edges) == len({edge.target for edge in edges}) == 600
