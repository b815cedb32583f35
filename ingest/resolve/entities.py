"""What a declaration's expressions come to: values, signatures, bases and ancestors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from ingest import frameworks
from ingest.budgets import MAX_ANCESTORS
from ingest.facts import DECLARED, EXTENSION, VARIABLE
from ingest.resolve.files import Entity
from ingest.resolve.values import (
    NO_BINDINGS,
    SELF,
    Bindings,
    External,
    Instance,
    Intersection,
    TypeVariable,
    Value,
    alternatives,
    type_variables,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from ingest.resolve.engine import Engine


class Layer(Struct, gc=False):
    """A class or an extension, and its type variables in terms of the class that has it."""

    entity: Entity
    bindings: Bindings
    members: dict[str, list[Entity]]


def layer_of(entity: Entity, bindings: Bindings = NO_BINDINGS) -> Layer:
    return Layer(entity, bindings, entity.file.entities(entity.body))


class Lineage(Struct, gc=False):
    layers: tuple[Layer, ...]
    """In the order in which members are looked up, starting with the class itself."""
    outside: External | None
    """A base outside the project, which may have any member."""
    files: tuple[int, ...]
    """The keys of the layers' files, under which a look-up in their members must be recorded."""


def _lineage_of(layers: tuple[Layer, ...], outside: External | None) -> Lineage:
    return Lineage(layers, outside, tuple({layer.entity.file.key for layer in layers}))


def held_value(engine: Engine, entity: Entity) -> Value | None:
    """The value of a variable, or the target of a type alias or an extension."""
    return engine.remember(entity, _held_value, engine, entity)


def _held_value(engine: Engine, entity: Entity) -> Value | None:
    engine.looked_up.add(entity.key)
    file, declarations = entity.file, entity.declarations
    held = None
    if entity.flags & DECLARED:
        held = union([engine.evaluate(file, d.value) for d in declarations if d.flags & DECLARED])
    held = held or union([engine.evaluate(file, d.value) for d in declarations])
    if entity.kind == VARIABLE:
        for variable_value in frameworks.hooks(file.language.name, "variable_value"):
            held = variable_value(engine, entity, held)
        held = file.language.variable_value(engine, entity, held)
    return held


def result_type(engine: Engine, function: Entity, overload: int) -> Value | None:
    return engine.remember(("result", function, overload), _result, engine, function, overload)


def _result(engine: Engine, function: Entity, overload: int) -> Value | None:
    engine.looked_up.add(function.key)
    return engine.evaluate(function.file, function.declarations[overload].value)


def parameter_types(engine: Engine, function: Entity, overload: int) -> tuple[Value | None, ...]:
    key = ("parameters", function, overload)
    return engine.remember(key, _parameters, engine, function, overload) or ()


def _parameters(engine: Engine, function: Entity, overload: int) -> tuple[Value | None, ...]:
    engine.looked_up.add(function.key)
    return engine.evaluate_all(function.file, function.declarations[overload].parameters)


def type_parameters(engine: Engine, entity: Entity) -> tuple[str, ...]:
    """Those written, or else those that its bases or its target leave open."""
    return engine.remember(("generic", entity), _type_parameters, engine, entity) or ()


def _type_parameters(engine: Engine, entity: Entity) -> tuple[str, ...]:
    engine.looked_up.add(entity.key)
    for declaration in entity.declarations:
        if declaration.type_parameters:
            return tuple([entity.file.expressions[p][1] for p in declaration.type_parameters])
    sources = bases(engine, entity) if entity.body else (held_value(engine, entity),)
    names = (variable.name for source in sources for variable in type_variables(source))
    return tuple(name for name in dict.fromkeys(names) if name != SELF)


def bindings_of(engine: Engine, instance: Instance) -> dict[str, Value | None]:
    if not instance.arguments:
        return {}
    return dict(zip(type_parameters(engine, instance.entity), instance.arguments, strict=False))


def bases(engine: Engine, entity: Entity) -> tuple[Value, ...]:
    return engine.remember(("bases", entity), _bases, engine, entity) or ()


def _bases(engine: Engine, entity: Entity) -> tuple[Value, ...]:
    engine.looked_up.add(entity.key)
    found: list[Value] = []
    for declaration in entity.declarations:
        for position in declaration.bases:
            for base in alternatives(upper_bound(engine.evaluate(entity.file, position))):
                found += base.members if type(base) is Intersection else (base,)
    return tuple([b for b in found if not (type(b) is Instance and b.entity is entity)])


def extensions(engine: Engine, entity: Entity) -> tuple[Layer, ...]:
    space = entity.file.language.extension_space(entity)
    if space is None:
        return ()
    return engine.remember(("extensions", entity), _extensions, engine, entity, space) or ()


def _extensions(engine: Engine, entity: Entity, space: str) -> tuple[Layer, ...]:
    layers = []
    for extension in engine.shared(space, entity.name):
        target = held_value(engine, extension) if extension.kind == EXTENSION else None
        if type(target) is Instance and target.entity is entity:
            pairs = zip(target.arguments, type_parameters(engine, entity), strict=False)
            renamed = {
                a.name: TypeVariable(own, a.bound) for a, own in pairs if type(a) is TypeVariable
            }
            layers.append(layer_of(extension, renamed))
    return tuple(layers)


def lineage(engine: Engine, entity: Entity) -> Lineage:
    found = engine.remember(("lineage", entity), _lineage, engine, entity)
    return found or _lineage_of((layer_of(entity),), None)


def _lineage(engine: Engine, entity: Entity) -> Lineage:
    own = [layer_of(entity), *extensions(engine, entity)]
    inherited: dict[Entity, Layer] = {}
    outside = None
    for layer in own:
        for declared in bases(engine, layer.entity):
            base = declared.substitute(layer.bindings) if layer.bindings else declared
            if type(base) is External:
                outside = outside or base
            elif type(base) is Instance:
                theirs = lineage(engine, base.entity)
                outside = outside or theirs.outside
                bindings = bindings_of(engine, base)
                for ancestor in theirs.layers:
                    # A shared ancestor goes after all that extend it, with its first bindings.
                    earlier = inherited.pop(ancestor.entity, None)
                    if earlier and earlier.bindings:
                        ancestor = earlier
                    elif bindings:
                        ancestor = layer_of(
                            ancestor.entity, rebind(ancestor, base.entity, bindings)
                        )
                    inherited[ancestor.entity] = ancestor
    for layer in own:
        inherited.pop(layer.entity, None)
    return _lineage_of((*own, *inherited.values())[:MAX_ANCESTORS], outside)


def rebind(layer: Layer, root: Entity, bindings: Bindings) -> Bindings:
    """A layer's bindings, given those of the class `root` whose lineage it is in."""
    if layer.entity is root:
        return bindings
    if not bindings:
        return layer.bindings
    return {name: value and value.substitute(bindings) for name, value in layer.bindings.items()}


def as_ancestor(engine: Engine, instance: Instance, ancestor: Entity) -> Instance | None:
    """An instance seen as one of its ancestors, or None if that is not one."""
    if instance.entity is ancestor:
        return instance
    for layer in lineage(engine, instance.entity).layers:
        if layer.entity is ancestor:
            bindings = rebind(layer, instance.entity, bindings_of(engine, instance))
            names = type_parameters(engine, ancestor)
            return Instance(ancestor, tuple([bindings.get(name) for name in names]))
    return None
