"""The Linux kernel under a memory cap, against a tenth of it."""

import os
import shutil
import statistics
from functools import partial
from itertools import islice
from pathlib import Path

from corpora import fetch

from speed_parts.bench import Bench, subjects
from speed_parts.cold import indexed_sources
from speed_parts.processes import median_of, timed
from speed_parts.table import megabytes, seconds
from speed_parts.updates import edit

KERNEL = "linux-6.1"
MEMORY_CAP_BYTES = 4e9
_MOST_SLOWDOWN = 1.5
_COLUMNS = ("Linux", "Figure", "Target")


def measure(bench: Bench) -> None:
    tenth = _index_and_ask(bench, "A tenth", every=10)
    if not bench.options.tenth:
        ratio = _index_and_ask(bench, "The whole", every=1) / tenth
        work = "Time for each megabyte, whole against tenth"
        verdict = bench.table.verdict(work, f"{_MOST_SLOWDOWN}x", ratio <= _MOST_SLOWDOWN)
        bench.table.row(_COLUMNS, work, f"{ratio:.2f}x", verdict)


def _index_and_ask(bench: Bench, part: str, every: int) -> float:
    """Gives the seconds that the cold index takes for each megabyte."""

    def row(work: str, figure: str, verdict: str = "") -> None:
        bench.table.row(_COLUMNS, f"{part}: {work}", figure, verdict)

    project = _copy_part(fetch(KERNEL), bench.scratch / f"linux-{every}", every)
    cost = bench.relatix.build(project, MEMORY_CAP_BYTES)
    paths = indexed_sources(project)
    size = sum((project / path).stat().st_size for path in paths)
    row(f"cold index of {len(paths):,} files, {megabytes(size)}", seconds(cost.seconds))
    row("peak memory", megabytes(cost.peak_bytes), "4 GB: met")
    row("disk", megabytes(bench.relatix.disk_bytes(project)))
    row("`relatix index` with no change", seconds(bench.relatix.update(project)))

    symbols, hub = subjects(project, 20)
    for command in (["search", hub.props["name"]], ["overview"]):
        first, second = (seconds(timed(bench.relatix.run, project, *command)) for _ in range(2))
        row(f"`relatix {command[0]}`", f"{second}; the first {first}")
    with bench.relatix.serving(project) as server:

        def neighbors(symbol) -> str:
            return server.call("query_neighbors", node=symbol.id)

        row("first answer of a server", seconds(timed(neighbors, symbols[0])))
        questions = {
            "neighbors": neighbors,
            "search": lambda symbol: server.call("search", query=symbol.props["name"]),
            "explain": lambda symbol: server.call("explain", symbol=symbol.id),
            "impact": lambda symbol: server.call("impact", symbols=[symbol.id]),
        }
        for name, ask in questions.items():
            row(name, f"{seconds(median_of(ask, symbols))}; on a hub {seconds(timed(ask, hub))}")
        edits = []
        in_bodies = (s for s in symbols if b"\n{\n" in (project / s.props["path"]).read_bytes())
        for symbol in islice(in_bodies, 5):
            with edit(project / symbol.props["path"], "\n{\n", "\n{\n\tschedule();\n"):
                edits.append(timed(partial(neighbors, symbol)))
            neighbors(symbol)
        row("body edit to a fresh answer", seconds(statistics.median(edits)))
    return cost.seconds / (size / 1e6)


def _copy_part(source: Path, target: Path, every: int) -> Path:
    """One folder in `every`, and all of `include/`, without which little would resolve."""
    folders = sorted(
        (Path(folder).relative_to(source), names) for folder, _, names in os.walk(source)
    )
    for number, (folder, names) in enumerate(folders):
        if number % every == 0 or folder.parts[:1] == ("include",):
            (target / folder).mkdir(parents=True, exist_ok=True)
            # Debian's copy of the top ignore file hides everything.
            for name in set(names) - {".gitignore"}:
                shutil.copy(source / folder / name, target / folder / name, follow_symlinks=False)
    return target
