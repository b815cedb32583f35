"""Calls: which overload runs, what it returns, and what it expects of an argument."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from ingest import facts as f
from ingest.budgets import MAX_EXTERNAL_NAME_LENGTH
from ingest.facts import Declaration
from ingest.resolve import entities, generics, members
from ingest.resolve.files import SourceFile
from ingest.resolve.values import (
    Class,
    External,
    Function,
    Instance,
    Intersection,
    Returning,
    Signature,
    TypeVariable,
    Union,
    Value,
    alternatives,
    instance,
    type_variables,
    union,
    upper_bound,
)

if TYPE_CHECKING:
    from ingest.resolve.engine import Engine


class Site(Struct, gc=False):
    """A call's arguments, which are evaluated only if the answer depends on them."""

    file: SourceFile
    arguments: Sequence[int]


class Overload(Struct, gc=False):
    function: Function
    number: int

    @property
    def declaration(self) -> Declaration:
        return self.function.entity.declarations[self.number]


def result(engine: Engine, callee: Value | None, site: Site) -> Value | None:
    if type(callee) is Function:
        overload = choose(engine, callee, site)
        returned = entities.result_type(engine, overload.function.entity, overload.number)
        if returned is None or not (wanted := type_variables(returned)):
            return returned
        return returned.substitute(_bind(engine, overload, site, wanted))
    if type(callee) is Class:
        return _construct(engine, callee, site)
    if type(callee) is External:
        return External(f"{callee.name[-MAX_EXTERNAL_NAME_LENGTH:]}()", certain=False)
    if type(callee) is Signature:
        found: dict[str, Value | None] = {}
        if type_variables(callee.result):
            for parameter, argument in zip(callee.parameters, site.arguments, strict=False):
                generics.unify(engine, parameter, engine.evaluate(site.file, argument), found)
        return callee.result and callee.result.substitute(found)
    if type(callee) is Returning:
        return callee.result
    if type(callee) is Union:
        return union([result(engine, member, site) for member in callee.members])
    run = _behind(engine, callee)
    return result(engine, run, site) if run else None


def _behind(engine: Engine, callee: Value | None) -> Value | None:
    """What runs when something that is not a function or class is called."""
    if type(callee) is TypeVariable:
        return callee.bound
    if type(callee) is Intersection:
        return next((one for one in callee.members if generics.as_signature(engine, one)), None)
    if type(callee) is Instance:
        name = callee.entity.file.language.call_member
        found = engine.read(members.find_declared(engine, callee, name, f.AS_CALLEE))
        return found if type(found) is Function or type(found) is Signature else None
    return None


def constructor(engine: Engine, made: Value | None) -> Function | None:
    made = upper_bound(made)
    if type(made) is not Instance:
        return None
    name = made.entity.file.language.constructor
    found = alternatives(members.find_declared(engine, made, name, f.AS_CALLEE))
    return found[0] if found and type(found[0]) is Function else None


def _construct(engine: Engine, callee: Class, site: Site) -> Value | None:
    made = callee.instance
    if type(made) is not Instance or made.arguments or not site.arguments:
        return made
    names = entities.type_parameters(engine, made.entity)
    function = constructor(engine, made) if names else None
    if function is None:
        return made
    found: dict[str, Value | None] = {}
    overload = choose(engine, function, site)
    for parameter, argument in _pairs(engine, overload, site):
        wanted = parameter and parameter.substitute(overload.function.bindings)
        generics.unify(engine, wanted, engine.evaluate(site.file, argument), found)
    return instance(made.entity, tuple([found.get(name) for name in names])) if found else made


def choose(engine: Engine, function: Function, site: Site) -> Overload:
    """The overload that suits the arguments best; of equals, the first."""
    if not function.inherited and len(function.entity.declarations) == 1:
        return Overload(function, 0)
    overloads = _overloads(function)
    fitting = [overload for overload in overloads if _takes(overload, site)] or overloads
    if len(fitting) == 1:
        return fitting[0]
    return max(fitting, key=lambda overload: _suitability(engine, overload, site))


def accepts(function: Function, site: Site) -> bool:
    """Whether any overload takes as many arguments as the call has."""
    return any(_takes(overload, site) for overload in _overloads(function))


def _overloads(function: Function) -> list[Overload]:
    return [
        Overload(candidate, number)
        for candidate in (function, *function.inherited)
        for number in range(len(candidate.entity.declarations))
    ]


def _own_arguments(overload: Overload, site: Site) -> Sequence[int]:
    passes_receiver = overload.function.unbound and overload.declaration.flags & f.RECEIVER
    return site.arguments[1:] if passes_receiver else site.arguments


def _takes(overload: Overload, site: Site) -> bool:
    declaration, count = overload.declaration, len(_own_arguments(overload, site))
    return declaration.required <= count and bool(
        count <= len(declaration.parameters) or declaration.flags & f.VARIADIC
    )


def _suitability(engine: Engine, overload: Overload, site: Site) -> tuple[int, bool]:
    bindings = overload.function.bindings
    score = 0
    for parameter, argument in _pairs(engine, overload, site):
        wanted = parameter and parameter.substitute(bindings)
        score += generics.match(engine, wanted, engine.evaluate(site.file, argument))
    return score, not overload.declaration.flags & f.VARIADIC


def _pairs(engine: Engine, overload: Overload, site: Site) -> list[tuple[Value | None, int]]:
    """Each argument with the type of its parameter."""
    types = entities.parameter_types(engine, overload.function.entity, overload.number)
    pairs = []
    for position, argument in enumerate(_own_arguments(overload, site)):
        expression = site.file.expressions[argument]
        which = expression[1] if expression[0] == f.KEYWORD else position
        pairs.append((_parameter(overload.declaration, types, which), argument))
    return pairs


def _parameter(
    declaration: Declaration, types: Sequence[Value | None], which: int | str
) -> Value | None:
    if which == f.LAST_PARAMETER:
        which = len(types) - 1
    elif isinstance(which, str):
        names = declaration.parameter_names
        which = names.index(which) if which in names else len(types)
    elif declaration.flags & f.VARIADIC:
        which = min(which, len(types) - 1)
    return types[which] if 0 <= which < len(types) else None


def _bind(
    engine: Engine, overload: Overload, site: Site, wanted: list[TypeVariable]
) -> dict[str, Value | None]:
    """The receiver's bindings, and those that the arguments give to the rest."""
    found = dict(overload.function.bindings)
    if any(variable.name not in found for variable in wanted):
        for parameter, argument in _pairs(engine, overload, site):
            if type_variables(parameter):
                generics.unify(engine, parameter, engine.evaluate(site.file, argument), found)
    return found


def expected(engine: Engine, callee: Value | None, site: Site, which: int | str) -> Value | None:
    """The type that a call expects of one argument, given the others."""
    if type(callee) is Class:
        callee = constructor(engine, callee.instance)
    if type(callee) is Function:
        overload = choose(engine, callee, site)
        types = entities.parameter_types(engine, overload.function.entity, overload.number)
        if isinstance(which, int):
            which -= len(site.arguments) - len(_own_arguments(overload, site))
        wanted = _parameter(overload.declaration, types, which)
        return wanted and wanted.substitute(_bind(engine, overload, site, type_variables(wanted)))
    if type(callee) is Signature:
        known = isinstance(which, int) and which < len(callee.parameters)
        return callee.parameters[int(which)] if known else None
    if type(callee) is Union:
        return union([expected(engine, member, site, which) for member in callee.members])
    run = _behind(engine, callee)
    return expected(engine, run, site, which) if run else None


def specialize(engine: Engine, callee: Value | None, types: Sequence[Value | None]) -> Value | None:
    """A generic function or class with its type arguments written out."""
    if type(callee) is Class and type(callee.instance) is Instance:
        return Class(instance(callee.instance.entity, tuple(types)))
    if type(callee) is not Function:
        return callee
    entity = callee.entity
    engine.looked_up.add(entity.key)
    bindings = dict(callee.bindings)
    for declaration in entity.declarations:
        for position, given in zip(declaration.type_parameters, types, strict=False):
            if given is not None:
                bindings[entity.file.expressions[position][1]] = given
    return Function(entity, bindings, callee.unbound, callee.inherited)
