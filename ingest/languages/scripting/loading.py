"""Which file a written path names, and which files are loaded along with one."""

import posixpath
from collections.abc import Callable, Sequence

from ingest.budgets import MAX_REACHED_HEADERS
from ingest.languages.paths import beside, nearest
from ingest.lookups import share_of
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import Space, Value, alternatives

LOADS = "<loads>"
"""The variable that holds each module that a file loads."""


def file_share(path: str) -> str:
    return f"script {posixpath.basename(path)}"


def module_at(engine: Engine, path: str | None) -> Space | None:
    file = engine.file(path) if path else None
    return Space(file, "") if file else None


def _ending_in(engine: Engine, ending: str) -> list[str]:
    paths = engine.providers(file_share(ending))
    return [path for path in paths if path == ending or path.endswith(f"/{ending}")]


def under_root(
    engine: Engine, loader: str, ending: str, is_root: Callable[[str], object]
) -> str | None:
    """The nearest file at `ending` below a folder that can be on the search path."""
    paths = [p for p in _ending_in(engine, ending) if p != loader and is_root(p[: -len(ending)])]
    return nearest(paths, loader)


def under_unknown_root(engine: Engine, loader: str, written: str) -> str | None:
    """A path that starts at a folder known only at run time, which is mostly one above."""
    ending = posixpath.normpath(written)
    if engine.exists(near := beside(loader, ending)) and near != loader:
        return near
    while ending.startswith("../"):
        ending = ending[3:]
    paths = [path for path in _ending_in(engine, ending) if path != loader]
    above = [path for path in paths if loader.startswith(path[: -len(ending)])]
    return max(above, key=len) if above else nearest(paths, loader)


def visible_providers(engine: Engine, viewer: SourceFile, share: str) -> Sequence[str]:
    """Product code does not see what tests define."""
    paths = engine.providers(share)
    return paths if viewer.facts.test else [p for p in paths if not viewer.language.is_test(p)]


def declared_nearest(engine: Engine, viewer: SourceFile, space: str, name: str) -> Sequence[Entity]:
    """One file's declarations of a global name."""
    path = nearest(visible_providers(engine, viewer, share_of(space, name)), viewer.path)
    file = engine.file(path) if path else None
    return engine.declared(file, space, name) if file else ()


def loaded_by(engine: Engine, file: SourceFile) -> list[SourceFile]:
    return engine.remember(("loads", file), _loaded_by, engine, file) or []


def _loaded_by(engine: Engine, file: SourceFile) -> list[SourceFile]:
    modules: list[Value] = []
    for entity in engine.declared(file, "", LOADS):
        for declaration in entity.declarations:
            modules += alternatives(engine.evaluate(file, declaration.value))
    return [module.file for module in modules if type(module) is Space and module.file]


def _reach(engine: Engine, file: SourceFile) -> dict[str, int]:
    """The files that running this one loads, and after how many steps."""
    return engine.remember(("reach", file), steps_from, engine, file, loaded_by) or {}


def steps_from(
    engine: Engine, file: SourceFile, step: Callable[[Engine, SourceFile], list[SourceFile]]
) -> dict[str, int]:
    steps = {file.path: 0}
    pending = [file]
    for one in pending:
        if len(steps) > MAX_REACHED_HEADERS:
            break
        for other in step(engine, one):
            if other.path not in steps:
                steps[other.path] = steps[one.path] + 1
                pending.append(other)
    return steps


def first_loaded(engine: Engine, file: SourceFile, paths: Sequence[str]) -> list[str]:
    """Those of the paths that the file loads most directly."""
    if not paths or file.path in paths:
        return [file.path] if paths else []
    steps = _reach(engine, file)
    fewest = min((steps[path] for path in paths if path in steps), default=-1)
    return [path for path in paths if steps.get(path) == fewest]
