"""What Go's own operators evaluate to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.go import modules, names, packages
from ingest.languages.go.selection import underlying
from ingest.resolve import calls, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.operators import instantiate
from ingest.resolve.values import (
    Bindings,
    Class,
    External,
    Function,
    Signature,
    Slot,
    Value,
    alternatives,
    fits,
    substitute_all,
    union,
)

if TYPE_CHECKING:
    from ingest.language import Operator


class Container(Value, frozen=True):
    """An array, a slice, a map or a channel."""

    kind: str
    key: Value | None
    element: Value | None

    def parts(self) -> Iterable[Value | None]:
        return (self.key, self.element)

    def substitute(self, bindings: Bindings) -> Value | None:
        return _container(self.kind, substitute_all(self.parts(), bindings))


def _container(kind: str, parts: tuple[Value | None, ...]) -> Container | None:
    return Container(kind, *parts) if fits(parts) else None


def _index(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    named = engine.refer(file, e[2])
    if type(named) is Function or type(named) is Class:
        types = [
            instantiate(engine, engine.refer(file, position), ()) or engine.evaluate(file, position)
            for position in e[3:]
        ]
        return calls.specialize(engine, named, types)
    return union([_ranged(engine, one, 1) for one in alternatives(engine.read(named))])


def _range(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    over = alternatives(engine.evaluate(file, e[2]))
    return union([_ranged(engine, one, int(e[1])) for one in over])


def _ranged(engine: Engine, value: Value, position: int) -> Value | None:
    over = underlying(engine, value)
    if type(over) is Container:
        return over.element if position or over.kind == "chan" else over.key
    if type(over) is Signature and over.parameters:
        loop_body = underlying(engine, over.parameters[0])
        if type(loop_body) is Signature and position < len(loop_body.parameters):
            return loop_body.parameters[position]
    return over if type(over) is External else None


def _field_key(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    made = engine.evaluate(file, e[2])
    field = members.find_declared(engine, made, e[1], f.AS_VALUE)
    if field is None and type(underlying(engine, made)) is Container:
        return engine.refer(file, e[3])
    return field


def _type_parameter(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    for generic in alternatives(engine.refer(file, e[2])):
        if entity := members.entity_of(generic):
            engine.looked_up.add(entity.key)
            for position in entity.declarations[0].type_parameters[int(e[1]) :]:
                return engine.evaluate(entity.file, position)
    return None


def _reassigned(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """A variable keeps its type, but one that holds a function can be given another."""
    held = engine.refer(file, e[2])
    if any(type(one) is Function for one in alternatives(held)):
        return union([held, engine.refer(file, e[3])])
    return engine.read(held) if type(held) is Slot else held


def _result(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """The standard library returns no type of the project's, except where it is outlined."""
    result = engine.evaluate(file, e[2])
    if type(result) is External and not result.certain:
        host, slash, _ = result.name.partition("/")
        if not slash or modules.is_standard(host):
            return External(result.name)
    return result


OPERATORS: dict[int, Operator] = {
    names.OWN_PART: lambda engine, file, e: packages.OwnPart(file, e[1]),
    names.PACKAGE: lambda engine, file, e: packages.seen_from(engine, file, e[1]),
    names.CONTAINER: lambda engine, file, e: _container(e[1], engine.evaluate_all(file, e[2:])),
    names.INDEX: _index,
    names.RANGE: _range,
    names.FIELD_KEY: _field_key,
    names.TYPE_PARAMETER: _type_parameter,
    names.REASSIGNED: _reassigned,
    names.RESULT: _result,
    names.WHOLE_PACKAGE: lambda engine, file, e: modules.whole_package(engine, file, e[1]),
}
