"""From a member's declaration in its class to its definition."""

from __future__ import annotations

from typing import NamedTuple

from ingest.budgets import MAX_NAMESAKE_FILES
from ingest.facts import Declaration
from ingest.languages.cpp import names
from ingest.resolve import entities
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.output import Output


class Method(NamedTuple):
    """One overload."""

    entity: Entity
    number: int

    @property
    def declaration(self) -> Declaration:
        return self.entity.declarations[self.number]


def definitions(engine: Engine, method: Method) -> list[Entity]:
    """Several are variants for different builds."""
    if method.declaration.symbol:
        return [method.entity]
    return engine.remember(("cpp definitions", *method), _definitions, engine, method) or []


def _definitions(engine: Engine, method: Method) -> list[Entity]:
    member, declared = method.entity, method.declaration
    engine.looked_up.add(member.key)
    key = names.member_key(member.space, member.name)
    found = [
        Method(definition, number)
        for definition in engine.shared(names.OUT_OF_LINE, key)
        if any(
            owner.entity.file is member.file and owner.entity.body == member.space
            for owner in engine.bases(definition)
        )
        for number, declaration in enumerate(definition.declarations)
        if len(declaration.parameters) == len(declared.parameters)
        and not (declaration.flags ^ declared.flags) & names.CONST
    ]
    spelled = declared.parameter_names
    found = [one for one in found if one.declaration.parameter_names == spelled] or found
    if len(found) > 1:
        types = entities.parameter_types(engine, *method)
        found = [one for one in found if entities.parameter_types(engine, *one) == types] or found
    distinct = list(dict.fromkeys(one.entity for one in found))
    return distinct if len(distinct) <= MAX_NAMESAKE_FILES else []


def add_containment(engine: Engine, file: SourceFile, output: Output) -> None:
    for namesakes in file.entities(names.OUT_OF_LINE).values():
        for method in namesakes:
            for owner in engine.bases(method):
                if owner.entity.id and method.id:
                    output.add_edge(owner.entity.id, method.id, "contains")
