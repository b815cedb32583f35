"""The questions that both tools answer."""

import statistics
import time
from functools import partial

from relatix.graph import Node
from speed_parts.bench import LARGE, Bench, subjects
from speed_parts.processes import Server, median_of, timed

_SYMBOLS = 60
_COMMAND_RUNS = 9
_STARTS = 9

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

    # Each symbol is asked about once for each tool, so no cache of replies can help.
    figures = {call[0]: {} for call in _CALLS}
    for tool in bench.tools:
        with tool.serving(project) as server:
            for call in _CALLS:
                figures[call[0]][tool] = median_of(partial(ask, tool, server, call), symbols)
    for work, target, *_ in _CALLS:
        bench.compare(f"Over MCP: {work}", figures[work], target)
