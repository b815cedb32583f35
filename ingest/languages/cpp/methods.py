"""From a member's declaration in its class to its definition, and to what it overrides."""

from __future__ import annotations

from collections.abc import Iterator

from ingest import facts as f
from ingest.budgets import MAX_NAMESAKE_FILES
from ingest.languages.cpp import names
from ingest.resolve import entities
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import Instance, Value


def definitions(engine: Engine, member: Entity, overload: int) -> list[Entity]:
    """Several are variants for different builds."""
    if member.declarations[overload].symbol:
        return [member]
    key = ("cpp definitions", member, overload)
    return engine.remember(key, _definitions, engine, member, overload) or []


def _definitions(engine: Engine, member: Entity, overload: int) -> list[Entity]:
    engine.looked_up.add(member.key)
    count = len(member.declarations[overload].parameters)
    found = [
        (definition, number)
        for definition in engine.shared(
            names.OUT_OF_LINE, names.member_key(member.space, member.name)
        )
        if any(
            owner.entity.file is member.file and owner.entity.body == member.space
            for owner in engine.bases(definition)
        )
        for number, declaration in enumerate(definition.declarations)
        if len(declaration.parameters) == count
    ]
    if len(found) > 1:
        types = entities.parameter_types(engine, member, overload)
        found = [one for one in found if entities.parameter_types(engine, *one) == types] or found
    distinct = list(dict.fromkeys(definition for definition, _ in found))
    return distinct if len(distinct) <= MAX_NAMESAKE_FILES else []


def add_member_edges(engine: Engine, file: SourceFile, output: Output) -> None:
    for declaration in file.facts.declarations:
        if declaration.kind == f.CLASS and declaration.bases:
            for owner in file.entities(declaration.space)[declaration.name]:
                for method in engine.listing(file, owner.body) if owner.body else ():
                    _add_overrides(engine, owner, method, method.name, output)
    for key, namesakes in file.entities(names.OUT_OF_LINE).items():
        for method in namesakes:
            for defined_for in engine.bases(method) if method.kind == f.FUNCTION else ():
                if defined_for.entity.id and method.id:
                    output.add_edge(defined_for.entity.id, method.id, "contains")
                    name = key.partition("::")[2]
                    _add_overrides(engine, defined_for.entity, method, name, output)


def _add_overrides(
    engine: Engine, owner: Entity, method: Entity, name: str, output: Output
) -> None:
    overloads = [number for number, d in enumerate(method.declarations) if d.symbol]
    if method.kind != f.FUNCTION or not overloads:
        return
    for base in engine.bases(owner):
        inherited = [
            one
            for one in _inherited(engine, base.entity, name)
            if any(_same_parameters(engine, (method, own), one) for own in overloads)
        ]
        # A method stays virtual in every class below the one that says so.
        if any(entity.flags & names.VIRTUAL for entity, _ in inherited):
            for entity, overload in inherited:
                if entity is inherited[0][0]:
                    for overridden in definitions(engine, entity, overload):
                        if overridden.id not in ("", method.id):
                            output.add_edge(method.id, overridden.id, "overrides")


def _inherited(engine: Engine, base: Entity, name: str) -> Iterator[tuple[Entity, int]]:
    for layer in entities.lineage(engine, base).layers:
        for entity in engine.declared(layer.entity.file, layer.entity.body, name):
            if entity.kind == f.FUNCTION:
                yield from ((entity, number) for number in range(len(entity.declarations)))


def _same_parameters(engine: Engine, own: tuple[Entity, int], other: tuple[Entity, int]) -> bool:
    ours, theirs = (entities.parameter_types(engine, *overload) for overload in (own, other))
    return len(ours) == len(theirs) and not any(map(_differ, ours, theirs))


def _differ(one: Value | None, other: Value | None) -> bool:
    """Only the project's classes are known well enough to tell."""
    if type(one) is not Instance or type(other) is not Instance:
        return False
    if one.entity.name == other.entity.name:
        return any(map(_differ, one.arguments, other.arguments))
    return not (one.entity.file.in_library or other.entity.file.in_library)
