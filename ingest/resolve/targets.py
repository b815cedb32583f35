"""The nodes that one use leads to."""

from __future__ import annotations

from msgspec import Struct

from ingest import facts as f
from ingest.budgets import MAX_STORED_EXPRESSIONS
from ingest.resolve import calls, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import (
    Class,
    External,
    Function,
    Instance,
    Returning,
    Slot,
    Value,
    alternatives,
    upper_bound,
)


class Callees(Struct, gc=False):
    proven: list[Entity]
    read: list[Entity]
    """Variables and properties whose value is what gets called."""
    possible: list[Entity]
    outside: bool
    by_arguments: bool
    """Whether a call of the same callee with other arguments could run something else."""


def callees(engine: Engine, file: SourceFile, call: int) -> Callees:
    expression = file.expressions[call]
    site = calls.Site(file, expression[3:])
    proven: list[Entity] = []
    read: list[Entity] = []
    possible: list[Entity] = []
    outside = by_arguments = False
    for named in alternatives(engine.refer(file, expression[2])):
        if type(named) is Returning:
            named = named.callee
        if type(named) is not Slot:
            proven += _run_by(engine, named, site)
            by_arguments = by_arguments or _is_chosen_by_arguments(named)
            outside = outside or (type(named) is External and named.certain)
            continue
        variable = named.entity
        held = alternatives(engine.read(named))
        run = [entity for one in held for entity in _run_by(engine, one, site)]
        by_arguments = by_arguments or any(map(_is_chosen_by_arguments, held))
        if variable.flags & f.FIELD and not variable.flags & f.DECLARED:
            possible += engine.remember(("stored", variable), _stored, engine, variable) or ()
            read.append(variable)
        elif any(entity.id for entity in run):
            proven += run
            read.append(variable)
        else:
            # Nothing more is known of what runs than the variable that holds it.
            (proven if variable.id else read).append(variable)
            outside = outside or variable.file.in_library
    nodes = [entity for entity in proven if entity.id]
    if not nodes and proven:
        outside = outside or any(entity.file.in_library for entity in proven)
    return Callees(nodes, read, possible, outside, by_arguments)


def _is_chosen_by_arguments(callee: Value) -> bool:
    return type(callee) is Function and (
        bool(callee.inherited) or callee.entity.file.language.checks_argument_count
    )


def _run_by(engine: Engine, callee: Value | None, site: calls.Site) -> list[Entity]:
    if type(callee) is Function:
        file = callee.entity.file
        if file.language.checks_argument_count and not (
            file.in_library or calls.accepts(callee, site)
        ):
            return []
        if callee.inherited:
            return [calls.choose(engine, callee, site).function.entity]
        return [callee.entity]
    if type(callee) is Class:
        run = []
        for made in alternatives(upper_bound(callee.instance)):
            if type(made) is Instance:
                constructor = calls.constructor(engine, made)
                run += [made.entity, constructor.entity] if constructor else [made.entity]
        return run
    bound = upper_bound(callee)
    if type(bound) is Instance:
        name = bound.entity.file.language.call_member
        found = members.find_declared(engine, bound, name, f.AS_CALLEE)
        return [found.entity] if type(found) is Function else []
    return []


def _stored(engine: Engine, field: Entity) -> list[Entity]:
    """The functions and classes that are put in a field, directly or inside a wrapper."""
    engine.looked_up.add(field.key)
    file = field.file
    found: list[Entity] = []
    pending = [declaration.value for declaration in field.declarations]
    for position in pending:
        operator, _, *operands = file.expressions[position]
        if operator in (f.UNION, f.FIRST, f.KEYWORD, f.CALL):
            inner = operands[1:] if operator == f.CALL else operands
            if len(pending) < MAX_STORED_EXPRESSIONS:
                pending += [operand for operand in inner if operand not in pending]
        for value in alternatives(engine.evaluate(file, position)):
            if type(value) is Function or type(value) is Class or position == pending[0]:
                found += _run_by(engine, value, calls.Site(file, ()))
    return [entity for entity in found if entity.id]


def named(engine: Engine, file: SourceFile, position: int) -> list[Entity]:
    """The declarations with nodes that an expression names."""
    found = []
    for value in alternatives(engine.refer(file, position)):
        entity = members.entity_of(value)
        if entity is not None and entity.id:
            found.append(entity)
    return found
