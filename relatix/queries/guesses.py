"""Bridges a gap in a flow with unresolved calls, supposing that each hits a method of its name.

One guess is tried before several. A name that many methods share, such as `get`, is no evidence
unless it is the goal's own, and only a compound name, such as `execute_sql`, is a stepping stone:
a plain word is too often a method of the standard library.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from relatix.graph import GraphView, Node
from relatix.queries.flow_search import FlowSearch
from relatix.queries.links import CALLABLE_TYPES, Hop, file_of, language_check

_GUESSES_A_PATH = 3
_BRIDGES = 8
_REACHED_NODES = 5_000
_MOST_NAMESAKES = 8
_COMPOUND = re.compile(r"(?!__).*(?:_|[a-z][A-Z])")

Guess = tuple[str, Hop]
"""A caller, and the hop that it may take."""


def allow_guesses(
    graph: GraphView, search: FlowSearch, starts: list[str], goals: list[str]
) -> None:
    """Give `search` the guesses that join the starts to the goals, if there are any."""

    @cache
    def rare_namesakes(name: str) -> list[Node]:
        named = graph.named(name)
        return _callables(graph, named) if len(named) <= _MOST_NAMESAKES else []

    reaching = search.distances(goals, "in", _REACHED_NODES)
    wanted = _callables(graph, goals)

    def bridging(name: str) -> list[Node]:
        own = [goal for goal in wanted if goal.props.get("name") == name]
        return own or [node for node in rare_namesakes(name) if node.id in reaching]

    def stepping(name: str) -> list[Node]:
        return rare_namesakes(name) if _COMPOUND.match(name) else []

    asked: set[str] = set()
    for _ in range(_GUESSES_A_PATH):
        reached = search.distances(starts, "out", _REACHED_NODES)
        callers = [caller for caller in reached if caller not in asked]
        asked.update(callers)
        bridges = sorted(
            (reached[caller] + reaching[hop.far], caller, hop)
            for caller, hop in _guesses(graph, callers, bridging)
        )
        if bridges:
            search.allow_guesses((caller, hop) for _, caller, hop in bridges[:_BRIDGES])
            return
        search.allow_guesses(_guesses(graph, callers, stepping))


def _guesses(
    graph: GraphView, callers: list[str], targets: Callable[[str], list[Node]]
) -> Iterator[Guess]:
    for caller in callers:
        for name, lines in graph.unresolved_calls(caller):
            for target in targets(name):
                if language_check(graph, target.props.get("language", ""))(file_of(caller)):
                    yield caller, Hop(target.id, "out", "calls", lines, True)


def _callables(graph: GraphView, node_ids: list[str]) -> list[Node]:
    return [node for node in map(graph.require, node_ids) if node.type in CALLABLE_TYPES]
