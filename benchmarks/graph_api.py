"""Time the Python API on a stored random graph, against a tenth of RelatixDB's stated targets.

python benchmarks/graph_api.py [--edges 1000000]

Times are the CPU time of the whole process, background compaction included, so that they hold on a
busy machine. The timed writes include their commit; reads start on a graph that was just opened.
"""

import argparse
import random
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from itertools import starmap
from pathlib import Path

from relatix import Graph

EDGES_A_NODE = 10
WRITES_A_BATCH = 10_000
LABELS = ["follows", "likes", "owns"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--edges", type=int, default=1_000_000)
    size = parser.parse_args().edges
    chance = random.Random(1)
    ids = [f"user:{number}" for number in range(size // EDGES_A_NODE)]
    edges = list(dict.fromkeys(random_edge(chance, ids) for _ in range(size + WRITES_A_BATCH)))
    stored, more = edges[:size], edges[size:]
    with tempfile.TemporaryDirectory() as folder:
        with Graph(folder) as graph:
            report("add_node, building", 10, len(ids), lambda: add_nodes(graph, ids))
            report("add_edge, building", 15, size, lambda: add_edges(graph, stored))
        on_disk = sum(path.stat().st_size for path in Path(folder).rglob("*"))
        report("open", None, 1, lambda: Graph(folder).close())
        with Graph(folder) as graph:
            time_reads(graph, chance, ids)
            time_writes(graph, ids, more)
    print(f"{len(ids):,} nodes and {size:,} edges take {on_disk / 1e6:.0f} MB")


def time_reads(graph: Graph, chance: random.Random, ids: list[str]) -> None:
    def each(name: str, target: int | None, count: int, read: Callable[[str, str], object]) -> None:
        pairs = [chance.sample(ids, 2) for _ in range(count)]
        report(name, target, count, lambda: deque(starmap(read, pairs), maxlen=0))

    each("node", None, 20_000, lambda node, _: graph.node(node))
    each("neighbors, outgoing", 100, 10_000, lambda node, _: graph.neighbors(node, "out"))
    each("neighbors, both ways", 100, 10_000, lambda node, _: graph.neighbors(node))
    each("adjacent ids, both ways", 100, 10_000, lambda node, _: graph.adjacent(node, "both"))
    each("paths to depth 4", 1000, 1_000, graph.paths)
    each("find by type and name", None, 1_000, lambda node, _: graph.find("user", {"name": node}))


def time_writes(graph: Graph, ids: list[str], edges: list[tuple[str, str, str]]) -> None:
    new = [f"new:{number}" for number in range(WRITES_A_BATCH)]
    report("add_node in a batch", 10, len(new), lambda: add_nodes(graph, new))
    report("add_edge in a batch", 15, len(edges), lambda: add_edges(graph, edges))
    spokes = [(node, ids[0], "joins") for node in new]
    report("add_edge to a hub", 15, len(spokes), lambda: add_edges(graph, spokes))
    report(
        "add_node, synced alone", None, 500, lambda: [graph.add_node(f"{n}") for n in range(500)]
    )


def random_edge(chance: random.Random, ids: list[str]) -> tuple[str, str, str]:
    return chance.choice(ids), chance.choice(ids), chance.choice(LABELS)


def add_nodes(graph: Graph, ids: Sequence[str]) -> None:
    for start in range(0, len(ids), WRITES_A_BATCH):
        with graph.batch() as batch:
            for node in ids[start : start + WRITES_A_BATCH]:
                batch.add_node(node, "user", {"name": node})


def add_edges(graph: Graph, edges: Sequence[tuple[str, str, str]]) -> None:
    for start in range(0, len(edges), WRITES_A_BATCH):
        with graph.batch() as batch:
            for source, target, label in edges[start : start + WRITES_A_BATCH]:
                batch.add_edge(source, target, label)


def report(name: str, target: int | None, count: int, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    micros = (time.process_time() - started) / count * 1e6
    verdict = f"{micros / target:5.2f} of the target, {target} µs" if target else ""
    print(f"{name:26}{micros:9.1f} µs  {verdict}", flush=True)


if __name__ == "__main__":
    main()
