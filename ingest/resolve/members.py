"""Finding a name in a space, a scope, a class or any other value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from ingest import facts as f
from ingest import frameworks
from ingest.budgets import MAX_EXTERNAL_NAME_LENGTH
from ingest.lookups import name_keys
from ingest.resolve import entities
from ingest.resolve.entities import Layer
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import (
    NO_BINDINGS,
    SELF,
    Bindings,
    Class,
    External,
    Function,
    Instance,
    Intersection,
    Returning,
    Slot,
    Space,
    Super,
    Tuple,
    TypeVariable,
    Union,
    Value,
    alternatives,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from ingest.language import Language
    from ingest.resolve.engine import Engine

_Look = Callable[["Engine", Value, str, int], Value | None]
_Hit = tuple[Layer, Sequence[Entity]]


def find(engine: Engine, receiver: Value | None, name: str, meaning: int) -> Value | None:
    """A member as written code reaches it: one that only outside code can have is External."""
    if receiver is None:
        return None
    if type(receiver) is Union:
        return _in_each(find, engine, receiver, name, meaning)
    return find_declared(engine, receiver, name, meaning) or _outside(engine, receiver, name)


def find_declared(
    engine: Engine, receiver: Value | None, name: str, meaning: int, itself: Value | None = None
) -> Value | None:
    """A member that something declares. `itself` is what `Self` stands for, if not `receiver`."""
    if type(receiver) is TypeVariable:
        bound = receiver.bound
        if bound is not None and receiver.name != SELF:
            bound = bound.substitute({receiver.name: receiver})  # As in `T extends Builder<T>`.
        return find_declared(engine, bound, name, meaning, itself or receiver)
    if type(receiver) is Instance:
        return _in_class(engine, receiver, name, meaning, itself or receiver, False, 0)
    if type(receiver) is Space:
        return in_space(engine, receiver.file, receiver.name, name, meaning)
    if type(receiver) is Class:
        return _in_bounds(engine, receiver.instance, name, meaning, True, 0)
    if type(receiver) is Super:
        inner = receiver.receiver
        if type(inner) is Class:
            return _in_bounds(engine, inner.instance, name, meaning, True, 1)
        return _in_bounds(engine, inner, name, meaning, False, 1)
    if type(receiver) is Union:
        return _in_each(find_declared, engine, receiver, name, meaning)
    if type(receiver) is Intersection:
        for one in receiver.members:
            if found := find_declared(engine, one, name, meaning, itself or receiver):
                return found
        return None
    if type(receiver) is Tuple:
        return find_declared(engine, widen(receiver), name, meaning)
    if type(receiver) is Function and receiver.entity.body:
        engine.looked_up.add(receiver.entity.key)
        return in_space(engine, receiver.entity.file, receiver.entity.body, name, meaning)
    return receiver.find(engine, name, meaning) if receiver is not None else None


def _in_each(look: _Look, engine: Engine, receiver: Union, name: str, meaning: int) -> Value | None:
    return union([look(engine, member, name, meaning) for member in receiver.members])


def widen(value: Tuple) -> Instance | None:
    return Instance(value.entity, (union(value.items),)) if value.entity else None


def has_member(engine: Engine, entity: Entity, name: str) -> bool:
    """Whether a class or one of its ancestors declares a name."""
    lineage = entities.lineage(engine, entity)
    engine.looked_up.update(name_keys(lineage.files, name))
    return any(name in layer.members for layer in lineage.layers)


def _outside(engine: Engine, receiver: Value | None, name: str) -> External | None:
    if type(receiver) is Super:
        receiver = receiver.receiver
    if type(receiver) is Class:
        receiver = receiver.instance
    receiver = upper_bound(receiver)
    if type(receiver) is Tuple:
        receiver = widen(receiver)
    if type(receiver) is Instance:
        lineage = entities.lineage(engine, receiver.entity)
        if lineage.outside is None and receiver.entity.file.in_library:
            return External(f"{receiver.entity.name}.{name}")
        receiver = lineage.outside
    if isinstance(receiver, External):
        return External(f"{receiver.name}.{name}"[-MAX_EXTERNAL_NAME_LENGTH:], receiver.certain)
    return None


# Spaces.


def in_space(
    engine: Engine, file: SourceFile | None, space: str, name: str, meaning: int
) -> Value | None:
    if file is None:
        return engine.remember((space, name, meaning), _in_shared, engine, space, name, meaning)
    declared = engine.declared(file, space, name)
    if declared and (found := value_of(engine, declared, meaning)):
        return found
    wildcards = engine.declared(file, space, f.WILDCARD)
    if not wildcards or _is_imported(declared, meaning):
        return None
    key = (file, space, name, meaning)
    return engine.remember(key, _through_wildcards, engine, wildcards, name, meaning)


def _in_shared(engine: Engine, space: str, name: str, meaning: int) -> Value | None:
    declared = engine.shared(space, name)
    found = value_of(engine, declared, meaning)
    if found or _is_imported(declared, meaning):
        return found
    return _through_wildcards(engine, engine.shared(space, f.WILDCARD), name, meaning)


def _is_imported(declared: Iterable[Entity], meaning: int) -> bool:
    return any(entity.meanings & meaning and entity.kind == f.ALIAS for entity in declared)


def _through_wildcards(
    engine: Engine, wildcards: Iterable[Entity], name: str, meaning: int
) -> Value | None:
    for wildcard in wildcards:
        for module in engine.remember(("wildcards", wildcard), _targets, engine, wildcard) or ():
            found = find_declared(engine, module, name, meaning)
            if found and not _is_private(found):
                return found
    return None


def _targets(engine: Engine, wildcard: Entity) -> list[Value]:
    engine.looked_up.add(wildcard.key)
    targets = [engine.evaluate(wildcard.file, d.value) for d in wildcard.declarations]
    return [target for target in targets if target is not None]


def _is_private(value: Value) -> bool:
    entity = entity_of(value)
    return entity is not None and bool(entity.flags & f.PRIVATE)


def in_prelude(engine: Engine, language: Language, name: str, meaning: int) -> Value | None:
    prelude = engine.library_file(language, language.prelude)
    return in_space(engine, prelude, "", name, meaning) if prelude else None


def in_scope(engine: Engine, file: SourceFile, scope: int, name: str, meaning: int) -> Value | None:
    while scope:
        _, _, members, scope = file.expressions[scope]
        if found := find_declared(engine, engine.evaluate(file, members), name, meaning):
            return found
    language = file.language
    return in_prelude(engine, language, name, meaning) or language.missing_name(engine, file, name)


def value_of(
    engine: Engine,
    declared: Iterable[Entity],
    meaning: int,
    bindings: Bindings = NO_BINDINGS,
    unbound: bool = False,
) -> Value | None:
    """What namesakes denote. Definitions outrank variables, which are mostly their fallbacks."""
    definitions: list[Value | None] = []
    variables: list[Value] = []
    for entity in declared:
        kind = entity.kind
        if not entity.meanings & meaning:
            continue
        if kind == f.FUNCTION:
            definitions.append(Function(entity, bindings, unbound))
        elif kind == f.CLASS:
            definitions.append(Class(Instance(entity)))
        elif kind == f.ALIAS:
            target = engine.remember((entity, meaning), _alias_target, engine, entity, meaning)
            if bindings and type(target) is Function:
                target = Function(target.entity, bindings, unbound)
            definitions.append(target)
        elif kind != f.EXTENSION:
            variables.append(Slot(entity, bindings))
    if len(definitions) + len(variables) == 1:
        return (definitions or variables)[0]
    return union(definitions) or union(variables)


def _alias_target(engine: Engine, alias: Entity, meaning: int) -> Value | None:
    """An alias's name or member takes the meaning that was asked of the alias."""
    engine.looked_up.add(alias.key)
    file = alias.file
    targets = []
    for declaration in alias.declarations:
        e = file.expressions[declaration.value]
        if e[0] == f.NAME:
            targets.append(in_scope(engine, file, e[2], e[1], meaning))
        elif e[0] == f.MEMBER:
            targets.append(find(engine, engine.evaluate(file, e[2]), e[1], meaning))
        else:
            targets.append(engine.refer(file, declaration.value))
    return union(targets)


def entity_of(value: Value | None) -> Entity | None:
    """The declaration that a value names."""
    if type(value) is Function or type(value) is Slot:
        return value.entity
    if type(value) is Class and type(value.instance) is Instance:
        return value.instance.entity
    return entity_of(value.callee) if type(value) is Returning else None


# Classes.


def _in_bounds(
    engine: Engine, itself: Value, name: str, meaning: int, static: bool, skip: int
) -> Value | None:
    bound = upper_bound(itself)
    for one in bound.members if type(bound) is Intersection else alternatives(bound):
        if type(one) is Instance and (
            found := _in_class(engine, one, name, meaning, itself, static, skip)
        ):
            return found
    return None


def _in_class(
    engine: Engine,
    instance: Instance,
    name: str,
    meaning: int,
    itself: Value,
    static: bool,
    skip: int,
) -> Value | None:
    root = instance.entity
    hits = _hits(engine, root, name, meaning, static, skip)
    if not hits:
        return _missing(engine, root, Class(itself) if static else itself, name, meaning)
    own = entities.bindings_of(engine, instance) if instance.arguments else NO_BINDINGS
    found = []
    for layer, declared in hits:
        bindings: Bindings = {SELF: itself}
        if own or layer.bindings:
            bindings = {**entities.rebind(layer, root, own), **bindings}
        found.append(value_of(engine, declared, meaning, bindings, static))
    first = found[0]
    if len(found) == 1:
        return first
    if type(first) is Function:
        inherited = [one for hit in found[1:] for one in alternatives(hit) if type(one) is Function]
        return Function(first.entity, first.bindings, static, tuple(inherited))
    if hits[0][1][0].kind == f.FUNCTION:
        return union(found)
    # A field is what the nearest class that says anything about it assigns.
    return next(filter(engine.read, found), None) or union(found)


def _hits(
    engine: Engine, root: Entity, name: str, meaning: int, static: bool, skip: int
) -> list[_Hit]:
    """The layers that decide a member: the first, then inherited overloads or field values."""
    if meaning == f.AS_TYPE:
        # Without the lineage, which may be waiting for this very type.
        engine.looked_up.add(root.key)
        if own := _fitting(engine.declared(root.file, root.body, name), meaning, static):
            return [(entities.layer_of(root), own)]
    lineage = entities.lineage(engine, root)
    engine.looked_up.update(name_keys(lineage.files, name))
    hits: list[_Hit] = []
    for layer in lineage.layers[skip:]:
        if name not in layer.members:
            continue
        declared = _fitting(layer.members[name], meaning, static)
        if not declared:
            continue
        language = root.file.language
        overloads = language.overloads_inherit and name != language.constructor
        first = declared[0]
        if (first.kind == f.FUNCTION and overloads) or _are_only_assigned(declared):
            hits.append((layer, declared))
        elif first.kind == f.VARIABLE and hits and not first.flags & f.DECLARED:
            return [*hits, (layer, declared)]
        else:
            return hits if hits and hits[0][1][0].kind == f.FUNCTION else [(layer, declared)]
    return hits


def _are_only_assigned(declared: Iterable[Entity]) -> bool:
    for entity in declared:
        if entity.id or entity.flags & (f.FIELD | f.DECLARED) != f.FIELD:
            return False
    return True


def _fitting(namesakes: Sequence[Entity], meaning: int, static: bool) -> Sequence[Entity]:
    declared = []
    for entity in namesakes:
        if entity.meanings & meaning:
            declared.append(entity)
    if declared:
        is_strict = declared[0].file.language.separates_statics
        if is_strict or len(declared) > 1:
            fitting = _static_or_not(declared, static)
            return fitting if fitting or is_strict else declared
    return declared


def _static_or_not(declared: Iterable[Entity], static: bool) -> list[Entity]:
    return [entity for entity in declared if bool(entity.flags & f.STATIC) == static]


def _missing(
    engine: Engine, root: Entity, receiver: Value, name: str, meaning: int
) -> Value | None:
    language = root.file.language
    for missing_member in frameworks.hooks(language.name, "missing_member"):
        found: Value | None = missing_member(engine, receiver, name)
        if found:
            return found
    return language.missing_member(engine, receiver, name, meaning)
