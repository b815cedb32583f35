"""Expressions whose meaning only JavaScript and TypeScript have."""

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.typescript import narrowing
from ingest.languages.typescript import vocabulary as v
from ingest.languages.typescript.values import Literal, Record, ThisParameter
from ingest.resolve import calls, entities, generics, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.operators import library_class
from ingest.resolve.values import (
    SELF,
    Class,
    External,
    Function,
    Instance,
    Intersection,
    Signature,
    Slot,
    Tuple,
    TypeVariable,
    Union,
    Value,
    alternatives,
    intersection,
    type_variables,
    union,
    upper_bound,
)

_ITERATORS = ("[Symbol.iterator]", "[Symbol.asyncIterator]")
_MAX_NESTED_PROMISES = 3
_MAX_MIXINS = 12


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
    if found is None and type(value) is Record:
        # Which function or class a key picks is not known, but which objects it may pick is.
        objects = [one for one in value.values(engine) if type(one) not in (Function, Class)]
        return union(objects)
    return _any_like(engine, engine.read(found))


def _keyed(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    found = members.find_declared(engine, engine.evaluate(file, e[2]), e[1], f.AS_VALUE)
    return found or _indexed(engine, file, e)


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


def _constructed(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return intersection(_instances(engine, file, e[2], _MAX_MIXINS))


def _instances(engine: Engine, file: SourceFile, position: int, depth: int) -> list[Value | None]:
    """What `new` makes of an expression. A mixin's class also extends the mixin's argument."""
    made: list[Value | None] = []
    named = engine.refer(file, position)
    for one in alternatives(upper_bound(engine.read(named))):
        for part in one.members if type(one) is Intersection else (one,):
            signature = generics.as_signature(engine, part)
            made.append(part if type(part) is External else signature and signature.result)
    if not depth or not any(type(m) is Instance and m.entity.flags & v.MIXIN for m in made):
        return made
    if type(named) is Slot:
        engine.looked_up.add(named.entity.key)
        file, position = named.entity.file, named.entity.declarations[0].value
    operator, _, *operands = file.expressions[position]
    if operator == f.CALL and len(operands) > 1:
        made += _instances(engine, file, operands[1], depth - 1)
    return made


def _in_context(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """Type variables that no argument binds take what the call's result is wanted to be."""
    wanted = engine.evaluate(file, e[2])
    if wanted is None or not type_variables(wanted):
        return wanted
    result = engine.evaluate(file, file.expressions[e[2]][2])
    if type(result) is Instance and not any(result.arguments):
        names = entities.type_parameters(engine, result.entity)
        result = Instance(result.entity, tuple([TypeVariable(name) for name in names]))
    found: dict[str, Value | None] = {}
    generics.unify(engine, result, engine.evaluate(file, e[3]), found)
    found.pop(SELF, None)
    return wanted.substitute(found)


def _this_of(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    signature = generics.as_signature(engine, engine.evaluate(file, e[2]))
    last = signature.parameters[-1] if signature and signature.parameters else None
    return last.type if type(last) is ThisParameter else None


OPERATORS = {
    v.OBJECT: _object,
    v.LITERAL: _literal,
    v.AWAITED: _awaited,
    v.ELEMENT: _element,
    v.INDEXED: _indexed,
    v.KEYED: _keyed,
    v.TYPE_OF: _type_of,
    v.ASSIGNED: _assigned,
    v.CONSTANT: _constant,
    v.IF_FUNCTION: _if_function,
    v.THIS_PARAMETER: lambda engine, file, e: ThisParameter(engine.evaluate(file, e[2])),
    v.CONSTRUCTED: _constructed,
    v.IN_CONTEXT: _in_context,
    v.THIS_OF: _this_of,
    **narrowing.OPERATORS,
}
