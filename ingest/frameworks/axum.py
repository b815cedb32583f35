"""axum. A router is a chain of calls, so each `route`, `nest` and `merge` is mounted by itself."""

from collections.abc import Iterable, Iterator

from ingest import facts as f
from ingest.builder import FactsBuilder
from ingest.frameworks import reading, routes
from ingest.frameworks.reading import Call, Written
from ingest.frameworks.routes import ANY_METHOD, METHODS, Declared, Mount, WebFramework
from ingest.languages.rust import inference, names
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import Instance

_DECLARING = frozenset({"route", "route_service"})
_VERBS = {**{verb: verb for verb in (*METHODS, "trace", "connect")}, "any": ANY_METHOD}
_WRAPPING = (names.SAME, names.RETURNS, names.PROJECTED, f.INSTANCE)


class Axum(WebFramework):
    name = "axum"
    mounting_calls = frozenset({"nest", "nest_service", "merge"})

    def may_declare(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return not mentioned.isdisjoint(_DECLARING)

    def may_mount(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        named = (expression[1] for expression in facts.expressions)
        return super().may_mount(facts, mentioned) and (
            "nest" in mentioned or any("router" in name.lower() for name in named)
        )

    def traces_result(self, written_type: str) -> bool:
        return "Router" in written_type

    def join(self, prefix: str, pattern: str) -> str:
        return prefix if pattern == "/" else super().join(prefix, pattern)

    def declared(self, engine: Engine, file: SourceFile) -> Iterable[Declared]:
        for call in _router_calls(engine, file, _DECLARING):
            pattern = reading.text(engine, call.written.argument(0))
            if pattern is None:
                continue
            link = call.written._replace(holder="")
            for method, handler in _methods(engine, call.written):
                inline = call if handler.operator == f.SIGNATURE else None
                handlers = routes.handlers(engine, handler)
                yield Declared(method, pattern, handlers, call.line, link, inline)

    def mounts(self, engine: Engine, file: SourceFile) -> Iterable[Mount]:
        for call, _, _ in _router_calls(engine, file, self.mounting_calls):
            prefix = "" if call.name == "merge" else reading.text(engine, call.argument(0))
            for link in _chain(engine, call.argument(-1)):
                if link.name in _DECLARING or link.name in self.mounting_calls:
                    known = reading.UNKNOWN_TEXT if prefix is None else prefix
                    yield Mount(call._replace(holder=""), known, link)


def _router_calls(engine: Engine, file: SourceFile, called: frozenset[str]) -> Iterator[Call]:
    for call in reading.calls_named(engine, file, called):
        if _is_router(engine, _receiver(call.written)):
            yield call


def _is_router(engine: Engine, written: Written) -> bool:
    value = inference.settle(engine, engine.evaluate(written.file, written.position))
    return (
        type(value) is Instance
        and value.entity.file.in_library
        and (value.entity.space, value.entity.name) == ("axum", "Router")
    )


def _receiver(call: Written) -> Written:
    callee = call.callee
    return callee.operands[0] if callee.operator == names.METHOD else call.nothing


def _chain(engine: Engine, end: Written) -> Iterator[Written]:
    """The calls that built a value, last first, through variables and functions."""
    pending, seen = [end], set()
    for written in pending:
        written = written._replace(holder="")
        if not written.position or written in seen:
            continue
        seen.add(written)
        if written.operator in _WRAPPING:
            pending += written.operands
        elif (made := reading.origin(engine, written))[:2] != written[:2]:
            # A function may add routes to a router that it is given.
            pending += [made, *[one for one in written.arguments if _is_router(engine, one)]]
        elif written.operator == f.CALL:
            yield written
            pending += written.arguments if written.callee.name == "Ok" else [_receiver(written)]


def _methods(engine: Engine, route: Written) -> Iterator[tuple[str, Written]]:
    """With their handlers, from `get(list).post(create)` or `on(MethodFilter::PUT, replace)`."""
    if route.name == "route_service":
        yield ANY_METHOD, route.argument(None)
        return
    for call in reversed(list(_chain(engine, route.argument(1)))):
        name, handler = call.name.removesuffix("_service"), call.argument(-1)
        while handler.operator == f.CALL and handler.name in ("layer", "with_state"):
            handler = _receiver(handler)
        for verb in _filtered(call.argument(0)) if name == "on" else [name]:
            if verb in _VERBS:
                yield _VERBS[verb], handler


def _filtered(written: Written) -> list[str]:
    if written.operator == f.CALL:
        return [*_filtered(_receiver(written)), *_filtered(written.argument(0))]
    return [written.name.lower()]
