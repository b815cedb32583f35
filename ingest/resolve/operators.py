"""What each operator of `ingest.facts` evaluates to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ingest import facts as f
from ingest import frameworks
from ingest.facts import Expression
from ingest.resolve import calls, entities, generics, members, values
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import (
    Class,
    External,
    Guard,
    Instance,
    Slot,
    Space,
    Super,
    Tuple,
    TypeVariable,
    Union,
    Value,
    alternatives,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from ingest.language import Operator
    from ingest.resolve.engine import Engine

MEANINGS = {
    f.NAME: f.AS_VALUE,
    f.MEMBER: f.AS_VALUE,
    f.TYPE_NAME: f.AS_TYPE,
    f.TYPE_MEMBER: f.AS_TYPE,
    f.CALLEE_NAME: f.AS_CALLEE,
    f.CALLEE_MEMBER: f.AS_CALLEE,
}


def _name(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return members.in_scope(engine, file, e[2], e[1], MEANINGS[e[0]])


def _member(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return members.find(engine, engine.evaluate(file, e[2]), e[1], MEANINGS[e[0]])


def _space(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return Space(None if e[1].startswith(f.SHARED) and not file.in_library else file, e[1])


def _import(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return engine.remember((file, e[1]), file.language.find_module, engine, file, e[1])


def _library(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return members.in_prelude(engine, file.language, e[1], f.ANY_MEANING)


def library_class(engine: Engine, file: SourceFile, name: str) -> Entity | None:
    return members.entity_of(members.in_prelude(engine, file.language, name, f.AS_TYPE))


def _call(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    callee = engine.evaluate(file, e[2])
    return calls.result(engine, callee, calls.Site(file, e[3:])) if callee else None


def _specialize(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    callee = engine.refer(file, e[2])
    return calls.specialize(engine, callee, engine.evaluate_all(file, e[3:]))


def _instance(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    named = engine.refer(file, e[2])
    return instantiate(engine, named, engine.evaluate_all(file, e[3:])) if named else None


def instantiate(
    engine: Engine, named: Value | None, arguments: tuple[Value | None, ...]
) -> Value | None:
    """An instance of the type that a class, a type alias or a type variable names."""
    if type(named) is Class:
        made = named.instance
        if arguments and type(made) is Instance:
            return values.instance(made.entity, arguments)
        return made
    if type(named) is Slot:
        if named.entity.kind != f.TYPE_ALIAS:
            return instantiate(engine, engine.read(named), arguments)
        held = entities.held_value(engine, named.entity)
        names = entities.type_parameters(engine, named.entity) if arguments else ()
        bindings = {**named.bindings, **dict(zip(names, arguments, strict=False))}
        return held.substitute(bindings) if held and bindings else held
    if type(named) is Union:
        return union([instantiate(engine, member, arguments) for member in named.members])
    if type(named) is Tuple:
        return union([instantiate(engine, item, arguments) for item in named.items])
    return named if type(named) is External or type(named) is TypeVariable else None


def _super(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    receiver = engine.evaluate(file, e[2])
    return Super(receiver) if receiver else None


def _first(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    doubtful = None
    for position in e[2:]:
        value = engine.evaluate(file, position)
        if value is not None and (type(value) is not External or value.certain):
            return value
        doubtful = doubtful or value
    return doubtful


def _tuple(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    entity = library_class(engine, file, file.language.tuple_class)
    return values.tuple_of(engine.evaluate_all(file, e[2:]), entity)


def _item(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    position = int(e[1])
    tuples = [one for one in alternatives(engine.evaluate(file, e[2])) if type(one) is Tuple]
    if not tuples:
        return engine.evaluate(file, e[3])
    return union([t.items[position] for t in tuples if -len(t.items) <= position < len(t.items)])


def _signature(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return values.signature(engine.evaluate(file, e[2]), engine.evaluate_all(file, e[3:]))


def _expected(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    call = file.expressions[e[2]]
    if call[0] != f.CALL:
        return None
    which = int(e[1]) if e[1].isdecimal() else e[1]
    site = calls.Site(file, call[3:])
    return calls.expected(engine, engine.evaluate(file, call[2]), site, which)


def _parameter(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    callables = alternatives(upper_bound(engine.evaluate(file, e[2])))
    signatures = [generics.as_signature(engine, one) for one in callables]
    position = int(e[1])
    return union([s.parameters[position] for s in signatures if s and position < len(s.parameters)])


def _narrow(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return generics.narrow(engine, engine.evaluate(file, e[2]), engine.evaluate(file, e[3]))


def _exclude(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    value = engine.evaluate(file, e[2])
    if type(upper_bound(value)) is not Union:
        return value
    return generics.exclude(engine, upper_bound(value), engine.evaluate(file, e[3]))


def _string(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    entity = library_class(engine, file, file.language.string_class)
    return Instance(entity) if entity else External("string")


def _collection(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    entity = library_class(engine, file, e[1])
    if entity is None:
        return External(e[1])
    return values.instance(entity, (union(engine.evaluate_all(file, e[2:])),))


def _injected(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    receiver = engine.evaluate(file, e[2])
    known = frameworks.for_language(file.language.name)
    return union([framework.injected(engine, file, e[1], receiver) for framework in known])


OPERATORS: dict[int, Operator] = {
    **dict.fromkeys((f.NAME, f.TYPE_NAME, f.CALLEE_NAME), _name),
    **dict.fromkeys((f.MEMBER, f.TYPE_MEMBER, f.CALLEE_MEMBER), _member),
    f.SPACE: _space,
    f.IMPORT: _import,
    f.LIBRARY: _library,
    f.EXTERNAL: lambda engine, file, e: External(e[1]),
    f.CALL: _call,
    f.KEYWORD: lambda engine, file, e: engine.evaluate(file, e[2]),
    f.SPECIALIZE: _specialize,
    f.INSTANCE: _instance,
    f.CLASS_OF: lambda engine, file, e: values.class_of(engine.evaluate(file, e[2])),
    f.SUPER: _super,
    f.TYPE_VARIABLE: lambda engine, file, e: TypeVariable(e[1], engine.evaluate(file, e[2])),
    f.UNION: lambda engine, file, e: union(engine.evaluate_all(file, e[2:])),
    f.INTERSECTION: lambda engine, file, e: values.intersection(engine.evaluate_all(file, e[2:])),
    f.FIRST: _first,
    f.TUPLE: _tuple,
    f.ITEM: _item,
    f.SIGNATURE: _signature,
    f.EXPECTED: _expected,
    f.PARAMETER: _parameter,
    f.NARROW: _narrow,
    f.EXCLUDE: _exclude,
    f.GUARD: lambda engine, file, e: Guard(engine.evaluate(file, e[2])),
    f.STRING: _string,
    f.COLLECTION: _collection,
    f.LITERAL: lambda engine, file, e: None,
    f.INJECTED: _injected,
}
