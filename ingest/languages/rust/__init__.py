"""Rust."""

from collections.abc import Iterable
from pathlib import Path

from ingest import facts as f
from ingest.language import Language
from ingest.languages.rust import crates, impls, modules, names
from ingest.languages.rust.items import RustWalker
from ingest.languages.rust.operators import OPERATORS
from ingest.resolve import entities
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import Instance, Value


class Rust(Language):
    name = "rust"
    walker = RustWalker
    library = Path(__file__).with_name("library")
    prelude = "prelude.rs"
    string_class = "str"
    tuple_class = "Tuple"
    calling_a_type_converts = True
    operators = OPERATORS
    passing_operators = (names.SAME, names.FILLED, names.RETURNS)

    def manifest_shares(self, path: str, text: str) -> Iterable[str]:
        return crates.package_shares(crates.parse_manifest(text))

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        return modules.find_module(engine, file, specifier)

    def supertypes(self, engine: Engine, entity: Entity) -> list[Instance]:
        return [] if entity.flags & names.VARIANT else engine.bases(entity)

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        """In an impl for an outside type, `self.name()` inside `name` is that type's own method."""
        for blocks in file.entities(names.IMPLS).values():
            for block in blocks:
                if isinstance(impls.head_of(entities.held_value(engine, block)), str):
                    for member in engine.listing(file, block.body):
                        if member.flags & f.RECEIVER:
                            output.edges.pop((member.id, member.id, "calls"), None)


LANGUAGE = Rust()
