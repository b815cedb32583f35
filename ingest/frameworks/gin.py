"""gin: routes and groups, which are often handed to a function that fills them."""

from collections.abc import Iterable

from ingest.builder import FactsBuilder
from ingest.frameworks import reading, routes
from ingest.frameworks.reading import Written
from ingest.frameworks.routes import METHODS, Declared, Mount, WebFramework
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import Function

_PACKAGE = "github.com/gin-gonic/gin"
_ROUTE_CALLS = frozenset({*map(str.upper, METHODS), "Any", "Handle"})
_ROUTER_TYPES = ("Engine", "RouterGroup", "IRouter", "IRoutes", "New()", "Default()")


class Gin(WebFramework):
    name = "gin"

    def may_declare(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return not mentioned.isdisjoint(_ROUTE_CALLS - {"Any", "Handle"}) or (
            _PACKAGE in mentioned and not mentioned.isdisjoint(_ROUTE_CALLS)
        )

    def may_mount(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return _PACKAGE in mentioned and (
            "Group" in mentioned or any(e[1] in _ROUTER_TYPES for e in facts.expressions)
        )

    def declared(self, engine: Engine, file: SourceFile) -> Iterable[Declared]:
        for call in reading.calls_named(engine, file, _ROUTE_CALLS):
            written = call.written
            names_method = written.name == "Handle"
            method = reading.text(engine, written.argument(0)) if names_method else written.name
            pattern = reading.text(engine, written.argument(int(names_method)))
            if method and pattern is not None and _is_router(engine, written.receiver):
                handlers = routes.handlers(engine, call.written.argument(-1))
                router = reading.origin(engine, written.receiver)
                yield Declared(method, pattern, handlers, call.line, router, call)

    def own_prefix(self, engine: Engine, router: Written) -> str:
        return reading.prefix(engine, router.argument(0)) if router.name == "Group" else ""

    def derived_from(self, engine: Engine, router: Written) -> Written | None:
        is_derived = router.name in ("Group", "Use", *_ROUTE_CALLS)
        return reading.origin(engine, router.receiver) if is_derived else None

    def mounts(self, engine: Engine, file: SourceFile) -> Iterable[Mount]:
        for call, _, _ in reading.calls_named(engine, file, None):
            callee = engine.refer(file, call.callee.position)
            if type(callee) is not Function:
                continue
            engine.looked_up.add(callee.entity.key)
            declaration = callee.entity.declarations[0]
            for argument, parameter in zip(call.arguments, declaration.parameters, strict=False):
                if _is_router(engine, argument):
                    inside = Written(callee.entity.file, parameter, declaration.symbol)
                    yield Mount(reading.origin(engine, argument), "", inside)


def _is_router(engine: Engine, written: Written) -> bool:
    name = reading.outside_name(engine, written)
    return name.startswith(tuple(f"{_PACKAGE}.{type}" for type in _ROUTER_TYPES))
