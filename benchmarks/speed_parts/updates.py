"""Catching up after one edit, from the command line and through a server."""

import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from speed_parts.bench import LARGE, Bench
from speed_parts.processes import Server, timed
from speed_parts.table import seconds

# Each edit adds a call to a function's body, after a line that occurs once. The files are a large
# one that much depends on, a middling one and a small one.
_EDITS = [
    (
        "django/db/models/query.py::QuerySet.filter",
        '        self._not_support_combined_queries("filter")\n',
        "        self.exists()\n",
        "QuerySet.exists",
    ),
    (
        "django/urls/resolvers.py::URLResolver.resolve",
        "        path = str(path)  # path may be a reverse_lazy object\n",
        "        self._populate()\n",
        "URLResolver._populate",
    ),
    (
        "django/core/handlers/base.py::BaseHandler.get_response",
        "        response = self._middleware_chain(request)\n",
        "        self.load_middleware()\n",
        "BaseHandler.load_middleware",
    ),
]
_SHARE_OF_A_COLD_INDEX = 0.02


def measure(bench: Bench) -> None:
    project = bench.indexed(LARGE)
    edited = {tool: [] for tool in bench.tools}
    unchanged = {tool: [] for tool in bench.tools}
    for symbol, line, call, _ in _EDITS:
        with edit(project / symbol.partition("::")[0], line, line + call):
            for tool in bench.tools:
                edited[tool].append(tool.update(project))
        for tool in bench.tools:
            edited[tool].append(tool.update(project))
            unchanged[tool] += [tool.update(project), tool.update(project)]
    for work, times, target in (("after one edit", edited, 5), ("with no change", unchanged, 2.5)):
        medians = {tool: statistics.median(each) for tool, each in times.items()}
        bench.compare(f"Update {work}", medians, target)

    with bench.relatix.serving(project) as server:
        spent = statistics.median(
            each for change in _EDITS * 3 for each in _edit_and_ask(server, project, *change)
        )
    work, share = "Body edit to a fresh answer over MCP", spent / bench.cold_seconds[LARGE]
    verdict = bench.table.verdict(work, "2%", share < _SHARE_OF_A_COLD_INDEX)
    bench.table.alone(work, seconds(spent), f"{share:.1%} of a cold index", verdict)


@contextmanager
def edit(path: Path, old: str, new: str) -> Iterator[None]:
    original = path.read_text()
    assert old in original, f"{path} lacks {old!r}"
    _replace(path, original.replace(old, new, 1))
    try:
        yield
    finally:
        _replace(path, original)


def _replace(path: Path, text: str) -> None:
    """As most editors save, which changes the folder as well as the file."""
    draft = path.with_name(path.name + ".draft")
    draft.write_text(text)
    draft.replace(path)


def _edit_and_ask(
    server: Server, project: Path, symbol: str, line: str, call: str, callee: str
) -> tuple[float, float]:
    def ask(expected: bool) -> None:
        reply = server.call("query_neighbors", node=symbol, direction="out", label="calls")
        assert (callee in reply) == expected, f"a stale answer: {reply}"

    ask(False)
    with edit(project / symbol.partition("::")[0], line, line + call):
        added = timed(ask, True)
    return added, timed(ask, False)
