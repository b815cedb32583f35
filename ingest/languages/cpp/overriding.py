"""Which virtual method of a base a method overrides."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product

from ingest import facts as f
from ingest.languages.cpp import names
from ingest.languages.cpp.methods import Method, definitions
from ingest.languages.cpp.operators import Pointer
from ingest.languages.cpp.spelling import undecorated
from ingest.resolve import entities
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import Instance, Value, type_variables


def add_overrides(engine: Engine, file: SourceFile, output: Output) -> None:
    """Declarations in classes decide, and the edges join their definitions, wherever those are."""
    derived = {(d.space, d.name): None for d in file.facts.declarations if d.body and d.bases}
    for owner in [entity for space, name in derived for entity in file.entities(space)[name]]:
        for method in _overloads(engine.listing(file, owner.body)) if owner.body else ():
            for overridden in _overridden(engine, owner, method):
                ends = product(definitions(engine, method), definitions(engine, overridden))
                for source, target in ends:
                    if source.id and target.id not in ("", source.id):
                        output.add_edge(source.id, target.id, "overrides")


def _overloads(members: Iterable[Entity]) -> Iterator[Method]:
    for member in members:
        if member.kind == f.FUNCTION:
            yield from (Method(member, number) for number in range(len(member.declarations)))


def _overridden(engine: Engine, owner: Entity, method: Method) -> list[Method]:
    """The nearest through each base."""
    found, alike = [], []
    for base in engine.bases(owner):
        inherited = _alike(engine, base.entity, method)
        same = [one for one in inherited if _same_parameters(engine, method, one)]
        # A method stays virtual in every class below the one that says so.
        if any(one.declaration.flags & names.VIRTUAL for one in same):
            found.append(same[0])
        alike += [one for one in inherited if one.declaration.flags & names.VIRTUAL]
    if found or not method.declaration.flags & names.OVERRIDE:
        return found
    # The compiler has checked that it overrides something, and only one thing can be meant.
    is_only_one = len({one.declaration.parameter_names for one in alike}) == 1
    return alike[:1] if is_only_one and not entities.lineage(engine, owner).outside else []


def _alike(engine: Engine, base: Entity, method: Method) -> list[Method]:
    """Those of its name, parameter count and constness, nearest first."""
    own = method.declaration
    return [
        inherited
        for layer in entities.lineage(engine, base).layers
        for inherited in _overloads(engine.declared(layer.entity.file, layer.entity.body, own.name))
        if len(inherited.declaration.parameters) == len(own.parameters)
        and not (inherited.declaration.flags ^ own.flags) & names.CONST
    ]


def _same_parameters(engine: Engine, method: Method, inherited: Method) -> bool:
    spellings = method.declaration.parameter_names, inherited.declaration.parameter_names
    types = entities.parameter_types(engine, *method), entities.parameter_types(engine, *inherited)
    return all(map(_same_type, *spellings, *types))


def _same_type(spelled: str, inherited_as: str, own: Value | None, inherited: Value | None) -> bool:
    if type_variables(inherited):
        return True
    ours, theirs = _class_of(own), _class_of(inherited)
    if undecorated(spelled) == undecorated(inherited_as):
        return spelled == inherited_as and (ours is theirs or not ours or not theirs)
    # Under another name, only a class is known well enough: built-in types all resolve alike.
    return ours is not None and own == inherited


def _class_of(value: Value | None) -> Entity | None:
    while type(value) is Pointer:
        value = value.to
    return value.entity if type(value) is Instance else None
