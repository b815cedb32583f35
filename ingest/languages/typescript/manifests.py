"""Reading package.json and tsconfig.json."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import Any

import pyjson5

from ingest.resolve.engine import Engine

Settings = dict[str, Any]

_MAX_NESTING = 100


def package_share(name: str) -> str:
    return f"npm:{name}"


def manifest_shares(path: str, text: str) -> Iterable[str]:
    name = _parse(text).get("name")
    is_package = posixpath.basename(path) == "package.json"
    return (package_share(name),) if is_package and isinstance(name, str) else ()


def _parse(text: str) -> Settings:
    if not text.strip():
        return {}
    try:
        settings = pyjson5.decode(text, _MAX_NESTING)
    except pyjson5.Json5Exception as error:
        raise ValueError(error.message) from error
    if not isinstance(settings, dict):
        raise ValueError("it holds no JSON object")
    return settings


def read(engine: Engine, path: str) -> Settings | None:
    return engine.remember(("json", path), _read, engine, path)


def _read(engine: Engine, path: str) -> Settings | None:
    text = engine.manifest(path)
    return None if text is None else _parse(text)


def section(settings: Settings | None, key: str) -> Settings:
    found = settings.get(key) if settings else None
    return found if isinstance(found, dict) else {}


def strings(setting: Any) -> list[str]:
    """A setting that is a string or a list of them."""
    return [s for s in (setting if isinstance(setting, list) else [setting]) if isinstance(s, str)]


def within(folder: str, relative: str) -> str:
    """A path from the project's root, which is itself the empty path."""
    path = posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/")))
    return "" if path == "." else path


def upwards(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = posixpath.dirname(folder)
    yield ""


def contains(folder: str, path: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def best_pattern(patterns: Iterable[str], name: str) -> tuple[str, str] | None:
    """The most specific pattern that matches, and what its `*` stands for."""
    best: tuple[int, str, str] | None = None
    for pattern in patterns:
        start, star, end = pattern.partition("*")
        if not star and pattern == name:
            return pattern, ""
        matches = star and name.startswith(start) and name[len(start) :].endswith(end)
        if matches and (best is None or len(start) > best[0]):
            best = len(start), pattern, name[len(start) : len(name) - len(end)]
    return best[1:] if best else None


def split_specifier(specifier: str) -> tuple[str, str]:
    """A package's name, and the path inside it."""
    parts = specifier.split("/")
    count = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:count]), "/".join(parts[count:])
