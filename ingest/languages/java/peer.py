"""A language that shares its packages with Java."""

from ingest import facts as f
from ingest.languages.java import LANGUAGE as JAVA
from ingest.languages.nominal import selection
from ingest.languages.nominal import vocabulary as v
from ingest.languages.nominal.language import NominalLanguage
from ingest.resolve import targets
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import External, Value


class JavaPeer(NominalLanguage):
    def outline(self, engine: Engine, package: str) -> SourceFile | None:
        if package.partition(".")[0] == self.name:
            return engine.library_file(self, self.prelude)
        return JAVA.outline(engine, package)

    def may_hide(self, engine: Engine, receiver: Value, method: Entity, holder: Value) -> bool:
        return JAVA.may_hide(engine, receiver, method, holder)

    def missing_name(self, engine: Engine, file: SourceFile, name: str) -> Value | None:
        # It may be a member of an implicit receiver whose type is not known.
        return External(name, certain=name[:1].isupper())

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        """A name that runs a method is a call, though it is written like a variable."""
        for owner, kind, position, line in output.body.uses:
            if kind != f.REFERENCES or file.expressions[position][0] not in (v.BARE, v.SELECTED):
                continue
            if selection.runs_when_read(engine.refer(file, position)):
                source = f"{file.path}::{owner}" if owner else file.path
                for method in targets.named(engine, file, position):
                    output.edges.pop((source, method.id, "references"), None)
                    output.add_edge(source, method.id, "calls", line)
