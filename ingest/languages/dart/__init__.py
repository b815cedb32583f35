"""Dart."""

from collections.abc import Iterable
from pathlib import Path

from ingest.language import Language
from ingest.languages.dart import libraries
from ingest.languages.dart.definitions import DartWalker
from ingest.languages.dart.operators import OPERATORS
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import External, Value


class Dart(Language):
    name = "dart"
    walker = DartWalker
    library = Path(__file__).with_name("library")
    prelude = "core.dart"
    string_class = "String"
    call_member = "call"
    operators = OPERATORS

    def is_test(self, path: str) -> bool:
        return "integration_test/" in path or super().is_test(path)

    def manifest_shares(self, path: str, text: str) -> Iterable[str]:
        return libraries.manifest_shares(text)

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        return libraries.find_module(engine, file, specifier)

    def missing_name(self, engine: Engine, file: SourceFile, name: str) -> Value | None:
        is_type = name[:1].isupper() or name in ("int", "double", "num", "bool")
        return External(name) if is_type else None


LANGUAGE = Dart()
