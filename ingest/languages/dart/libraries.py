"""Finding the file behind a URI, and the library that a part belongs to."""

import re
from collections.abc import Iterable

from ingest.facts import Expression
from ingest.languages.dart import names
from ingest.languages.paths import beside, shared_folders
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import External, Space, Value

_PACKAGE_NAME = re.compile(r"""^name:\s*["']?(\w+)""", re.M)


class Hiding(Value, frozen=True):
    """A library as it is imported: without its private names, and those after `hide`."""

    library: Value | None
    hidden: tuple[str, ...]

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        if name in self.hidden or name.startswith("_"):
            return None
        return members.find_declared(engine, self.library, name, meaning)


def manifest_shares(text: str) -> Iterable[str]:
    return [f"dart package {name}" for name in _PACKAGE_NAME.findall(text)[:1]]


def find_module(engine: Engine, file: SourceFile, uri: str) -> Value | None:
    scheme, colon, rest = uri.partition(":")
    if not colon:
        found = engine.file(beside(file.path, uri))
    elif scheme != "package":
        return External(uri)
    else:
        package, _, inside = rest.partition("/")
        manifests = engine.providers(f"dart package {package}")
        if not manifests:
            return External(package)
        nearest = max(manifests, key=lambda path: shared_folders(path, file.path))
        found = engine.file(beside(nearest, f"lib/{inside}"))
    return Space(found, "") if found and found.language is file.language else None


def whole(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return next((Space(part.file, e[1]) for part in engine.shared(names.PARTS, file.path)), None)
