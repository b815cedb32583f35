"""What tests show about a value, where types match by their shape."""

from collections.abc import Callable

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.typescript import vocabulary as v
from ingest.languages.typescript.values import Literal
from ingest.resolve import entities, generics, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.operators import library_class
from ingest.resolve.values import (
    External,
    Guard,
    Instance,
    Intersection,
    Signature,
    Tuple,
    Union,
    Value,
    alternatives,
    instance,
    intersection,
    union,
    upper_bound,
)


def _proofs(test: Value | None) -> tuple[Value, ...]:
    return alternatives(union([one.proven for one in alternatives(test) if type(one) is Guard]))


def _is_a(engine: Engine, value: Value | None, other: Value | None) -> bool:
    value, other = upper_bound(value), upper_bound(other)
    if value is None or other is None:
        return False
    if type(other) is Intersection:
        return all(_is_a(engine, value, part) for part in other.members)
    if type(value) is Intersection:
        return any(_is_a(engine, part, other) for part in value.members)
    if type(value) is Tuple:
        value = members.widen(value)
    if type(value) is Instance and type(other) is Instance:
        return entities.as_ancestor(engine, value, other.entity) is not None
    return value == other or type(value) is type(other) is Signature


def narrowed(engine: Engine, value: Value | None, test: Value | None) -> Value | None:
    if not (proofs := _proofs(test)):
        return value
    options = alternatives(upper_bound(value))
    kept: list[Value | None] = []
    for proven in proofs:
        if already := [one for one in options if _is_a(engine, one, proven)]:
            kept += already if len(options) > 1 else [value]
        elif len(options) != 1 or isinstance(options[0], External) or _is_a(engine, proven, value):
            kept.append(proven)
        elif len(proofs) == 1 and not _is_class(proven):
            kept.append(intersection((value, proven)))
        else:
            kept.append(proven)
    return union(kept)


def _is_class(value: Value) -> bool:
    return type(value) is Instance and not value.entity.flags & f.INTERFACE


def _proven(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return narrowed(engine, engine.evaluate(file, e[2]), engine.evaluate(file, e[3]))


def _refuted(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    value = engine.evaluate(file, e[2])
    bound = upper_bound(value)
    if type(bound) is not Union or not (proofs := _proofs(engine.evaluate(file, e[3]))):
        return value
    kept = [m for m in bound.members if not any(_is_a(engine, m, proven) for proven in proofs)]
    return union(kept) or value


def _filtered(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    predicate = generics.as_signature(engine, engine.evaluate(file, e[2]))
    result = engine.evaluate(file, e[3])
    if predicate is None or type(predicate.result) is not Guard:
        return result
    if not e[1]:
        return narrowed(engine, result, predicate.result)
    array = library_class(engine, file, e[1])
    if type(result) is not Instance or result.entity is not array:
        return result
    item = narrowed(engine, union(result.arguments), predicate.result)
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
    v.PROVEN: _proven,
    v.REFUTED: _refuted,
    v.FILTERED: _filtered,
    v.TAGGED: _tagged,
    v.NOT_TAGGED: _tagged,
    v.HAVING: _having,
    v.LACKING: _having,
}
