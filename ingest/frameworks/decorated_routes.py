"""What FastAPI and Flask share: routes as decorators that are methods of a router."""

import re
from collections.abc import Iterable

from ingest import facts as f
from ingest.builder import FactsBuilder
from ingest.frameworks import reading, routes
from ingest.frameworks.reading import Written
from ingest.frameworks.routes import Declared, WebFramework
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile


class DecoratedRoutes(WebFramework):
    packages: tuple[str, ...]
    router_classes: frozenset[str]
    decorator_names: frozenset[str]
    adding_call: str
    """The plain call that does what a decorator does."""

    def added_handlers(self, engine: Engine, call: Written) -> dict[str, list[str]]:
        """The handlers of an `adding_call`, by method; under "" if the call names the methods."""
        raise NotImplementedError

    def as_router(self, engine: Engine, written: Written) -> Written | None:
        package, _, name = reading.outside_name(engine, written).partition(".")
        is_router = package in self.packages and not self.router_classes.isdisjoint(
            re.findall(r"\w+", name)
        )
        return reading.origin(engine, written) if is_router else None

    def router_of(self, engine: Engine, call: Written) -> Written | None:
        return self.as_router(engine, call.receiver) or self.handed_router(engine, call)

    def may_mount(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return super().may_mount(facts, mentioned) or not mentioned.isdisjoint(self.router_classes)

    def may_declare(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return self.adding_call in mentioned or (
            not mentioned.isdisjoint(self.decorator_names)
            and any(
                facts.expressions[decorator][1] in self.decorator_names
                and not _patches_a_name(facts, decorator)
                for declaration in facts.declarations
                for decorator in declaration.decorators
            )
        )

    def declared(self, engine: Engine, file: SourceFile) -> Iterable[Declared]:
        decorated: dict[tuple[str, int], str] = {
            (entity.declarations[0].symbol, decorator.position): entity.id
            for entity in reading.own_entities(file)
            for decorator in reading.decorators(entity)
        }
        names = self.decorator_names | {self.adding_call}
        for call, owner, line in reading.calls_named(engine, file, names):
            handler = decorated.get((owner, call.position))
            if handler is None and call.name != self.adding_call:
                continue
            router = self.router_of(engine, call)
            pattern = reading.text(engine, call.argument(0, "path", "rule"))
            if router is None or pattern is None:
                continue
            by_method = {"": [handler]} if handler else self.added_handlers(engine, call)
            for method, handlers in by_method.items():
                for one in [method] if method else _methods(engine, call):
                    yield Declared(one, pattern, handlers, line, router)


def _patches_a_name(facts: FactsBuilder, decorator: int) -> bool:
    """`@mock.patch("a.b")` fills test suites, and its text is no path."""
    _, name, _, *arguments = facts.expressions[decorator]
    first = facts.expressions[arguments[0]] if arguments else (f.UNKNOWN, "")
    return bool(name == "patch" and first[0] == f.STRING and first[1][:1] not in "/{")


def _methods(engine: Engine, call: Written) -> list[str]:
    if call.name in (*routes.METHODS, "trace", "websocket"):
        return [call.name]
    return reading.texts(engine, call.argument(None, "methods")) or ["GET"]
