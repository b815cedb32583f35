"""What the place of a lambda says about its parameters."""

from ingest import facts as f
from ingest.facts import Expression
from ingest.resolve import entities, generics
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import Class, Function, Instance, Value, upper_bound

_OF_EVERY_OBJECT = ("equals", "hashCode", "toString")


def targeted(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """In `sort(comparing(x -> x.age()))`, only the outer call knows what `x` is."""
    callee, wanted = engine.evaluate(file, e[2]), engine.evaluate(file, e[3])
    if type(callee) is Class and type(callee.instance) is Instance and type(wanted) is Instance:
        is_open = callee.instance.entity is wanted.entity and not callee.instance.arguments
        return Class(wanted) if is_open else callee
    if type(callee) is not Function or wanted is None:
        return callee
    found: dict[str, Value | None] = {}
    for number in range(len(callee.entity.declarations)):
        generics.unify(engine, entities.result_type(engine, callee.entity, number), wanted, found)
    known = {name: value for name, value in found.items() if upper_bound(value)}
    return Function(callee.entity, {**known, **callee.bindings}, callee.unbound, callee.inherited)


def abstract_method(engine: Engine, interface: Entity) -> str:
    """The name of the method that a lambda implements, if the interface has just one."""
    is_abstract: dict[str, bool] = {}
    for layer in entities.lineage(engine, interface).layers:
        for member in engine.listing(layer.entity.file, layer.entity.body):
            if member.kind == f.FUNCTION and member.name not in _OF_EVERY_OBJECT:
                is_abstract.setdefault(member.name, bool(member.flags & f.ABSTRACT))
    names = [name for name, abstract in is_abstract.items() if abstract]
    return names[0] if len(names) == 1 else ""


def result(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    signature = generics.as_signature(engine, engine.evaluate(file, e[2]))
    return signature.result if signature else None
