import random
import threading

import pytest

from relatix import Edge, Graph, Node, RelatixError, limits
from relatix.graph import AlreadyExists, NotFound

ODD_IDS = ["a", "a\0", "a\0b", "a b", "ab", "a\x01", "é", "日本", "\U0010ffff", "x:y:z", "'\"\n"]


def ids(nodes):
    return [node.id for node in nodes]


def test_a_node_is_read_back_with_numbers_and_booleans_as_json(graph):
    graph.add_node("a", "user", {"name": "A", "age": 3, "ratio": 0.5, "admin": True})
    assert graph.node("a") == Node(
        "a", "user", {"name": "A", "age": "3", "ratio": "0.5", "admin": "true"}
    )
    assert "a" in graph and "b" not in graph and graph.node("b") is None


@pytest.mark.parametrize(
    "write, message",
    [
        (lambda g: g.add_node(""), "id is required and must be a string"),
        (lambda g: g.add_node(7), "id is required and must be a string"),
        (lambda g: g.add_node("\ud800"), "lone surrogate"),
        (lambda g: g.add_node("é" * 3000), "6,000 bytes and the limit is 4,096"),
        (lambda g: g.add_node("n", 0), "type is required and must be a string"),
        (lambda g: g.add_node("n", props={"k": [1]}), "prop 'k' must be a string, number or"),
        (lambda g: g.add_node("n", props={"k": None}), "not null"),
        (lambda g: g.add_node("n", props={"k": float("nan")}), "not nan"),
        (lambda g: g.add_node("n", props={"k": "x" * 2**20}), "the limit is 1,048,576"),
        (lambda g: g.add_node("n", props={f"{n}": "" for n in range(10_001)}), "is 10,000"),
        (lambda g: g.add_node("n", props=[]), "props must be an object"),
        (lambda g: g.add_node("a"), "^node already exists: 'a'"),
        (lambda g: g.add_edge("a", "a", "x"), "^edge already exists"),
        (lambda g: g.add_edge("a", "b", "x"), "^node not found: 'b'"),
        (lambda g: g.add_edge("a", "a", ""), "^label is required"),
        (lambda g: g.delete_node("b"), "^node not found"),
        (lambda g: g.delete_edge("a", "a", "y"), "^edge not found"),
        (lambda g: g.neighbors("b"), "^node not found"),
        (lambda g: g.neighbors("a", "up"), "direction must be in, out or both"),
        (lambda g: g.paths("a", "a", 11), "^maximum query depth exceeded"),
        (lambda g: g.find(), "at least one of type or props"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(write, message):
    graph = Graph()
    graph.add_node("a")
    graph.add_edge("a", "a", "x")
    with pytest.raises(RelatixError, match=message):
        write(graph)
    assert graph.notes.counts() == (1, 1)


def test_replacing_a_node_keeps_its_edges_and_moves_its_index_rows(graph):
    graph.add_node("a", "user", {"name": "old"})
    graph.add_edge("a", "a", "knows")
    graph.add_node("a", "admin", {"name": "new"}, replace=True)
    assert graph.find("user") == graph.find(props={"name": "old"}) == []
    assert ids(graph.find("admin", {"name": "new"})) == graph.named("new") == ["a"]
    assert graph.edges("a", "both") == [Edge("a", "a", "knows")]
    assert graph.notes.types() == {"admin": 1}


def test_find_compares_long_values_in_full(graph):
    for end in "ab":
        graph.add_node(end, props={"text": "x" * 100 + end})
    assert ids(graph.find(props={"text": "x" * 100 + "b"})) == ["b"]


def test_a_failed_batch_saves_nothing_and_a_failed_inner_one_only_its_own(graph):
    with pytest.raises(NotFound), graph.batch() as batch:
        batch.add_node("a")
        batch.add_edge("a", "missing", "x")
    with graph.batch() as batch:
        batch.add_node("b")
        graph.add_node("c")
        with pytest.raises(AlreadyExists), graph.batch() as inner:
            inner.add_node("d")
            inner.add_node("b")
        assert ids(graph.all_nodes()) == ["b", "c"]
    assert ids(graph.all_nodes()) == ["b", "c"] and graph.notes.counts() == (2, 0)
    with pytest.raises(RelatixError, match="this batch has ended"):
        batch.add_node("late")


@pytest.mark.parametrize("limit", [("MAX_BATCH_WRITES", 3), ("MAX_BATCH_BYTES", 1000)])
def test_a_batch_past_a_limit_is_refused(graph, monkeypatch, limit):
    monkeypatch.setattr(limits, *limit)
    with pytest.raises(RelatixError, match="holds at most"), graph.batch() as batch:
        for name in "abcd":
            batch.add_node(name)
    assert graph.notes.counts() == (0, 0)


def test_a_view_does_not_see_later_writes(graph):
    with graph.batch() as batch:
        batch.add_node("hub")
        for number in range(600):
            batch.add_node(f"n{number}")
            batch.add_edge("hub", f"n{number}", "x")
    view = graph.view()
    graph.delete_node("hub")
    graph.add_node("later")
    graph.close()
    assert len(view.neighbors("hub")) == 600 and "later" not in view
    with pytest.raises(RelatixError, match="closed"):
        graph.node("hub")


def test_threads_never_see_half_a_batch_or_lose_an_update(graph):
    graph.add_node("counter", props={"value": 0})
    seen = []

    def work():
        for _ in range(40):
            with graph.batch() as batch:
                value = int(batch.node("counter").props["value"]) + 1
                batch.add_node("counter", props={"value": value}, replace=True)
                batch.add_node(f"step{value}", "step")
            view = graph.view()
            seen.append(len(view.find("step")) - int(view.node("counter").props["value"]))

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert seen == [0] * 160 and graph.node("counter").props == {"value": "160"}


def test_random_writes_match_a_model(graph):
    chance, nodes, edges = random.Random(3), set(), set()
    for _ in range(30):
        with graph.batch() as batch:
            for _ in range(20):
                edge = source, target, _ = tuple(chance.choices(ODD_IDS, k=3))
                if source not in nodes:
                    batch.add_node(source)
                    nodes.add(source)
                elif chance.random() < 0.1:
                    batch.delete_node(source)
                    nodes.remove(source)
                    edges = {each for each in edges if source not in each[:2]}
                elif target in nodes:
                    (batch.delete_edge if edge in edges else batch.add_edge)(*edge)
                    edges ^= {edge}
        assert ids(graph.all_nodes()) == sorted(nodes)
        assert [(e.source, e.target, e.label) for e in graph.all_edges()] == sorted(edges)
        assert graph.notes.counts() == (len(nodes), len(edges))
        for node in nodes:
            assert graph.adjacent(node, "in") == {s for s, t, _ in edges if t == node}


@pytest.mark.parametrize("path", ["", "a\0"])
def test_what_is_no_path_is_refused(path):
    with pytest.raises(RelatixError, match="is not a path"):
        Graph(path)
