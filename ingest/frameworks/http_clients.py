"""What all HTTP clients share: matching a written URL to the project's routes."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ingest import frameworks
from ingest.builder import FactsBuilder
from ingest.facts import STRING
from ingest.frameworks import reading
from ingest.frameworks.framework import Framework
from ingest.frameworks.reading import UNKNOWN_TEXT, Written
from ingest.frameworks.routes import ANY_METHOD, ROUTE_FILES, Route, WebFramework
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.output import Output

_URL = re.compile(r"(?:(?:\w+:)?//(?P<host>[^/]*)|(?P<base>(?:\{\})+))?(?P<path>[^?#]*)")
_OWN_HOST = re.compile(r"([\w-]+|[\d.]+|.*\{\}.*|.*\.(local|localhost|internal|svc|test))(:\w+)?")
_MAX_POSSIBLE = 10


class Request(NamedTuple):
    method: str | None
    url: str


class HttpClient(Framework):
    name: str
    request_calls: frozenset[str]
    telling_names: frozenset[str]
    """The imports and calls of a file that may send requests though it spells no path."""

    def request(self, engine: Engine, call: Written) -> Request | None:
        """What a call sends, if it is this library's."""
        raise NotImplementedError

    def shares(self, facts: FactsBuilder, mentioned: set[str]) -> Iterable[str]:
        """Most calls named `get` read a table, with a key that is no path."""
        may_request = not mentioned.isdisjoint(self.request_calls) and (
            not mentioned.isdisjoint(self.telling_names)
            or any(e[0] == STRING and "/" in e[1] for e in facts.expressions)
        )
        return (f"requests {self.name}",) if may_request else ()

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        if f"requests {self.name}" not in file.facts.shares:
            return
        for call, owner, line in reading.calls_in(file, output.body, self.request_calls):
            request = self.request(engine, call)
            matches, is_proven = _match(engine, file, request) if request else ([], False)
            add = output.add_edge if is_proven else output.add_possible
            for route in matches[:_MAX_POSSIBLE]:
                add(reading.node_id(file, owner), route, "requests", line)


def under_base(base: str | None, url: str | None) -> str | None:
    """A URL as a client that has a base URL sends it."""
    if url is None or base is None or "://" in url or (base == url[:2] == UNKNOWN_TEXT):
        return url
    return f"{base.rstrip('/')}/{url.lstrip('/')}"


def relative_to(engine: Engine, base: Written, reference: Written) -> str | None:
    """A URL as `urljoin` and `new URL` make it."""
    known, path = reading.prefix(engine, base), reading.text(engine, reference)
    if path is None or "://" in path:
        return path
    if not path.startswith("/"):
        return under_base(known.rpartition("/")[0] if known.count("/") > 2 else known, path)
    url = _URL.match(known)
    return f"//{url['host']}{path}" if url and url["host"] else path


def _match(engine: Engine, file: SourceFile, request: Request) -> tuple[list[str], bool]:
    url = _URL.match(request.url)
    if url is None or not url["path"].startswith("/"):
        return [], False
    # A placeholder straight after a word is a query string, as in `/users${query}`.
    asked = _segments(re.sub(r"(?<=\w)\{\}$", "", url["path"]))
    if not set(asked) - {UNKNOWN_TEXT} and (asked or url["base"]):
        return [], False
    table = engine.remember(ROUTE_FILES, _all_routes, engine) or {}
    method = request.method and request.method.upper()
    candidates = [
        route
        for last in (*asked[-1:], None)
        for route in table.get(last, ())
        if method is None or route.method in (method, ANY_METHOD)
        if route.file is file or not route.file.facts.test
    ]
    scores = {route.id: score for route in candidates if (score := _score(route, asked))}
    highest = max(scores.values(), default=0)
    best = [id for id, score in scores.items() if score == highest]
    if best or not url["base"]:
        return best, len(best) == 1 and (not url["host"] or bool(_OWN_HOST.fullmatch(url["host"])))
    # An unknown base URL can hold a prefix too.
    tails = [r._replace(pattern="/".join(_segments(r.pattern)[-len(asked) :])) for r in candidates]
    return [route.id for route in tails if not route.takes_the_rest and _score(route, asked)], False


def _segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment]


def _score(route: Route, asked: list[str]) -> int:
    """0 for no match, and higher the more of the route is spelled out."""
    offered = _segments(route.pattern)
    if len(asked) != len(offered) and not (route.takes_the_rest and len(asked) > len(offered)):
        return 0
    literals = 0
    for own, given in zip(offered, asked, strict=False):
        if "{" not in own and "*" not in own:
            if own != given:
                return 0
            literals += 1
        elif given != UNKNOWN_TEXT:
            around = re.split(r"\{\w*\}|\*+", own)
            if not (given.startswith(around[0]) and given.endswith(around[-1])):
                return 0
    # A route made only of parameters would swallow every request.
    return literals + 1 if literals or not asked else 0


def _all_routes(engine: Engine) -> dict[str | None, list[Route]]:
    """Routes by their last segment; under None if that is a parameter."""
    table: dict[str | None, list[Route]] = {}
    for file in reading.providing_files(engine, ROUTE_FILES):
        for framework in frameworks.for_language(file.language.name):
            if isinstance(framework, WebFramework):
                for route in framework.routes(engine, file):
                    last = "".join(_segments(route.pattern)[-1:])
                    key = None if not last or "{" in last or "*" in last else last
                    table.setdefault(key, []).append(route)
    return table
