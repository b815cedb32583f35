"""A `service` node for each repository or package below the root."""

import posixpath
import re
from collections.abc import Iterable

from ingest.frameworks.framework import Framework
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.output import Output

_PACKAGE_MANIFESTS = frozenset(
    {"pyproject.toml", "setup.cfg", "go.mod", "pom.xml", "build.gradle", "pubspec.yaml"}
)
_SAMPLES = re.compile(r"(^|/)(tests?|__tests__|testdata|(__)?fixtures(__)?|vendor|third_party)/")


class Services(Framework):
    def manifest_shares(self, path: str, text: str) -> Iterable[str]:
        folder, name = posixpath.split(path)
        is_package = (
            name in _PACKAGE_MANIFESTS
            or (name == "package.json" and '"name"' in text)
            or (name == "Cargo.toml" and "[package]" in text)
        )
        if folder and (name == ".git" or (is_package and not _SAMPLES.search(path))):
            yield f"service {posixpath.basename(folder)}"

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        folder = posixpath.dirname(file.path)
        share = f"service {posixpath.basename(folder)}"
        if share in file.facts.shares:
            namesakes = set(map(posixpath.dirname, engine.providers(share)))
            name = posixpath.basename(folder) if len(namesakes) == 1 else folder
            output.add_node(f"service:{name}", "service", {"name": name, "path": folder})
