"""What Ruby's own operators evaluate to: constants, and messages sent to a receiver."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.ruby import ancestors, blocks
from ingest.languages.ruby import vocabulary as v
from ingest.languages.ruby.ancestors import Ancestry
from ingest.languages.scripting import loading
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import (
    SELF,
    Bindings,
    Class,
    External,
    Instance,
    Intersection,
    Returning,
    Value,
    alternatives,
    fits,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from ingest.language import Operator


class Items(Value, frozen=True):
    """An array."""

    element: Value | None

    def parts(self) -> Iterable[Value | None]:
        return (self.element,)

    def substitute(self, bindings: Bindings) -> Value | None:
        return _items(self.element and self.element.substitute(bindings))


def _items(element: Value | None) -> Items:
    return Items(element if fits((element,)) else None)


def _named(engine: Engine, file: SourceFile, full_name: str) -> Value | None:
    key = ("ruby constant", file, full_name)
    entity = engine.remember(key, ancestors.constant, engine, file, full_name)
    return members.value_of(engine, (entity,), f.AS_VALUE) if entity else None


def _inherited_constant(
    engine: Engine, file: SourceFile, holder: Entity, name: str
) -> Value | None:
    for ancestor in ancestors.ancestry(engine, holder, "").order:
        if found := _named(engine, file, v.inside(ancestor.entity.name, name)):
            return found
    return None


def _constant(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    name, nesting = e[1], e[2]
    while nesting:
        _, outer, nesting = file.expressions[nesting]
        if found := _named(engine, file, v.inside(outer, name)):
            return found
    if e[2] and engine.providers(v.nested_share(name)):
        holder = members.entity_of(engine.refer(file, e[2]))
        if holder and (found := _inherited_constant(engine, file, holder, name)):
            return found
    return (None if name in v.CORE_CLASSES else _named(engine, file, name)) or External(name)


def _inner(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    outer = engine.evaluate(file, e[2])
    if type(outer) is External:
        return _named(engine, file, v.inside(outer.name, e[1])) or External(f"{outer.name}::{e[1]}")
    holder, _ = _class_and_side(outer)
    if holder is None:
        return None
    own = _named(engine, file, v.inside(holder.name, e[1]))
    return own or _inherited_constant(engine, file, holder, e[1])


def _class_and_side(receiver: Value | None) -> tuple[Entity | None, str]:
    prefix = ""
    if type(receiver) is Class:
        receiver, prefix = receiver.instance, v.SINGLETON
    bound = upper_bound(receiver)
    return bound.entity if type(bound) is Instance else None, prefix


def _search(
    engine: Engine, file: SourceFile, ancestry: Ancestry, name: str, receiver: Value
) -> Value | None:
    declared, prefix = ancestors.search(engine, file, ancestry, name)
    # In a module that a class extends, `self` is the class.
    itself = receiver.instance if type(receiver) is Class and prefix else receiver
    return members.value_of(engine, declared, f.AS_VALUE, {SELF: itself}) if declared else None


def _declared(engine: Engine, file: SourceFile, receiver: Value, name: str) -> Value | None:
    if type(receiver) is Intersection:
        # `self` is one of several objects: only a name that just one of them has is sure.
        found = [_declared(engine, file, one, name) for one in receiver.members]
        return union(found) if sum(map(bool, found)) == 1 or name.startswith("@") else None
    owner, prefix = _class_and_side(receiver)
    if owner is None:
        return None
    return _search(engine, file, ancestors.ancestry(engine, owner, prefix), name, receiver)


def _send_to(engine: Engine, file: SourceFile, receiver: Value, name: str) -> Value | None:
    if type(receiver) is External:
        return members.find(engine, receiver, name, f.AS_CALLEE)
    if type(receiver) is Items:
        kept = receiver if name in v.KEEPING else None
        return Returning(External(f"Array.{name}"), receiver.element if name in v.PICKING else kept)
    found = _declared(engine, file, receiver, name)
    if type(receiver) is Class and name == "new":
        made = receiver.instance
        run = (receiver, _declared(engine, file, made, "initialize"), found)
        return union([Returning(callee, made) for callee in run if callee])
    return found or (None if name.startswith("@") else _built_in(engine, receiver, name))


def _built_in(engine: Engine, receiver: Value, name: str) -> Value | None:
    core = External(f"Object.{name}")
    if type(receiver) is Intersection:
        return None if name == "class" else _built_in(engine, receiver.members[0], name)
    if name in ("clone", "dup", "freeze", "itself", "tap"):
        return Returning(core, receiver)
    if name == "class":
        return Returning(core, None if type(receiver) is Class else Class(receiver))
    if name in v.CORE_METHODS:
        return core
    owner, prefix = _class_and_side(receiver)
    if owner is None:
        return None
    if type(receiver) is Class and name in ("allocate", "instance"):
        outside = ancestors.ancestry(engine, owner, "").outside
        if name == "allocate" or outside == External("Singleton"):
            return Returning(core, receiver.instance)
    outside = ancestors.ancestry(engine, owner, prefix).outside
    return outside and External(f"{outside.name}.{name}", outside.certain)


def _send(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    receivers = alternatives(engine.evaluate(file, e[2]))
    return union([_send_to(engine, file, receiver, e[1]) for receiver in receivers])


def _own_send(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    found = _send(engine, file, e)
    if found is not None and type(found) is not External:
        return found
    for path in loading.first_loaded(engine, file, engine.providers(v.function_share(e[1]))):
        if definer := engine.file(path):
            return members.value_of(engine, engine.declared(definer, "", e[1]), f.AS_VALUE)
    return found or (External(e[1]) if e[1] in v.CORE_METHODS else None)


def _super_send(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    receiver = engine.evaluate(file, e[2])
    owner, prefix = _class_and_side(receiver)
    if receiver is None or owner is None:
        return None
    rest = ancestors.after(engine, owner, prefix)
    return _search(engine, file, rest, e[1], receiver) or rest.outside


def _element(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    held = alternatives(engine.evaluate(file, e[2]))
    return union([one.element for one in held if type(one) is Items])


OPERATORS: dict[int, Operator] = {
    v.CONSTANT: _constant,
    v.NESTING: lambda engine, file, e: _named(engine, file, e[1]),
    v.INNER: _inner,
    v.SEND: _send,
    v.OWN_SEND: _own_send,
    v.SUPER_SEND: _super_send,
    v.ITEMS: lambda engine, file, e: _items(engine.evaluate(file, e[2])),
    v.BLOCK_SELF: blocks.block_self,
    v.INSTANCE_OF: lambda engine, file, e: blocks.instance_of(engine.evaluate(file, e[2])),
    v.ELEMENT: _element,
}
