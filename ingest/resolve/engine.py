"""The state of resolution, and the recorded ways to reach other files."""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ingest import catalog, lookups
from ingest.budgets import MAX_EXPRESSION_DEPTH
from ingest.extract import read_source
from ingest.facts import TYPE_ALIAS, Facts, unpack
from ingest.language import Language
from ingest.resolve import entities, members
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.memo import Memo
from ingest.resolve.operators import OPERATORS
from ingest.resolve.values import Instance, Slot, Union, Value, class_of, union
from ingest.results import Project

if TYPE_CHECKING:
    from ingest.language import Operator

_NO_LANGUAGE = Language()


class _Visitor(NamedTuple):
    """A file that is loaded only for its own resolution."""

    path: str
    earlier_entries: int


class Engine(Memo):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._files: dict[str, SourceFile | None] = {}
        self._library_files: dict[tuple[str, str], SourceFile | None] = {}
        self._providers: dict[str, Sequence[str]] = {}
        self._sizes: dict[str, int] = {}
        self._next_offset = 0
        self.loaded_bytes = 0
        self._visitor: _Visitor | None = None

    def begin(self, path: str) -> SourceFile | None:
        """Start on a file. A test that no other file asks for is not kept past its turn."""
        is_new = path not in self._files
        file = self.file(path)
        if file is not None and file.facts.test and is_new:
            self._visitor = _Visitor(path, len(self._entries))
        return file

    def end(self) -> None:
        """Drop what was kept only for the file that `begin` gave."""
        self.start_file()
        visitor, self._visitor = self._visitor, None
        if visitor is not None and (file := self._files.pop(visitor.path)):
            self.forget_about(file, visitor.earlier_entries)
            file.release()
            left = weakref.ref(file)
            del file
            if left() is None:  # A language's own kind of key can still hold it.
                self.loaded_bytes -= self._sizes[visitor.path]

    def shed(self, recent_lookups: Iterable[Iterable[int]], most_bytes: int) -> None:
        """Empty the caches, but for the files that were needed last, and will likely be again."""
        self.forget_all()
        self._providers.clear()
        unneeded = {file.key: file for file in self._files.values() if file is not None}
        self._files, kept_bytes = {}, 0
        for looked_up in recent_lookups:
            for file in map(unneeded.pop, unneeded.keys() & looked_up):
                self._files[file.path] = file
                kept_bytes += self._sizes[file.path]
            if kept_bytes > most_bytes:
                break
        for file in unneeded.values():
            file.release()
        self.loaded_bytes = 0

    # Other files.

    def exists(self, path: str) -> bool:
        self.looked_up.add(lookups.file_key(path))
        return self._project.has(path)

    def file(self, path: str) -> SourceFile | None:
        self.looked_up.add(lookups.file_key(path))
        if path not in self._files:
            packed = self._project.facts(path)
            size = self._sizes[path] = len(packed or b"")
            self.loaded_bytes += size
            self._files[path] = self._open(unpack(packed), False) if packed else None
        elif self._visitor is not None and self._visitor.path == path:
            self._visitor = None
        return self._files[path]

    def manifest(self, path: str) -> str | None:
        """A manifest's text; empty if it is malformed."""
        file = self.file(path)
        if file is None:
            return None
        self.looked_up.add(lookups.content_key(file.key))
        return file.facts.manifest

    def providers(self, share: str) -> Sequence[str]:
        """The sorted paths of the files that share a key."""
        self.looked_up.add(lookups.share_key(share))
        if share not in self._providers:
            self._providers[share] = self._project.providers(share)
        return self._providers[share]

    def library_file(self, language: Language, name: str) -> SourceFile | None:
        key = (language.name, name)
        if key not in self._library_files:
            facts = _library_facts(language, name)
            self._library_files[key] = self._open(facts, True) if facts else None
        return self._library_files[key]

    def declared(self, file: SourceFile, space: str, name: str) -> Sequence[Entity]:
        """What one file declares under a name, aliases not followed."""
        if not file.in_library:
            self.looked_up.add(lookups.name_key(file.key, name))
        return file.entities(space).get(name, ())

    def shared(self, space: str, name: str) -> list[Entity]:
        """What all files declare under a name in a shared space."""
        found: list[Entity] = []
        for path in self.providers(lookups.share_of(space, name)):
            if file := self.file(path):
                found += self.declared(file, space, name)
        return found

    def listing(self, file: SourceFile, space: str) -> list[Entity]:
        """All that a file declares in a space, by name."""
        self.looked_up.add(lookups.listing_key(file.key, space))
        names = file.entities(space)
        return [entity for name in sorted(names) for entity in names[name]]

    def _open(self, facts: Facts, in_library: bool) -> SourceFile:
        language = catalog.language(facts.language) if facts.language else _NO_LANGUAGE
        offset = self._next_offset
        self._next_offset += len(facts.expressions)
        return SourceFile(facts, language, _operators_of(language), offset, in_library)

    # Expressions.

    def refer(self, file: SourceFile, position: int) -> Value | None:
        """What an expression names, with a variable still a `Slot`."""
        if not position:
            return None
        evaluated, key = self.evaluated, file.offset + position
        if key in evaluated:
            return evaluated[key]
        depth = self.expression_depth
        if depth > MAX_EXPRESSION_DEPTH:
            return None
        self.expression_depth = depth + 1
        expression = file.expressions[position]
        value = evaluated[key] = file.operators[expression[0]](self, file, expression)
        self.expression_depth = depth
        return value

    def evaluate(self, file: SourceFile, position: int) -> Value | None:
        value = self.refer(file, position)
        return self.read(value) if type(value) is Slot or type(value) is Union else value

    def evaluate_all(self, file: SourceFile, positions: Iterable[int]) -> tuple[Value | None, ...]:
        found = []
        for position in positions:
            found.append(self.evaluate(file, position))
        return tuple(found)

    def read(self, value: Value | None) -> Value | None:
        if type(value) is Slot:
            held = entities.held_value(self, value.entity)
            if held and value.bindings:
                held = held.substitute(value.bindings)
            return class_of(held) if value.entity.kind == TYPE_ALIAS else held
        if type(value) is Union and Slot in map(type, value.members):
            return union([self.read(member) for member in value.members])
        return value

    def member(self, receiver: Value | None, name: str, meaning: int) -> Value | None:
        """A member, read; `members.find` gives it as a `Slot`."""
        return self.read(members.find(self, receiver, name, meaning))

    def bases(self, entity: Entity) -> list[Instance]:
        return [base for base in entities.bases(self, entity) if type(base) is Instance]


@cache
def _operators_of(language: Language) -> Mapping[int, Operator]:
    return {**language.operators, **OPERATORS}


@cache
def _library_facts(language: Language, name: str) -> Facts | None:
    if language.library is None or name not in _library_names(language):
        return None
    source = (language.library / name).read_bytes()
    return read_source(language, f"<{language.name}>/{name}", source)[0]


@cache
def _library_names(language: Language) -> frozenset[str]:
    folder = language.library
    return frozenset(path.name for path in folder.iterdir()) if folder else frozenset()
