"""Kill writers and indexers at random moments, and check that nothing acknowledged is lost.

python -m benchmarks.stress [--kills 1000] [--seed 1]

Several processes share one project. A writer saves batches of a node, its parts and their edges,
and prints each batch's name once the write has returned. An indexer edits a file and updates the
index, now and then from scratch. Between kills this process reads the notes as one more user.
"""

import argparse
import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from relatix import Graph, Workspace
from relatix.graph import GraphView
from relatix.graph.upkeep import check_notes

ROLES = ("writer", "writer", "writer", "indexer", "indexer")
PARTS = 4
FILES = 12
MOST_SECONDS_BETWEEN_KILLS = 0.12


class Child:
    def __init__(self, role: str, root: Path, name: str) -> None:
        self.role = role
        self._output = root.parent / f"{name}.out"
        with self._output.open("wb") as output:
            self._process = subprocess.Popen(
                [sys.executable, __file__, "--child", role, str(root), name], stdout=output
            )

    def has_started(self) -> bool:
        assert self._process.poll() is None, f"a {self.role} ended by itself"
        return self._output.stat().st_size > 0

    def kill(self) -> list[str]:
        """Return the writes that it acknowledged."""
        self._process.kill()
        self._process.wait()
        return self._output.read_text().split("\n")[1:-1]


def stress(folder: Path, kills: int, seed: int) -> dict[str, int]:
    """Raise `AssertionError` at the first write that is lost or half applied."""
    chance, root = random.Random(seed), folder / "project"
    (root / ".git").mkdir(parents=True)
    for number in range(FILES):
        edit(root, number, 0)
    notes = Workspace.notes_folder_of(root.resolve())
    names = (f"p{number}" for number in itertools.count())
    children = [Child(role, root, next(names)) for role in ROLES]
    acknowledged: list[str] = []
    killed = dict.fromkeys(ROLES, 0)
    with Graph(notes) as graph:
        try:
            while sum(killed.values()) < kills:
                time.sleep(chance.uniform(0, MOST_SECONDS_BETWEEN_KILLS))
                seat = chance.randrange(len(children))
                if (victim := children[seat]).has_started():
                    written = victim.kill()
                    children[seat] = Child(victim.role, root, next(names))
                    check_batches(graph.view(), written)
                    acknowledged += written
                    killed[victim.role] += 1
        finally:
            for child in children:
                acknowledged += child.kill()
        view = graph.view()
        stored = [node.id for node in view.find("batch")]
        check_batches(view, [*acknowledged, *stored])
        assert view.notes.counts() == (len(stored) * (PARTS + 1), len(stored) * PARTS)
    assert check_notes(notes).state == "sound"
    check_index(root)
    return {f"{role}s killed": count for role, count in killed.items()} | {
        "writes acknowledged": len(acknowledged),
        "writes whole but never acknowledged": len(stored) - len(acknowledged),
    }


def check_batches(view: GraphView, names: list[str]) -> None:
    for name in names:
        assert name in view, f"the acknowledged write {name} is lost"
        parts = [neighbor.node.type for neighbor in view.neighbors(name)]
        assert parts == ["part"] * PARTS, f"the write {name} is half applied"


def check_index(root: Path) -> None:
    with Workspace.open(root) as workspace:
        graphs = []
        for full in (False, True):
            workspace.refresh(full=full)
            index = workspace.graph.index
            assert index is not None
            graphs.append((list(index.all_nodes()), list(index.all_edges())))
    assert len(graphs[0][0]) > FILES and graphs[0] == graphs[1], "the index differs from a cold one"


def edit(root: Path, number: int, version: int) -> None:
    other = (number + 1 + version) % FILES
    draft = root.parent / f"draft{os.getpid()}"
    draft.write_text(
        f"import m{other}\n\ndef f():\n    m{other}.f()\n\ndef v{version}():\n    f()\n"
    )
    draft.replace(root / f"m{number}.py")


def act(role: str, root: Path, name: str) -> None:
    chance = random.Random(name)
    with Workspace.open(root) as workspace:
        print("started", flush=True)
        for number in itertools.count():
            if role == "indexer":
                edit(root, chance.randrange(FILES), number)
                workspace.refresh(full=chance.random() < 0.2)
                continue
            written = f"{name}:{number}"
            with workspace.graph.batch() as batch:
                batch.add_node(written, "batch")
                for part in range(PARTS):
                    batch.add_node(f"{written}/{part}", "part", {"padding": "x" * 200})
                    batch.add_edge(written, f"{written}/{part}", "has")
            print(written, flush=True)
            time.sleep(chance.choice((0, 0, 0.002)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--child", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        role, root, name = arguments.child
        act(role, Path(root), name)
    with tempfile.TemporaryDirectory() as folder:
        for name, count in stress(Path(folder), arguments.kills, arguments.seed).items():
            print(f"{count:9,} {name}")
    print("No acknowledged write was lost, none was half applied, and the index equals a cold one.")


if __name__ == "__main__":
    main()
