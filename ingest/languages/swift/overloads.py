"""What a call runs. Argument labels are part of a function's name."""

from collections.abc import Sequence
from typing import NamedTuple

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.swift import modules, names
from ingest.resolve import entities, generics, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import (
    SELF,
    Class,
    External,
    Function,
    Instance,
    Returning,
    Signature,
    Slot,
    Super,
    Union,
    Value,
    alternatives,
    class_of,
    substitute_all,
    upper_bound,
)

_MARKS = names.OPTIONAL + names.REPEATED + names.CLOSURE
_UNDECIDED = Value()
"""A callee that ends the search through the scopes, and leads nowhere."""


class _Fit(NamedTuple):
    function: Function
    wanted: tuple[Value | None, ...]
    """The types of the parameters that get arguments."""
    score: int
    size: int


def called_member(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    receiver = engine.evaluate(file, e[2])
    if e[1] == names.INITIALIZER and type(receiver) is Class:
        return _constructed(engine, file, receiver, e[3:])
    found = _called_in(engine, file, receiver, e[1], e[3:])
    if found is None and not members.find_declared(engine, receiver, e[1], f.AS_VALUE):
        outside = members.find(engine, receiver, e[1], f.AS_CALLEE)
        return outside if type(outside) is External else None
    return found


def called_name(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    scope = e[2]
    while scope:
        _, _, holder, scope = file.expressions[scope]
        if found := _called_in(engine, file, engine.evaluate(file, holder), e[1], e[3:]):
            return found
    outside = members.in_scope(engine, file, f.UNKNOWN, e[1], f.AS_CALLEE)
    return _called(engine, file, outside, e[3:]) or External(e[1])


def called_value(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    return _called(engine, file, engine.evaluate(file, e[2]), e[3:])


def passed(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """An argument may name a function, as in `items.map(format)`."""
    value = engine.refer(file, e[2])
    if value is not None and type(value) is not External:
        return value
    functions = _functions_in(engine.refer(file, e[3]))
    return functions[0] if len({function.entity.id for function in functions}) == 1 else value


def _called_in(
    engine: Engine, file: SourceFile, holder: Value | None, name: str, arguments: Sequence[int]
) -> Value | None:
    found = members.find_declared(engine, holder, name, f.AS_CALLEE)
    static = type(holder.receiver if type(holder) is Super else holder) is Class
    if called := _called(engine, file, found, arguments, static):
        return called
    stored = members.find_declared(engine, holder, name, f.AS_VALUE)
    held = engine.read(stored)
    return stored if type(stored) is Slot and type(held) in (Signature, Class, External) else None


def _called(
    engine: Engine,
    file: SourceFile,
    callee: Value | None,
    arguments: Sequence[int],
    static: bool = False,
) -> Value | None:
    if type(callee) is Slot:
        callee = engine.read(callee)
    if type(callee) is Class:
        return _constructed(engine, file, callee, arguments)
    functions = _functions_in(callee)
    if not functions:
        return callee
    # Static and instance members of one name are told apart by the receiver.
    functions.sort(key=lambda function: bool(function.entity.flags & f.STATIC) != static)
    return _choose(engine, file, functions, arguments)


def _functions_in(value: Value | None) -> list[Function]:
    return [
        Function(one.entity, one.bindings)
        for first in alternatives(value)
        if type(first) is Function
        for one in (first, *first.inherited)
    ]


def _constructed(engine: Engine, file: SourceFile, made: Class, arguments: Sequence[int]) -> Value:
    declared = members.find_declared(engine, made, names.INITIALIZER, f.AS_CALLEE)
    initializer = _choose(engine, file, _functions_in(declared), arguments)
    if type(initializer) is Function:
        return Union((Returning(made, None), initializer))
    bound = upper_bound(made.instance)
    if type(bound) is Instance and bound.entity.kind == f.EXTENSION:
        return Returning(External(bound.entity.name), made.instance)
    return made


def _choose(
    engine: Engine, file: SourceFile, functions: list[Function], arguments: Sequence[int]
) -> Value | None:
    written = [file.expressions[argument] for argument in arguments]
    labels = [e[1] if e[0] == f.KEYWORD else names.UNLABELLED for e in written]
    fitting = [
        (function, positions)
        for function in functions
        if modules.can_see(engine, file, function.entity)
        and (positions := _align(function.entity.body.split()[1:], labels)) is not None
    ]
    if not fitting:
        return None
    is_open = _is_foreign(fitting[0][0].bindings.get(SELF)) and bool(fitting[0][0].entity.id)
    if len(fitting) == 1 and not is_open:
        return fitting[0][0]
    fits = [_fit(engine, file, function, positions, arguments) for function, positions in fitting]
    top = max(fit.score for fit in fits)
    if is_open and top < generics.MISMATCH // 2:
        return None
    best, *equals = sorted((fit for fit in fits if fit.score == top), key=lambda fit: fit.size)
    is_clear = all(_outranks(engine, best, other) for other in equals)
    return best.function if is_clear else _UNDECIDED


def _is_foreign(receiver: Value | None) -> bool:
    """Such a type has overloads of its own, beside those that the project adds."""
    bound = upper_bound(receiver)
    return type(bound) is Instance and not bound.entity.id


def _outranks(engine: Engine, best: _Fit, other: _Fit) -> bool:
    """Of two that suit equally: the one that needs fewer defaults, or else the override."""
    mine, theirs = best.function.entity, other.function.entity
    if mine.id == theirs.id:
        return True
    if best.size < other.size:
        return best.wanted == other.wanted
    # Two extensions of one type differ by `where` clauses, which are not compared.
    are_peers = mine.space.partition("/")[0] == theirs.space.partition("/")[0]
    return not are_peers and is_same_shape(engine, mine, theirs)


def _align(parameters: list[str], labels: list[str]) -> list[int] | None:
    """The parameter that takes each argument, or None if the labels do not fit."""
    positions: list[int] = []
    for position, parameter in enumerate(parameters):
        label, before = parameter.rstrip(_MARKS), len(positions)
        ahead = labels[before] if before < len(labels) else None
        if ahead == f.LAST_PARAMETER:
            # A trailing closure passes over parameters with defaults, if a later one needs it.
            needed = any(names.OPTIONAL not in later for later in parameters[position + 1 :])
            is_only = before == len(labels) - 1
            passes = names.OPTIONAL in parameter and (
                names.CLOSURE not in parameter or (needed and is_only)
            )
            if not passes and names.CLOSURE in parameter:
                positions.append(position)
        elif ahead == label:
            positions.append(position)
            while names.REPEATED in parameter and labels[len(positions) :][:1] == [
                names.UNLABELLED
            ]:
                positions.append(position)
        if len(positions) == before and names.OPTIONAL not in parameter:
            return None
    return positions if len(positions) == len(labels) else None


def _fit(
    engine: Engine,
    file: SourceFile,
    function: Function,
    positions: list[int],
    arguments: Sequence[int],
) -> _Fit:
    fits = []
    for number in range(len(function.entity.declarations)):
        types = entities.parameter_types(engine, function.entity, number)
        wanted = substitute_all([types[p] for p in positions if p < len(types)], function.bindings)
        pairs = zip(wanted, arguments, strict=False)
        score = sum(_match(engine, file, one, argument) for one, argument in pairs)
        fits.append(_Fit(function, wanted, score, len(types)))
    return max(fits, key=lambda fit: fit.score)


def _match(engine: Engine, file: SourceFile, wanted: Value | None, argument: int) -> int:
    written = file.expressions[argument]
    if written[0] == f.KEYWORD:
        written = file.expressions[written[2]]
    if written[0] != names.IMPLIED:
        score = generics.match(engine, wanted, engine.evaluate(file, argument))
        # A literal can become any type that says so.
        is_literal = written[0] in (f.STRING, f.INSTANCE) and _takes_literals(engine, wanted)
        return max(score, generics.UNJUDGED) if is_literal else score
    is_there = members.find_declared(engine, class_of(wanted), written[1], f.ANY_MEANING)
    return generics.COMPATIBLE if is_there else generics.UNJUDGED


def _takes_literals(engine: Engine, wanted: Value | None) -> bool:
    if type(wanted) is not Instance:
        return False
    layers = entities.lineage(engine, wanted.entity).layers
    bases = (base for layer in layers for base in entities.bases(engine, layer.entity))
    return any(type(base) is External and base.name.startswith("ExpressibleBy") for base in bases)


def is_same_shape(engine: Engine, one: Entity, other: Entity) -> bool:
    """Whether one function can override or implement the other."""
    mine, theirs = one.declarations[0], other.declarations[0]
    if mine.parameter_names != theirs.parameter_names:
        return False
    return any(
        all(
            type(own) is not Instance or type(its) is not Instance or own.entity is its.entity
            for own, its in zip(
                entities.parameter_types(engine, one, first),
                entities.parameter_types(engine, other, second),
                strict=False,
            )
        )
        for first in range(len(one.declarations))
        for second in range(len(other.declarations))
    )
