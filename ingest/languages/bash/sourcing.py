"""What `source` loads, and so which definitions a script can see."""

import posixpath
from fnmatch import fnmatchcase

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.scripting import loading
from ingest.lookups import share_of
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import External, Union, Value

COMMAND = f.FIRST_OWN_OPERATOR  # name
PARAMETER = COMMAND + 1  # name

FUNCTIONS = "@bash functions"
NESTED = "@bash nested functions"
"""Functions that exist only once another has run; often stand-ins that a test sets up."""
VARIABLES = "@bash variables"

COMPUTED = "\0"
"""Stands in a path for a part that is known only at run time."""


def folder_share(path: str) -> str:
    return f"bash in {posixpath.basename(posixpath.dirname(path))}"


def sourcing_share(written: str) -> str:
    """The key of the files that source a path, or a pattern, with this ending."""
    name = posixpath.basename(written)
    return f"bash sources {folder_share(written) if '*' in name else name}"


def find_script(engine: Engine, file: SourceFile, specifier: str) -> Value | None:
    if specifier.startswith(("/", "~")):
        return External(specifier)
    if "*" in specifier:
        return _matching(engine, file, specifier)
    return loading.module_at(engine, loading.under_unknown_root(engine, file.path, specifier))


def _matching(engine: Engine, file: SourceFile, pattern: str) -> Value | None:
    folder, name = posixpath.split(pattern)
    paths = [
        path
        for path in engine.providers(folder_share(pattern))
        if fnmatchcase(posixpath.basename(path), name)
        and loading.under_unknown_root(engine, file.path, f"{folder}/{posixpath.basename(path)}")
        == path
    ]
    modules = [loading.module_at(engine, path) for path in paths]
    return Union(tuple(module for module in modules if module)) if paths else None


def command(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    if not any(engine.providers(share_of(space, e[1])) for space in (FUNCTIONS, NESTED)):
        return External(e[1])
    if found := _visible(engine, file, FUNCTIONS, e[1]):
        return found
    nested = _visible(engine, file, NESTED, e[1])
    return None if type(nested) is Union else nested


def parameter(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return _visible(engine, file, VARIABLES, e[1])


def _visible(engine: Engine, file: SourceFile, space: str, name: str) -> Value | None:
    """From the script and what it sources; else from the scripts that source it, if they agree."""
    definers = engine.providers(share_of(space, name))
    paths = loading.first_loaded(engine, file, definers)
    if definers and not paths:
        hosts = engine.remember(("hosts", file), loading.steps_from, engine, file, _sourcers)
        found = {
            path
            for host in filter(None, map(engine.file, hosts or ()))
            if file.facts.test or not host.facts.test
            for path in loading.first_loaded(engine, host, definers)
        }
        paths = list(found) if len(found) == 1 else []
    files = filter(None, map(engine.file, paths))
    declared = [entity for one in files for entity in engine.declared(one, space, name)]
    return members.value_of(engine, declared, f.ANY_MEANING)


def _sourcers(engine: Engine, file: SourceFile) -> list[SourceFile]:
    pattern = posixpath.join(posixpath.dirname(file.path), "*")
    paths = [p for key in (file.path, pattern) for p in engine.providers(sourcing_share(key))]
    candidates = filter(None, map(engine.file, paths))
    return [other for other in candidates if file in loading.loaded_by(engine, other)]
