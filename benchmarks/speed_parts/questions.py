"""The questions that both tools answer."""

import statistics
import time
from functools import partial

from relatix.graph import Node
from speed_parts.bench import LARGE, Bench, subjects
from speed_parts.processes import Server, median_of, timed
from speed_parts.table import seconds

_SYMBOLS = 60
_COMMAND_RUNS = 9
_STARTS = 9
_ROUNDS = 5

# The work, the target, then each tool's name for it with its arguments for an id or a name.
_CALLS = [
    (
        "neighbors",
        1,
        ("query_neighbors", lambda symbol: {"node": symbol, "direction": "in"}),
        ("codegraph_callers", lambda name: {"symbol": name}),
    ),
    (
        "search",
        1,
        ("search", lambda symbol: {"query": symbol.replace("::", ".").rpartition(".")[2]}),
        ("codegraph_search", lambda name: {"query": name}),
    ),
    (
        "impact",
        1,
        ("impact", lambda symbol: {"symbols": [symbol]}),
        ("codegraph_impact", lambda name: {"symbol": name}),
    ),
    (
        "explain",
        20,
        ("explain", lambda symbol: {"symbol": symbol}),
        ("codegraph_explore", lambda name: {"query": name}),
    ),
]
_SHALLOW_IMPACT = (
    "impact, only to codegraph's depth of 2",
    None,
    ("impact", lambda symbol: {"symbols": [symbol], "depth": 2}),
    ("codegraph_impact", lambda name: {"symbol": name}),
)


def measure(bench: Bench) -> None:
    project = bench.indexed(LARGE)
    symbols, _ = subjects(project, _SYMBOLS)

    def ask(tool, server: Server, call, symbol: Node) -> None:
        if tool is bench.relatix:
            (name, arguments), subject = call[2], symbol.id
        else:
            (name, arguments), subject = call[3], symbol.props["name"]
        server.call(name, **arguments(subject))

    commands = {tool: [] for tool in bench.tools}
    for symbol in symbols[:_COMMAND_RUNS]:
        for tool, times in commands.items():
            command = "show" if tool is bench.relatix else "callers"
            times.append(timed(tool.run, project, command, symbol.props["name"]))
    medians = {tool: statistics.median(times) for tool, times in commands.items()}
    bench.compare("`relatix show`, whole process", medians, 1)

    starts = {tool: [] for tool in bench.tools}
    for tool in bench.tools * _STARTS:
        started = time.perf_counter()
        with tool.serving(project) as server:
            ask(tool, server, _CALLS[0], symbols[0])
            starts[tool].append(time.perf_counter() - started)
    medians = {tool: statistics.median(times) for tool, times in starts.items()}
    bench.compare("Server start to first answer", medians, 2)

    first_search = timed(bench.relatix.run, project, "search", symbols[0].props["name"])
    bench.table.alone("The first `relatix search` after a full index", seconds(first_search))

    def medians_of(calls) -> dict:
        """Each server is asked about a symbol once for each tool, so no cache of replies helps."""
        rounds = {call: {tool: [] for tool in bench.tools} for call in calls}
        for tool in bench.tools * _ROUNDS:
            with tool.serving(project) as server:
                for call in calls:
                    rounds[call][tool].append(median_of(partial(ask, tool, server, call), symbols))
        return {
            call: {tool: statistics.median(each) for tool, each in by_tool.items()}
            for call, by_tool in rounds.items()
        }

    figures = medians_of(_CALLS)
    # In servers of its own, where the deep walk has left nothing in a cache.
    figures[_SHALLOW_IMPACT] = medians_of([*_CALLS[:2], _SHALLOW_IMPACT])[_SHALLOW_IMPACT]
    for (work, target, *_), by_tool in figures.items():
        bench.compare(f"Over MCP: {work}", by_tool, target)
