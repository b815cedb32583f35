"""How a Python import finds a file."""

import configparser
import posixpath
import sys
import tomllib
from collections.abc import Iterable, Iterator
from typing import Any

from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import External, Value

_PROJECTS = "python:project"
_SOURCE_FOLDERS = ("", "src", "lib")
_SOURCE_SETTINGS = (
    "tool.setuptools.package-dir",
    "tool.setuptools.packages.find.where",
    "tool.poetry.packages.from",
    "tool.hatch.build.sources",
    "tool.hatch.build.targets.wheel.sources",
    "tool.pdm.build.package-dir",
    "tool.uv.build-backend.module-root",
    "tool.maturin.python-source",
    "tool.pytest.ini_options.pythonpath",
    "tool.pytest.pythonpath",
    "tool.pyright.extraPaths",
)
_OUTLINED_IN_PRELUDE = frozenset(
    {"builtins", "typing", "typing_extensions", "collections", "collections.abc"}
)

_Roots = tuple[tuple[str, bool], ...]
"""The folders that imports start from, nearest first, and whether a project declares each."""


class Module(Value, frozen=True):
    file: SourceFile | None
    """None for a namespace package."""
    folder: str | None
    """Where its submodules are, if it is a package."""

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        found = members.in_space(engine, self.file, "", name, meaning) if self.file else None
        if found is None and self.folder is not None:
            return _module_at(engine, posixpath.join(self.folder, name))
        return found

    def imported_paths(self) -> Iterable[str]:
        return (self.file.path,) if self.file else ()


class OutlinedModule(External, frozen=True, kw_only=True):
    """A module of the standard library, part of which is known."""

    outline: SourceFile

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        if self.name == "collections" and name == "abc":
            return OutlinedModule("collections.abc", outline=self.outline)
        return members.in_space(engine, self.outline, "", name, meaning)


def file_shares(path: str, source: bytes) -> Iterator[str]:
    """A folder is a namespace package only if some Python file lies below it."""
    if posixpath.basename(path) == "setup.py" and b"setuptools" in source:
        yield _PROJECTS
    while path := path.rpartition("/")[0]:
        yield f"python:folder {path}"


def manifest_shares(path: str, text: str) -> Iterable[str]:
    _declared_sources(path, text)
    return (_PROJECTS,)


def find_module(engine: Engine, file: SourceFile, specifier: str) -> Value | None:
    folder = file.path.rpartition("/")[0]
    name = specifier.lstrip(".")
    if name != specifier:
        for _ in range(len(specifier) - len(name) - 1):
            if not folder:
                return None
            folder = posixpath.dirname(folder)
        return _module_at(engine, posixpath.join(folder, *name.split(".")).rstrip("/"))
    found = None
    if not file.in_library:
        roots = engine.remember(("python roots", folder), _roots, engine, folder) or ()
        found = engine.remember(("python", roots, name), _absolute, engine, roots, name)
    # A package may import from itself; a module that imports its own name means another.
    if found is not None and (found.file is not file or found.folder is not None):
        return found
    language = file.language
    outline_name = language.prelude if name in _OUTLINED_IN_PRELUDE else f"{name}.pyi"
    outline = engine.library_file(language, outline_name)
    return OutlinedModule(name, outline=outline) if outline else External(name)


def _absolute(engine: Engine, roots: _Roots, name: str) -> Module | None:
    relative = name.replace(".", "/")
    is_standard = name.partition(".")[0] in sys.stdlib_module_names
    namespace = None
    for root, is_declared in roots:
        if is_declared or not is_standard:
            module = _module_at(engine, posixpath.join(root, relative))
            if module and module.file:
                return module
            namespace = namespace or module
    if is_standard:
        return None
    published = engine.remember(("python published", name), _published, engine, relative)
    # A bare folder named like a dependency (`docker/`, `redis/`) loses to the dependency.
    return published or (namespace if namespace and _is_namespace(engine, namespace) else None)


def _is_namespace(engine: Engine, module: Module) -> bool:
    paths = engine.providers(f"python:folder {module.folder}")
    return any(posixpath.basename(path) not in ("setup.py", "conftest.py") for path in paths)


def _published(engine: Engine, relative: str) -> Module | None:
    """The module of a sibling project, if just one has it."""
    found = []
    for manifest in engine.providers(_PROJECTS):
        for root in _project_roots(engine, posixpath.dirname(manifest)):
            module = _module_at(engine, posixpath.join(root, relative))
            if module and module.file and module not in found:
                found.append(module)
    return found[0] if len(found) == 1 else None


def _roots(engine: Engine, folder: str) -> _Roots:
    roots: dict[str, bool] = {}
    while True:
        if not folder or any(
            engine.exists(posixpath.join(folder, name))
            for name in ("pyproject.toml", "setup.cfg", "setup.py")
        ):
            roots.update(dict.fromkeys(_project_roots(engine, folder), True))
        elif not engine.exists(posixpath.join(folder, "__init__.py")):
            roots.setdefault(folder, False)
        if not folder:
            return tuple(roots.items())
        folder = posixpath.dirname(folder)


def _project_roots(engine: Engine, folder: str) -> list[str]:
    def compute() -> list[str]:
        sources = list(_SOURCE_FOLDERS)
        for name in ("pyproject.toml", "setup.cfg"):
            path = posixpath.join(folder, name)
            sources += _declared_sources(path, engine.manifest(path) or "")
        roots = [posixpath.normpath(posixpath.join(folder, source)) for source in sources]
        return [
            "" if root == "." else root
            for source, root in zip(sources, roots, strict=True)
            if not source or not engine.exists(f"{root}/__init__.py")
        ]

    return engine.remember(("python project", folder), compute) or []


def _declared_sources(path: str, text: str) -> list[str]:
    if path.endswith(".toml"):
        settings = tomllib.loads(text)
        return [s for key in _SOURCE_SETTINGS for s in _strings(settings, key.split("."))]
    config = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        config.read_string(text)
    except configparser.Error as error:
        raise ValueError(error.message) from error
    lines = config.get("options", "package_dir", fallback="").split("\n")
    return [line.strip()[1:].strip() for line in lines if line.strip().startswith("=")]


def _strings(setting: Any, keys: list[str]) -> list[str]:
    if isinstance(setting, list):
        return [found for item in setting for found in _strings(item, keys)]
    if isinstance(setting, dict):
        return _strings(setting.get(keys[0] if keys else ""), keys[1:])
    return [setting] if isinstance(setting, str) and not keys else []


def _module_at(engine: Engine, stem: str) -> Module | None:
    return engine.remember(("python module", stem), _probe, engine, stem)


def _probe(engine: Engine, stem: str) -> Module | None:
    for suffix in (".py", ".pyi"):
        if package := engine.file(posixpath.join(stem, f"__init__{suffix}")):
            return Module(package, stem)
        if module := engine.file(stem + suffix):
            return Module(module, None)
    return Module(None, stem) if not stem or engine.providers(f"python:folder {stem}") else None
