"""A Django manager or queryset as a value: which code each method runs, and what it gives."""

from __future__ import annotations

from collections.abc import Iterable

from ingest import catalog
from ingest import facts as f
from ingest.frameworks import reading
from ingest.frameworks.reading import Written
from ingest.resolve import calls, entities, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity
from ingest.resolve.values import (
    Bindings,
    External,
    Function,
    Instance,
    Returning,
    Tuple,
    Value,
    alternatives,
    upper_bound,
)

MODEL, MANAGER, QUERYSET = "Model", "Manager", "QuerySet"

_ROOTS = {
    "Model": ("base.py", MODEL),
    "BaseManager": ("manager.py", MANAGER),
    "Manager": ("manager.py", MANAGER),
    "QuerySet": ("query.py", QUERYSET),
}

_CHAINING = frozenset(
    {"all", "filter", "exclude", "annotate", "alias", "order_by", "reverse", "distinct", "none"}
    | {"union", "intersection", "difference", "select_related", "prefetch_related", "extra"}
    | {"defer", "only", "using", "select_for_update", "complex_filter", "get_queryset"}
    | {"__and__", "__or__", "__sliced__"}
)
_GIVING_ONE = frozenset({"get", "create", "first", "last", "earliest", "latest", "__getitem__"})
_GIVING_PLAIN_ROWS = frozenset({"values", "values_list", "dates", "datetimes"})
_GIVING_MANY = frozenset({"bulk_create", "iterator", "raw", "__iter__"})
_GIVING_A_PAIR = frozenset({"get_or_create", "update_or_create"})
_AWAITED = frozenset(f"a{name}" for name in _GIVING_ONE | _GIVING_A_PAIR)
_KNOWN = _CHAINING.union(
    _GIVING_ONE, _GIVING_PLAIN_ROWS, _GIVING_MANY, _GIVING_A_PAIR, {"db_manager"}
)


class Rows(Value, frozen=True):
    model: Value | None
    manager: Entity | None = None
    queryset: Entity | None = None
    """The project's own classes, if it has any."""

    def parts(self) -> Iterable[Value | None]:
        return (self.model,)

    def substitute(self, bindings: Bindings) -> Value | None:
        return Rows(self.model and self.model.substitute(bindings), self.manager, self.queryset)

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        for own in (self.manager, self.queryset):
            if own is not None and members.has_member(engine, own, name):
                found = members.find_declared(engine, Instance(own), name, meaning)
                if type(found) is not Function:
                    return found
                return Returning(found, self._result(engine, name) or self._custom(engine, found))
        return self.built_in(engine, name)

    def built_in(self, engine: Engine, name: str) -> Value | None:
        if name == "model":
            return None
        queryset = engine.remember("django queryset", _queryset_class, engine)
        method: Value | None = External(f"django.db.models.QuerySet.{name}")
        if queryset is not None:
            holders = filter(None, (self.queryset, queryset))
            if holder := next((h for h in holders if members.has_member(engine, h, name)), None):
                method = members.find_declared(engine, Instance(holder), name, f.AS_VALUE)
            elif name not in _KNOWN:
                return None
        result = self._result(engine, name)
        return Returning(method, result) if method and result else method

    def _result(self, engine: Engine, name: str) -> Value | None:
        if name == "db_manager":
            return self
        if name in _AWAITED:
            return _library(engine, "Awaitable", self._result(engine, name[1:]))
        if name in _CHAINING or name in _GIVING_PLAIN_ROWS:
            return Rows(self.model if name in _CHAINING else None, None, self.queryset)
        if name in _GIVING_MANY:
            return _library(engine, "list" if name == "bulk_create" else "Iterator", self.model)
        if name in _GIVING_A_PAIR:
            return Tuple((self.model, None), None)
        return self.model if name in _GIVING_ONE else None

    def _custom(self, engine: Engine, method: Function) -> Value | None:
        """A manager's own method does not know its model, but the caller does."""
        result = calls.result(engine, method, calls.Site(method.entity.file, ()))
        for one in alternatives(upper_bound(result)):
            if type(one) is Rows and one.model is None:
                return Rows(self.model, None, one.queryset or self.queryset)
            if type(one) is Instance and role_of(engine, one.entity) == QUERYSET:
                return Rows(self.model, None, one.entity)
        return result


def rows_from(engine: Engine, holder: Entity, model: Value | None) -> Rows:
    """What an instance of a manager or queryset class is."""
    if role_of(engine, holder) == QUERYSET:
        return Rows(model, None, holder)
    queryset = engine.remember(("django rows", holder), _queryset_of, engine, holder)
    return Rows(model, holder, queryset)


def _queryset_of(engine: Engine, manager: Entity) -> Entity | None:
    if members.has_member(engine, manager, "get_queryset"):
        getter = members.find_declared(engine, Instance(manager), "get_queryset", f.AS_VALUE)
        for made in alternatives(calls.result(engine, getter, calls.Site(manager.file, ()))):
            if type(made) is Instance and role_of(engine, made.entity) == QUERYSET:
                return made.entity
    for layer in entities.lineage(engine, manager).layers:
        if call := _from_queryset_base(engine, layer.entity):
            return reading.named_entity(engine, call.argument(0))
    return None


def _from_queryset_base(engine: Engine, entity: Entity) -> Written | None:
    engine.looked_up.add(entity.key)
    for base in entity.declarations[0].bases:
        for named in Written(entity.file, base).operands[:1]:
            if (made := reading.origin(engine, named)).name == "from_queryset":
                return made
    return None


def role_of(engine: Engine, entity: Entity) -> str | None:
    """MODEL, MANAGER or QUERYSET, for a class that descends from Django's."""
    return engine.remember(("django role", entity), _role, engine, entity)


def _role(engine: Engine, entity: Entity) -> str | None:
    if entity.kind != f.CLASS or entity.file.in_library:
        return None
    module, role = _ROOTS.get(entity.name, ("", None))
    if role and entity.file.path.endswith(f"django/db/models/{module}"):
        return role
    for base in entities.bases(engine, entity):
        if type(base) is Instance and (role := role_of(engine, base.entity)):
            return role
        if type(base) is External and base.name.startswith("django.") and ".models." in base.name:
            name = base.name.removesuffix("()").removesuffix(".from_queryset")
            role = next((role for role in (MANAGER, QUERYSET, MODEL) if name.endswith(role)), None)
            if role or base.name.startswith("django.contrib."):
                return role or MODEL
    call = _from_queryset_base(engine, entity)
    factory = reading.named_entity(engine, call.receiver) if call else None
    return role_of(engine, factory) if factory else None


def _queryset_class(engine: Engine) -> Entity | None:
    """Django's own QuerySet, where Django is part of the project."""
    for path in engine.providers("django app db"):
        file = engine.file(path) if path.endswith("django/db/models/query.py") else None
        for entity in engine.declared(file, "", "QuerySet") if file else ():
            return entity
    return None


def _library(engine: Engine, name: str, argument: Value | None) -> Value | None:
    found = members.in_prelude(engine, catalog.language("python"), name, f.AS_TYPE)
    entity = members.entity_of(found)
    return Instance(entity, (argument,)) if entity else None
