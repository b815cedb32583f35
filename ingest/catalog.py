"""Which files are read, and by which language. Cheap to import: languages load on demand."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from ingest.language import Language

_SUFFIXES = {
    "python": "py pyi pyw",
    "typescript": "ts tsx mts cts",
    "javascript": "js jsx mjs cjs",
    "vue": "vue",
    "svelte": "svelte",
    "go": "go",
    "java": "java",
    "kotlin": "kt kts",
    "scala": "scala sc",
    "csharp": "cs",
    "rust": "rs",
    "c": "c h",
    "cpp": "cc cpp cxx hh hpp hxx ipp",
    "swift": "swift",
    "dart": "dart",
    "php": "php",
    "ruby": "rb rake",
    "lua": "lua",
    "bash": "sh bash",
}
_SOURCES = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}

_MANIFESTS = {
    "pyproject.toml": "python",
    "setup.cfg": "python",
    "package.json": "typescript",
    "go.mod": "go",
    "go.work": "go",
    "Cargo.toml": "rust",
    "pom.xml": "java",
    "build.gradle": "java",
    "pubspec.yaml": "dart",
    # These only mark a service.
    **dict.fromkeys((".git", "requirements.txt", "Pipfile", "composer.json", "Gemfile"), ""),
    "build.sbt": "",
}

_UNSUPPORTED_SUFFIXES = (
    "ada adb asm astro clj cljs cob coffee cr cu el elm erl ex exs f f90 fs gd groovy hs jl lisp "
    "m ml mm nim pas pl pm ps1 pyx r rkt s scm sol sv tcl v vb vhd zig zsh"
)
_UNSUPPORTED = frozenset(_UNSUPPORTED_SUFFIXES.split())


def classify(path: str) -> Literal["source", "manifest", "unsupported"] | None:
    name = path.rpartition("/")[2]
    _, dot, suffix = name.rpartition(".")
    suffix = suffix.lower()
    if dot and suffix in _SOURCES:
        return "source"
    if _manifest_reader(name) is not None:
        return "manifest"
    return "unsupported" if dot and suffix in _UNSUPPORTED else None


def language_name(path: str) -> str:
    """The language that reads a source file or manifest, or "" if none does."""
    name = path.rpartition("/")[2]
    return _SOURCES.get(name.rpartition(".")[2].lower()) or _manifest_reader(name) or ""


@cache
def language(name: str) -> "Language":
    found: Language = import_module(f"ingest.languages.{name}").LANGUAGE
    return found


def _manifest_reader(name: str) -> str | None:
    if name.endswith(".json") and ("tsconfig" in name or "jsconfig" in name):
        return "typescript"
    return "" if name.endswith(".csproj") else _MANIFESTS.get(name)
