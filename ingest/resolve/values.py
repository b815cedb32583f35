"""What expressions evaluate to. `None` is "unknown", an ordinary result."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from ingest.budgets import MAX_TYPE_SIZE, MAX_UNION_MEMBERS
from ingest.resolve.files import Entity, SourceFile

if TYPE_CHECKING:
    from ingest.resolve.engine import Engine

Bindings = Mapping[str, "Value | None"]
"""Type variables, by name, and what they stand for."""

NO_BINDINGS: Bindings = {}
SELF = "Self"


class Value(Struct, frozen=True, gc=False):
    """A language can add its own kinds of value by overriding these methods."""

    def parts(self) -> Iterable[Value | None]:
        """The types that it is made of."""
        return ()

    def substitute(self, bindings: Bindings) -> Value | None:
        return self

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        """A member, for the kinds that the engine does not know."""
        return None

    def counterpart(self, engine: Engine, given: Value, depth: int) -> Value | None:
        """`given` as a value whose parts line up with this one's, `depth` steps into `unify`."""
        return given if type(given) is type(self) else None

    def imported_paths(self) -> Iterable[str]:
        """The files that an import of this value leads to."""
        return ()


class External(Value, frozen=True):
    """Something outside the project, by its dotted name."""

    name: str
    certain: bool = True
    """False for what an outside call returns, which may well be one of the project's objects."""


class Space(Value, frozen=True):
    """A module or namespace. `file` is None for one that files share."""

    file: SourceFile | None
    name: str

    def imported_paths(self) -> Iterable[str]:
        return (self.file.path,) if self.file and not self.file.in_library else ()


class Instance(Value, frozen=True):
    entity: Entity
    arguments: tuple[Value | None, ...] = ()

    def parts(self) -> Iterable[Value | None]:
        return self.arguments

    def substitute(self, bindings: Bindings) -> Value | None:
        if not self.arguments:
            return self
        return instance(self.entity, substitute_all(self.arguments, bindings))


class Class(Value, frozen=True):
    """The class of an instance, as a value."""

    instance: Value

    def parts(self) -> Iterable[Value | None]:
        return (self.instance,)

    def substitute(self, bindings: Bindings) -> Value | None:
        return class_of(self.instance.substitute(bindings))


class Super(Value, frozen=True):
    """A receiver whose members are looked up past its own class."""

    receiver: Value


class TypeVariable(Value, frozen=True):
    name: str
    bound: Value | None = None

    def substitute(self, bindings: Bindings) -> Value | None:
        if self.name in bindings:
            return bindings[self.name] or self.bound
        return self


class Function(Value, frozen=True):
    """A declared function, with the type variables that its receiver binds."""

    entity: Entity
    bindings: Bindings = NO_BINDINGS
    unbound: bool = False
    """Reached through its class, not an instance."""
    inherited: tuple[Function, ...] = ()
    """Further overloads, from bases and extensions."""


class Returning(Value, frozen=True):
    """A callee whose result is known better than its declaration says."""

    callee: Value
    result: Value | None


class Slot(Value, frozen=True):
    """A variable, property or type alias that is named but not yet read."""

    entity: Entity
    bindings: Bindings = NO_BINDINGS


class Signature(Value, frozen=True):
    """A function type, or a lambda."""

    result: Value | None
    parameters: tuple[Value | None, ...] = ()

    def parts(self) -> Iterable[Value | None]:
        return (self.result, *self.parameters)

    def substitute(self, bindings: Bindings) -> Value | None:
        result = self.result and self.result.substitute(bindings)
        return signature(result, substitute_all(self.parameters, bindings))


class Tuple(Value, frozen=True):
    items: tuple[Value | None, ...]
    entity: Entity | None
    """The prelude class that gives it members."""

    def parts(self) -> Iterable[Value | None]:
        return self.items

    def substitute(self, bindings: Bindings) -> Value | None:
        return tuple_of(substitute_all(self.items, bindings), self.entity)


class Union(Value, frozen=True):
    members: tuple[Value, ...]

    def parts(self) -> Iterable[Value | None]:
        return self.members

    def substitute(self, bindings: Bindings) -> Value | None:
        return union(substitute_all(self.members, bindings))


class Intersection(Value, frozen=True):
    members: tuple[Value, ...]

    def parts(self) -> Iterable[Value | None]:
        return self.members

    def substitute(self, bindings: Bindings) -> Value | None:
        return intersection(substitute_all(self.members, bindings))


class Guard(Value, frozen=True):
    """The result of a test that, when true, proves its subject's type."""

    proven: Value | None

    def parts(self) -> Iterable[Value | None]:
        return (self.proven,)

    def substitute(self, bindings: Bindings) -> Value | None:
        return Guard(self.proven and self.proven.substitute(bindings))


def substitute_all(values: Iterable[Value | None], bindings: Bindings) -> tuple[Value | None, ...]:
    return tuple([value and value.substitute(bindings) for value in values])


def instance(entity: Entity, arguments: tuple[Value | None, ...]) -> Instance:
    return Instance(entity, arguments if fits(arguments) else ())


def signature(result: Value | None, parameters: tuple[Value | None, ...]) -> Signature | None:
    return Signature(result, parameters) if fits((result, *parameters)) else None


def tuple_of(items: tuple[Value | None, ...], entity: Entity | None) -> Tuple:
    return Tuple(items if fits(items) else (), entity)


def class_of(value: Value | None) -> Value | None:
    if isinstance(value, Union):
        return union([class_of(member) for member in value.members])
    if value is None or isinstance(value, External):
        return value
    return Class(value) if fits((value,)) else None


def union(values: Iterable[Value | None]) -> Value | None:
    """Unknown members are dropped: what the known ones lead to can still happen."""
    members: list[Value] = []
    for value in values:
        if value is not None:
            for member in value.members if type(value) is Union else (value,):
                if member not in members:
                    members.append(member)
            if len(members) > MAX_UNION_MEMBERS:
                return None
    if len(members) > 1:
        return Union(tuple(members))
    return members[0] if members else None


def intersection(values: Iterable[Value | None]) -> Value | None:
    members = tuple([value for value in values if value is not None])
    if len(members) > 1 and fits(members):
        return Intersection(members)
    return members[0] if members else None


def alternatives(value: Value | None) -> tuple[Value, ...]:
    if value is None:
        return ()
    return value.members if type(value) is Union else (value,)


def fits(values: Iterable[Value | None]) -> bool:
    """Whether a type made of these stays within its budget."""
    pending = list(values)
    for size, value in enumerate(pending):
        if size > MAX_TYPE_SIZE:
            return False
        if value is not None:
            pending += value.parts()
    return True


def type_variables(value: Value | None) -> list[TypeVariable]:
    found: list[TypeVariable] = []
    pending = [value]
    for part in pending:
        if type(part) is TypeVariable:
            found.append(part)
        elif part is not None:
            pending += part.parts()
    return found


def upper_bound(value: Value | None) -> Value | None:
    while type(value) is TypeVariable:
        value = value.bound
    return value
