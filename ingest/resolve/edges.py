"""A file's edges: from its uses, its symbols and its classes' bases."""

from __future__ import annotations

from collections.abc import Iterable

from ingest import facts as f
from ingest.facts import CALLS, REFERENCES
from ingest.resolve import entities, members, targets
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import Class, External, Function, Instance, Slot, alternatives


def add_containment(file: SourceFile, output: Output) -> None:
    prefix = f"{file.path}::"
    for symbol in output.body.symbols:
        parent = prefix + symbol.parent
        container = parent if parent in output.nodes else file.path
        output.edges[container, prefix + symbol.qualified, "contains"] = []


def add_uses(engine: Engine, file: SourceFile, output: Output) -> tuple[int, int, int]:
    """Returns how many calls were bound inside the project, outside it, and not at all."""
    inside = outside = unresolved = 0
    used: set[Entity] = set()
    named: dict[int, list[Entity]] = {}
    called: dict[int, targets.Callees] = {}
    edges, expressions = output.edges, file.expressions
    converts = file.language.calling_a_type_converts
    prefix = f"{file.path}::"
    sources = [prefix + owner if owner else file.path for owner in output.body.owners]
    for source, kind, position, line in output.body.uses_by(sources):
        if converts and kind == CALLS:
            callee = expressions[position][2]
            if callee not in called and _names_a_type(engine, file, callee):
                kind, position = REFERENCES, callee
        if kind == REFERENCES:
            found = named.get(position)
            if found is None:
                found = named[position] = targets.named(engine, file, position)
                used.update(found)
            for entity in found:
                if entity.id != source:
                    edges[source, entity.id, "references"].append(line)
        elif kind == CALLS:
            call = expressions[position]
            callees = called.get(call[2])
            if callees is None or callees.by_arguments:
                callees = called[call[2]] = targets.callees(engine, file, position)
                used.update(callees.proven)
            for entity in callees.proven:
                edges[source, entity.id, "calls"].append(line)
            if callees.read:
                _add_indirect_call(source, callees, line, output)
            if callees.proven:
                inside += 1
            elif callees.outside:
                outside += 1
            else:
                unresolved += 1
                if call[1]:
                    output.unresolved[source, call[1]].append(line)
        else:
            _add_import(engine, file, position, kind == f.IMPORTS_IF_MODULE, output)
    if file.language.imports_follow_use:
        paths = {entity.file.path for entity in used if entity.space.startswith(f.SHARED)}
        _add_file_imports(file, sorted(paths), output)
    return inside, outside, unresolved


def _add_indirect_call(source: str, callees: targets.Callees, line: int, output: Output) -> None:
    for entity in callees.read:
        if entity.id:
            output.add_edge(source, entity.id, "references", line)
    for entity in callees.possible:
        output.add_possible(source, entity.id, "calls", line)


def _names_a_type(engine: Engine, file: SourceFile, callee: int) -> bool:
    for value in alternatives(engine.refer(file, callee)):
        entity = members.entity_of(value)
        return entity is not None and entity.kind in (f.CLASS, f.TYPE_ALIAS)
    return False


def _add_import(
    engine: Engine, file: SourceFile, position: int, modules_only: bool, output: Output
) -> None:
    for value in alternatives(engine.refer(file, position)):
        _add_file_imports(file, value.imported_paths(), output)
        if modules_only:
            continue
        entity = members.entity_of(value)
        if entity is not None and not entity.file.in_library:
            _add_file_imports(file, (entity.file.path,), output)
        elif isinstance(value, External):
            output.add_node(f"import:{value.name}", "import", {"name": value.name})
            output.add_edge(file.path, f"import:{value.name}", "imports")


def _add_file_imports(file: SourceFile, paths: Iterable[str], output: Output) -> None:
    for path in paths:
        if path != file.path:
            output.add_edge(file.path, path, "imports")


def add_inheritance(engine: Engine, file: SourceFile, output: Output) -> None:
    holders = {(d.space, d.name): None for d in file.facts.declarations if d.body}
    for space, name in holders:
        for entity in file.entities(space)[name]:
            if entity.kind == f.CLASS:
                _add_supertypes(engine, entity, entity, output)
            elif entity.kind == f.EXTENSION:
                _add_extension(engine, entity, output)


def _add_extension(engine: Engine, extension: Entity, output: Output) -> None:
    target = entities.held_value(engine, extension)
    extended = target.entity if type(target) is Instance else None
    _add_supertypes(engine, extension, extended, output)
    if extended is not None and extended.id:
        for member in engine.listing(extension.file, extension.body):
            if member.id:
                output.add_edge(extended.id, member.id, "contains")


def _add_supertypes(engine: Engine, holder: Entity, owner: Entity | None, output: Output) -> None:
    """`holder` is the class `owner` itself, or an extension of it."""
    language = holder.file.language
    supertypes = language.supertypes(engine, holder)
    for supertype in supertypes:
        if owner is not None and owner.id and supertype.entity.id not in ("", owner.id):
            output.add_edge(owner.id, supertype.entity.id, "inherits")
    if holder.kind == f.EXTENSION and owner is not None and not holder.declarations[0].bases:
        supertypes = supertypes or engine.bases(owner)
    if not supertypes:
        return
    for method in engine.listing(holder.file, holder.body):
        if _can_override(method, output) and method.name != language.constructor:
            for supertype in supertypes:
                for overridden in _overridden(engine, method, supertype):
                    output.add_edge(method.id, overridden.id, "overrides")


def _can_override(member: Entity, output: Output) -> bool:
    node = output.nodes.get(member.id)
    return node is not None and node[1] == "method" and not _is_private(member)


def _overridden(engine: Engine, method: Entity, supertype: Instance) -> list[Entity]:
    found = []
    holder = Class(supertype) if method.flags & f.STATIC else supertype
    for value in alternatives(members.find_declared(engine, holder, method.name, method.meanings)):
        if type(value) is Function:
            found += method.file.language.overridden(engine, method, (value, *value.inherited))
        elif type(value) is Slot:
            found.append(value.entity)
    return [e for e in found if e.id not in ("", method.id) and not _is_private(e)]


def _is_private(member: Entity) -> bool:
    return bool(member.flags & f.PRIVATE) and all(d.flags & f.PRIVATE for d in member.declarations)
