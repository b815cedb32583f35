import itertools
import random

import networkx
import pytest

from relatix import Graph
from relatix.graph import paths


def graph_of(edges):
    graph = Graph()
    with graph.batch() as batch:
        for source, target, label in edges:
            batch.add_node(source, replace=True)
            batch.add_node(target, replace=True)
            batch.add_edge(source, target, label, replace=True)
    return graph


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_paths_are_those_of_networkx_shortest_first(seed, directed):
    chance = random.Random(seed)
    edges = [(*chance.choices("abcdefgh", k=2), chance.choice("xy")) for _ in range(18)]
    graph = graph_of(edges)
    labels = chance.choice([None, "x"])
    model = networkx.DiGraph() if directed else networkx.Graph()
    model.add_nodes_from(node.id for node in graph.all_nodes())
    model.add_edges_from(edge[:2] for edge in edges if labels in (None, edge[2]))
    for source, target in itertools.permutations(model, 2):
        depth = chance.randint(1, 7)
        result = graph.paths(source, target, depth, labels, directed, limit=10_000)
        found = [path.nodes for path in result.paths]
        assert sorted(found) == sorted(networkx.all_simple_paths(model, source, target, depth))
        assert sorted(found, key=len) == found and not result.stopped
        assert all(hop for path in result.paths for hop in path.hops)


def test_parallel_edges_are_one_path_and_one_neighbor():
    graph = graph_of(["abx", "aby", "bax"])
    (path,) = graph.paths("a", "b").paths
    assert [edge.label for edge in path.hops[0]] == ["x", "y"]
    assert [len(neighbor.edges) for neighbor in graph.neighbors("a")] == [3]
    assert [len(neighbor.edges) for neighbor in graph.neighbors("a", label="y")] == [1]


def test_a_search_says_why_it_stopped(monkeypatch):
    graph = graph_of((*ends, "x") for ends in itertools.permutations("abcdefghijkl", 2))
    assert graph.paths("a", "b", 2, limit=11).stopped == ""
    assert graph.paths("a", "b", 2, limit=10).stopped == "limit"
    monkeypatch.setattr(paths, "SEARCH_STEPS", 2000)
    result = graph.paths("a", "b", 10, limit=10**9)
    assert result.stopped == "budget" and result.paths[0].nodes == ["a", "b"]


def test_avoided_nodes_may_still_be_ends():
    graph = graph_of(["abx", "bdx", "acx", "cdx"])
    result = graph.paths("a", "d", avoid=lambda node: node != "c")
    assert [path.nodes for path in result.paths] == [["a", "c", "d"]]


def test_paths_count_and_iterate_as_their_list():
    graph = Graph()
    graph.add_node("a"), graph.add_node("b"), graph.add_edge("a", "b", "x")
    assert [path.nodes for path in graph.paths("a", "b")] == [["a", "b"]]
    assert not graph.paths("b", "a")
