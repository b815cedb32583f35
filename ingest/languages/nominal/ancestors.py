"""Operators that look up a class's ancestry."""

from collections.abc import Sequence

from ingest import facts as f
from ingest.facts import Expression
from ingest.resolve import entities
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import (
    External,
    Function,
    Instance,
    Value,
    class_of,
    substitute_all,
    upper_bound,
)


def common(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    known = [value for value in engine.evaluate_all(file, e[2:]) if value is not None]
    instances = [one for one in map(upper_bound, known) if type(one) is Instance]
    if not instances:
        return known[0] if known else None
    first, *others = instances
    for layer in entities.lineage(engine, first.entity).layers:
        if all(entities.as_ancestor(engine, other, layer.entity) for other in others):
            return entities.as_ancestor(engine, first, layer.entity)
    return None


def base_class(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    base = engine.evaluate(file, e[2])
    if type(base) is Instance and base.entity.flags & f.INTERFACE:
        return External("Object")
    return class_of(base)


def overridden(engine: Engine, method: Entity, inherited: Sequence[Function]) -> list[Entity]:
    """For each overload, the nearest inherited method with the same parameters."""
    found = []
    for own in _overridable(engine, Function(method)):
        for function in inherited:
            if any(_same_parameters(own, other) for other in _overridable(engine, function)):
                found.append(function.entity)
                break
    return found


def _overridable(engine: Engine, function: Function) -> list[tuple[Value | None, ...]]:
    return [
        substitute_all(entities.parameter_types(engine, function.entity, number), function.bindings)
        for number, declaration in enumerate(function.entity.declarations)
        if not declaration.flags & f.PRIVATE
    ]


def _same_parameters(own: Sequence[Value | None], other: Sequence[Value | None]) -> bool:
    if len(own) != len(other):
        return False
    pairs = zip(map(_erased, own), map(_erased, other), strict=True)
    return all(one == two or not (one and two) for one, two in pairs)


def _erased(type_: Value | None) -> str:
    """The simple name of a type, which is alike however it was imported."""
    if type(type_) is External:
        return type_.name.rpartition(".")[2]
    return type_.entity.name if type(type_) is Instance else ""
