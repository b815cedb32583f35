"""The points at which knowledge of a library joins extraction and resolution."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ingest.builder import FactsBuilder
    from ingest.facts import Declaration
    from ingest.resolve.engine import Engine
    from ingest.resolve.files import Entity, SourceFile
    from ingest.resolve.output import Output
    from ingest.resolve.values import Value


class Framework:
    def shares(self, facts: FactsBuilder, mentioned: set[str]) -> Iterable[str]:
        """Keys under which this file is found, given the names that it calls and imports.

        A file whose uses are read from elsewhere must be found by a key that starts with
        `lookups.INSPECTED`.
        """
        return ()

    def manifest_shares(self, path: str, text: str) -> Iterable[str]:
        return ()

    def traces_result(self, written_type: str) -> bool:
        """Whether what a function of this result type returns must be followed into its body."""
        return False

    def takes_over_block(self, method: str) -> bool:
        """Whether its method of this name, called with no receiver, changes `self` in a block."""
        return False

    def missing_member(self, engine: Engine, receiver: Value, name: str) -> Value | None:
        """A member that the library adds at run time."""
        return None

    def variable_value(self, engine: Engine, entity: Entity, held: Value | None) -> Value | None:
        """What reading a variable gives, if not what it holds."""
        return held

    def injected_parameters(self, facts: FactsBuilder, function: Declaration) -> Iterable[str]:
        """Those that the library may fill, and that `injected` is later asked about."""
        return ()

    def injected(
        self, engine: Engine, file: SourceFile, name: str, receiver: Value | None
    ) -> Value | None:
        """What the library passes for a parameter of this name."""
        return None

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        """Add nodes and edges to those of a resolved source file or manifest."""
