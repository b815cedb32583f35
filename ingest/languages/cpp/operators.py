"""What the operators of C++ evaluate to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.c.names import NAMESPACE
from ingest.languages.cpp import names
from ingest.languages.cpp.methods import Method, definitions
from ingest.languages.cpp.namespaces import Namespace
from ingest.resolve import calls, members
from ingest.resolve.calls import Site
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import (
    Bindings,
    Class,
    External,
    Function,
    Instance,
    Slot,
    Value,
    alternatives,
    class_of,
    fits,
    union,
)

if TYPE_CHECKING:
    from ingest.language import Operator

_MAX_ARROWS = 4
_BUILT_IN = External(names.BUILT_IN)


class Pointer(Value, frozen=True):
    """Also an array."""

    to: Value

    def parts(self) -> Iterable[Value | None]:
        return (self.to,)

    def substitute(self, bindings: Bindings) -> Value | None:
        return _pointer(self.to.substitute(bindings))


def _pointer(to: Value | None) -> Pointer | None:
    return Pointer(to) if to is not None and fits((to,)) else None


def _pointee(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    values = alternatives(engine.evaluate(file, e[2]))
    return union([_through(engine, file, value, e[1]) for value in values])


def _through(engine: Engine, file: SourceFile, value: Value | None, operator: str) -> Value | None:
    """`->` is applied again to its own result, until that is a pointer."""
    for _ in range(_MAX_ARROWS):
        if type(value) is Pointer:
            return value.to
        overloaded = members.find_declared(engine, value, f"operator{operator}", f.AS_CALLEE)
        site = Site(file, (f.UNKNOWN,) if operator == "[]" else ())
        value = calls.result(engine, overloaded, site)
        if operator != "->":
            return value
    return None


def _run(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    how, site = e[1], Site(file, e[3:])
    found: list[Value | None] = []
    for callee in alternatives(engine.refer(file, e[2])):
        named: Value | None = callee
        if type(callee) is Slot and callee.entity.kind == f.TYPE_ALIAS:
            named = engine.read(callee)
        elif type(callee) is Slot and how == names.INITIALIZED:
            named = class_of(engine.read(callee)) or _BUILT_IN
        elif type(callee) in (Slot, Instance) and how != names.NAMED:
            held = engine.read(callee)
            run = members.find_declared(engine, held, file.language.call_member, f.AS_CALLEE)
            named = run if type(run) is Function and not run.entity.file.in_library else callee
        if type(named) is Function:
            found += _defined(engine, named, site, how)
        elif type(named) is Class and how != names.NAMED:
            found += _constructed(engine, named, site, how)
        else:
            found.append(named)
    return union(found)


def _constructed(engine: Engine, made: Class, site: Site, how: str) -> list[Value]:
    if type(made.instance) is not Instance:
        return [_BUILT_IN]
    entity = made.instance.entity
    constructors = engine.declared(entity.file, entity.body, names.CONSTRUCTOR)
    if not constructors:
        return [_BUILT_IN if how else made]
    if len(site.arguments) == 1:
        given = engine.evaluate(site.file, site.arguments[0])
        if type(given) is Instance and given.entity is entity:
            return [_BUILT_IN if how else made]
    return [made, *_defined(engine, Function(constructors[0]), site, "")]


def _defined(engine: Engine, function: Function, site: Site, how: str) -> list[Value]:
    if function.entity.file.in_library:
        return [function]
    chosen = calls.choose(engine, function, site)
    entity, declaration = chosen.function.entity, chosen.declaration
    if function.inherited and entity.file is not site.file:
        # Of equally fitting overloads the first is chosen, so the opposite order shows a tie.
        *others, last = Function(function.entity), *function.inherited
        backwards = Function(last.entity, inherited=tuple(reversed(others)))
        if calls.choose(engine, backwards, site).function.entity is not entity:
            return []
    count = len(site.arguments)
    is_too_many = count > len(declaration.parameters) and not declaration.flags & f.VARIADIC
    if how != names.NAMED and (count < declaration.required or is_too_many):
        return []
    return [Function(one) for one in definitions(engine, Method(entity, chosen.number))]


OPERATORS: dict[int, Operator] = {
    NAMESPACE: lambda engine, file, e: Namespace(file, e[1]),
    names.POINTER: lambda engine, file, e: _pointer(engine.evaluate(file, e[2])),
    names.POINTEE: _pointee,
    names.RUN: _run,
}
