"""A named type's fields and methods, its own and those promoted from what it embeds."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ingest import facts as f
from ingest.budgets import MAX_ANCESTORS
from ingest.languages.go import names
from ingest.languages.go.packages import can_name
from ingest.resolve import entities, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import (
    Bindings,
    External,
    Function,
    Instance,
    Slot,
    Value,
    alternatives,
    union,
    upper_bound,
)


class Layer(NamedTuple):
    """A type whose members another type has."""

    depth: int
    entity: Entity
    bindings: Bindings
    with_methods: bool
    """False for the `B` of `type A B`, which gives only its fields."""


class Layers(NamedTuple):
    inside: list[Layer]
    outside: list[External]


def underlying(engine: Engine, value: Value | None) -> Value | None:
    """What a named type is made of; a struct or an interface stands for itself."""
    for _ in range(MAX_ANCESTORS):
        value = upper_bound(value)
        made_of = _made_of(engine, value) if type(value) is Instance else None
        if made_of is None:
            break
        value = made_of
    return value


def _made_of(engine: Engine, named: Instance) -> Value | None:
    for entity in engine.declared(named.entity.file, named.entity.body, names.UNDERLYING):
        return engine.read(Slot(entity, entities.bindings_of(engine, named)))
    return None


def embedded(engine: Engine, entity: Entity) -> tuple[Value, ...]:
    for holder in engine.declared(entity.file, entity.body, names.EMBEDDED):
        return entities.bases(engine, holder)
    return ()


def select(engine: Engine, named: Instance, name: str) -> Value | None:
    found = engine.remember(("go member", named.entity, name), _select, engine, named.entity, name)
    if not named.arguments:
        return found
    bindings = entities.bindings_of(engine, named)
    return union([_bound(one, bindings) for one in alternatives(found)])


def _bound(member: Value, bindings: Bindings) -> Value:
    if type(member) is Function or type(member) is Slot:
        own = {name: v and v.substitute(bindings) for name, v in member.bindings.items()}
        return type(member)(member.entity, {**bindings, **own})
    return member


def _select(engine: Engine, entity: Entity, name: str) -> Value | None:
    """Two at one depth would not compile together, so they are variants for different builds."""
    inside, outside = layers(engine, entity)
    open_to_it = [layer for layer in inside if can_name(entity.file, name, layer.entity.file)]
    for _, at_one_depth in groupby(open_to_it, attrgetter("depth")):
        if found := union([_in_layer(engine, layer, name) for layer in at_one_depth]):
            return found
    return External(f"{outside[0].name}.{name}") if outside else None


def _in_layer(engine: Engine, layer: Layer, name: str) -> Value | None:
    declared = [e for place in _places(engine, layer) for e in engine.declared(*place, name)]
    return members.value_of(engine, declared, f.ANY_MEANING, layer.bindings) if declared else None


def method_set(engine: Engine, entity: Entity) -> dict[str, list[Entity]]:
    """By name; several for one name are variants for different builds."""
    return engine.remember(("go methods", entity), _method_set, engine, entity) or {}


def _method_set(engine: Engine, entity: Entity) -> dict[str, list[Entity]]:
    found: dict[str, list[Entity]] = {}
    for layer in reversed(layers(engine, entity).inside):
        own: dict[str, list[Entity]] = {}
        for place in _places(engine, layer):
            for member in engine.listing(*place):
                own.setdefault(member.name, []).append(member)
        found.update(own)
    return {name: same for name, same in found.items() if same[0].kind == f.FUNCTION}


def _places(engine: Engine, layer: Layer) -> Iterator[tuple[SourceFile, str]]:
    entity = layer.entity
    yield entity.file, entity.body
    if layer.with_methods and entity.space.startswith(f.SHARED) and not entity.flags & f.INTERFACE:
        space = names.method_space(entity.space, entity.name)
        if entity.file.in_library:
            yield entity.file, space
        for path in engine.providers(space):
            if file := engine.file(path):
                yield file, space


def layers(engine: Engine, entity: Entity) -> Layers:
    """The type and all that it embeds, the shallowest first."""
    return engine.remember(("go layers", entity), _layers, engine, entity) or Layers([], [])


def _layers(engine: Engine, entity: Entity) -> Layers:
    engine.looked_up.add(entity.key)
    inside = [Layer(0, entity, {}, True)]
    seen = {entity}
    outside = []
    for layer in inside:
        made_of = _made_of(engine, Instance(layer.entity))
        for part in alternatives(made_of) or embedded(engine, layer.entity):
            if type(part) is External:
                outside.append(part)
            elif type(part) is Instance and part.entity not in seen and len(seen) < MAX_ANCESTORS:
                seen.add(part.entity)
                engine.looked_up.add(part.entity.key)
                given = entities.bindings_of(engine, part).items()
                bindings = {name: v and v.substitute(layer.bindings) for name, v in given}
                depth = layer.depth + (made_of is None)
                inside.append(Layer(depth, part.entity, bindings, made_of is None))
    inside.sort(key=attrgetter("depth"))
    return Layers(inside, outside)
