"""Tables, which serve as modules, classes and objects, and the metatables that link them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ingest import facts as f
from ingest.budgets import MAX_ANCESTORS
from ingest.facts import Expression
from ingest.languages.scripting import loading
from ingest.lookups import share_of
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import (
    SELF,
    Bindings,
    External,
    Function,
    Returning,
    Space,
    TypeVariable,
    Value,
    alternatives,
    fits,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from ingest.language import Operator

# The comment gives the text, then the operands.
TABLE = f.FIRST_OWN_OPERATOR  # the space of its fields; what it held before it got those
WITH_METATABLE = TABLE + 1  # ; table, metatable
GLOBAL = TABLE + 2  # name
ANNOTATED = TABLE + 3  # the name of a `@class`
EXPORTS = TABLE + 4  # ; IMPORT
CALLED = TABLE + 5  # ; a callee, which may be a table with `__call`

GLOBALS = "@lua globals"
TYPES = "@lua types"
GLOBAL_TABLE = "@lua:"
"""Starts the space of a global table, to which any file can add."""

# Names in a file's or a table's space that no key has.
RETURNED = "<returned>"
ELEMENT = "<element>"
OBJECTS = "<objects>"
"""The tables that a constructor makes of this one: their fields are those of `self`."""
NODE = "<node>"
"""Its symbol is the table's, and its value the table."""

_STANDARD_NAMES = (
    "_G _VERSION arg assert bit bit32 collectgarbage coroutine debug dofile error getfenv "
    "getmetatable io ipairs jit load loadfile loadstring math module next os package pairs pcall "
    "print rawequal rawget rawlen rawset require select setfenv setmetatable string table tonumber "
    "tostring type unpack utf8 xpcall"
)
STANDARD = frozenset(_STANDARD_NAMES.split())


class Table(Value, frozen=True):
    file: SourceFile
    space: str
    base: Value | None = None
    """The same table as it was known before, or a class that an annotation names."""
    metatable: Value | None = None

    def parts(self) -> Iterable[Value | None]:
        return self.base, self.metatable

    def substitute(self, bindings: Bindings) -> Value | None:
        base, metatable = (part and part.substitute(bindings) for part in self.parts())
        return _table(self.file, self.space, base, metatable)

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        chain = _chain(engine, self)
        # A field that is only ever assigned through an object does not hide a method.
        assigned: list[Entity] = []
        for table in chain:
            declared = table.declared(engine, name) if type(table) is Table else ()
            assigned += declared
            if any(entity.id or entity.flags & f.DECLARED for entity in declared):
                return members.value_of(engine, declared, meaning, {SELF: self})
        for table in chain:
            made = table.field(engine, OBJECTS, self) if type(table) is Table else None
            for one in alternatives(made):
                assigned += one.declared(engine, name) if type(one) is Table else ()
        if assigned:
            return members.value_of(engine, assigned, meaning, {SELF: self})
        outside = (one for one in chain if type(one) is External and one.certain)
        return members.find(engine, next(outside, None), name, meaning)

    def declared(self, engine: Engine, name: str) -> Sequence[Entity]:
        if not self.space.startswith(f.SHARED):
            return engine.declared(self.file, self.space, name)
        return loading.declared_nearest(engine, self.file, self.space, name)

    def field(self, engine: Engine, name: str, itself: Value) -> Value | None:
        declared = self.declared(engine, name)
        return engine.read(members.value_of(engine, declared, f.AS_VALUE, {SELF: itself}))


def _table(file: SourceFile, space: str, base: Value | None, metatable: Value | None) -> Table:
    return Table(file, space, base, metatable) if fits((base, metatable)) else Table(file, space)


def _chain(engine: Engine, table: Table) -> list[Value]:
    """The table, then all that its `__index` fields lead to."""
    return engine.remember(("lua chain", table), _follow, engine, table) or [table]


def _follow(engine: Engine, table: Table) -> list[Value]:
    index = _metafield(engine, table.metatable, "__index")
    chain: list[Value] = [table]
    for value in (*alternatives(table.base), *alternatives(index)):
        for one in alternatives(upper_bound(value)):
            if type(one) is Table:
                chain += _chain(engine, one)
            elif type(one) is External:
                chain.append(one)
    return list(dict.fromkeys(chain))[:MAX_ANCESTORS]


def _metafield(engine: Engine, metatable: Value | None, name: str) -> Value | None:
    found = []
    for one in alternatives(upper_bound(metatable)):
        if type(one) is Table:
            fields = (t.field(engine, name, one) for t in _chain(engine, one) if type(t) is Table)
            found.append(next(filter(None, fields), None))
    return union(found)


def _held(engine: Engine, file: SourceFile, position: int) -> Value | None:
    """Only what can have fields, which keeps tables hashable."""
    kinds = (Table, TypeVariable, External)
    return union(
        [one for one in alternatives(engine.evaluate(file, position)) if type(one) in kinds]
    )


def _with_metatable(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    table, metatable = _held(engine, file, e[2]), _held(engine, file, e[3])
    if type(table) is Table:
        return _table(table.file, table.space, table.base, metatable)
    return _table(file, "<unknown>", table, metatable)


def _global(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    space = GLOBALS if e[0] == GLOBAL else TYPES
    if declared := loading.declared_nearest(engine, file, space, e[1]):
        return members.value_of(engine, declared, f.AS_VALUE)
    definers = engine.providers(share_of(space, e[1]))
    if e[0] == GLOBAL and sum(not file.language.is_test(p) for p in definers) > 1:
        return Table(file, GLOBAL_TABLE + e[1])
    return External(e[1], certain=e[0] == GLOBAL or e[1] == "string")


def _exports(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    module = engine.evaluate(file, e[2])
    return members.find(engine, module, RETURNED, f.AS_VALUE) if type(module) is Space else module


def _called(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    callee = engine.refer(file, e[2])
    held = engine.read(callee)
    table = upper_bound(held)
    if held and all(type(one) is External and one.certain for one in alternatives(held)):
        return held
    if held is None or type(table) is not Table:
        return callee
    for one in _chain(engine, table):
        run = _metafield(engine, one.metatable, "__call") if type(one) is Table else None
        if type(run) is Function:
            return union([callee, Function(run.entity, {SELF: held})])
    # Class libraries make a table's call give one of its objects.
    return callee and Returning(callee, held)


def add_inheritance(engine: Engine, file: SourceFile, output: Output) -> None:
    for space in dict.fromkeys(d.space for d in file.facts.declarations if d.name == NODE):
        node = engine.declared(file, space, NODE)[0]
        table = Table(file, space).field(engine, NODE, Table(file, space))
        if type(table) is not Table or output.nodes[node.id][1] != "class":
            continue
        others = [one for one in _chain(engine, table) if type(one) is Table and one != table]
        parents = [e.id for one in others for e in one.declared(engine, NODE) if e.id != node.id]
        if parents:
            output.add_edge(node.id, parents[0], "inherits")
        for method in engine.listing(file, space):
            if method.kind == f.FUNCTION and method.id:
                inherited = (e for one in others for e in one.declared(engine, method.name))
                found = next((e for e in inherited if e.kind == f.FUNCTION), None)
                if found and found.id not in ("", method.id):
                    output.add_edge(method.id, found.id, "overrides")


OPERATORS: dict[int, Operator] = {
    TABLE: lambda engine, file, e: _table(file, e[1], _held(engine, file, e[2]), None),
    WITH_METATABLE: _with_metatable,
    GLOBAL: _global,
    ANNOTATED: _global,
    EXPORTS: _exports,
    CALLED: _called,
}
