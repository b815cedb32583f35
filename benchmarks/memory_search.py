"""Time the memory tools on a store of synthetic memories, in CPU time.

python -m benchmarks.memory_search [--memories 50000]

Words follow Zipf's law over a vocabulary of 20,000, so the commonest is in most memories.
"""

import argparse
import itertools
import os
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from relatix import Workspace
from relatix.graph.records import Edge, Link
from relatix.memory.likeness import memory_id
from relatix.memory.recall import recall
from relatix.memory.records import now
from relatix.operations.memory import ADD_MEMORY, REVIEW_MEMORY, SEARCH_MEMORY
from relatix.operations.operation import Operation

VOCABULARY = ["".join(word) + "k" for word in itertools.product("bcdfghjklmnp", repeat=4)][:20_000]
WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))
FILES, FUNCTIONS_A_FILE = 100, 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--memories", type=int, default=50_000)
    count, chance = parser.parse_args().memories, random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_DATA_HOME"] = folder
        root = Path(folder, "project")
        symbols = write_project(root)
        with Workspace.open(root) as workspace:
            workspace.refresh()
            fill(workspace, chance, symbols, count)
        with Workspace.open(root) as workspace:
            workspace.refresh()
            time_tools(workspace, chance, symbols)


def time_tools(workspace: Workspace, chance: random.Random, symbols: list[str]) -> None:
    def call(operation: Operation[Any, Any], **arguments: object) -> str:
        return operation.reply(operation.run(workspace, operation.parse(arguments)))

    report("recall for a symbol", 50, lambda: recall(workspace, [chance.choice(symbols)]))
    report("search, the latest", 50, lambda: call(SEARCH_MEMORY))
    report("search, about a symbol", 20, lambda: call(SEARCH_MEMORY, about=chance.choice(symbols)))
    report("search, four words", 30, lambda: call(SEARCH_MEMORY, query=words(chance, 4)))
    report("search, the commonest word", 3, lambda: call(SEARCH_MEMORY, query=VOCABULARY[0]))
    report("add", 30, lambda: call(ADD_MEMORY, text=words(chance, 20), about=symbols[:1]))
    report("review", 1, lambda: call(REVIEW_MEMORY))


def write_project(root: Path) -> list[str]:
    (root / ".git").mkdir(parents=True)
    names = [f"f{number}" for number in range(FUNCTIONS_A_FILE)]
    source = "".join(
        f"def {name}():\n    {before}()\n" for before, name in itertools.pairwise(names)
    )
    for number in range(FILES):
        (root / f"m{number}.py").write_text(source)
    return [f"m{number}.py::{name}" for number in range(FILES) for name in names[1:]]


def fill(workspace: Workspace, chance: random.Random, symbols: list[str], count: int) -> None:
    with workspace.graph.batch() as batch:
        anchors = {symbol: batch.anchor(symbol) for symbol in symbols}
        for _ in range(count):
            text, symbol = words(chance, 20), chance.choice(symbols)
            props = {"text": text, "kind": "fact", "created": now()}
            memory = batch.add_node(memory_id(text, "project"), "memory", props)
            batch.put_link(Link(Edge(memory.id, symbol, "about"), (), anchors[symbol]))


def words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(VOCABULARY, cum_weights=WEIGHTS, k=count))


def report(name: str, repeats: int, work: Callable[[], object]) -> None:
    started = time.process_time()
    for _ in range(repeats):
        work()
    print(f"{name:28}{(time.process_time() - started) / repeats * 1000:9.1f} ms", flush=True)


if __name__ == "__main__":
    main()
