"""Spring MVC and WebFlux: annotated controllers."""

from collections.abc import Iterable

from ingest import facts as f
from ingest.builder import FactsBuilder
from ingest.frameworks import reading
from ingest.frameworks.reading import Written
from ingest.frameworks.routes import ANY_METHOD, MAIN_METHODS, METHODS, Declared, WebFramework
from ingest.languages.nominal.vocabulary import IMPORTED
from ingest.resolve import entities
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile

_PACKAGE = "org.springframework.web.bind.annotation"
_MAPPINGS = {"RequestMapping": ""} | {f"{name.title()}Mapping": name for name in MAIN_METHODS}


class Spring(WebFramework):
    name = "spring"

    def may_declare(self, facts: FactsBuilder, mentioned: set[str]) -> bool:
        return not mentioned.isdisjoint(_MAPPINGS) and any(
            e[0] == IMPORTED and e[1].startswith(_PACKAGE) for e in facts.expressions
        )

    def declared(self, engine: Engine, file: SourceFile) -> Iterable[Declared]:
        lines = reading.symbol_lines(engine, file)
        for controller in reading.own_entities(file):
            # A Feign client is annotated alike, but it sends the requests.
            marks = [call.name for call in reading.decorators(controller)]
            if controller.kind != f.CLASS or "FeignClient" in marks:
                continue
            prefixes = _class_paths(engine, controller)
            for handler in engine.listing(file, controller.body):
                for call in _mappings(handler) if handler.kind == f.FUNCTION else ():
                    for prefix in prefixes or [""]:
                        for path in _paths(engine, call):
                            pattern = self.join(prefix, path)
                            for method in _methods(engine, call):
                                yield Declared(method, pattern, [handler.id], lines[handler.id])


def _class_paths(engine: Engine, controller: Entity) -> list[str]:
    """Those of the nearest class or interface that has any."""
    for layer in entities.lineage(engine, controller).layers:
        engine.looked_up.add(layer.entity.key)
        if calls := _mappings(layer.entity):
            return [path for call in calls for path in _paths(engine, call)]
    return []


def _mappings(entity: Entity) -> list[Written]:
    return [call for call in reading.decorators(entity) if call.name in _MAPPINGS and entity.id]


def _paths(engine: Engine, call: Written) -> list[str]:
    return reading.prefixes(engine, call.argument(0, "value", "path"))


def _methods(engine: Engine, call: Written) -> list[str]:
    named = [item.name for item in reading.items(engine, call.argument(None, "method"))]
    known = [name for name in (_MAPPINGS[call.name], *named) if name.lower() in METHODS]
    return known or [ANY_METHOD]
