"""Constants, and the order in which classes and mixins are searched for a method."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from ingest import facts as f
from ingest.budgets import MAX_ANCESTORS
from ingest.languages.paths import nearest, shared_folders
from ingest.languages.ruby import vocabulary as v
from ingest.languages.scripting import loading
from ingest.lookups import share_of
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import External, Value


class Ancestor(NamedTuple):
    entity: Entity
    prefix: str
    """`SINGLETON` where the methods of the class itself are meant."""
    openings: tuple[SourceFile, ...]


class Ancestry(NamedTuple):
    order: tuple[Ancestor, ...] = ()
    outside: External | None = None
    """A superclass or mixin outside the project, which may have any method."""


def constant(engine: Engine, viewer: SourceFile, full_name: str) -> Entity | None:
    """Of the files that define it, the one named after it, or else the nearest."""
    if not engine.providers(share_of(v.CONSTANTS, full_name)):
        return None
    key = ("ruby definers", full_name, viewer.facts.test)
    paths = engine.remember(key, _definers, engine, viewer, full_name)
    if not paths:
        return None
    path = nearest(paths, viewer.path) or max(
        paths, key=lambda path: (shared_folders(path, viewer.path), -len(path))
    )
    file = engine.file(path)
    return next(iter(engine.declared(file, v.CONSTANTS, full_name)), None) if file else None


def _definers(engine: Engine, viewer: SourceFile, full_name: str) -> Sequence[str]:
    """Best are paths that spell the name, as `shop/tax_rate.rb` does `Shop::TaxRate`."""
    paths = loading.visible_providers(engine, viewer, share_of(v.CONSTANTS, full_name))
    spelled = [f"/{posixpath.splitext(p)[0]}".replace("_", "").replace("-", "") for p in paths]
    parts = full_name.lower().replace("_", "").split("::")
    for start in range(len(parts)):
        ending = "/" + "/".join(parts[start:])
        if found := [p for p, text in zip(paths, spelled, strict=True) if text.endswith(ending)]:
            return found
    return paths


def _openings(engine: Engine, owner: Entity) -> list[SourceFile]:
    """The files that add to a class, its own first. What tests patch in stays with them."""
    home = owner.file
    paths = engine.providers(v.opening_share(owner.name))
    paths = [path for path in paths if path != home.path and not home.language.is_test(path)]
    others = [file for file in map(engine.file, paths) if file]
    # Two files that each name a superclass define two classes that are never loaded together.
    if "::" not in owner.name and engine.declared(home, owner.name, v.SUPERCLASS):
        others = [one for one in others if not engine.declared(one, owner.name, v.SUPERCLASS)]
    return [home, *others]


def _listed(engine: Engine, files: Sequence[SourceFile], owner: str, name: str) -> list[Value]:
    """The superclass, or the mixins of one kind, in the order in which they are searched."""
    values = [
        engine.evaluate(file, declaration.value)
        for file in files
        for entity in engine.declared(file, owner, name)
        for declaration in entity.declarations
    ]
    return [value for value in reversed(values) if value]


def ancestry(engine: Engine, owner: Entity, prefix: str) -> Ancestry:
    found = engine.remember(("ancestry", owner, prefix), _ancestry, engine, owner, prefix)
    return found or Ancestry((Ancestor(owner, prefix, (owner.file,)),))


def _ancestry(engine: Engine, owner: Entity, prefix: str) -> Ancestry:
    files = _openings(engine, owner)

    def through(name: str, theirs: str) -> list[Ancestry]:
        return [_of(engine, value, theirs) for value in _listed(engine, files, owner.name, name)]

    parts = [*through(prefix + v.PREPENDED, ""), Ancestry((Ancestor(owner, prefix, tuple(files)),))]
    parts += through(prefix + v.INCLUDED, "")
    if prefix:
        # By a convention that `included` hooks and concerns keep, a mixin brings `ClassMethods`.
        for mixin in (a.entity for part in through(v.INCLUDED, "") for a in part.order):
            if brought := constant(engine, mixin.file, v.inside(mixin.name, "ClassMethods")):
                parts.append(ancestry(engine, brought, ""))
    parts += through(v.SUPERCLASS, prefix)[-1:]
    # A module that is mixed in twice keeps its first, and so farthest, place.
    order = dict.fromkeys(one for part in reversed(parts) for one in reversed(part.order))
    outside = next((part.outside for part in reversed(parts) if part.outside), None)
    return Ancestry(tuple(reversed(order))[:MAX_ANCESTORS], outside)


def _of(engine: Engine, value: Value, prefix: str) -> Ancestry:
    entity = members.entity_of(value)
    if entity is not None and entity.kind == f.CLASS:
        return ancestry(engine, entity, prefix)
    return Ancestry((), value if type(value) is External else None)


def _files_defining(engine: Engine, name: str) -> frozenset[str]:
    share = v.member_share(name)
    return engine.remember(share, lambda: frozenset(engine.providers(share))) or frozenset()


def search(
    engine: Engine, viewer: SourceFile, ancestry: Ancestry, name: str
) -> tuple[Sequence[Entity], str]:
    """The first member of a name, and its prefix. What the viewer itself adds to a class wins."""
    definers = _files_defining(engine, name)
    own = (viewer,) if viewer.path in definers else ()
    for owner, prefix, files in ancestry.order if definers else ():
        for file in own + files:
            if file.path in definers and (
                found := engine.declared(file, owner.name, prefix + name)
            ):
                return found, prefix
    return (), ""


def after(engine: Engine, owner: Entity, prefix: str) -> Ancestry:
    """Where `super` looks."""
    order, outside = ancestry(engine, owner, prefix)
    place = next((n for n, one in enumerate(order) if one[:2] == (owner, prefix)), len(order))
    return Ancestry(order[place + 1 :], outside)


def add_inheritance(engine: Engine, file: SourceFile, output: Output) -> None:
    for name in dict.fromkeys(d.space for d in file.facts.declarations if d.name == v.NODE):
        source = engine.declared(file, name, v.NODE)[0].id
        for kind in (v.SUPERCLASS, v.INCLUDED, v.PREPENDED, v.SINGLETON + v.INCLUDED):
            for base in map(members.entity_of, _listed(engine, [file], name, kind)):
                if source and base and base.id and base.name != name:
                    output.add_edge(source, base.id, "inherits")
        if owner := constant(engine, file, name):
            for method in engine.listing(file, name):
                if method.kind == f.FUNCTION and method.id and method.name != "initialize":
                    _add_override(engine, owner, method, output)


def _add_override(engine: Engine, owner: Entity, method: Entity, output: Output) -> None:
    prefix = v.SINGLETON if method.name.startswith(v.SINGLETON) else ""
    name = method.name.removeprefix(prefix)
    for overridden in search(engine, method.file, after(engine, owner, prefix), name)[0][:1]:
        if overridden.id not in ("", method.id):
            output.add_edge(method.id, overridden.id, "overrides")
