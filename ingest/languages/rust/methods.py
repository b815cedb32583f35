"""What `value.name(…)` and `Type::name` mean."""

from collections.abc import Callable
from typing import NamedTuple

from ingest import facts as f
from ingest.languages.rust import impls, inference, names
from ingest.languages.rust.impls import Offer, head_of
from ingest.languages.rust.inference import Found
from ingest.resolve import entities, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.operators import library_class
from ingest.resolve.values import (
    SELF,
    Class,
    External,
    Function,
    Instance,
    Returning,
    Slot,
    Value,
    alternatives,
    instance,
    union,
)

_Choice = tuple[Offer, Found]


class Lookup(NamedTuple):
    """One place where a member is asked for."""

    engine: Engine
    file: SourceFile
    name: str
    scope: int
    first_argument: int
    by_path: bool = False
    trait: impls.Head | None = None
    """The trait that it must come from."""

    def method(self, receiver: Value | None) -> Value | None:
        steps = []
        for step in inference.derefs(self.engine, receiver):
            if found := self._in_type(step):
                return found
            steps.append(step)
        return self._elsewhere(steps)

    def associated(self, named: Value | None) -> Value | None:
        engine = self.engine
        type_ = named.instance if type(named) is Class else named
        if type(type_) is Instance and not impls.is_trait(type_):
            variant = impls.own_member(engine, type_.entity, self.name, f.AS_TYPE)
            if variant is not None:
                return Class(instance(variant, type_.arguments))
        type_ = inference.settle(engine, type_)
        if type_ is None:
            return None
        found = self._in_type(type_) or self._elsewhere([type_])
        if type(found) is External or (type(found) is Function and found.entity.flags & f.RECEIVER):
            return self._on_first_argument(type_) or found
        return found

    def _on_first_argument(self, owner: Value) -> Value | None:
        """`Trait::method(&x)` runs the method of x, and in `Arc::clone(&x)` x has the arguments."""
        head = head_of(owner)
        may_be_trait = impls.is_trait(owner) or isinstance(head, str)
        exact = self._replace(trait=head) if may_be_trait else self
        receiver = self.engine.evaluate(self.file, self.first_argument)
        for step in inference.derefs(self.engine, receiver):
            found = exact._in_type(step) if may_be_trait or head_of(step) == head else None
            if found and (type(found) is not Function or found.entity.flags & f.RECEIVER):
                return found
        return None

    def _in_type(self, type_: Value) -> Value | None:
        engine, head = self.engine, head_of(type_)
        for bound in impls.bounds_of(engine, type_):
            if type(bound) is Instance and self.trait in (None, bound.entity):
                member = impls.own_member(engine, bound.entity, self.name, f.AS_CALLEE)
                if member and self._suits(member):
                    bindings = {**entities.bindings_of(engine, bound), SELF: type_}
                    return self._value(member, bindings)
        offers = impls.offers(engine, head, self.name, f.AS_CALLEE) if head else []
        return self._choose(offers, type_, impls.is_foreign(head)) if offers else None

    def _elsewhere(self, steps: list[Value]) -> Value | None:
        """A member that the type gets from a blanket impl, or from outside the project."""
        engine = self.engine
        known = [step for step in steps if not isinstance(step, External) or step.certain]
        traits = engine.remember(("traits with", self.name), _traits_with, engine, self.name)
        if blanket := [offer for offer in traits or () if self._sees(offer)]:
            for step in known:
                if found := self._choose(blanket, step, True):
                    return found
        universal = library_class(engine, self.file, "EveryType")
        member = universal and impls.own_member(engine, universal, self.name, f.AS_CALLEE)
        if known and member and not (self.by_path and isinstance(known[0], External)):
            return self._value(member, {SELF: known[-1]})
        last = steps[-1] if steps else None
        if isinstance(last, External):
            return External(f"{last.name}.{self.name}"[-200:], last.certain)
        head = head_of(last)
        if isinstance(head, Entity) and head.file.in_library:
            return External(f"{head.name}.{self.name}")
        return None

    def _choose(self, offers: list[Offer], type_: Value, foreign: bool) -> Value | None:
        choices = [
            (offer, found)
            for offer in offers
            if self._suits(offer.member)
            and self.trait in (None, head_of(offer.impl.trait))
            and (found := inference.apply(self.engine, offer, type_)) is not None
        ]
        choices = _preferring(choices, lambda offer: offer.impl.inherent)
        if choices and not choices[0][0].impl.inherent:
            if foreign or len(choices) > 1:
                seen = [choice for choice in choices if self._sees(choice[0])]
                choices = seen if foreign else seen or choices
            choices = self._by_argument(choices, foreign)
            # An outline may put a method in a nearby trait, as `next_back` in `Iterator`.
            choices = _preferring(choices, lambda offer: not offer.member.file.in_library)
            choices = _preferring(choices, lambda offer: not offer.impl.is_for_reference)
        if not choices:
            return None
        offer, found = choices[0]
        if all(other.member is offer.member for other, _ in choices):
            return self._value(offer.member, found)
        if all(other.impl.has_header_of(offer.impl) for other, _ in choices):
            # Variants for different platforms.
            return union([self._value(other.member, given) for other, given in choices])
        return self._undecided(choices, type_)

    def _undecided(self, choices: list[_Choice], type_: Value) -> Value:
        """Of several impls of a trait, all that is certain is the trait's own method."""
        engine = self.engine
        trait, *others = {head_of(offer.impl.trait): None for offer, _ in choices}
        if not others and isinstance(trait, Entity):
            member = impls.own_member(engine, trait, self.name, f.AS_CALLEE)
            if member and member.id:
                return self._value(member, {SELF: type_})
        results = [entities.result_type(engine, offer.member, 0) for offer, _ in choices]
        agreed = results[0] if len({head_of(result) for result in results}) == 1 else None
        return Returning(Value(), agreed and agreed.substitute(choices[0][1]))

    def _by_argument(self, choices: list[_Choice], foreign: bool) -> list[_Choice]:
        """Tells `From<A>` from `From<B>`. A foreign type has further impls that are not seen."""
        engine = self.engine
        possible, exact = [], []
        for choice in choices:
            offer = choice[0]
            takes_receiver = self.by_path and offer.member.flags & f.RECEIVER
            trait = offer.impl.trait
            wanted = None
            if trait and not takes_receiver and offer.member.kind == f.FUNCTION:
                wanted = next(iter(entities.parameter_types(engine, offer.member, 0)), None)
            is_outside = impls.is_foreign(head_of(trait))
            if wanted is None or not trait or not (type(trait) is External or any(trait.parts())):
                possible.append(choice)
                continue
            given = inference.settle(engine, engine.evaluate(self.file, self.first_argument))
            if inference.may_be(engine, wanted, given, {}):
                if head_of(wanted) and head_of(wanted) == head_of(given):
                    exact.append(choice)
                elif not (foreign and is_outside and offer.member.id):
                    possible.append(choice)
            elif not (foreign or len(choices) > 1 or self.name == "from"):
                possible.append(choice)  # The argument is coerced.
        return exact or possible

    def _suits(self, member: Entity) -> bool:
        return self.by_path or bool(member.flags & f.RECEIVER)

    def _sees(self, offer: Offer) -> bool:
        """Whether the trait is in scope, which a call of its methods needs."""
        trait = head_of(offer.impl.trait)
        if trait is None or self.trait:
            return True
        engine = self.engine
        written = trait.name if isinstance(trait, Entity) else trait.partition(".")[2]
        for name in (written, names.UNNAMED, names.IMPLEMENTED):
            seen = engine.read(members.in_scope(engine, self.file, self.scope, name, f.AS_TYPE))
            if any(head_of(inference.settle(engine, one)) == trait for one in alternatives(seen)):
                return True
        # The prelude's traits are seen everywhere, and the outlines' own have no name to import.
        return isinstance(trait, Entity) and trait.file.in_library

    def _value(self, member: Entity, bindings: Found) -> Value:
        if member.kind == f.FUNCTION:
            return Function(member, bindings, self.by_path)
        return Slot(member, bindings)


def _preferring(choices: list[_Choice], is_better: Callable[[Offer], bool]) -> list[_Choice]:
    return [choice for choice in choices if is_better(choice[0])] or choices


def _traits_with(engine: Engine, name: str) -> list[Offer]:
    found = []
    for entry in engine.shared(names.TRAIT_METHODS, name):
        for declaration in entry.declarations:
            for value in alternatives(engine.refer(entry.file, declaration.value)):
                if trait := members.entity_of(value):
                    blanket = impls.blanket_impls(engine, trait)
                    direct = [impl for impl in blanket if not impl.is_for_reference]
                    found += impls.offers_among(engine, direct, name, f.AS_CALLEE)
    return found
