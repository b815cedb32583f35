"""Go."""

from collections.abc import Iterable
from pathlib import Path

from ingest import facts as f
from ingest.language import Language
from ingest.languages.go import interfaces, modules, names, packages, selection
from ingest.languages.go.definitions import GoWalker
from ingest.languages.go.operators import OPERATORS
from ingest.languages.go.tables import hide_tables
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import (
    Class,
    External,
    Instance,
    Signature,
    Value,
    alternatives,
    upper_bound,
)

_BUILTIN_NAMES = (
    "append cap clear close complex copy delete imag len make max min new panic print println "
    "real recover"
)
_BUILTINS = frozenset(_BUILTIN_NAMES.split())


class Go(Language):
    name = "go"
    walker = GoWalker
    library = Path(__file__).with_name("library")
    imports_follow_use = True
    calling_a_type_converts = True
    operators = OPERATORS
    passing_operators = (names.RESULT,)

    def prepare(self, path: str, source: bytes) -> bytes:
        return hide_tables(source)

    def is_test(self, path: str) -> bool:
        return path.endswith("_test.go") or "/testdata/" in f"/{path}"

    def manifest_shares(self, path: str, text: str) -> Iterable[str]:
        return modules.manifest_shares(text)

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        return modules.find_module(engine, file, specifier)

    def missing_name(self, engine: Engine, file: SourceFile, name: str) -> Value | None:
        return External(name) if name in _BUILTINS else modules.imported_name(engine, file, name)

    def missing_member(
        self, engine: Engine, receiver: Value, name: str, meaning: int
    ) -> Value | None:
        named = upper_bound(receiver.instance if type(receiver) is Class else receiver)
        if type(named) is not Instance or name == self.constructor:
            return None
        if name == self.call_member:
            made_of = selection.underlying(engine, named)
            return made_of if type(made_of) is Signature else None
        return selection.select(engine, named, name)

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        for declaration in file.facts.declarations:
            if declaration.kind == f.CLASS and declaration.symbol:
                for named in file.entities(declaration.space)[declaration.name]:
                    if named.kind == f.CLASS:
                        interfaces.add_inheritance(engine, named, output)
            elif declaration.kind == f.EXTENSION:
                for receiver in alternatives(engine.refer(file, declaration.value)):
                    if (owner := members.entity_of(receiver)) and owner.id:
                        for method in engine.listing(file, declaration.body):
                            output.add_edge(owner.id, method.id, "contains")
        packages.drop_other_builds(engine, file, output)


LANGUAGE = Go()
