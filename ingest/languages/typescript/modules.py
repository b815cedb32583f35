"""How an import finds a file."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Any

from ingest.languages.typescript import manifests, tsconfig
from ingest.languages.typescript.manifests import Settings, section, strings, within
from ingest.languages.typescript.platform import NODE_MODULES
from ingest.languages.typescript.values import Module, Package
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import Value

_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".vue", ".d.ts")
_SOURCES_OF = {
    ".js": (".ts", ".tsx", ".js", ".jsx", ".d.ts"),
    ".jsx": (".tsx", ".jsx"),
    ".mjs": (".mts", ".mjs", ".d.mts"),
    ".cjs": (".cts", ".cjs", ".d.cts"),
}
_WRITTEN_OUT = (".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte")
_BUILT_SUFFIX = re.compile(r"(\.(esm?|cjs|umd|min|module))*(\.d)?\.[cm]?[jt]sx?$")
_BUILT_FOLDER = re.compile(
    r"((dist|build|lib|out|esm?|cjs|es\d+|types|dts|typings|dist-\w+)/)+(src/)?"
)
_ENTRY_FIELDS = ("source", "module", "main", "types", "typings", "browser")
_DEPENDENCY_FIELDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_NOT_PUBLISHED = re.compile(r"(^|/)(__)?(tests?|fixtures?|mocks?|templates?|testdata)(__)?/")
_CONVENTIONAL_ALIASES = {"@": ("src", ""), "~": ("src", "app", ""), "$lib": ("src/lib",)}
_OUTLINED = {
    **dict.fromkeys(("vitest", "@jest/globals", "@playwright/test", "chai"), "expect"),
    "@angular/core": "angular",
    "preact/hooks": "react",
    "preact/compat": "react",
}


def find_module(engine: Engine, file: SourceFile, specifier: str) -> Value | None:
    """The empty specifier is the file itself."""
    if not specifier:
        return Module(file)
    folder = posixpath.dirname(file.path)
    specifier = specifier.partition("?")[0]
    if specifier in (".", "..") or specifier.startswith(("./", "../")):
        found = _module_at(engine, within(folder, specifier), specifier.endswith(("/", ".")))
        return Module(found) if found else None
    found = engine.remember(("bare import", folder, specifier), _bare, engine, folder, specifier)
    if found is not None:
        return Module(found)
    if specifier.startswith(("#", "/")) or specifier.partition("/")[0] in _CONVENTIONAL_ALIASES:
        return None
    name = specifier.removeprefix("node:")
    outline = engine.library_file(file.language, f"{_OUTLINED.get(name, name)}.d.ts")
    return Package(name if name.partition("/")[0] in NODE_MODULES else specifier, outline=outline)


# Files.


def _module_at(engine: Engine, path: str, is_folder: bool = False) -> SourceFile | None:
    return engine.remember(("script", path, is_folder), _probe, engine, path, is_folder)


def _probe(engine: Engine, path: str, is_folder: bool) -> SourceFile | None:
    if not is_folder and (found := _file_at(engine, path)):
        return found
    package = _package_in(engine, path)
    if package is not None and (found := _entry(engine, path, package)):
        return found
    return _file_at(engine, posixpath.join(path, "index"))


def _file_at(engine: Engine, path: str) -> SourceFile | None:
    stem, suffix = posixpath.splitext(path)
    if suffix in _SOURCES_OF:
        candidates = [stem + source for source in _SOURCES_OF[suffix]]
    else:
        candidates = [path] if suffix in _WRITTEN_OUT else []
        candidates += [path + source for source in _SUFFIXES]
    return next(filter(None, map(engine.file, candidates)), None)


def _first(engine: Engine, paths: Iterable[str]) -> SourceFile | None:
    return next(filter(None, (_module_at(engine, path) for path in paths)), None)


# Packages.


def _bare(engine: Engine, folder: str, specifier: str) -> SourceFile | None:
    if found := _first(engine, tsconfig.aliased(engine, folder, specifier)):
        return found
    around = _packages_around(engine, folder)
    root, own = around[0] if around else ("", {})
    if specifier.startswith("#"):
        targets = _mapped(section(own, "imports"), specifier)
        return _built(engine, root, [target for target in targets if target.startswith(".")])
    alias, _, rest = specifier.partition("/")
    if alias in _CONVENTIONAL_ALIASES:
        return _first(engine, [within(within(root, s), rest) for s in _CONVENTIONAL_ALIASES[alias]])
    name, rest = manifests.split_specifier(specifier)
    if name in NODE_MODULES or (home := _package_folder(engine, name, folder, around)) is None:
        return None
    package = _package_in(engine, home) or {}
    if not rest:
        return _entry(engine, home, package)
    targets = _mapped(_exports(package), f"./{rest}")
    return _built(engine, home, targets) or _built(engine, home, [rest, f"src/{rest}"])


def _package_in(engine: Engine, folder: str) -> Settings | None:
    return manifests.read(engine, posixpath.join(folder, "package.json"))


def _packages_around(engine: Engine, folder: str) -> list[tuple[str, Settings]]:
    return [
        (parent, package)
        for parent in manifests.upwards(folder)
        if (package := _package_in(engine, parent)) is not None
    ]


def _package_folder(
    engine: Engine, name: str, folder: str, around: list[tuple[str, Settings]]
) -> str | None:
    """Where the project has the package that a name means in a folder, if it does."""
    version = ""
    for parent, package in around:
        if package.get("name") == name and not version:
            return parent
        versions = strings([section(package, field).get(name) for field in _DEPENDENCY_FIELDS])
        if versions and not version:
            version = versions[0]
            protocol, _, location = version.partition(":")
            if protocol in ("file", "link", "portal"):
                return within(parent, location)
    if version.startswith("npm:"):
        return None
    homes = [posixpath.dirname(path) for path in engine.providers(manifests.package_share(name))]
    for parent, package in around if homes else ():
        listed = package.get("workspaces")
        if patterns := strings(listed) or strings(section(package, "workspaces").get("packages")):
            inside = [h for h in homes if any(fnmatchcase(h, within(parent, p)) for p in patterns)]
            homes = inside or [home for home in homes if not manifests.contains(parent, home)]
            break
    shared = {home: len(posixpath.commonpath([home, folder])) for home in homes}
    homes = [home for home in homes if not _NOT_PUBLISHED.search(f"{home[shared[home] :]}/")]
    nearest = [home for home in homes if shared[home] == max(shared[other] for other in homes)]
    return nearest[0] if len(nearest) == 1 else None


def _exports(package: Settings) -> Settings:
    exports = package.get("exports")
    has_paths = isinstance(exports, dict) and any(key.startswith(".") for key in exports)
    return section(package, "exports") if has_paths else {".": exports}


def _mapped(table: Settings, name: str) -> list[str]:
    match = manifests.best_pattern(table, name)
    return [t.replace("*", match[1]) for t in _conditions(table[match[0]])] if match else []


def _conditions(target: Any) -> Iterator[str]:
    if isinstance(target, str):
        yield target
    elif isinstance(target, dict | list):
        for inner in target.values() if isinstance(target, dict) else target:
            yield from _conditions(inner)


def _entry(engine: Engine, folder: str, package: Settings) -> SourceFile | None:
    targets = _mapped(_exports(package), ".") + strings([package.get(k) for k in _ENTRY_FIELDS])
    return _built(engine, folder, targets) or _built(engine, folder, ["index", "src/index"])


def _built(engine: Engine, folder: str, targets: list[str]) -> SourceFile | None:
    """The source behind a package's entry points, which may be built from it or never built."""
    sources, written = [], []
    for target in targets:
        path = within(folder, target)
        written.append(path)
        stem = _BUILT_SUFFIX.sub("", path)
        for config in tsconfig.configs_for(engine, folder):
            for option in ("outDir", "declarationDir"):
                built = config.folders.get(option)
                if built and manifests.contains(built, stem) and "rootDir" in config.folders:
                    sources.append(within(config.folders["rootDir"], stem[len(built) + 1 :]))
        if inside := _BUILT_FOLDER.match(stem, len(folder) + bool(folder)):
            sources.append(within(folder, f"src/{stem[inside.end() :]}"))
            written.append(within(folder, stem[inside.end() :]))
    found = [
        file
        for path in sources + written
        if (file := _file_at(engine, path) or _file_at(engine, posixpath.join(path, "index")))
    ]
    return min(found, key=lambda file: ".d." in posixpath.basename(file.path), default=None)
