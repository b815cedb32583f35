"""Expressions whose meaning only JavaScript and TypeScript have."""

from collections.abc import Callable

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.typescript import vocabulary as v
from ingest.languages.typescript.values import Literal, Record
from ingest.resolve import calls, entities, generics, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.operators import library_class
from ingest.resolve.values import (
    Class,
    External,
    Function,
    Guard,
    Instance,
    Intersection,
    Signature,
    Tuple,
    Union,
    Value,
    alternatives,
    instance,
    union,
    upper_bound,
)

_ITERATORS = ("[Symbol.iterator]", "[Symbol.asyncIterator]")
_MAX_NESTED_PROMISES = 3


def _object(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    variables = file.expressions[e[2]][2:]
    return Record(file, e, engine.evaluate_all(file, variables) if variables else ())


def _literal(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    string = library_class(engine, file, "String")
    return Literal(e[1], Instance(string) if string else None)


def _as_library(engine: Engine, value: Value | None, name: str) -> Instance | None:
    """A value seen as a class of the prelude."""
    bound = upper_bound(value)
    for one in bound.members if type(bound) is Intersection else (bound,):
        candidate = members.widen(one) if type(one) is Tuple else one
        if type(candidate) is Instance:
            ancestor = library_class(engine, candidate.entity.file, name)
            if ancestor and (seen := entities.as_ancestor(engine, candidate, ancestor)):
                return seen
    return None


def _first_argument(generic: Instance) -> Value | None:
    return generic.arguments[0] if generic.arguments else None


def _awaited(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return _settled(engine, engine.evaluate(file, e[2]), _MAX_NESTED_PROMISES)


def _settled(engine: Engine, value: Value | None, depth: int) -> Value | None:
    results: list[Value | None] = []
    for one in alternatives(value):
        promise = _as_library(engine, one, "PromiseLike") if depth else None
        results.append(_settled(engine, _first_argument(promise), depth - 1) if promise else one)
    return union(results)


def _element(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    elements = []
    for one in alternatives(upper_bound(engine.evaluate(file, e[2]))):
        iterable = _as_library(engine, one, "Iterable")
        for name in _ITERATORS:
            if iterable is None and (
                method := members.find_declared(engine, one, name, f.AS_VALUE)
            ):
                iterator = calls.result(engine, engine.read(method), calls.Site(file, ()))
                iterable = _as_library(engine, iterator, "Iterable")
        elements.append(iterable and _first_argument(iterable))
    return union(elements)


def _indexed(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    value = engine.evaluate(file, e[2])
    found = members.find_declared(engine, value, v.BY_NUMBER, f.AS_VALUE)
    found = found or members.find_declared(engine, value, v.BY_NAME, f.AS_VALUE)
    return _any_like(engine, engine.read(found))


def _type_of(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return _any_like(engine, engine.evaluate(file, e[2]))


def _any_like(engine: Engine, value: Value | None) -> Value | None:
    if type(value) is Union:
        return union([_any_like(engine, member) for member in value.members])
    if type(value) is Function and value.entity.id:
        return generics.as_signature(engine, value)
    return value


def _assigned(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """An annotation decides the type, but a value picks among the members of a union."""
    declared = engine.evaluate(file, e[2])
    if declared is None:
        return engine.evaluate(file, e[3])
    if type(declared) is Union and type(value := engine.evaluate(file, e[3])) is Instance:
        fitting = [
            m for m in declared.members if generics.match(engine, m, value) >= generics.COMPATIBLE
        ]
        return union(fitting) or declared
    if type(declared) is Signature:
        return _constant(engine, file, e)
    return declared


def _constant(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    value = engine.evaluate(file, e[3])
    if type(value) is Function or type(value) is Class:
        return value
    return engine.evaluate(file, e[2]) or value


def _if_function(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    named = engine.refer(file, e[2])
    for one in alternatives(upper_bound(engine.read(named))):
        if type(one) is Function or type(one) is Signature or type(one) is External:
            return named
        if type(one) is Class and members.find_declared(engine, one, e[1], f.AS_VALUE) is None:
            return named
    return engine.refer(file, e[3])


def _filtered(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    predicate = generics.as_signature(engine, engine.evaluate(file, e[2]))
    result = engine.evaluate(file, e[3])
    if predicate is None or type(predicate.result) is not Guard:
        return result
    if not e[1]:
        return generics.narrow(engine, result, predicate.result)
    array = library_class(engine, file, e[1])
    if type(result) is not Instance or result.entity is not array:
        return result
    item = generics.narrow(engine, _first_argument(result), predicate.result)
    return instance(result.entity, (item,))


def _keep(
    engine: Engine, file: SourceFile, e: Expression, fits: Callable[[Value | None], bool]
) -> Value | None:
    """The members of a union whose property fits."""
    value = engine.evaluate(file, e[2])
    bound = upper_bound(value)
    if type(bound) is not Union:
        return value
    kept = [m for m in bound.members if fits(members.find_declared(engine, m, e[1], f.AS_VALUE))]
    return union(kept) or value


def _tagged(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    def fits(property: Value | None) -> bool:
        own, tags = alternatives(engine.read(property)), engine.evaluate_all(file, e[3:])
        if not own or any(type(tag) is not Literal for tag in (*own, *tags)):
            return True
        if e[0] == v.TAGGED:
            return any(tag in tags for tag in own)
        return any(tag not in tags for tag in own)

    return _keep(engine, file, e, fits)


def _having(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return _keep(engine, file, e, lambda property: (property is not None) == (e[0] == v.HAVING))


OPERATORS = {
    v.OBJECT: _object,
    v.LITERAL: _literal,
    v.AWAITED: _awaited,
    v.ELEMENT: _element,
    v.INDEXED: _indexed,
    v.TYPE_OF: _type_of,
    v.ASSIGNED: _assigned,
    v.CONSTANT: _constant,
    v.IF_FUNCTION: _if_function,
    v.TAGGED: _tagged,
    v.NOT_TAGGED: _tagged,
    v.FILTERED: _filtered,
    v.HAVING: _having,
    v.LACKING: _having,
}
