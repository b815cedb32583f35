"""A `service` node for each repository or package below the root."""

import posixpath
import re
from collections.abc import Iterable

from ingest.builder import FactsBuilder
from ingest.frameworks.framework import Framework
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.output import Output

_PACKAGE_MANIFESTS = frozenset(
    {"pyproject.toml", "setup.cfg", "go.mod", "pom.xml", "build.gradle", "pubspec.yaml"}
    | {"requirements.txt", "Pipfile", "composer.json", "Gemfile", "build.sbt"}
)
_SAMPLES = re.compile(
    r"(^|/)(tests?|__tests__|testdata|(__)?fixtures(__)?|vendor|third_party)/"
    r"|(^|/)\.|(^|/)(docs?|ci|requirements)/(requirements\.txt|Gemfile)$"
)


class Services(Framework):
    def shares(self, facts: FactsBuilder, mentioned: set[str]) -> Iterable[str]:
        """Some manifests are source code."""
        is_setup = facts.path.endswith("/setup.py") and "setuptools" in mentioned
        is_package = is_setup or facts.path.endswith(("/build.gradle.kts", "/Package.swift"))
        return _service_share(facts.path) if is_package else ()

    def manifest_shares(self, path: str, text: str) -> Iterable[str]:
        folder, name = posixpath.split(path)
        if folder and name == ".git":
            return (f"service {posixpath.basename(folder)}",)
        is_package = (
            name in _PACKAGE_MANIFESTS
            or name.endswith(".csproj")
            or (name == "package.json" and '"name"' in text)
            or (name == "Cargo.toml" and "[package]" in text)
        )
        return _service_share(path) if is_package else ()

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        folder = posixpath.dirname(file.path)
        share = f"service {posixpath.basename(folder)}"
        if share in file.facts.shares:
            namesakes = set(map(posixpath.dirname, engine.providers(share)))
            name = posixpath.basename(folder) if len(namesakes) == 1 else folder
            output.add_node(f"service:{name}", "service", {"name": name, "path": folder})


def _service_share(manifest: str) -> tuple[str, ...]:
    folder = posixpath.basename(posixpath.dirname(manifest))
    return (f"service {folder}",) if folder and not _SAMPLES.search(manifest) else ()
