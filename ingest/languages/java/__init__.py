"""Java."""

from pathlib import Path

from ingest.languages.java import inherited
from ingest.languages.java.definitions import JavaWalker
from ingest.languages.nominal.language import NominalLanguage
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import Value


class Java(NominalLanguage):
    name = "java"
    walker = JavaWalker
    library = Path(__file__).with_name("library")
    prelude = "java.lang.java"

    def outline(self, engine: Engine, package: str) -> SourceFile | None:
        return engine.library_file(self, f"{package}.java")

    def may_hide(self, engine: Engine, receiver: Value, method: Entity, holder: Value) -> bool:
        return inherited.may_hide(engine, receiver, method, holder)


LANGUAGE = Java()
