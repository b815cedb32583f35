"""Finds routes by `GET /users/{id}`, by a framework's own spelling of it, or by a real URL."""

import re

from relatix.graph import GraphView

_ROUTE = re.compile(r"(?:([A-Za-z]+|\*) +)?(?:https?://[^/\s]+)?(/\S*)")
_PARAMETER = re.compile(r"\{.*\}|<.*>|\[.*\]|:.+")
_ANY_METHOD = {"ANY", "ALL", "*"}
_PLACEHOLDER = "{}"


def routes_matching(graph: GraphView, text: str) -> list[str]:
    """The routes that have the pattern, else serve the URL, else end so below a router's prefix."""
    match = _ROUTE.fullmatch(text)
    if not match:
        return []
    method, pattern = (match[1] or "*").upper(), match[2].partition("?")[0]
    if exact := graph.named(f"{method} {pattern}"):
        return exact
    wanted = _segments(pattern)
    routes = {
        route.id: _segments(route.props.get("pattern", ""))
        for route in graph.find(type="route")
        if method in _ANY_METHOD or route.props.get("method") in {method, *_ANY_METHOD}
    }
    same = [route for route, segments in routes.items() if segments == wanted]
    serving = [route for route, segments in routes.items() if _serves(segments, wanted)]
    # Routers try a fixed segment before a parameter.
    fewest = min((routes[route].count(_PLACEHOLDER) for route in serving), default=0)
    return (
        same
        or [route for route in serving if routes[route].count(_PLACEHOLDER) == fewest]
        or [route for route, segments in routes.items() if segments[-len(wanted) :] == wanted]
    )


def _segments(pattern: str) -> list[str]:
    parts = pattern.strip("/").split("/")
    return [_PLACEHOLDER if _PARAMETER.fullmatch(part) else part for part in parts]


def _serves(route: list[str], url: list[str]) -> bool:
    return len(route) == len(url) and all(
        own == given or (own == _PLACEHOLDER and given)
        for own, given in zip(route, url, strict=True)
    )
