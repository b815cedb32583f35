"""The kinds of value that only JavaScript and TypeScript have."""

from collections.abc import Iterable

from ingest import facts as f
from ingest.budgets import MAX_UNION_MEMBERS
from ingest.facts import Expression
from ingest.languages.typescript.vocabulary import (
    BY_NAME,
    DEFAULT,
    EXPORTED,
    EXPORTS,
    SPREAD,
    WHOLE_MODULE,
)
from ingest.resolve import generics, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import (
    Bindings,
    External,
    Function,
    Slot,
    Value,
    fits,
    substitute_all,
    type_variables,
)

_FIRST_VALUE = 3


class Module(Value, frozen=True):
    file: SourceFile

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        return engine.remember(
            ("export", self.file, name, meaning), self._export, engine, name, meaning
        )

    def _export(self, engine: Engine, name: str, meaning: int) -> Value | None:
        file = self.file
        if name in (DEFAULT, WHOLE_MODULE):
            for export in (name, WHOLE_MODULE):
                if declared := engine.declared(file, EXPORTS, export):
                    return members.value_of(engine, declared, meaning)
            return self
        exported = [e for e in engine.declared(file, "", name) if e.flags & EXPORTED]
        found = members.value_of(engine, exported, meaning) if exported else None
        found = found or members.in_space(engine, file, EXPORTS, name, meaning)
        if found is None and (whole := engine.declared(file, EXPORTS, WHOLE_MODULE)):
            value = engine.read(members.value_of(engine, whole, f.AS_VALUE))
            return members.find(engine, value, name, meaning)
        return found

    def imported_paths(self) -> Iterable[str]:
        return (self.file.path,)


class Package(External, frozen=True, kw_only=True):
    """A module outside the project, of which an outline may give some types."""

    outline: SourceFile | None = None

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        if name in (DEFAULT, WHOLE_MODULE):
            return self if self.outline else External(self.name)
        return members.in_space(engine, self.outline, "", name, meaning) if self.outline else None


class Literal(Value, frozen=True):
    """A type with one value, which can tell the members of a union apart."""

    text: str
    string: Value | None

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        return members.find(engine, self.string, name, meaning)


class ThisParameter(Value, frozen=True):
    type: Value | None

    def parts(self) -> Iterable[Value | None]:
        return (self.type,)

    def substitute(self, bindings: Bindings) -> Value | None:
        return ThisParameter(self.type and self.type.substitute(bindings))


class Record(Value, frozen=True):
    """An object literal or object type. Its members are evaluated only when they are asked for."""

    file: SourceFile
    expression: Expression
    arguments: tuple[Value | None, ...]
    """What its type variables stand for."""

    def parts(self) -> Iterable[Value | None]:
        return self.arguments

    def substitute(self, bindings: Bindings) -> Value | None:
        if not self.arguments:
            return self
        arguments = substitute_all(self.arguments, bindings)
        return Record(self.file, self.expression, arguments if fits(arguments) else ())

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        key = ("property", self.file, id(self.expression), name)
        found = engine.remember(key, self._property, engine, name)
        if found is None or not self.arguments:
            return found
        bindings = dict(zip(self._variables(), self.arguments, strict=False))
        if type(found) is Function:
            return Function(found.entity, {**bindings, **found.bindings})
        if type(found) is Slot:
            return Slot(found.entity, {**bindings, **found.bindings})
        return found.substitute(bindings)

    def values(self, engine: Engine) -> list[Value | None]:
        keys = [key for key, _ in self._entries() if key != SPREAD]
        if len(keys) > MAX_UNION_MEMBERS:
            return []
        return [engine.read(self.find(engine, key, f.AS_VALUE)) for key in keys]

    def counterpart(self, engine: Engine, given: Value, depth: int) -> Value | None:
        """Type variables are bound by comparing the members that mention them."""
        if type(given) is Record and (given.file, given.expression) == (self.file, self.expression):
            return given
        key = ("generic properties", self.file, self.expression)
        found: dict[str, Value | None] = {}
        for name, wanted in engine.remember(key, self._generic_members, engine) or ():
            theirs = engine.read(members.find_declared(engine, given, name, f.AS_VALUE))
            generics.unify(engine, wanted, theirs, found, depth + 1)
        return Record(self.file, self.expression, tuple([found.get(v) for v in self._variables()]))

    def _generic_members(self, engine: Engine) -> list[tuple[str, Value | None]]:
        types = [(key, engine.evaluate(self.file, value)) for key, value in self._entries()]
        return [(key, type) for key, type in types if type_variables(type)]

    def _variables(self) -> list[str]:
        expressions = self.file.expressions
        return [expressions[p][1] for p in expressions[self.expression[2]][2:]]

    def _entries(self) -> list[tuple[str, int]]:
        _, keys, _, *values = self.expression
        return list(zip(keys.split(","), values, strict=False))

    def _places(self) -> dict[str, list[int]]:
        """For each key, where its values stand in the expression."""
        places: dict[str, list[int]] = {}
        for place, (key, _) in enumerate(self._entries(), _FIRST_VALUE):
            places.setdefault(key, []).append(place)
        return places

    def _property(self, engine: Engine, name: str) -> Value | None:
        key = ("keys", self.file, id(self.expression))
        places = engine.remember(key, self._places) or {}
        own = places.get(name, [0])[-1]
        spreads = places.get(SPREAD, [])
        for place in reversed(spreads):
            position = self.expression[place]
            # An unknown value hides earlier spreads, but not what its own methods assign.
            is_own_space = self.file.expressions[position][0] == f.SPACE
            if place > own or (is_own_space and not self.expression[own]):
                spread = engine.evaluate(self.file, position)
                if found := members.find_declared(engine, spread, name, f.AS_VALUE):
                    return found
        if own:
            return engine.refer(self.file, self.expression[own])
        if name.startswith(("<", "[")) or BY_NAME not in places:
            return None
        return engine.evaluate(self.file, self.expression[places[BY_NAME][-1]])
