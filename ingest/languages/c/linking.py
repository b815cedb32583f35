"""Which definition a name leads to: the file's own, a header's, or the one that gets linked.

The search starts from the files that define the name, so its cost does not grow with the tree.
"""

from __future__ import annotations

from collections.abc import Sequence

from ingest import facts as f
from ingest.budgets import MAX_NAMESAKE_FILES
from ingest.languages.c import includes, names
from ingest.languages.c.includes import best
from ingest.languages.paths import shared_folders
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import Function, Value, alternatives, union


class Namespace(Value, frozen=True):
    """The global names, or those of a C++ namespace, as one file sees them."""

    file: SourceFile
    space: str

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        return visible(engine, self.file, self.space, name, meaning)


def visible(engine: Engine, file: SourceFile, space: str, name: str, meaning: int) -> Value | None:
    declared = [e for e in engine.declared(file, space, name) if e.meanings & meaning]
    is_fallback = all(_is_fallback(entity) for entity in declared)
    if not is_fallback and _settles(engine, declared):
        return members.value_of(engine, declared, meaning)
    providers = engine.providers(names.name_share(space, name))
    if not declared and providers:
        declared = _from_headers(engine, file, space, name, meaning)
        if declared and _settles(engine, declared):
            return members.value_of(engine, declared, meaning)
    linked = _linked(engine, file, space, name, meaning) if providers else None
    if linked is not None:
        declared = [entity for entity in declared if entity.kind != f.ALIAS]
    found = union([linked, members.value_of(engine, declared, meaning)])
    return found or _in_companion(engine, file, space, name, meaning)


def overloads(
    engine: Engine, file: SourceFile, space: str, name: str, found: Value
) -> Value | None:
    """Adds to the functions that were found their namesakes in other files."""
    functions = [one for first in alternatives(found) for one in _with_inherited(first)]
    if not all(
        type(one) is Function and one.entity.flags & names.OVERLOADABLE for one in functions
    ):
        return found
    providers = engine.providers(names.name_share(space, name))
    if providers and list(providers) != [file.path]:
        reached = includes.reach(engine, file).headers
        headers = [path for path in providers if path in reached and names.is_header(path)]
        declared = _declared_in(engine, headers, space, name, f.AS_CALLEE)
        functions += [Function(e) for e in declared if e.flags & names.OVERLOADABLE]
        functions += _with_inherited(_linked(engine, file, space, name, f.AS_CALLEE))
    return _overload_set(
        list({one.entity: one for one in functions if type(one) is Function}.values())
    )


def _with_inherited(value: Value | None) -> list[Value]:
    if type(value) is Function:
        return [Function(value.entity), *value.inherited]
    return [value] if value else []


def _is_fallback(entity: Entity) -> bool:
    """Whether a file has this function only in some builds, and may link it in the others."""
    return entity.kind == f.FUNCTION and not entity.flags & (names.USUAL | f.PRIVATE)


def _settles(engine: Engine, declared: Sequence[Entity]) -> bool:
    """Whether no linked definition can be meant instead.

    `#define name other` often holds in some builds only, and a definition in a header beside a
    prototype is a stub for the builds that lack the real one.
    """
    return not all(entity.kind == f.ALIAS for entity in declared) and not any(
        entity.kind == f.FUNCTION
        and entity.flags & (f.PRIVATE | names.MACRO)
        and entity.file.path in engine.providers(names.prototype_share(entity.name))
        for entity in declared
    )


def _from_headers(
    engine: Engine, file: SourceFile, space: str, name: str, meaning: int
) -> list[Entity]:
    providers = engine.providers(names.name_share(space, name))
    seen = _seen(engine, file, [path for path in providers if names.is_header(path)])
    if len(seen) > 1 and seen[0] not in includes.reach(engine, file).headers:
        # It is in doubt, unless all but one define it only in some builds.
        declared = _declared_in(engine, seen[:MAX_NAMESAKE_FILES], space, name, meaning)
        usual = [entity for entity in declared if entity.flags & names.USUAL]
        is_clear = len(seen) <= MAX_NAMESAKE_FILES and len({e.file for e in usual}) == 1
        return usual if is_clear else []
    return _declared_in(engine, seen, space, name, meaning)


def _seen(engine: Engine, file: SourceFile, headers: Sequence[str]) -> list[str]:
    """Those of some headers that the file reaches, or else those meant for its folder."""
    if not headers:
        return []
    reach = includes.reach(engine, file)
    reached = [header for header in headers if header in reach.headers]
    if reached or reach.is_complete:
        return reached
    homes = {header: includes.home_of(header) for header in headers}
    meant = best(headers, lambda h: len(homes[h]) if file.path.startswith(homes[h]) else -1)
    if not meant and len(headers) == 1:
        is_near = shared_folders(file.path, headers[0]) or not file.language.is_test(headers[0])
        return [headers[0]] if is_near else []
    return meant


def _linked(engine: Engine, file: SourceFile, space: str, name: str, meaning: int) -> Value | None:
    if meaning == f.AS_TYPE:
        return None
    providers = engine.providers(names.name_share(space, name))
    sources = [path for path in providers if not names.is_header(path) and path != file.path]
    if not file.facts.test:
        sources = [path for path in sources if not file.language.is_test(path)]
    if len(sources) < len(providers) and not includes.reach(engine, file).is_complete:
        # A header may define it instead, so without a prototype a far source proves nothing.
        is_contested = any(map(names.is_header, providers))
        prototypes = engine.providers(names.prototype_share(name)) if is_contested else ()
        if is_contested and not _seen(engine, file, prototypes):
            sources = [path for path in sources if shared_folders(file.path, path)]
    if len(sources) > 1:
        sources = _nearest(file, sources) or sources
    if len(sources) > MAX_NAMESAKE_FILES:
        return None
    declared = [e for e in _declared_in(engine, sources, space, name, meaning) if _is_linked(e)]
    if len(sources) > 1:
        declared = [e for e in declared if not engine.declared(e.file, names.GLOBAL, "main")]
    found = members.value_of(engine, declared, meaning)
    if len({entity.file for entity in declared}) > 1:
        return _overload_set(alternatives(found))
    return found


def _is_linked(entity: Entity) -> bool:
    return entity.kind in (f.FUNCTION, f.VARIABLE) and not entity.flags & (f.PRIVATE | names.MACRO)


def _nearest(file: SourceFile, sources: list[str]) -> list[str]:
    """Of several definitions, those in the caller's own part of the tree."""

    def closeness(path: str) -> int:
        shared = shared_folders(file.path, path)
        below = path.count("/") - shared
        return 2 * shared + (not below) if shared and below <= 1 else -1

    return best(sources, closeness)


def _overload_set(found: Sequence[Value]) -> Function | None:
    """Definitions in several files are overloads if they differ; else only the linker knows."""
    functions = [one for one in found if type(one) is Function]
    if not functions or not all(one.entity.flags & names.OVERLOADABLE for one in functions):
        return None
    return Function(functions[0].entity, inherited=tuple(functions[1:]))


def _in_companion(
    engine: Engine, file: SourceFile, space: str, name: str, meaning: int
) -> Value | None:
    """In a source file that this one includes, or a type in the source file of this header."""
    if not names.is_header(file.path):
        paths = engine.remember(("c sources", file), _included_sources, engine, file) or []
    elif meaning == f.AS_TYPE:
        stem = _stem(file.path)
        paths = [p for p in engine.providers(names.type_share(space, name)) if _stem(p) == stem]
        paths = best(paths, lambda path: shared_folders(file.path, path))[:1]
    else:
        return None
    return members.value_of(engine, _declared_in(engine, paths, space, name, meaning), meaning)


def _included_sources(engine: Engine, file: SourceFile) -> list[str]:
    return [p for p in includes.included_by(engine, file.path) if p and not names.is_header(p)]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _declared_in(
    engine: Engine, paths: Sequence[str], space: str, name: str, meaning: int
) -> list[Entity]:
    return [
        entity
        for path in paths
        if (file := engine.file(path))
        for entity in engine.declared(file, space, name)
        if entity.meanings & meaning
    ]
