"""Which `impl` blocks and traits a type may have, before their conditions are checked."""

from collections.abc import Sequence
from typing import NamedTuple

from ingest import facts as f
from ingest.budgets import MAX_ANCESTORS
from ingest.languages.rust import names
from ingest.resolve import entities
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity
from ingest.resolve.values import (
    SELF,
    External,
    Instance,
    Intersection,
    Tuple,
    TypeVariable,
    Value,
    alternatives,
    upper_bound,
)

Head = Entity | str
"""A type without its arguments. One outside the project is its crate and its name."""


class Impl(NamedTuple):
    block: Entity
    """Or the type itself, for a trait that it derives."""
    target: Value
    trait: Value | None
    inherent: bool = False

    @property
    def is_for_reference(self) -> bool:
        return bool(self.block.flags & names.FOR_REFERENCE)

    def has_header_of(self, other: "Impl") -> bool:
        return self._replace(block=other.block) == other


class Offer(NamedTuple):
    """A member that an impl gives: its own, or its trait's default."""

    impl: Impl
    member: Entity


def head_of(value: Value | None) -> Head | None:
    if type(value) is Instance or type(value) is Tuple:
        return value.entity
    if type(value) is External and value.certain:
        crate, _, path = value.name.partition(".")
        return f"{'std' if crate in ('core', 'alloc') else crate}.{path.rpartition('.')[2]}"
    return None


def is_trait(value: Value | None) -> bool:
    return type(value) is Instance and bool(value.entity.flags & f.INTERFACE)


def is_foreign(head: Head | None) -> bool:
    return not isinstance(head, Entity) or head.file.in_library


def impls_for(engine: Engine, head: Head) -> list[Impl]:
    return engine.remember(("impls", head), _impls_for, engine, head) or []


def _impls_for(engine: Engine, head: Head) -> list[Impl]:
    name = head.name if isinstance(head, Entity) else head.partition(".")[2]
    aliases = [alias.body for alias in engine.shared(names.OTHER_NAMES, name)]
    known_as = dict.fromkeys([name, *aliases])
    blocks = [block for one in known_as for block in engine.shared(names.IMPLS, one)]
    derived: list[Impl] = []
    if isinstance(head, Entity):
        if head.file.in_library:
            blocks = [*engine.declared(head.file, names.IMPLS, name), *blocks]
        if not head.flags & f.INTERFACE:
            derived = [Impl(head, Instance(head), trait) for trait in engine.bases(head)]
    return [impl for impl in _read(engine, blocks) if head_of(impl.target) == head] + derived


def blanket_impls(engine: Engine, trait: Entity) -> list[Impl]:
    """Those of the form `impl<T: Bound> Trait for T`."""
    found = _read(engine, engine.shared(names.IMPLS, names.BLANKET + trait.name))
    return [impl for impl in found if head_of(impl.trait) is trait]


def _read(engine: Engine, blocks: Sequence[Entity]) -> list[Impl]:
    found = []
    for block in blocks:
        trait = next(iter(entities.bases(engine, block)), None)
        inherent = not block.declarations[0].bases
        targets = alternatives(entities.held_value(engine, block))
        found += [Impl(block, target, trait, inherent) for target in targets]
    return found


def offers(engine: Engine, head: Head, name: str, meaning: int) -> list[Offer]:
    def gather() -> list[Offer]:
        return offers_among(engine, impls_for(engine, head), name, meaning)

    return engine.remember(("offers", head, name, meaning), gather) or []


def offers_among(engine: Engine, impls: list[Impl], name: str, meaning: int) -> list[Offer]:
    found = []
    for impl in impls:
        is_written = impl.block.kind == f.EXTENSION
        member = own_member(engine, impl.block, name, meaning) if is_written else None
        if member is None and type(impl.trait) is Instance:
            member = own_member(engine, impl.trait.entity, name, meaning)
        if member is not None:
            found.append(Offer(impl, member))
    return found


def own_member(engine: Engine, holder: Entity, name: str, meaning: int) -> Entity | None:
    engine.looked_up.add(holder.key)
    for member in engine.declared(holder.file, holder.body, name):
        if member.meanings & meaning:
            return member
    return None


def bounds_of(engine: Engine, value: Value | None) -> list[Value]:
    """What is known of a type variable, `dyn` or `impl` type: its traits, then theirs."""
    if type(value) is not TypeVariable and type(value) is not Intersection and not is_trait(value):
        return []
    found: list[Value] = []
    pending = [value]
    for one in pending:
        one = upper_bound(one)
        if type(one) is Intersection:
            pending += one.members
        elif one is not None and one not in found and len(found) < MAX_ANCESTORS:
            found.append(one)
            if type(one) is Instance and (bases := entities.bases(engine, one.entity)):
                bindings = {**entities.bindings_of(engine, one), SELF: value}
                pending += [base.substitute(bindings) for base in bases]
    return found
