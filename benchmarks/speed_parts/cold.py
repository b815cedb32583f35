"""A first index: time, peak memory and disk."""

import statistics
import time
from pathlib import Path

from ingest.catalog import classify
from ingest.extract import parse
from relatix.indexing.indexer import Indexer
from speed_parts.bench import LARGE, SMALL, Bench
from speed_parts.table import megabytes, seconds

_MIDDLING = ("networkx-3.4.2", "phaser-3.80.1", "grpc-1.33.3")
_NEVER_TUNED_ON = ("sqlalchemy-2.0.36", "svelte-5.16.0", "tokio-1.24.2")
CORPORA = (LARGE, "effect-3.14.0", "go-1.19", SMALL, *_MIDDLING, *_NEVER_TUNED_ON)
_SMALL_PROJECT_FILES = 200


def measure(bench: Bench) -> None:
    for name in bench.options.corpus or CORPORA:
        project = bench.copy(name)
        costs = {tool: [] for tool in bench.tools}
        for _ in range(bench.options.repeat):
            for tool in bench.tools:
                costs[tool].append(tool.build(project))
        spent = {tool: statistics.median(c.seconds for c in each) for tool, each in costs.items()}
        ours = bench.cold_seconds[name] = spent[bench.relatix]

        paths = indexed_sources(project)
        small = len(paths) < _SMALL_PROJECT_FILES
        bench.compare(f"Cold index of {name}, {len(paths):,} files", spent, 1 if small else 4)
        if not small:
            peaks = {tool: max(c.peak_bytes for c in each) for tool, each in costs.items()}
            disk = {tool: tool.disk_bytes(project) for tool in bench.tools}
            bench.compare(f"Peak memory on {name}", peaks, 2, unit=megabytes)
            bench.compare(f"Disk on {name}", disk, 4, unit=megabytes)
            parsing = _parsing_seconds(project, paths)
            ratio = f"the index takes {ours / parsing:.1f}x"
            bench.table.alone(f"Parsing {name} alone, on one core", seconds(parsing), ratio)


def indexed_sources(project: Path) -> list[str]:
    with Indexer(project) as indexer:
        indexer.refresh()
        return [path for path in indexer.reader.ids_of_type("file") if classify(path) == "source"]


def _parsing_seconds(project: Path, paths: list[str]) -> float:
    started = time.process_time()
    for path in paths:
        parse(path, (project / path).read_bytes())
    return time.process_time() - started
