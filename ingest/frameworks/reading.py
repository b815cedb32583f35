"""Reading a library's calls out of facts: names, arguments, strings and where objects come from."""

import re
from collections.abc import Container, Iterator
from itertools import accumulate
from typing import NamedTuple

from ingest import facts as f
from ingest.resolve import entities, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import (
    External,
    Function,
    Instance,
    Slot,
    Value,
    alternatives,
    upper_bound,
)

_NAMES = (f.NAME, f.TYPE_NAME, f.CALLEE_NAME)
_MEMBERS = (f.MEMBER, f.TYPE_MEMBER, f.CALLEE_MEMBER)
_FORMATTING_METHODS = ("format", "__mod__")
_PLACEHOLDER = re.compile(r"\{\w*\}|%(?:\(\w+\))?[sdv]")
_TRIMMING_METHODS = {"strip": str.strip, "lstrip": str.lstrip, "rstrip": str.rstrip}
_GO_METHOD = re.compile(r"net/http\.Method(\w+)")
_MAX_STEPS = 12
_MAX_TEXT_DEPTH = 4
_MAX_TEXT = 1000
UNKNOWN_TEXT = "{}"


class Written(NamedTuple):
    """An expression where it stands. `holder` is the variable or outermost function that has it."""

    file: SourceFile
    position: int
    holder: str = ""

    @property
    def operator(self) -> int:
        operator: int = self.file.expressions[self.position][0]
        return operator

    @property
    def name(self) -> str:
        name: str = self.file.expressions[self.position][1]
        return name

    @property
    def nothing(self) -> "Written":
        """The unknown expression, in the same place."""
        return Written(self.file, f.UNKNOWN, self.holder)

    @property
    def operands(self) -> list["Written"]:
        positions = self.file.expressions[self.position][2:]
        return [Written(self.file, position, self.holder) for position in positions]

    @property
    def callee(self) -> "Written":
        callee = self._operand_if((f.CALL,))
        return callee.operands[0] if callee.operator == f.SPECIALIZE else callee

    @property
    def receiver(self) -> "Written":
        """The `x` of a call `x.name(...)`."""
        return self.callee._operand_if(_MEMBERS)

    def _operand_if(self, operators: tuple[int, ...]) -> "Written":
        e = self.file.expressions[self.position]
        return Written(self.file, e[2] if e[0] in operators else f.UNKNOWN, self.holder)

    @property
    def arguments(self) -> list["Written"]:
        return [one for one in self.operands[1:] if one.operator != f.KEYWORD]

    def argument(self, position: int | None, *keywords: str) -> "Written":
        expressions, unnamed = self.file.expressions, []
        for given in expressions[self.position][3:]:
            e = expressions[given]
            if e[0] != f.KEYWORD:
                unnamed.append(given)
            elif e[1] in keywords:
                return Written(self.file, e[2], self.holder)
        if position is None or not -len(unnamed) <= position < len(unnamed):
            return self.nothing
        return Written(self.file, unnamed[position], self.holder)


class Call(NamedTuple):
    written: Written
    owner: str
    line: int


def calls_named(engine: Engine, file: SourceFile, names: Container[str] | None) -> Iterator[Call]:
    """From another file, this needs the file to have been found by an INSPECTED key."""
    body = engine.remember(("body", file), file.facts.body)
    return calls_in(file, body, names) if body else iter(())


def calls_in(file: SourceFile, body: f.Body, names: Container[str] | None) -> Iterator[Call]:
    holders = {symbol.qualified for symbol in body.symbols if symbol.type != "class"}
    expressions = file.expressions
    chained = _variables_by_chained_call(file)
    for owner, kind, position, line in body.uses:
        if kind == f.CALLS and (names is None or expressions[position][1] in names):
            around = accumulate(owner.split("."), lambda outer, name: f"{outer}.{name}")
            holder = next(
                (symbol for symbol in around if symbol in holders), chained.get(position, "")
            )
            yield Call(Written(file, position, holder), owner, line)


def _variables_by_chained_call(file: SourceFile) -> dict[int, str]:
    """In `api = Router().use(a).use(b)`, both calls of `use` belong to `api`."""
    found = {}
    for declaration in file.facts.declarations:
        if declaration.kind == f.VARIABLE and declaration.symbol:
            position = declaration.value
            while file.expressions[position][0] in file.language.passing_operators:
                position = file.expressions[position][-1]
            while file.expressions[position][0] == f.CALL:
                found[position] = declaration.symbol
                position = Written(file, position).receiver.position
    return found


def imported_name(engine: Engine, written: Written) -> str:
    """The dotted name by which something is imported, even from inside the project."""
    suffix = ""
    for _ in range(_MAX_STEPS):
        if written.operator == f.IMPORT:
            return written.name + suffix
        if written.operator in _MEMBERS:
            suffix, written = f".{written.name}{suffix}", written.operands[0]
            continue
        declared = engine.declared(written.file, "", written.name)
        if written.operator not in _NAMES or not declared or declared[0].kind != f.ALIAS:
            break
        written = written._replace(position=declared[0].declarations[0].value)
    return ""


def outside_name(engine: Engine, written: Written) -> str:
    """The library name of a value, or of the library class that its class extends."""
    for value in alternatives(upper_bound(engine.evaluate(written.file, written.position))):
        outside = (
            entities.lineage(engine, value.entity).outside if type(value) is Instance else value
        )
        if isinstance(outside, External):
            return outside.name
    return ""


def origin(engine: Engine, written: Written) -> Written:
    """The expression that makes an object, behind variables, imports and factories."""
    for _ in range(_MAX_STEPS):
        behind = _behind(engine, written)
        if behind is None or not behind.position:
            break
        written = behind
    return written


def origins(engine: Engine, written: Written) -> list[Written]:
    """Like `origin`, but a loop's variable stands for each item of its list."""
    made = origin(engine, written)
    if made.callee.name == "__next__" and made.receiver.callee.name == "__iter__":
        return [origin(engine, item) for item in items(engine, made.receiver.receiver)]
    return [made]


def _behind(engine: Engine, written: Written) -> Written | None:
    if written.operator in (f.UNION, f.FIRST, *written.file.language.passing_operators):
        return written.operands[-1]
    is_call = written.operator == f.CALL
    value = engine.refer(written.file, (written.callee if is_call else written).position)
    if not isinstance(value, Function if is_call else Slot) or value.entity.file.in_library:
        return None
    entity = value.entity
    engine.looked_up.add(entity.key)
    known = [declaration for declaration in entity.declarations if declaration.value]
    if not known:
        return None
    declaration = next((d for d in known if not d.flags & f.DECLARED), known[0])
    holder = declaration.symbol or f"{entity.space}.{entity.name}"
    return Written(entity.file, declaration.value, holder)


def text(engine: Engine, written: Written, depth: int = 0) -> str | None:
    """A string's content, constants filled in and `{}` for each part that is not known."""
    written = origin(engine, written)
    if depth > _MAX_TEXT_DEPTH:
        return None
    if written.operator == f.STRING:
        return _filled(engine, written.name.split(UNKNOWN_TEXT), written.operands, depth)
    if written.operator in _MEMBERS:
        if (held := _in_object_literal(engine, written)).position:
            return text(engine, held, depth + 1)
        verb = _GO_METHOD.fullmatch(outside_name(engine, written))
        return verb and verb[1].upper()
    method, arguments = written.callee.name, written.arguments
    if method == "__add__" and arguments:
        joined = _filled(engine, ["", "", ""], [written.receiver, arguments[0]], depth)
        return None if joined == 2 * UNKNOWN_TEXT else joined
    if method in _TRIMMING_METHODS and [one.name for one in arguments] == ["/"]:
        whole = text(engine, written.receiver, depth + 1)
        return whole and _TRIMMING_METHODS[method](whole, "/")
    if method in _FORMATTING_METHODS:
        template = text(engine, written.receiver, depth + 1)
    elif method == "Sprintf" and arguments:
        template = text(engine, arguments.pop(0), depth + 1)
    else:
        return None
    return template and _filled(engine, _PLACEHOLDER.split(template), arguments, depth)


def _in_object_literal(engine: Engine, member: Written, depth: int = 0) -> Written:
    """What `paths.users.list` reads, where `paths` is a JavaScript object literal."""
    holder = origin(engine, member.operands[0])
    if holder.operator in _MEMBERS and depth < _MAX_TEXT_DEPTH:
        holder = _in_object_literal(engine, holder, depth + 1)
    if holder.file.language.name not in ("javascript", "typescript", "vue", "svelte"):
        return member.nothing
    from ingest.frameworks.scripts import field  # It loads a language that others can do without.

    return field(engine, holder, member.name)


def prefix(engine: Engine, written: Written) -> str:
    """A text that is empty only if none is given, so that no route claims a path that it lacks."""
    found = text(engine, written)
    return UNKNOWN_TEXT if found is None and written.position else found or ""


def _filled(engine: Engine, pieces: list[str], values: list[Written], depth: int) -> str:
    known = [text(engine, value, depth + 1) for value in values[:_MAX_STEPS]]
    gaps = [UNKNOWN_TEXT if part is None else part for part in known] + [UNKNOWN_TEXT] * len(pieces)
    return (pieces[0] + "".join(map(str.__add__, gaps, pieces[1:])))[:_MAX_TEXT]


def items(engine: Engine, written: Written, depth: int = 0) -> list[Written]:
    """The items of a list or tuple; anything else is its own only item."""
    made = origin(engine, written)
    if made.operator in (f.COLLECTION, f.TUPLE):
        return made.operands
    if made.callee.name == "__add__" and depth < _MAX_TEXT_DEPTH:
        sides = [origin(engine, side) for side in (made.receiver, made.argument(0))]
        if any(side.operator == f.COLLECTION for side in sides):
            return [item for side in sides for item in items(engine, side, depth + 1)]
    return [written] if written.position else []


def texts(engine: Engine, written: Written) -> list[str]:
    return [found for item in items(engine, written) if (found := text(engine, item)) is not None]


def prefixes(engine: Engine, written: Written) -> list[str]:
    return [prefix(engine, item) for item in items(engine, written)] or [""]


def named_entity(engine: Engine, written: Written) -> Entity | None:
    """The function, class or variable with a node that an expression names."""
    named = engine.refer(written.file, written.position)
    for value in (*alternatives(engine.read(named)), named):
        entity = members.entity_of(value)
        if entity is not None and entity.id:
            return entity
    return None


def method_id(engine: Engine, receiver: Value | None, name: str) -> str:
    """The node of a method that the project declares, or nothing."""
    entity = members.entity_of(members.find_declared(engine, receiver, name, f.AS_CALLEE))
    return entity.id if entity else ""


def decorators(entity: Entity) -> list[Written]:
    return [
        Written(entity.file, position)
        for declaration in entity.declarations
        for position in declaration.decorators
        if position
    ]


def own_entities(file: SourceFile) -> Iterator[Entity]:
    """All that a file declares; from another file, under the same condition as `calls_named`."""
    for space in {declaration.space: None for declaration in file.facts.declarations}:
        for namesakes in file.entities(space).values():
            yield from namesakes


def module_files(engine: Engine, module: Value | None) -> list[SourceFile]:
    return list(filter(None, map(engine.file, module.imported_paths() if module else ())))


def providing_files(engine: Engine, share: str) -> Iterator[SourceFile]:
    return filter(None, map(engine.file, engine.providers(share)))


def node_id(file: SourceFile, owner: str) -> str:
    return f"{file.path}::{owner}" if owner else file.path


def symbol_lines(engine: Engine, file: SourceFile) -> dict[str, int]:
    """The line of each node, under the same condition as `calls_named`."""
    body = engine.remember(("body", file), file.facts.body)
    return {node_id(file, s.qualified): s.line for s in (body.symbols if body else ())}
