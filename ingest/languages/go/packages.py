"""A package as one file sees it: without the files that are never compiled with that one."""

from __future__ import annotations

from operator import itemgetter

from ingest import facts as f
from ingest.languages.go import names
from ingest.languages.go.constraints import build_together, constraint_in_name
from ingest.lookups import share_of
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import Value


class Package(Value, frozen=True):
    space: str
    constraint: str
    """The build constraint of the file that looks into it."""

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        return engine.remember((self.space, self.constraint, name), self._variants, engine, name)

    def _variants(self, engine: Engine, name: str) -> Value | None:
        declared = [
            entity
            for path in engine.providers(share_of(self.space, name))
            if (file := _if_built_with(engine, path, self.constraint))
            for entity in engine.declared(file, self.space, name)
        ]
        return members.value_of(engine, declared, f.ANY_MEANING)


class OwnPart(Value, frozen=True):
    """What one file declares in its package."""

    file: SourceFile
    space: str

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        declared = engine.declared(self.file, self.space, name)
        return members.value_of(engine, declared, meaning) if declared else None


def seen_from(engine: Engine, file: SourceFile, space: str) -> Package:
    return Package(space, noted(engine, file, names.BUILD_CONSTRAINT))


def in_one_folder(first: SourceFile, second: SourceFile) -> bool:
    return first.path.rpartition("/")[0] == second.path.rpartition("/")[0]


def can_name(user: SourceFile, name: str, declarer: SourceFile) -> bool:
    return name[:1].isupper() or in_one_folder(user, declarer)


def noted(engine: Engine, file: SourceFile, name: str) -> str:
    """A text that the walk declared about the whole file."""
    for entity in engine.declared(file, "", name):
        return str(file.expressions[entity.declarations[0].value][1])
    return ""


def drop_other_builds(engine: Engine, file: SourceFile, output: Output) -> None:
    """Methods, and what is reached through an unconstrained file, still come in every variant."""
    constraint = noted(engine, file, names.BUILD_CONSTRAINT)
    if not constraint:
        return
    ends = {*map(itemgetter(0), output.edges), *map(itemgetter(1), output.edges)}
    paths = {end: end.partition("::")[0] for end in ends.difference(output.nodes)}
    other_builds = {
        path
        for path in set(paths.values()) - {file.path}
        if not _if_built_with(engine, path, constraint)
    }
    if excluded := {end for end, path in paths.items() if path in other_builds}:
        for edge in [e for e in output.edges if e[0] in excluded or e[1] in excluded]:
            del output.edges[edge]


def _if_built_with(engine: Engine, path: str, constraint: str) -> SourceFile | None:
    if not constraint:
        return engine.file(path)
    # Most variants are told by their names, and so need not be loaded.
    file = engine.file(path) if build_together(constraint, constraint_in_name(path)) else None
    if file and build_together(constraint, noted(engine, file, names.BUILD_CONSTRAINT)):
        return file
    return None
