"""Expressions whose meaning only Python has."""

from ingest.facts import FIRST_OWN_OPERATOR, Expression
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import Class, Instance, Value, alternatives, upper_bound

ASSIGNED = FIRST_OWN_OPERATOR  # ; annotation, assigned value
SUBSCRIPT = FIRST_OWN_OPERATOR + 1  # ; what is indexed, the item if it is no generic class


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


OPERATORS = {ASSIGNED: _assigned, SUBSCRIPT: _subscript}
