"""Which module a file is in, and which top-level names it sees."""

import posixpath
from collections.abc import Sequence

from ingest import facts as f
from ingest.languages.swift import names
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import External, Value

NO_TARGET = ""
"""The module of files that no Package.swift claims, as in an Xcode project."""

_TARGET_PARENTS = ("Sources", "Source", "src", "Tests", "Plugins")


class Visible(Value, frozen=True):
    """The top level of a file's module and of those that it imports."""

    file: SourceFile
    imports: tuple[str, ...]

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        return engine.remember((self, name, meaning), self._find, engine, name, meaning)

    def _find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        declared = [e for e in engine.shared(names.TOP_LEVEL, name) if e.meanings & meaning]
        if not declared:
            is_module = name in self.imports and meaning != f.AS_CALLEE
            return Module(name) if is_module and _is_own(engine, name) else None
        own = module_of(engine, self.file.path)
        nearest = [e for e in declared if module_of(engine, e.file.path) == own]
        if own == NO_TARGET:
            nearest = _nearest(self.file.path, nearest)
        if not nearest or nearest[0].kind == f.FUNCTION:
            imported = _with_reexports(engine, (own, *self.imports)) - {own}
            nearest += [e for e in declared if module_of(engine, e.file.path) in imported]
        return members.value_of(engine, nearest, meaning)


class Module(Value, frozen=True):
    """One of the project's modules, named before a dot."""

    name: str

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        declared = engine.shared(names.TOP_LEVEL, name)
        inside = [e for e in declared if module_of(engine, e.file.path) == self.name]
        return members.value_of(engine, inside, meaning)


def can_see(engine: Engine, file: SourceFile, member: Entity) -> bool:
    """Extensions are found by their type, wherever they are. A library never sees its users'."""
    home = member.file
    if home is file or home.in_library:
        return True
    if member.flags & f.PRIVATE or (home.facts.test and not file.facts.test and _is_added(member)):
        return False
    return module_of(engine, home.path) != NO_TARGET or module_of(engine, file.path) == NO_TARGET


def _is_added(member: Entity) -> bool:
    return " extension/" in member.space


def find_module(engine: Engine, file: SourceFile, name: str) -> Value:
    return Module(name) if _is_own(engine, name) else External(name)


def _is_own(engine: Engine, module: str) -> bool:
    return bool(engine.providers(names.target_share(module)))


def _nearest(path: str, declared: Sequence[Entity]) -> list[Entity]:
    shared = [len(posixpath.commonpath([path, e.file.path])) for e in declared]
    most = max(shared, default=0)
    return [entity for entity, length in zip(declared, shared, strict=True) if length == most]


def _with_reexports(engine: Engine, modules: Sequence[str]) -> set[str]:
    reexports = engine.shared(names.REEXPORTS, "")
    seen = list(modules)
    for module in seen:
        for entity in reexports:
            if entity.body not in seen and module_of(engine, entity.file.path) == module:
                seen.append(entity.body)
    return set(seen)


def module_of(engine: Engine, path: str) -> str:
    folder = posixpath.dirname(path)
    return engine.remember(("swift module", folder), _module_in, engine, folder) or NO_TARGET


def _module_in(engine: Engine, folder: str) -> str:
    home = folder
    while (package := engine.file(posixpath.join(home, "Package.swift"))) is None and home:
        home = posixpath.dirname(home)
    for target in engine.listing(package, names.TARGETS) if package else ():
        written = target.file.expressions[target.declarations[0].value][1]
        for place in [written] if written else [f"{up}/{target.name}" for up in _TARGET_PARENTS]:
            if f"{folder}/".startswith(posixpath.normpath(posixpath.join(home, place)) + "/"):
                return target.name
    return NO_TARGET
