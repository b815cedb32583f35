"""Cargo: which package a file is in, and where the crates that it names lie."""

import posixpath
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from ingest.resolve.engine import Engine

Table = dict[str, Any]

STANDARD_CRATES = ("std", "core", "alloc")
_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")


class Dependency(NamedTuple):
    package: str
    library: str | None
    """The root file of its library, if that is in the project."""


class Package(NamedTuple):
    folder: str
    library: str
    crates: dict[str, Dependency]
    """By the name that code uses, its own library among them."""


def parse_manifest(text: str) -> Table:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def package_of(engine: Engine, path: str) -> Package | None:
    folder = posixpath.dirname(path)
    return engine.remember(("cargo package", folder), _package_in, engine, folder)


def _package_in(engine: Engine, folder: str) -> Package | None:
    manifest = _manifest(engine, folder)
    if "package" not in manifest:
        return package_of(engine, folder) if folder else None
    home = _home(engine, folder)
    workspace = _manifest(engine, home)
    patches = {
        name: patch
        for source in _table(workspace, "patch").values()
        for name, patch in _as_table(source).items()
    }
    name = _text(_table(manifest, "package"), "name")
    library = _library(engine, folder)
    crates = {_library_name(engine, folder) or _as_identifier(name): Dependency(name, library)}
    for key, written in _dependencies(manifest):
        base = folder
        if written.get("workspace"):
            base, written = home, _table(workspace, "workspace", "dependencies", key)
        package = _text(written, "package") or key
        path = _text(written, "path")
        if not path:
            base, path = home, _text(_as_table(patches.get(package)), "path")
        place = join(base, path) if path else _published(engine, package, home)
        renamed = _library_name(engine, place) if place is not None and package == key else ""
        crates.setdefault(
            renamed or _as_identifier(key),
            Dependency(package, None if place is None else _library(engine, place)),
        )
    return Package(folder, library, crates)


def package_shares(manifest: Table) -> list[str]:
    name = _text(_table(manifest, "package"), "name")
    return [f"cargo package {name}"] if name else []


def _published(engine: Engine, package: str, home: str) -> str | None:
    """The folder of the one sibling that publishes it. A workspace names its own by path."""
    folders = [posixpath.dirname(path) for path in engine.providers(f"cargo package {package}")]
    return folders[0] if len(folders) == 1 and _home(engine, folders[0]) != home else None


def _home(engine: Engine, folder: str) -> str:
    return next((up for up in _upwards(folder) if "workspace" in _manifest(engine, up)), folder)


def _dependencies(manifest: Table) -> Iterator[tuple[str, Table]]:
    for holder in (manifest, *_table(manifest, "target").values()):
        for kind in _DEPENDENCY_TABLES:
            for key, written in _table(_as_table(holder), kind).items():
                yield key, _as_table(written)


def _library(engine: Engine, folder: str) -> str:
    return join(folder, _text(_table(_manifest(engine, folder), "lib"), "path") or "src/lib.rs")


def _library_name(engine: Engine, folder: str) -> str:
    return _text(_table(_manifest(engine, folder), "lib"), "name")


def _manifest(engine: Engine, folder: str) -> Table:
    def read() -> Table:
        return parse_manifest(engine.manifest(join(folder, "Cargo.toml")) or "")

    return engine.remember(("cargo manifest", folder), read) or {}


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder:
        folder = posixpath.dirname(folder)
        yield folder


def join(*parts: str) -> str:
    path = posixpath.normpath(posixpath.join(*parts))
    return "" if path == "." else path


def _as_identifier(name: str) -> str:
    return name.replace("-", "_")


def _as_table(value: object) -> Table:
    return value if isinstance(value, dict) else {}


def _table(table: Table, *keys: str) -> Table:
    for key in keys:
        table = _as_table(table.get(key))
    return table


def _text(table: Table, key: str) -> str:
    value = table.get(key)
    return value if isinstance(value, str) else ""
