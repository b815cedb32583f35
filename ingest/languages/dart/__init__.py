"""Dart."""

import re
from collections.abc import Iterable
from pathlib import Path

from ingest.language import Language
from ingest.languages.dart import libraries
from ingest.languages.dart.definitions import DartWalker
from ingest.languages.dart.operators import OPERATORS
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import External, Value

_LIBRARY_PART = re.compile(r"(?<![^/])lib/.*")
_EMPTY_OBJECT_PATTERN = re.compile(rb"^( +_?[A-Z]\w*)\(\)(?= =>)", re.M)
_UNNAMED_LIBRARY = re.compile(rb"^library;", re.M)
_NULL_AWARE_ELEMENT = re.compile(rb"([:,\[{]\s*+)\?(?=\w)")


class Dart(Language):
    name = "dart"
    walker = DartWalker
    library = Path(__file__).with_name("library")
    prelude = "core.dart"
    string_class = "String"
    call_member = "call"
    operators = OPERATORS

    def prepare(self, path: str, source: bytes) -> bytes:
        """The grammar takes the case `Loading() => …` for a function, and lacks `library;`
        and `[?item]`."""
        source = _NULL_AWARE_ELEMENT.sub(rb"\1 ", _UNNAMED_LIBRARY.sub(b"        ", source))
        return _EMPTY_OBJECT_PATTERN.sub(rb"\1 _", source)

    def is_test(self, path: str) -> bool:
        path = _LIBRARY_PART.sub("", path)  # `lib/bloc_test.dart` is a library for tests.
        return "integration_test/" in path or super().is_test(path)

    def manifest_shares(self, path: str, text: str) -> Iterable[str]:
        return libraries.manifest_shares(text)

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        return libraries.find_module(engine, file, specifier)

    def missing_name(self, engine: Engine, file: SourceFile, name: str) -> Value | None:
        return External(name) if name[:1].isupper() else None


LANGUAGE = Dart()
