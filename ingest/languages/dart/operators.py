"""What Dart's own operators evaluate to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.dart import libraries, names
from ingest.resolve import entities, generics, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import (
    SELF,
    Class,
    External,
    Function,
    Instance,
    Returning,
    TypeVariable,
    Union,
    Value,
    alternatives,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from ingest.language import Operator


def _bare(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """What is declared around a name outranks what `this` inherits."""
    return (
        members.in_scope(engine, file, e[2], e[1], f.AS_VALUE)
        or _member(engine, file, engine.evaluate(file, e[3]), e[1], e[2])
        or External(e[1])
    )


def _select(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    receiver = engine.evaluate(file, e[2])
    found = _member(engine, file, receiver, e[1], e[3])
    return found or members.find(engine, receiver, e[1], f.AS_VALUE)


def _member(
    engine: Engine, file: SourceFile, receiver: Value | None, name: str, scope: int
) -> Value | None:
    if receiver is None:
        return None
    if found := members.find_declared(engine, receiver, name, f.AS_VALUE):
        return found
    best, best_fit = None, 0
    for entry in engine.shared(names.EXTENSION_MEMBERS, name):
        for declaration in entry.declarations:
            extension = members.entity_of(engine.refer(entry.file, declaration.value))
            if extension is None or not _is_visible(engine, file, scope, extension):
                continue
            target = entities.held_value(engine, extension)
            is_for_any = type(target) is TypeVariable and target.bound is None
            fit = 1 if is_for_any else generics.match(engine, target, receiver)
            if fit > best_fit and _arguments_fit(engine, target, receiver):
                bindings: dict[str, Value | None] = {}
                generics.unify(engine, target, receiver, bindings)
                declared = engine.declared(extension.file, extension.body, name)
                best, best_fit = members.value_of(engine, declared, f.AS_VALUE, bindings), fit
    return best


def _arguments_fit(engine: Engine, target: Value | None, receiver: Value) -> bool:
    given = upper_bound(receiver)
    if type(target) is not Instance or type(given) is not Instance:
        return True
    seen = entities.as_ancestor(engine, given, target.entity)
    pairs = zip(target.arguments, seen.arguments if seen else (), strict=False)
    return all(generics.match(engine, wanted, argument) >= 0 for wanted, argument in pairs)


def _is_visible(engine: Engine, file: SourceFile, scope: int, extension: Entity) -> bool:
    seen = members.in_scope(engine, file, scope, extension.name, f.AS_TYPE)
    return extension.file is file or extension in map(members.entity_of, alternatives(seen))


def _invoked(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """`Type(…)`. Constructors are not inherited, and each is a call of its class too."""
    callee = engine.refer(file, e[2])
    named = engine.read(callee)
    made = named.instance if type(named) is Class else None
    if type(named) is Function and named.entity.flags & names.CONSTRUCTOR and named.unbound:
        made = named.bindings.get(SELF)
    if type(made) is not Instance:
        return callee
    if type(named) is Class:
        named = members.find_declared(engine, named, names.UNNAMED, f.AS_VALUE)
    if type(named) is Function and named.entity.space == made.entity.body:
        return Union((Returning(Class(made), None), named))
    return Class(made)


def _awaited(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return union([_result_of(value) for value in alternatives(engine.evaluate(file, e[2]))])


def _result_of(value: Value) -> Value | None:
    if type(value) is Instance and value.entity.name == "Future" and value.entity.file.in_library:
        return value.arguments[0] if value.arguments else None
    return value


OPERATORS: dict[int, Operator] = {
    names.BARE: _bare,
    names.SELECT: _select,
    names.INVOKED: _invoked,
    names.HIDING: lambda engine, file, e: libraries.Hiding(
        engine.evaluate(file, e[2]), tuple(e[1].split())
    ),
    names.WHOLE: libraries.whole,
    names.AWAITED: _awaited,
}
