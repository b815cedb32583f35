"""A file's facts, arranged for look-up."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from msgspec import Struct

from ingest.facts import EXTENSION, STATIC, Declaration, Facts
from ingest.lookups import file_key, name_key

if TYPE_CHECKING:
    from collections.abc import Mapping

    from ingest.language import Language, Operator


class Entity(Struct, eq=False):
    """The declarations of one name and kind in one space: overloads, variants, assignments."""

    file: SourceFile
    space: str
    name: str
    kind: int
    flags: int
    meanings: int
    declarations: list[Declaration]
    body: str
    key: int
    id: str = ""
    """Its node, or empty if it has none."""

    def __repr__(self) -> str:
        return f"<{self.file.path} {self.space}:{self.name}>"


class SourceFile:
    __slots__ = (
        "__weakref__",
        "_declared",
        "_spaces",
        "expressions",
        "facts",
        "in_library",
        "key",
        "language",
        "offset",
        "operators",
        "path",
    )

    def __init__(
        self,
        facts: Facts,
        language: Language,
        operators: Mapping[int, Operator],
        offset: int,
        in_library: bool,
    ) -> None:
        self.facts = facts
        self.path = facts.path
        self.expressions = facts.expressions
        self.language = language
        self.operators = operators
        self.key = file_key(facts.path)
        self.offset = offset
        """Added to a position, it tells this file's expressions from those of all others."""
        self.in_library = in_library
        self._spaces: dict[str, dict[str, list[Entity]]] = {}
        declared: dict[str, list[Declaration]] = defaultdict(list)
        for declaration in facts.declarations:
            declared[declaration.space].append(declaration)
        self._declared = declared

    def release(self) -> None:
        """Its entities refer back to it, and a worker runs without the cycle collector."""
        self._spaces.clear()

    def entities(self, space: str) -> dict[str, list[Entity]]:
        """Unrecorded: from another file, use `Engine.declared` or `Engine.listing`."""
        names = self._spaces.get(space)
        if names is None:
            names = self._spaces[space] = {}
            for d in self._declared.get(space, ()):
                namesakes = names.get(d.name)
                entity = _entity_joined_by(d, namesakes) if namesakes else None
                if entity is None:
                    key = name_key(self.key, d.name)
                    entity = Entity(
                        self, space, d.name, d.kind, d.flags, d.meanings, [d], d.body, key
                    )
                    names[d.name] = [*namesakes, entity] if namesakes else [entity]
                else:
                    entity.declarations.append(d)
                    entity.flags |= d.flags
                if d.symbol and not entity.id and not self.in_library:
                    entity.id = f"{self.path}::{d.symbol}"
        return names


def _entity_joined_by(declaration: Declaration, namesakes: list[Entity]) -> Entity | None:
    for entity in namesakes:
        first = entity.declarations[0]
        if (
            first.kind == declaration.kind != EXTENSION
            and first.meanings == declaration.meanings
            and first.body == declaration.body
            and not (first.flags ^ declaration.flags) & STATIC
            and (first.symbol == declaration.symbol or not (first.symbol and declaration.symbol))
        ):
            return entity
    return None
