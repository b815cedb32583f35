"""From an import path to a package, by go.mod, go.work and vendor folders."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ingest.languages.go import names
from ingest.languages.go.packages import Package, noted, seen_from
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import External, Value

_STANDARD_MODULE = "std"
_WORD = re.compile(r'//.*|"[^"]*"|`[^`]*`|[()]|[^\s()]+')


class Outlined(External, frozen=True):
    """A standard package whose generic parts are outlined in `library/`."""

    outline: SourceFile | None = None

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        folder = posixpath.dirname(self.outline.path) if self.outline else ""
        return members.in_space(engine, self.outline, names.package_space(folder), name, meaning)


class Files(Value, frozen=True):
    paths: tuple[str, ...]

    def imported_paths(self) -> Iterable[str]:
        return self.paths


class _Setting(NamedTuple):
    """What the manifests above a folder say."""

    folders: dict[str, str]
    """Of its own module, its workspace's modules and local replacements, by module path."""
    roots: list[str]
    """Folders in which an import path is a plain subfolder."""


def manifest_shares(text: str) -> list[str]:
    module = _module_path(text)
    return [_module_share(module)] if module else []


def is_standard(import_path: str) -> bool:
    return "." not in import_path.partition("/")[0]


def find_module(engine: Engine, file: SourceFile, import_path: str) -> Value:
    folder = None if file.in_library else _package_folder(engine, file, import_path)
    if folder is not None:
        return seen_from(engine, file, names.package_space(folder))
    name = import_path.replace("/", ".")
    if outline := engine.library_file(file.language, f"{name}.go"):
        return Outlined(import_path, outline=outline)
    return External(import_path)


def whole_package(engine: Engine, file: SourceFile, import_path: str) -> Value:
    package = find_module(engine, file, import_path)
    return Files(tuple(engine.providers(package.space))) if type(package) is Package else package


def imported_name(engine: Engine, file: SourceFile, name: str) -> Value | None:
    """A package whose name is not the one that its path suggests, or a name from a dot import."""
    for imports in file.entities("").get(names.UNNAMED_IMPORTS, ()):
        for package in engine.evaluate_all(file, imports.declarations[0].bases):
            paths = engine.providers(package.space) if type(package) is Package else ()
            first = engine.file(paths[0]) if paths else None
            if first and noted(engine, first, names.PACKAGE_NAME) == name:
                return package
    # What no package of the project declares comes from an outside one that is imported with a dot.
    for imports in file.entities("").get(names.DOT_IMPORTS, ()):
        packages = engine.evaluate_all(file, [d.value for d in imports.declarations])
        if outside := [package.name for package in packages if isinstance(package, External)]:
            return External(f"{outside[0]}.{name}" if len(outside) == 1 else name)
    return None


def _package_folder(engine: Engine, file: SourceFile, import_path: str) -> str | None:
    here = posixpath.dirname(file.path)
    for candidate in _candidates(engine, here, import_path):
        folder = posixpath.normpath(candidate)
        folder = "" if folder == "." else folder
        if engine.providers(names.package_space(folder)):
            return folder
    return None


def _candidates(engine: Engine, here: str, import_path: str) -> Iterator[str]:
    if import_path.startswith("."):
        yield posixpath.join(here, import_path)
        return
    setting = engine.remember(("go setting", here), _setting, engine, here) or _Setting({}, [])
    splits = [(module, import_path[len(module) + 1 :]) for module in _ancestors(import_path)]
    for module, rest in splits:
        if module in setting.folders:
            yield posixpath.join(setting.folders[module], rest)
    for root in setting.roots:
        yield posixpath.join(root, import_path)
    # A module elsewhere in the tree, such as a sibling repository.
    for module, rest in [(_STANDARD_MODULE, import_path)] if is_standard(import_path) else splits:
        manifests = engine.providers(_module_share(module)) if module else ()
        if len(manifests) == 1:
            yield posixpath.join(posixpath.dirname(manifests[0]), rest)


def _setting(engine: Engine, here: str) -> _Setting:
    setting = _Setting({}, [])
    in_module = False
    for folder in _ancestors(here):
        text = None if in_module else engine.manifest(posixpath.join(folder, "go.mod"))
        if text is not None:
            in_module = True
            setting.folders.update(_replacements(folder, text))
            setting.folders[_module_path(text)] = folder
            setting.roots.append(posixpath.join(folder, "vendor"))
        elif not in_module and posixpath.basename(folder) == "src":
            setting.roots.append(folder)
        if (work := engine.manifest(posixpath.join(folder, "go.work"))) is not None:
            setting.folders.update(_replacements(folder, work))
            for used, *_ in _directives(work, "use"):
                member = posixpath.normpath(posixpath.join(folder, used))
                manifest = posixpath.normpath(posixpath.join(member, "go.mod"))
                setting.folders[_module_path(engine.manifest(manifest) or "")] = member
            setting.roots.append(posixpath.join(folder, "vendor"))
            break
    setting.folders.pop("", None)
    if in_module:
        setting.roots[:] = [root for root in setting.roots if root.endswith("vendor")]
    return setting


def _ancestors(path: str) -> Iterator[str]:
    """The path itself, then each shorter one, down to the empty one."""
    while path:
        yield path
        path = path.rpartition("/")[0]
    yield ""


def _module_share(module: str) -> str:
    return f"go-module {module}"


def _module_path(text: str) -> str:
    return next(_directives(text, "module"), [""])[0]


def _replacements(folder: str, text: str) -> dict[str, str]:
    return {
        words[0]: posixpath.join(folder, words[-1])
        for words in _directives(text, "replace")
        if words[-2:-1] == ["=>"] and words[-1].startswith(".")
    }


def _directives(text: str, verb: str) -> Iterator[list[str]]:
    """The arguments of each use of a verb, whether on its own line or in a block."""
    block: list[str] = []
    for line in text.splitlines():
        words = [word.strip('"`') for word in _WORD.findall(line) if not word.startswith("//")]
        if words[-1:] in (["("], [")"]):
            block = words[:-1] if words[-1] == "(" else []
        elif len(words := block + words) > 1 and words[0] == verb:
            yield words[1:]
