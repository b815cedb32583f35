"""Packages and namespaces: what a dotted name leads to."""

from __future__ import annotations

from collections.abc import Sequence
from os.path import commonprefix
from typing import TYPE_CHECKING, cast

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.nominal import vocabulary as v
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import External, Function, Instance, Value, alternatives, class_of, union

if TYPE_CHECKING:
    from ingest.languages.nominal.language import NominalLanguage


class Package(External, frozen=True, kw_only=True):
    """As one file sees it. Being External, it gives the full name of a member that it lacks."""

    viewer: SourceFile

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        language = language_of(self.viewer)
        key = (language, self.name, name, meaning)
        declared = engine.remember(key, _declared, engine, language, self.name, name, meaning)
        if not declared:
            return None
        if len(declared) > 1:
            declared = _nearest(declared, self.viewer.path)
        return as_overloads(members.value_of(engine, declared, meaning))


def language_of(file: SourceFile) -> NominalLanguage:
    return cast("NominalLanguage", file.language)


def _declared(
    engine: Engine, language: NominalLanguage, package: str, name: str, meaning: int
) -> list[Entity]:
    declared: Sequence[Entity] = engine.shared(language.walker.platform + package, name)
    if not declared and (outline := language.outline(engine, package)):
        declared = engine.declared(outline, "", name)
    return [entity for entity in declared if entity.meanings & meaning]


def _nearest(declared: list[Entity], path: str) -> list[Entity]:
    """Nearest first, and one class only: modules that never meet can define the same name."""
    ranked = sorted(declared, key=lambda entity: -len(commonprefix([entity.file.path, path])))
    overloads = [e for e in ranked if e.kind == f.FUNCTION or e.meanings == v.AS_EXTENSION]
    single = [entity for entity in ranked if entity not in overloads][:1]
    if single and single[0].flags & v.PARTIAL:
        # Every file must agree on the part that stands for the whole.
        parts = [entity for entity in declared if entity.flags & v.PARTIAL]
        single = [min(parts, key=lambda part: len(part.file.path))]
    return single + overloads


def as_overloads(value: Value | None) -> Value | None:
    """Functions of one name from several files, of which a call runs one."""
    functions = [one for one in alternatives(value) if type(one) is Function]
    if len(functions) < 2:
        return value
    others = [one for one in alternatives(value) if type(one) is not Function]
    return union([*others, Function(functions[0].entity, inherited=tuple(functions[1:]))])


def find_module(engine: Engine, file: SourceFile, dotted: str) -> Value:
    """The class or object that a dotted name leads to, or else the package of that name."""
    if dotted.endswith("."):
        return Package(dotted[:-1], viewer=file)
    outer, dot, name = dotted.rpartition(".")
    parent = engine.remember((file, outer), find_module, engine, file, outer) if dot else None
    found = members.find_declared(engine, parent or Package("", viewer=file), name, f.AS_VALUE)
    return engine.read(found) or Package(dotted, viewer=file)


def own(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    declared = engine.declared(file, file.expressions[e[2]][1], e[1])
    return members.value_of(engine, [one for one in declared if one.kind == f.CLASS], f.AS_TYPE)


def dotted(meaning: int, engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """A member of a name that, if no scope declares it, may be the start of a package."""
    qualifier = engine.evaluate(file, e[2])
    if isinstance(qualifier, External) and (
        found := in_package(engine, file, qualifier, e[1], meaning, e[3])
    ):
        return found
    return members.find(engine, qualifier, e[1], meaning)


def in_package(
    engine: Engine, file: SourceFile, qualifier: External, name: str, meaning: int, scope: int
) -> Value | None:
    if language_of(file).may_be_package(qualifier.name):
        for package in _packages_named(file, qualifier.name, scope):
            if found := Package(package, viewer=file).find(engine, name, meaning):
                return found
    return None


def holder(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    named = engine.evaluate(file, e[2])
    if not isinstance(named, External):
        return named
    platform = language_of(file).walker.platform
    relative = _packages_named(file, named.name, e[3])[:-1]
    known = (name for name in relative if engine.providers(platform + name))
    return Package(next(known, named.name), viewer=file)


def _packages_named(file: SourceFile, name: str, scope: int) -> list[str]:
    """Relative to each package in the scope, then absolute."""
    found = []
    while scope:
        _, _, visible, scope = file.expressions[scope]
        operator, text = file.expressions[visible][:2]
        if operator == f.IMPORT and text.endswith(".") and text != ".":
            found.append(text + name)
    return [*found, name]


def imported(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """The project's declaration, or the outside package that holds the name."""
    outer, _, name = e[1].rpartition(".")
    source = engine.evaluate(file, e[2])
    found = (
        members.find_declared(engine, source, name, v.AS_ANYTHING) if name != f.WILDCARD else None
    )
    for value in (*alternatives(found), class_of(source) if type(source) is Instance else source):
        entity = members.entity_of(value)
        if entity is not None and not entity.file.in_library:
            return value
    language = language_of(file)
    package = language.package_in(source.name if type(source) is Package else outer)
    if type(source) is not Package and package == outer:
        return None
    return None if engine.providers(language.walker.platform + package) else External(package)
