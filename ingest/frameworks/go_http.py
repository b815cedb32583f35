"""Go's `net/http`, as a server and as a client."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ingest.builder import FactsBuilder
from ingest.facts import CALL
from ingest.frameworks import reading, routes
from ingest.frameworks.http_clients import HttpClient, Request
from ingest.frameworks.reading import Call, Written
from ingest.frameworks.routes import ANY_METHOD, ROUTE_FILES, Declared, Mount, WebFramework
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile

_PACKAGE = "net/http"
_HANDLE_CALLS = frozenset({"Handle", "HandleFunc"})
_MUX = re.compile(r"net/http(\.(ServeMux|NewServeMux\(\)|DefaultServeMux))?")
_CLIENT = re.compile(r"net/http(\.(Client|DefaultClient))?|net/http/httptest(\..*Client\(\))?")
_PATTERN = re.compile(r"(?:([A-Z]+) +)?[^/ ]*(/.*?)(?:\{\$\})?")
_MAX_WRAPPED = 16
_URL_POSITIONS = {"NewRequest": 1, "NewRequestWithContext": 2}


class GoHttp(WebFramework):
    name = "net/http"

    def may_declare(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return _PACKAGE in mentioned and not mentioned.isdisjoint(_HANDLE_CALLS)

    def may_mount(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return "StripPrefix" in mentioned and self.may_declare(facts, mentioned)

    def declared(self, engine: Engine, file: SourceFile) -> Iterable[Declared]:
        for call, router in _handle_calls(engine, file):
            pattern = _PATTERN.fullmatch(reading.text(engine, call.written.argument(0)) or "")
            if pattern and _inner_mux(engine, call.written.argument(1)) is None:
                handlers = _handlers(engine, call.written.argument(1))
                yield Declared(
                    pattern[1] or ANY_METHOD, pattern[2], handlers, call.line, router, call
                )

    def derived_from(self, engine: Engine, router: Written) -> Written | None:
        """A mux that its function does not mount is the one that the function returns."""
        is_returned = router.name == "NewServeMux" and not self.mounts_of(engine, router)
        return router.nothing if is_returned else None

    def mounts(self, engine: Engine, file: SourceFile) -> Iterable[Mount]:
        for call, router in _handle_calls(engine, file):
            handler = reading.origin(engine, call.written.argument(1))
            if handler.name == "StripPrefix" and (inner := _inner_mux(engine, handler)):
                yield Mount(router, reading.text(engine, handler.argument(0)) or "", inner)


def _handlers(engine: Engine, handler: Written) -> list[str]:
    serving = reading.method_id(
        engine, engine.evaluate(handler.file, handler.position), "ServeHTTP"
    )
    return [serving] if serving else routes.handlers(engine, handler)


def _handle_calls(engine: Engine, file: SourceFile) -> Iterator[tuple[Call, Written]]:
    for call in reading.calls_named(engine, file, _HANDLE_CALLS):
        if _MUX.fullmatch(reading.outside_name(engine, call.written.callee).rpartition(".")[0]):
            yield call, reading.origin(engine, call.written.receiver)


def _inner_mux(engine: Engine, handler: Written) -> Written | None:
    """The mux that a handler is, or wraps."""
    pending = [handler]
    for written in islice(pending, _MAX_WRAPPED):
        made = reading.origin(engine, written)
        if made.name == "NewServeMux":
            return made
        if made.holder != written.holder and _makes_a_mux(engine, made):
            return made.nothing
        pending += written.arguments if written.operator == CALL else ()
    return None


def _makes_a_mux(engine: Engine, result: Written) -> bool:
    return result.file.path in engine.providers(ROUTE_FILES) and any(
        call.written.holder == result.holder
        for call in reading.calls_named(engine, result.file, ("NewServeMux",))
    )


class GoClient(HttpClient):
    name = "go"
    telling_names = frozenset({_PACKAGE, f"{_PACKAGE}/httptest"})
    request_calls = frozenset({"Get", "Head", "Post", "PostForm", *_URL_POSITIONS})

    def request(self, engine: Engine, call: Written) -> Request | None:
        if not _CLIENT.fullmatch(reading.outside_name(engine, call.callee).rpartition(".")[0]):
            return None
        position = _URL_POSITIONS.get(call.name, 0)
        method: str | None = call.name.removesuffix("Form")
        if position:
            method = reading.text(engine, call.argument(position - 1))
        url = reading.text(engine, call.argument(position))
        return Request(method, url) if url else None
