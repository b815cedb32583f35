"""Relations between types: binding type variables, judging arguments, narrowing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ingest.budgets import MAX_UNIFY_DEPTH
from ingest.facts import AS_CALLEE
from ingest.resolve import entities, members
from ingest.resolve.values import (
    Class,
    External,
    Function,
    Guard,
    Instance,
    Intersection,
    Signature,
    Tuple,
    TypeVariable,
    Union,
    Value,
    alternatives,
    intersection,
    substitute_all,
    type_variables,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from ingest.resolve.engine import Engine

MISMATCH, UNJUDGED, COMPATIBLE, EXACT = -100, 0, 2, 3


def unify(
    engine: Engine,
    wanted: Value | None,
    given: Value | None,
    found: dict[str, Value | None],
    depth: int = 0,
) -> None:
    """Bind the type variables in `wanted` from `given`. The first binding of each stands."""
    if wanted is None or given is None or depth > MAX_UNIFY_DEPTH:
        return
    if type(wanted) is TypeVariable:
        if wanted.name not in found:
            found[wanted.name] = given
            unify(engine, wanted.bound, given, found, depth + 1)
    elif type(wanted) is Union or type(wanted) is Intersection:
        # `T | Promise<T>` given a promise: the bare variable takes only what nothing else does.
        for member in sorted(wanted.members, key=lambda one: type(one) is TypeVariable):
            unify(engine, member, given, found, depth + 1)
    elif type(given) is Union:
        each: list[dict[str, Value | None]] = [{} for _ in given.members]
        for member, bindings in zip(given.members, each, strict=True):
            unify(engine, wanted, member, bindings, depth + 1)
        for name in {name: None for bindings in each for name in bindings}:
            found.setdefault(name, union([bindings.get(name) for bindings in each]))
    elif type_variables(wanted):
        counterpart = _in_shape_of(engine, wanted, given, depth)
        if counterpart is not None:
            for part, other in zip(wanted.parts(), counterpart.parts(), strict=False):
                unify(engine, part, other, found, depth + 1)


def _in_shape_of(engine: Engine, wanted: Value, given: Value, depth: int) -> Value | None:
    if type(wanted) is Signature:
        return as_signature(engine, given)
    bound = upper_bound(given)
    if type(wanted) is not Instance:
        return bound and wanted.counterpart(engine, bound, depth)
    if type(bound) is Signature or type(bound) is Function or type(bound) is Class:
        found: dict[str, Value | None] = {}
        unify(
            engine,
            as_signature(engine, Instance(wanted.entity)),
            bound,
            found,
            max(depth + 1, MAX_UNIFY_DEPTH - 3),
        )
        names = entities.type_parameters(engine, wanted.entity)
        return Instance(wanted.entity, tuple([found.get(name) for name in names]))
    for one in bound.members if type(bound) is Intersection else (bound,):
        instance = members.widen(one) if type(one) is Tuple else one
        if type(instance) is Instance and (
            seen := entities.as_ancestor(engine, instance, wanted.entity)
        ):
            return seen
    return None


def as_signature(engine: Engine, value: Value | None) -> Signature | None:
    """How a value can be called."""
    for one in alternatives(upper_bound(value)):
        candidate: Value | None = one
        if type(one) is Intersection:
            candidate = next(filter(None, [as_signature(engine, m) for m in one.members]), None)
        elif type(one) is Instance:
            name = one.entity.file.language.callable_member(engine, one)
            candidate = engine.read(members.find_declared(engine, one, name, AS_CALLEE))
        if type(candidate) is Signature:
            return candidate
        if type(candidate) is Class:
            return Signature(candidate.instance)
        if type(candidate) is Function:
            result = entities.result_type(engine, candidate.entity, 0)
            parameters = entities.parameter_types(engine, candidate.entity, 0)
            result, *rest = substitute_all((result, *parameters), candidate.bindings)
            return Signature(result, tuple(rest))
    return None


def match(engine: Engine, wanted: Value | None, given: Value | None) -> int:
    """How well an argument suits a parameter, for choosing among overloads."""
    if type(wanted) is TypeVariable:
        return UNJUDGED if wanted.bound is None else min(match(engine, wanted.bound, given), 1)
    given = upper_bound(given)
    if wanted is None or given is None:
        return UNJUDGED
    if type(wanted) is Union:
        return max([match(engine, member, given) for member in wanted.members])
    if type(given) is Union or type(given) is Intersection:
        return max([match(engine, wanted, member) for member in given.members])
    if type(given) is Tuple and type(wanted) is Instance:
        return match(engine, wanted, members.widen(given))
    if type(wanted) is Instance and type(given) is Instance:
        if wanted.entity is given.entity:
            return EXACT
        if entities.as_ancestor(engine, given, wanted.entity):
            return COMPATIBLE
        is_open = entities.lineage(engine, given.entity).outside is not None
        return UNJUDGED if is_open and wanted.entity.file.in_library else MISMATCH
    if type(wanted) is External:
        if type(given) is External:
            return EXACT if wanted.name == given.name else UNJUDGED
        if type(given) is Instance:
            outside = entities.lineage(engine, given.entity).outside
            return COMPATIBLE if outside and outside.name == wanted.name else -1
        return UNJUDGED
    if type(given) is External:
        in_project = type(wanted) is Instance and not wanted.entity.file.in_library
        return MISMATCH if in_project and given.certain else -1 if given.certain else UNJUDGED
    if type(wanted) is type(given):
        return COMPATIBLE
    if type(wanted) is Signature or type(given) is Signature or type(given) is Function:
        both = as_signature(engine, wanted) and as_signature(engine, given)
        return COMPATIBLE if both else MISMATCH
    return UNJUDGED


def narrow(engine: Engine, value: Value | None, test: Value | None) -> Value | None:
    """What a value is, once it is known to be of the type that `test` is or proves."""
    kept: list[Value | None] = []
    for proven in alternatives(_proven(test)):
        already = [one for one in alternatives(value) if _is_a(engine, one, proven)]
        if already:
            kept += already
        elif type(value) is TypeVariable and value.bound and not _is_a(engine, proven, value):
            kept.append(intersection((value, proven)))
        else:
            kept.append(proven)
    return union(kept) or value


def exclude(engine: Engine, value: Value | None, test: Value | None) -> Value | None:
    refuted = alternatives(_proven(test))
    kept = [v for v in alternatives(value) if not any(_is_a(engine, v, one) for one in refuted)]
    return union(kept) or value


def _proven(test: Value | None) -> Value | None:
    return union([one.proven for one in alternatives(test) if type(one) is Guard])


def _is_a(engine: Engine, value: Value | None, other: Value | None) -> bool:
    return match(engine, upper_bound(other), value) >= COMPATIBLE
