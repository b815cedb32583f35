"""Expressions whose meaning only Python has."""

from collections.abc import Iterable

from ingest import facts as f
from ingest.facts import FIRST_OWN_OPERATOR, Expression
from ingest.resolve import entities, members, operators
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import Class, Instance, Value, alternatives, upper_bound

ASSIGNED = FIRST_OWN_OPERATOR  # ; annotation, assigned value
SUBSCRIPT = FIRST_OWN_OPERATOR + 1  # ; what is indexed, the item if it is no generic class
ITEM = FIRST_OWN_OPERATOR + 2  # as in `ingest.facts`, and of a NamedTuple too
STAR = FIRST_OWN_OPERATOR + 3  # ; a module, of which `import *` takes a part


class Star(Value, frozen=True):
    module: Value
    listed: frozenset[str]
    """What `__all__` is seen to hold."""
    is_complete: bool

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        if name in self.listed or not (self.is_complete or name.startswith("_")):
            return members.find_declared(engine, self.module, name, meaning)
        return None

    def imported_paths(self) -> Iterable[str]:
        return self.module.imported_paths()


def _star(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    module = engine.evaluate(file, e[2])
    if module is None:
        return None
    items: list[Expression] = []
    for source in filter(None, map(engine.file, module.imported_paths())):
        for variable in engine.declared(source, "", "__all__"):
            for written in [source.expressions[d.value] for d in variable.declarations]:
                is_list = written[0] in (f.COLLECTION, f.TUPLE)
                items += (
                    [source.expressions[item] for item in written[2:]] if is_list else [written]
                )
    is_complete = bool(items) and all(item[0] == f.STRING for item in items)
    return Star(module, frozenset(item[1] for item in items if item[0] == f.STRING), is_complete)


def _assigned(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """An annotated variable is known as the class assigned to it, but `[]` says less."""
    value = engine.evaluate(file, e[3])
    bounds = [upper_bound(one) for one in alternatives(value)]
    if bounds and all(type(b) is Instance and not b.entity.file.in_library for b in bounds):
        declared = engine.evaluate(file, e[2])
        same = type(declared) is type(value) is Instance and declared.entity is value.entity
        return declared if same else value
    return engine.evaluate(file, e[2]) or value


def _subscript(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    indexed = engine.evaluate(file, e[2])
    if type(indexed) is Class:
        # `Box[int]` is the class; `Color["RED"]` is an instance, which has the same members.
        return indexed
    return engine.evaluate(file, e[3])


def _item(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    record = upper_bound(engine.evaluate(file, e[2]))
    if type(record) is Instance and not record.entity.file.in_library:
        entity = record.entity
        outside = entities.lineage(engine, entity).outside
        if outside and outside.name.endswith(".NamedTuple"):
            engine.listing(entity.file, entity.body)
            declared = entity.file.entities(entity.body).items()
            fields = [name for name, (first, *_) in declared if _is_field(first)]
            position = int(e[1])
            if -len(fields) <= position < len(fields):
                return engine.member(record, fields[position], f.AS_VALUE)
    return operators.OPERATORS[f.ITEM](engine, file, e)


def _is_field(member: Entity) -> bool:
    return member.kind == f.VARIABLE and not member.flags & (f.RECEIVER | f.FIELD)


OPERATORS = {ASSIGNED: _assigned, SUBSCRIPT: _subscript, ITEM: _item, STAR: _star}
