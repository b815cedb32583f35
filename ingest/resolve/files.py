"""A file's facts, arranged for look-up."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ingest.facts import EXTENSION, STATIC, Declaration, Facts
from ingest.lookups import file_key, name_key

if TYPE_CHECKING:
    from ingest.language import Language


class Entity:
    """The declarations of one name and kind in one space: overloads, variants, assignments."""

    __slots__ = (
        "body",
        "declarations",
        "file",
        "flags",
        "id",
        "key",
        "kind",
        "meanings",
        "name",
        "space",
    )

    def __init__(self, file: SourceFile, declaration: Declaration) -> None:
        self.file = file
        self.space = declaration.space
        self.name = declaration.name
        self.kind = declaration.kind
        self.flags = 0
        self.meanings = declaration.meanings
        self.declarations: list[Declaration] = []
        self.body = declaration.body
        self.key = name_key(file.key, declaration.name)
        self.id = ""
        """Its node, or empty if it has none."""

    def __repr__(self) -> str:
        return f"<{self.file.path} {self.space}:{self.name}>"


class SourceFile:
    __slots__ = (
        "_declared",
        "_spaces",
        "expressions",
        "facts",
        "in_library",
        "key",
        "language",
        "offset",
        "path",
    )

    def __init__(self, facts: Facts, language: Language, offset: int, in_library: bool) -> None:
        self.facts = facts
        self.path = facts.path
        self.expressions = facts.expressions
        self.language = language
        self.key = file_key(facts.path)
        self.offset = offset
        """Added to a position, it tells this file's expressions from those of all others."""
        self.in_library = in_library
        self._spaces: dict[str, dict[str, list[Entity]]] = {}
        self._declared: dict[str, list[Declaration]] = {}
        for declaration in facts.declarations:
            self._declared.setdefault(declaration.space, []).append(declaration)

    def release(self) -> None:
        self._spaces.clear()

    def entities(self, space: str) -> dict[str, list[Entity]]:
        """Unrecorded: from another file, use `Engine.declared` or `Engine.listing`."""
        names = self._spaces.get(space)
        if names is None:
            names = self._spaces[space] = {}
            for declaration in self._declared.get(space, ()):
                entity = self._entity_for(declaration, names.setdefault(declaration.name, []))
                entity.declarations.append(declaration)
                entity.flags |= declaration.flags
                if declaration.symbol and not entity.id and not self.in_library:
                    entity.id = f"{self.path}::{declaration.symbol}"
        return names

    def _entity_for(self, declaration: Declaration, namesakes: list[Entity]) -> Entity:
        for entity in namesakes:
            first = entity.declarations[0]
            if (
                first.kind == declaration.kind != EXTENSION
                and first.meanings == declaration.meanings
                and first.body == declaration.body
                and not (first.flags ^ declaration.flags) & STATIC
                and (
                    first.symbol == declaration.symbol or not (first.symbol and declaration.symbol)
                )
            ):
                return entity
        namesakes.append(Entity(self, declaration))
        return namesakes[-1]
