"""Packages and namespaces: what a dotted name leads to."""

from __future__ import annotations

from collections.abc import Sequence
from os.path import commonprefix
from typing import TYPE_CHECKING, cast

from ingest import facts as f
from ingest.facts import Expression
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import External, Function, Value, alternatives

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
    functions = [entity for entity in ranked if entity.kind == f.FUNCTION]
    return [entity for entity in ranked if entity.kind != f.FUNCTION][:1] + functions


def as_overloads(value: Value | None) -> Value | None:
    """Functions of one name from several files, of which a call runs one."""
    first, *rest = alternatives(value) or (None,)
    others = [one for one in rest if type(one) is Function]
    if type(first) is Function and others:
        return Function(first.entity, first.bindings, first.unbound, tuple(others))
    return value


def find_module(engine: Engine, file: SourceFile, dotted: str) -> Value:
    """The class or object that a dotted name leads to, or else the package of that name."""
    if dotted.endswith("."):
        return Package(dotted[:-1], viewer=file)
    outer, dot, name = dotted.rpartition(".")
    holder = engine.remember((file, outer), find_module, engine, file, outer) if dot else None
    found = members.find_declared(engine, holder or Package("", viewer=file), name, f.AS_VALUE)
    return engine.read(found) or Package(dotted, viewer=file)


def own(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    declared = engine.declared(file, file.expressions[e[2]][1], e[1])
    return members.value_of(engine, [one for one in declared if one.kind == f.CLASS], f.AS_TYPE)


def dotted(meaning: int, engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """A member of a name that, if no scope declares it, may be the start of a package."""
    qualifier = engine.evaluate(file, e[2])
    if isinstance(qualifier, External):
        for package in _packages_named(file, qualifier.name, e[3]):
            if found := Package(package, viewer=file).find(engine, e[1], meaning):
                return found
    return members.find(engine, qualifier, e[1], meaning)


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
    holder = engine.remember((file, outer), find_module, engine, file, outer)
    found = members.find_declared(engine, holder, name, ~0) if name != f.WILDCARD else None
    for value in (*alternatives(found), holder):
        entity = members.entity_of(value)
        if entity is not None and not entity.file.in_library:
            return value
    language = language_of(file)
    package = language.package_in(outer)
    if type(holder) is not Package and package == outer:
        return None
    return None if engine.providers(language.walker.platform + package) else External(package)
