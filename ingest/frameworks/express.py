"""Express: routes, `route()` chains, and routers mounted with `use`."""

import re
from collections.abc import Iterable

from ingest.builder import FactsBuilder
from ingest.facts import SIGNATURE
from ingest.frameworks import reading, routes, scripts
from ingest.frameworks.reading import Written
from ingest.frameworks.routes import ANY_METHOD, METHODS, Declared, Mount, WebFramework
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import Function

_ROUTE_CALLS = frozenset({*METHODS, "all"})
_CHAINING = _ROUTE_CALLS | {"use"}
_ROUTER = re.compile(r"express(\(\)|\.(Router|Express|Application|IRouter)\b).*")


class Express(WebFramework):
    name = "express"

    def may_declare(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return not mentioned.isdisjoint(_ROUTE_CALLS) and (
            "route" in mentioned or routes.calls_with_path(facts, _ROUTE_CALLS, 2)
        )

    def may_mount(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return "express" in mentioned or (
            "use" in mentioned and routes.calls_with_path(facts, frozenset({"use"}), 2)
        )

    def as_router(self, engine: Engine, written: Written) -> Written | None:
        return _router(engine, written)

    def declared(self, engine: Engine, file: SourceFile) -> Iterable[Declared]:
        for call in reading.calls_named(engine, file, _ROUTE_CALLS):
            written = call.written
            router = _router(engine, written.receiver)
            if router is None and _looks_like_a_route(engine, written):
                router = self.handed_router(engine, written)
            if router is None:
                continue
            if router.name == "route":
                paths, router = router.argument(0), _router(engine, router.receiver)
            elif len(written.arguments) > 1:
                paths = written.argument(0)
            else:
                continue  # `app.get("port")` reads a setting.
            method = ANY_METHOD if written.name == "all" else written.name
            last = reading.items(engine, written.argument(-1))[-1:]
            handlers = [id for handler in last for id in routes.handlers(engine, handler)]
            for pattern in reading.texts(engine, paths):
                yield Declared(method, pattern, handlers, call.line, router, call)

    def join(self, prefix: str, pattern: str) -> str:
        return super().join(prefix, "" if prefix and pattern == "/" else pattern)

    def mounts(self, engine: Engine, file: SourceFile) -> Iterable[Mount]:
        for call, _, _ in reading.calls_named(engine, file, ("use",)):
            parent = _router(engine, call.receiver) or self.handed_router(engine, call)
            prefixes = reading.texts(engine, call.argument(0)) or [""]
            for argument in call.arguments:
                for item in reading.items(engine, argument):
                    if (child := _router(engine, item)) and child != parent:
                        yield from (Mount(parent, prefix, child) for prefix in prefixes)


def _looks_like_a_route(engine: Engine, call: Written) -> bool:
    """A path, then a function."""
    last = call.argument(-1)
    return (
        not call.receiver.position
        and len(call.arguments) > 1
        and (reading.text(engine, call.argument(0)) or "").startswith("/")
        and (last.operator == SIGNATURE or bool(routes.handlers(engine, last)))
    )


def _router(engine: Engine, written: Written) -> Written | None:
    """The router behind a value; `use`, `get` and the like return the one they are called on."""
    if type(engine.refer(written.file, written.position)) is Function:
        return None
    made = scripts.origin(engine, written)
    if not _ROUTER.fullmatch(reading.outside_name(engine, made)):
        return None
    for _ in made.file.expressions:  # No chain is longer, unless it is a cycle.
        if made.name not in _CHAINING or not made.receiver.position:
            break
        made = scripts.origin(engine, made.receiver)
    return made
