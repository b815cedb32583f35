"""NestJS: controllers, under the application's global prefix."""

import posixpath
from collections.abc import Iterable

from ingest import facts as f
from ingest.builder import FactsBuilder
from ingest.frameworks import reading, scripts
from ingest.frameworks.reading import Written
from ingest.frameworks.routes import ANY_METHOD, METHODS, Declared, WebFramework
from ingest.languages.typescript.manifests import contains
from ingest.languages.typescript.vocabulary import OBJECT
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile

_PACKAGE = "@nestjs/common"
_METHODS = {method.title(): method for method in METHODS} | {"All": ANY_METHOD, "Sse": "get"}


class NestJs(WebFramework):
    name = "nestjs"

    def may_declare(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return _PACKAGE in mentioned and "Controller" in mentioned

    def may_mount(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return "@nestjs/core" in mentioned and "create" in mentioned

    def declared(self, engine: Engine, file: SourceFile) -> Iterable[Declared]:
        lines = reading.symbol_lines(engine, file)
        outer = self._global_prefix(engine, file)
        for controller in reading.own_entities(file):
            for name, marker in _decorators(engine, controller):
                if name != "Controller" or controller.kind != f.CLASS:
                    continue
                written = marker.argument(0)
                if reading.origin(engine, written).operator == OBJECT:
                    written = scripts.field(engine, written, "path")
                for prefix in reading.prefixes(engine, written):
                    yield from self._routes(engine, controller, self.join(outer, prefix), lines)

    def _routes(
        self, engine: Engine, controller: Entity, prefix: str, lines: dict[str, int]
    ) -> Iterable[Declared]:
        for handler in engine.listing(controller.file, controller.body):
            for name, call in _decorators(engine, handler):
                for path in reading.prefixes(engine, call.argument(0)) if name in _METHODS else ():
                    pattern = self.join(prefix, path.strip("/"))
                    yield Declared(_METHODS[name], pattern, [handler.id], lines[handler.id])

    def _global_prefix(self, engine: Engine, controller: SourceFile) -> str:
        """That of the application whose start-up file is nearest."""
        above = [
            file
            for file in self.mounting_files(engine)
            if not file.facts.test and contains(posixpath.dirname(file.path), controller.path)
        ]
        if file := max(above, key=lambda file: file.path.count("/"), default=None):
            for call, _, _ in reading.calls_named(engine, file, ("setGlobalPrefix",)):
                return reading.prefix(engine, call.argument(0))
        return ""


def _decorators(engine: Engine, entity: Entity) -> Iterable[tuple[str, Written]]:
    for call in reading.decorators(entity) if entity.id else ():
        package, _, name = reading.outside_name(engine, call.callee).rpartition(".")
        if package == _PACKAGE:
            yield name, call
