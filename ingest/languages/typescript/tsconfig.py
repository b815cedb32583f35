"""What tsconfig.json and jsconfig.json say about imports."""

import posixpath
from typing import NamedTuple

from ingest.languages.typescript import manifests
from ingest.languages.typescript.manifests import Settings, section, strings, within
from ingest.resolve.engine import Engine

_NAMES = ("tsconfig.json", "jsconfig.json", "tsconfig.base.json")
_FOLDER_OPTIONS = ("baseUrl", "outDir", "rootDir", "declarationDir")
_OWN_FOLDER = "${configDir}"
_MAX_BASES = 4
_MAX_DEPTH = 6


class Config(NamedTuple):
    folders: dict[str, str]
    """The options that name a folder, as paths from the project's root."""
    paths: Settings
    paths_folder: str


def aliased(engine: Engine, folder: str, specifier: str) -> list[str]:
    """The places that the configuration around a folder gives to a bare specifier."""
    found = []
    for config in configs_for(engine, folder):
        base = config.folders.get("baseUrl")
        if match := manifests.best_pattern(config.paths, specifier):
            for target in strings(config.paths[match[0]]):
                start = config.paths_folder if base is None else base
                found.append(_located(start, target.replace("*", match[1])))
        if base is not None:
            found.append(within(base, specifier))
    return found


def configs_for(engine: Engine, folder: str) -> list[Config]:
    """The nearest configuration, after those of its references that cover the folder."""
    return engine.remember(("tsconfigs", folder), _configs_for, engine, folder) or []


def _configs_for(engine: Engine, folder: str) -> list[Config]:
    for parent in manifests.upwards(folder):
        for name in _NAMES:
            path = posixpath.join(parent, name)
            if (settings := manifests.read(engine, path)) is not None:
                paths = [p for p in _references(parent, settings) if _covers(engine, p, folder)]
                return [_load(engine, p, posixpath.dirname(p), ()) for p in (*paths, path)]
    return []


def _references(folder: str, settings: Settings) -> list[str]:
    listed = settings.get("references")
    if not isinstance(listed, list):
        return []
    written = [reference.get("path") for reference in listed if isinstance(reference, dict)]
    paths = [within(folder, path) for path in strings(written)]
    return [path if path.endswith(".json") else posixpath.join(path, _NAMES[0]) for path in paths]


def _covers(engine: Engine, path: str, folder: str) -> bool:
    patterns = strings((manifests.read(engine, path) or {}).get("include")) or ["."]
    starts = [within(posixpath.dirname(path), pattern.partition("*")[0]) for pattern in patterns]
    return any(manifests.contains(start, folder) for start in starts)


def _load(engine: Engine, path: str, own_folder: str, extending: tuple[str, ...]) -> Config:
    settings = (manifests.read(engine, path) if path not in extending else None) or {}
    folder = posixpath.dirname(path)
    config = Config({}, {}, folder)
    bases = strings(settings.get("extends"))[-_MAX_BASES:]
    for name in bases if len(extending) < _MAX_DEPTH else ():
        if base_path := _extended(engine, folder, name):
            base = _load(engine, base_path, own_folder, (*extending, path))
            with_paths = base if base.paths else config
            config = with_paths._replace(folders=config.folders | base.folders)
    options = section(settings, "compilerOptions")
    for option in _FOLDER_OPTIONS:
        for written in strings(options.get(option)):
            config.folders[option] = _located(
                folder, written.replace(_OWN_FOLDER, f"/{own_folder}")
            )
    if "paths" in options:
        paths = {
            pattern: [target.replace(_OWN_FOLDER, f"/{own_folder}") for target in strings(targets)]
            for pattern, targets in section(options, "paths").items()
        }
        config = config._replace(paths=paths, paths_folder=folder)
    return config


def _located(folder: str, written: str) -> str:
    return within("", written.lstrip("/")) if written.startswith("/") else within(folder, written)


def _extended(engine: Engine, folder: str, name: str) -> str | None:
    if name.startswith("."):
        stems = [within(folder, name)]
    else:
        package, rest = manifests.split_specifier(name)
        providers = engine.providers(manifests.package_share(package))
        stems = [within(posixpath.dirname(provider), rest) for provider in providers]
    for stem in stems:
        for path in (stem, f"{stem}.json", posixpath.join(stem, _NAMES[0])):
            if manifests.read(engine, path) is not None:
                return path
    return None
