"""What Rust's own operators evaluate to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.rust import impls, inference, modules, names
from ingest.languages.rust.methods import Lookup
from ingest.languages.rust.values import Constraint, Projection
from ingest.resolve import entities, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import (
    Class,
    Function,
    Instance,
    Signature,
    Slot,
    Space,
    Tuple,
    Union,
    Value,
    alternatives,
    instance,
    type_variables,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from ingest.language import Operator


def _method(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    receiver = engine.evaluate(file, e[2])
    lookup = Lookup(engine, file, e[1], e[3], e[4])
    if type(receiver) is Union:
        return union([lookup.method(member) for member in receiver.members])
    return lookup.method(receiver) if receiver else None


def _associated(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    trait = engine.evaluate(file, e[5])
    lookup = Lookup(engine, file, e[1], e[3], e[4], True, impls.head_of(trait))
    found = [
        members.find(engine, owner, e[1], f.AS_CALLEE)
        if isinstance(owner, Space | modules.OutsideModule)
        else lookup.associated(owner)
        for owner in alternatives(engine.evaluate(file, e[2]))
    ]
    return union(found) or (lookup.associated(trait) if trait else None)


def _field(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    name = e[1]
    for step in inference.derefs(engine, engine.evaluate(file, e[2])):
        if type(step) is Tuple:
            return next((item for at, item in enumerate(step.items) if str(at) == name), None)
        if type(step) is Instance:
            field = impls.own_member(engine, step.entity, name, f.AS_VALUE)
            if field is not None and field.kind == f.VARIABLE:
                return Slot(field, entities.bindings_of(engine, step))
    return None


def _payload(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    named = engine.evaluate(file, e[2])
    shape = named.instance if type(named) is Class else named
    if type(shape) is not Instance:
        return None
    field = impls.own_member(engine, shape.entity, e[1], f.AS_VALUE)
    if field is None:
        return None
    if not type_variables(entities.held_value(engine, field)):
        return Slot(field)
    head = impls.head_of(inference.settle(engine, shape))
    for step in inference.derefs(engine, engine.evaluate(file, e[3])):
        if type(step) is Instance and step.entity is head:
            return Slot(field, entities.bindings_of(engine, step))
    return Slot(field)


def _projection(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    of = engine.evaluate(file, e[2])
    return of and Projection(of.instance if type(of) is Class else of, e[1])


def _pointee(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """One star may only undo a reference, so it passes only the library's pointers."""
    value = inference.settle(engine, engine.evaluate(file, e[2]))
    if value is None or (e[1] == "*" and not impls.is_foreign(impls.head_of(value))):
        return value
    return inference.pointee(engine, value) or value


def _callable(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    value = engine.evaluate(file, e[2])
    if type(value) is Function or type(value) is Union:
        return value
    steps = map(upper_bound, inference.derefs(engine, value))
    return next((step for step in steps if type(step) is Signature), None)


def _same(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    merged = None
    for position in e[2:]:
        merged = inference.merge(engine, merged, engine.evaluate(file, position))
    return merged


def _filled(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    collection = engine.evaluate(file, e[3])
    if type(collection) is not Instance or not collection.entity.file.in_library:
        return collection
    *keys, item = collection.arguments or (None,)
    if not inference.is_vague(item):
        return collection
    return instance(collection.entity, (*keys, engine.evaluate(file, e[2])))


OPERATORS: dict[int, Operator] = {
    names.PATH_START: modules.path_start,
    names.NAMESPACE: modules.namespace,
    names.GLOB: modules.glob,
    names.USED: modules.used,
    names.MACRO: modules.macro,
    names.METHOD: _method,
    names.ASSOCIATED: _associated,
    names.FIELD: _field,
    names.PAYLOAD: _payload,
    names.PROJECTION: _projection,
    names.PROJECTED: lambda engine, file, e: inference.project(
        engine, engine.evaluate(file, e[2]), e[1]
    ),
    names.CONSTRAINT: lambda engine, file, e: Constraint(e[1], engine.evaluate(file, e[2])),
    names.POINTEE: _pointee,
    names.CALLABLE: _callable,
    names.SAME: _same,
    names.FILLED: _filled,
    names.SUPER: modules.outer_module,
    names.RETURNS: lambda engine, file, e: engine.evaluate(file, e[2]),
}
