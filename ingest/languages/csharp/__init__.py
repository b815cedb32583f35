"""C#."""

from collections.abc import Sequence
from pathlib import Path

from ingest.facts import INTERFACE
from ingest.languages.csharp.definitions import PARTIAL_CLASSES, CSharpWalker
from ingest.languages.nominal.language import NominalLanguage
from ingest.languages.nominal.vocabulary import OVERRIDING, PARTIAL
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import Function, Value


class CSharp(NominalLanguage):
    name = "csharp"
    walker = CSharpWalker
    library = Path(__file__).with_name("library")
    prelude = "System.cs"
    tuple_class = "ValueTuple`1"
    call_member = "Invoke"
    universal_methods = frozenset(("Equals", "GetHashCode", "GetType", "ToString"))

    def outline(self, engine: Engine, package: str) -> SourceFile | None:
        is_standard = package.partition(".")[0] == "System"
        return engine.library_file(self, self.prelude) if is_standard else None

    def package_in(self, dotted: str) -> str:
        return dotted

    def may_be_package(self, qualifier: str) -> bool:
        return "(" not in qualifier

    def getter_name(self, holder: Value, name: str) -> str:
        return name

    def overridden(
        self, engine: Engine, method: Entity, inherited: Sequence[Function]
    ) -> list[Entity]:
        """Without `override`, a class's method implements an interface's, and hides any other."""
        found = super().overridden(engine, method, inherited)
        if method.flags & OVERRIDING:
            return found
        return [] if method.flags & INTERFACE else [one for one in found if one.flags & INTERFACE]

    def extension_space(self, entity: Entity) -> str | None:
        return PARTIAL_CLASSES if entity.flags & PARTIAL else None


LANGUAGE = CSharp()
