"""Finds routes by `GET /users/{id}`, by a framework's own spelling of it, or by a real URL."""

import re

from relatix.graph import GraphView, Node

_ROUTE = re.compile(r"(?:([A-Za-z]+|\*) +)?(?:https?://[^/\s]+)?(/\S*)")
_PARAMETER = re.compile(r"\{.*\}|<.*>|\[.*\]|:.+|\*\w*|\*\*")
_ANY_METHOD = {"ANY", "ALL", "*"}
_PLACEHOLDER = "{}"
_FALLBACK, _ENDS_SO, _SERVES, _SAME = range(4)


def routes_matching(graph: GraphView, text: str) -> list[str]:
    """The routes that have the pattern, else serve the URL, else end so below a router's prefix."""
    match = _ROUTE.fullmatch(text)
    if not match:
        return []
    method, pattern = (match[1] or "*").upper(), match[2].partition("?")[0]
    if exact := graph.named(f"{method} {pattern}"):
        return exact
    wanted = _segments(pattern)
    routes = [
        route
        for route in graph.find(type="route")
        if method in _ANY_METHOD or route.props.get("method") in {method, *_ANY_METHOD}
    ]
    ranked = [(rank, route.id) for route in routes if (rank := _fit(route, wanted))]
    best = max((rank for rank, _ in ranked), default=None)
    return [route_id for rank, route_id in ranked if rank == best]


def _fit(route: Node, wanted: list[str]) -> tuple[int, ...]:
    """Higher for a better match, and empty for none."""
    own = _segments(route.props.get("pattern", ""))
    catch_all = route.props.get("catch_all") == "true"
    if own == wanted:
        return (_SAME,)
    if _serves(own, wanted, catch_all):
        # Routers try a fixed segment before a parameter, and a parameter before a catch-all.
        fixed = len(own) - own.count(_PLACEHOLDER)
        return (_FALLBACK,) if catch_all and not fixed else (_SERVES, fixed, not catch_all)
    return (_ENDS_SO,) if own[-len(wanted) :] == wanted else ()


def _segments(pattern: str) -> list[str]:
    parts = pattern.strip("/").split("/")
    return [_PLACEHOLDER if _PARAMETER.fullmatch(part) else part for part in parts]


def _serves(route: list[str], url: list[str], catch_all: bool) -> bool:
    fits = len(url) >= len(route) if catch_all else len(url) == len(route)
    return fits and all(
        own == given or (own == _PLACEHOLDER and given)
        for own, given in zip(route, url, strict=False)
    )
