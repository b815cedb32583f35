"""Working out types: associated types, `Deref`, and whether an `impl` applies."""

from collections.abc import Iterator

from ingest import facts as f
from ingest.languages.rust import impls, names
from ingest.languages.rust.impls import Offer, head_of
from ingest.languages.rust.values import Constraint, Projection
from ingest.resolve import entities
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity
from ingest.resolve.values import (
    SELF,
    Class,
    External,
    Function,
    Instance,
    Intersection,
    Tuple,
    TypeVariable,
    Union,
    Value,
    instance,
    tuple_of,
    union,
)

Found = dict[str, Value | None]

_MAX_DEPTH = 12
_MAX_DEREFS = 8
_MAX_CONDITION_DEPTH = 3


def settle(engine: Engine, value: Value | None, depth: int = 0) -> Value | None:
    """The type of a value. That of a unit struct is its class, and a variant's is its enum."""
    if type(value) is Class:
        value = value.instance
    if type(value) is Instance:
        if value.entity.flags & names.VARIANT:
            enum = next(iter(engine.bases(value.entity)), None)
            return enum and Instance(enum.entity, value.arguments)
        if _is_collected(value) and value.arguments:
            return _collect(engine, value.arguments[0], value.arguments[1], depth + 1) or value
    elif type(value) is Projection:
        return project(engine, value.of, value.name, depth + 1)
    elif type(value) is Union and depth < _MAX_DEPTH:
        return union([settle(engine, member, depth + 1) for member in value.members])
    return value


def project(engine: Engine, of: Value | None, name: str, depth: int = 0) -> Value | None:
    """An associated type. Pointers have those of what they point to."""
    if depth > _MAX_DEPTH:
        return None
    for step in derefs(engine, of, depth):
        if found := associated_type(engine, step, name, depth):
            return found
    return None


def associated_type(engine: Engine, of: Value, name: str, depth: int = 0) -> Value | None:
    bounds = impls.bounds_of(engine, of)
    for bound in bounds:
        for part in bound.arguments if type(bound) is Instance else (bound,):
            if type(part) is Constraint and part.name == name and part.type:
                return settle(engine, part.type, depth + 1)
    for bound in bounds:
        if type(bound) is Instance and (
            declared := impls.own_member(engine, bound.entity, name, f.AS_TYPE)
        ):
            held = entities.held_value(engine, declared)
            bindings = {**entities.bindings_of(engine, bound), SELF: of}
            held = held and held.substitute(bindings)
            is_default = type(held) is Instance and not impls.is_trait(held)
            return held if is_default else TypeVariable(f"::{name}", held)
    head = head_of(of)
    found = []
    for offer in impls.offers(engine, head, name, f.AS_TYPE) if head else ():
        if (given := apply(engine, offer, of, depth + 1)) is not None:
            held = entities.held_value(engine, offer.member)
            found.append(settle(engine, held and held.substitute(given), depth + 1))
    if found and (impls.is_foreign(head) or len({head_of(one) for one in found}) == 1):
        return found[0]
    return None


def derefs(engine: Engine, value: Value | None, depth: int = 0) -> Iterator[Value]:
    """A value's type, then each that `Deref` leads to."""
    value = settle(engine, value, depth)
    for _ in range(_MAX_DEREFS):
        if value is None:
            return
        yield value
        value = pointee(engine, value, depth)


def pointee(engine: Engine, value: Value, depth: int = 0) -> Value | None:
    head = head_of(value)
    if head and not impls.is_trait(value):
        is_pointer = bool(impls.offers(engine, head, "deref", f.AS_CALLEE))
    else:
        traits = map(head_of, impls.bounds_of(engine, value))
        is_pointer = any(isinstance(trait, Entity) and trait.name == "Deref" for trait in traits)
    return associated_type(engine, value, "Target", depth) if is_pointer else None


def apply(engine: Engine, offer: Offer, to: Value, depth: int = 0) -> Found | None:
    """What a member's type variables are for this receiver, or None if it is not for it."""
    found: Found = {}
    if not may_be(engine, offer.impl.target, to, found, depth):
        return None
    trait = offer.impl.trait
    if type(trait) is Instance and offer.member.space == trait.entity.body:
        for name, argument in entities.bindings_of(engine, trait).items():
            found[name] = argument and argument.substitute(found)
        is_bare = type(to) is Instance and not to.arguments
        found[SELF] = offer.impl.target if is_bare and head_of(offer.impl.target) else to
    return found


def may_be(
    engine: Engine, pattern: Value | None, actual: Value | None, found: Found, depth: int = 0
) -> bool:
    """Whether nothing shows that a type differs from a pattern, whose variables it binds."""
    if pattern is None or depth > _MAX_DEPTH or (actual := settle(engine, actual, depth)) is None:
        return True
    if type(pattern) is TypeVariable:
        found.setdefault(pattern.name, actual)
        return _meets(engine, actual, pattern.bound, depth)
    wanted, given = head_of(pattern), head_of(actual)
    if wanted is None or given is None or (impls.is_trait(pattern) and wanted != given):
        return True
    if type(pattern) is Tuple and type(actual) is Tuple and len(pattern.items) != len(actual.items):
        return False
    return wanted == given and all(
        may_be(engine, part, other, found, depth + 1)
        for part, other in zip(pattern.parts(), actual.parts(), strict=False)
    )


def _meets(engine: Engine, actual: Value, bound: Value | None, depth: int) -> bool:
    for trait in bound.members if type(bound) is Intersection else (bound,):
        if type(trait) is Instance and not _may_implement(engine, actual, trait.entity, depth):
            return False
    return True


def _may_implement(engine: Engine, actual: Value, trait: Entity, depth: int) -> bool:
    head = head_of(actual)
    # The outlines do not list every impl, and a variable here may only be not yet known.
    if head is None or trait.file.in_library or depth > _MAX_CONDITION_DEPTH:
        return True
    return (
        any(head_of(bound) is trait for bound in impls.bounds_of(engine, actual))
        or any(head_of(impl.trait) is trait for impl in impls.impls_for(engine, head))
        or any(
            may_be(engine, impl.target, actual, {}, depth + 1)
            for impl in impls.blanket_impls(engine, trait)
            if not impl.is_for_reference
        )
    )


def merge(engine: Engine, one: Value | None, other: Value | None, depth: int = 0) -> Value | None:
    """One type from two views of it, each of which may have holes."""
    if type(one) is Function and type(other) is Function:
        return union((one, other))
    one, other = settle(engine, one), settle(engine, other)
    if one is None or other is None or depth > _MAX_DEPTH:
        return one or other
    if type(other) is Instance and _is_collected(other) and other.arguments:
        return _collect(engine, one, other.arguments[1], depth + 1) or one
    if is_vague(one):
        return one if is_vague(other) else other
    if head_of(one) is None or head_of(one) != head_of(other):
        return one
    mine, theirs = tuple(one.parts()), tuple(other.parts())
    parts = [merge(engine, a, b, depth + 1) for a, b in zip(mine, theirs, strict=False)]
    parts += mine[len(parts) :] or theirs[len(parts) :]
    if type(one) is Instance:
        return instance(one.entity, tuple(parts))
    return tuple_of(tuple(parts), one.entity) if type(one) is Tuple else one


def is_vague(value: Value | None) -> bool:
    if type(value) is Instance:
        return _is_collected(value)
    if type(value) is External:
        return not value.certain
    return value is None or (type(value) is TypeVariable and value.bound is None)


def _is_collected(value: Instance) -> bool:
    return value.entity.name == "Collected" and value.entity.file.in_library


def _collect(engine: Engine, into: Value | None, item: Value | None, depth: int) -> Value | None:
    """The `Vec<_>` of `collect`, with its hole filled."""
    if is_vague(into):
        return None
    if type(into) is not Instance or not into.entity.file.in_library or depth > _MAX_DEPTH:
        return into
    item = settle(engine, item, depth)
    if into.entity.name in ("Option", "Result") and into.arguments:
        inner = project(engine, item, "Tried", depth)
        first = _collect(engine, into.arguments[0], inner, depth + 1)
        return instance(into.entity, (first, *into.arguments[1:]))
    is_map = len(into.arguments) > 1 and type(item) is Tuple
    filled = instance(into.entity, tuple(item.parts()) if item and is_map else (item,))
    return merge(engine, into, filled, depth + 1)
