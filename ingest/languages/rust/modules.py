"""The tree of modules: `mod`, `crate`, `super`, other crates, globs and macros."""

import posixpath
from collections.abc import Iterator
from itertools import islice

from ingest import catalog
from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.rust import crates, names
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import External, Function, Slot, Space, Value, alternatives, union

_MAX_MODULE_DEPTH = 40


class OutsideModule(External, frozen=True):
    """A crate outside the project, or a module of one. The library outlines a few."""

    def outlines(self, engine: Engine) -> list[Space]:
        crate, _, path = self.name.partition(".")
        module = path.rpartition(".")[2]
        if crate in crates.STANDARD_CRATES:
            return [Space(_outline(engine, "std.rs"), space) for space in (module, "")]
        return [Space(_outline(engine, "crates.rs"), s) for s in (f"{crate}.{module}", crate)]

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        if meaning == f.AS_TYPE and name.islower():
            return OutsideModule(f"{self.name}.{name}"[:200])
        for outline in self.outlines(engine):
            if found := members.find_declared(engine, outline, name, meaning):
                return found
        return None


class Exports(Value, frozen=True):
    """What a glob brings from a module that the importer is not inside."""

    file: SourceFile
    space: str

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        return engine.remember((self, name, meaning), self._find, engine, name, meaning)

    def _find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        if declared := engine.declared(self.file, self.space, name):
            public = [e for e in declared if any(map(_is_public, e.declarations))]
            if found := members.value_of(engine, public, meaning):
                return found
        for glob in engine.declared(self.file, self.space, f.WILDCARD):
            for declaration in filter(_is_public, glob.declarations):
                source = engine.evaluate(self.file, declaration.value)
                if found := members.find_declared(engine, source, name, meaning):
                    return found
        return None


def _is_public(declaration: f.Declaration) -> bool:
    return not declaration.flags & names.HIDDEN


def _outline(engine: Engine, name: str) -> SourceFile | None:
    return engine.library_file(catalog.language("rust"), name)


def find_module(engine: Engine, file: SourceFile, specifier: str) -> Value | None:
    if specifier == names.OWN_CRATE:
        return Space(crate_root(engine, file), "")
    if specifier.startswith(names.OTHER_CRATE):
        name = specifier.removeprefix(names.OTHER_CRATE)
        return _crate_named(engine, file, name) or OutsideModule(name)
    for path in specifier.removeprefix(names.MODULE_AT).split("\n"):
        found = _outline(engine, posixpath.basename(path)) if file.in_library else engine.file(path)
        if found and found.language is file.language:
            return Space(found, "")
    return None


def parent(engine: Engine, file: SourceFile) -> Space | None:
    return engine.remember(("parent module", file), _parent, engine, file)


def _parent(engine: Engine, file: SourceFile) -> Space | None:
    for declared in engine.shared(names.MODULE_FILES, file.path):
        for declaration in declared.declarations:
            if engine.evaluate(declared.file, declaration.value) == Space(file, ""):
                return Space(declared.file, declaration.body)
    return None


def _enclosing(engine: Engine, module: Space | None) -> Iterator[Space]:
    """A module, then each that it is in."""
    for _ in range(_MAX_MODULE_DEPTH):
        if module is None or module.file is None:
            return
        yield module
        inline = Space(module.file, module.name.rpartition(".")[0])
        module = inline if module.name else parent(engine, module.file)


def crate_root(engine: Engine, file: SourceFile) -> SourceFile:
    return engine.remember(("crate root", file), _crate_root, engine, file) or file


def _crate_root(engine: Engine, file: SourceFile) -> SourceFile | None:
    top = list(_enclosing(engine, Space(file, "")))[-1].file or file
    package = crates.package_of(engine, top.path)
    if package is None or top.path.endswith("/main.rs") or "/bin/" in top.path:
        return top
    # A file beside the library that no `mod` names is declared by a macro, or included.
    beside = top.path.startswith(crates.join(package.folder, "src") + "/")
    return (engine.file(package.library) if beside else None) or top


def _crate_named(engine: Engine, file: SourceFile, name: str) -> Value | None:
    if name in crates.STANDARD_CRATES or file.in_library:
        return OutsideModule(name)
    package = crates.package_of(engine, file.path)
    dependency = package.crates.get(name) if package else None
    if dependency is None:
        return None
    library = engine.file(dependency.library) if dependency.library else None
    return Space(library, "") if library else OutsideModule(dependency.package.replace("-", "_"))


def path_start(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    name = e[1]
    return (
        engine.read(members.in_scope(engine, file, e[2], name, f.AS_TYPE))
        or _crate_named(engine, file, name)
        # Paths of the 2015 edition start at the root, where `extern crate` declares names too.
        or members.in_space(engine, crate_root(engine, file), "", name, f.AS_TYPE)
        or OutsideModule(name)
    )


def outer_module(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    module = engine.evaluate(file, e[2])
    return next(islice(_enclosing(engine, module), 1, 2), None) if type(module) is Space else None


def namespace(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    value = engine.evaluate(file, e[2])
    entity = members.entity_of(value)
    if entity is None:
        return value
    engine.looked_up.add(entity.key)
    return Space(entity.file, entity.body) if entity.body else None


def glob(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    found: list[Value] = []
    for source in alternatives(engine.evaluate(file, e[2])):
        if type(source) is OutsideModule:
            outlines = source.outlines(engine)
            found += [one for one in outlines if one.file and one.file.entities(one.name)][:1]
        elif type(source) is Space and source.file:
            inside = source.file.in_library or source in _enclosing(engine, Space(file, e[1]))
            found.append(source if inside else Exports(source.file, source.name))
    return union(found)


def used(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """What the `imports` edge of a `use` leads to."""
    start = engine.evaluate(file, e[2])
    if isinstance(start, External):
        return External(start.name.partition(".")[0])
    module = engine.evaluate(file, e[3])
    if e[4]:
        name = file.expressions[e[4]][1]
        for meaning in (f.AS_TYPE, f.AS_VALUE):
            found = members.find_declared(engine, module, name, meaning)
            if type(found) is Space or ((entity := members.entity_of(found)) and entity.id):
                return found
    return None if isinstance(module, External | Slot) else module


def macro(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """Macros are seen by their place in the text, so the nearest definition is the one meant."""
    name = e[1]
    defined = engine.shared(names.MACROS, name)
    nearest = [entity for entity in defined if entity.file is file]
    if defined and not nearest:
        if type(members.in_scope(engine, file, e[2], name, f.AS_CALLEE)) is External:
            return External(name)
        root, package = crate_root(engine, file), crates.package_of(engine, file.path)
        libraries = [crate.library for crate in package.crates.values()] if package else []
        homes = [(entity, crate_root(engine, entity.file)) for entity in defined]
        nearest = [entity for entity, home in homes if home is root] or [
            entity
            for entity, home in homes
            if entity.flags & names.EXPORTED and home.path in libraries
        ]
    if not nearest:
        return External(name)
    return Function(nearest[0]) if len(nearest) == 1 else None
