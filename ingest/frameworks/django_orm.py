"""Django's ORM: managers, related managers, queryset chains and the instances that they give."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ingest import facts as f
from ingest.builder import FactsBuilder
from ingest.facts import Declaration
from ingest.frameworks import reading
from ingest.frameworks.django_rows import MANAGER, MODEL, QUERYSET, Rows, role_of, rows_from
from ingest.frameworks.framework import Framework
from ingest.frameworks.reading import Written
from ingest.resolve import entities, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity
from ingest.resolve.values import SELF, Class, Instance, TypeVariable, Value, union, upper_bound

_TO_ONE = frozenset({"ForeignKey", "OneToOneField"})
_TO_MANY = frozenset({"ManyToManyField", "GenericRelation"})
_RELATIONS = _TO_ONE | _TO_MANY
_REVERSE_SPACE = f"{f.SHARED}django reverse"
_APP = re.compile(r"(?:^|/)(\w+)/models(?:\.py$|/)")


class DjangoOrm(Framework):
    def shares(self, facts: FactsBuilder, mentioned: set[str]) -> Iterable[str]:
        if not mentioned.isdisjoint(_RELATIONS):
            _declare_reverse_accessors(facts)
        app = _APP.search(facts.path)
        return (f"django app {app[1]}",) if app else ()

    def missing_member(self, engine: Engine, receiver: Value, name: str) -> Value | None:
        itself = receiver.instance if type(receiver) is Class else receiver
        instance = upper_bound(itself)
        role = role_of(engine, instance.entity) if type(instance) is Instance else None
        if type(instance) is not Instance or role is None:
            return None
        if role != MODEL:
            if itself is not receiver:
                return None
            return rows_from(engine, instance.entity, None).built_in(engine, name)
        if name in ("objects", "_base_manager"):
            return Rows(itself)
        if name == "_default_manager":
            return _related_manager(engine, itself)
        return _reverse_accessor(engine, instance, name) if itself is receiver else None

    def variable_value(self, engine: Engine, entity: Entity, held: Value | None) -> Value | None:
        if not entity.space or entity.flags & f.FIELD:
            return held
        call = Written(entity.file, entity.declarations[-1].value)
        model = _class_named(engine, entity, entity.space) if call.operator == f.CALL else None
        if model is None or role_of(engine, model) != MODEL:
            return held
        if call.name in _RELATIONS:
            target = _target(engine, call, model)
            return target if call.name in _TO_ONE else _related_manager(engine, target)
        return _manager(engine, call, TypeVariable(SELF, Instance(model))) or held


def _class_named(engine: Engine, neighbor: Entity, symbol: str) -> Entity | None:
    space, _, name = symbol.rpartition(".")
    return next((e for e in engine.declared(neighbor.file, space, name) if e.kind == f.CLASS), None)


def _manager(engine: Engine, call: Written, model: Value) -> Rows | None:
    """`BookManager()`, `BookQuerySet.as_manager()` or `Manager.from_queryset(BookQuerySet)()`."""
    if call.name == "as_manager":
        queryset = reading.named_entity(engine, call.receiver)
        return Rows(model, queryset=queryset) if queryset else None
    made = reading.origin(engine, call.callee)
    if made.name == "from_queryset":
        manager = reading.named_entity(engine, made.receiver)
        return Rows(model, manager, reading.named_entity(engine, made.argument(0)))
    manager = reading.named_entity(engine, call.callee)
    if manager is not None and role_of(engine, manager) in (MANAGER, QUERYSET):
        return rows_from(engine, manager, model)
    is_plain = reading.outside_name(engine, call.callee).endswith(".Manager")
    return Rows(model) if is_plain else None


def _related_manager(engine: Engine, model: Value | None) -> Rows:
    default = engine.member(Class(model), "objects", f.AS_VALUE) if model else None
    return default if type(default) is Rows else Rows(model)


def _target(engine: Engine, relation: Written, owner: Entity) -> Value | None:
    written = relation.argument(0, "to")
    label = reading.text(engine, written)
    if label is None:
        named = engine.evaluate(written.file, written.position)
        return named.instance if type(named) is Class else None
    if label == "self":
        return Instance(owner)
    app, _, name = label.rpartition(".")
    own_app = _APP.search(owner.file.path)
    paths = [] if app else [owner.file.path]
    paths += engine.providers(f"django app {app or (own_app and own_app[1])}")
    for file in filter(None, map(engine.file, paths)):
        found = members.in_space(engine, file, "", name, f.AS_VALUE)
        if type(found) is Class:
            return found.instance
    return None


def _declare_reverse_accessors(facts: FactsBuilder) -> None:
    """Each relation under the name that it adds to its target, with its class as the parameter."""
    for field in list(facts.declarations):
        operator, kind, *operands = facts.expressions[field.value]
        if operator != f.CALL or kind not in _RELATIONS or not field.space:
            continue
        model = field.space.rpartition(".")[2].lower()
        accessor = model if kind == "OneToOneField" else f"{model}_set"
        for keyword in (facts.expressions[operand] for operand in operands):
            if keyword[:2] == (f.KEYWORD, "related_name"):
                accessor = facts.expressions[keyword[2]][1].replace("%(class)s", model)
        reverse = Declaration(_REVERSE_SPACE, accessor, f.VARIABLE, value=field.value)
        reverse.parameter_names = (field.space,)
        facts.declare(reverse)


def _reverse_accessor(engine: Engine, model: Instance, name: str) -> Value | None:
    found = []
    for accessor in engine.shared(_REVERSE_SPACE, name):
        for declaration in accessor.declarations:
            source = _class_named(engine, accessor, declaration.parameter_names[0])
            if source is None:
                continue
            relation = Written(accessor.file, declaration.value)
            target = _target(engine, relation, source)
            if type(target) is Instance and entities.as_ancestor(engine, model, target.entity):
                row = Instance(source)
                is_single = relation.name == "OneToOneField"
                found.append(row if is_single else _related_manager(engine, row))
    return union(found)
