"""Which member, extension or function a name selects, where a scope's first is not enough.

The operators for callees end in one operand for each argument, which is known only for a lambda.
"""

from collections.abc import Iterator, Sequence

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.nominal import packages
from ingest.languages.nominal import vocabulary as v
from ingest.resolve import calls, entities, generics, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import (
    Class,
    External,
    Function,
    Instance,
    Slot,
    Space,
    TypeVariable,
    Value,
    alternatives,
    upper_bound,
)

_SUITS_ANYTHING = 1


class _Search:
    def __init__(
        self, engine: Engine, file: SourceFile, name: str, scope: int, site: Sequence[int] | None
    ) -> None:
        self.engine, self.file, self.name, self.scope = engine, file, name, scope
        self.site = None if site is None else calls.Site(file, site)
        self.meaning = f.AS_VALUE if site is None else f.AS_CALLEE
        self.unsuited: Value | None = None
        """A function of the name that does not take these arguments."""
        self._extensions: list[Value] | None = None

    def member(self, holder: Value) -> Value | None:
        engine, name, site = self.engine, self.name, self.site
        found = members.find_declared(engine, holder, name, self.meaning)
        if site is None:
            return found or self._getter(holder)
        if type(found) is Function:
            if calls.accepts(found, site):
                return found
            self.unsuited, found = self.unsuited or found, None
        if isinstance(found, External):
            return found
        variable = members.find_declared(engine, holder, name, f.AS_VALUE)
        held = engine.read(variable) if type(variable) is Slot else None
        run = members.find_declared(engine, held, self.file.language.call_member, f.AS_CALLEE)
        if type(run) is Function and run.entity.id and calls.accepts(run, site):
            return run
        is_callable = type(held) is External or generics.as_signature(engine, held)
        return found or (variable if is_callable else None)

    def _getter(self, holder: Value) -> Value | None:
        name = packages.language_of(self.file).getter_name(holder, self.name)
        found = members.find_declared(self.engine, holder, name, f.AS_CALLEE) if name else None
        return found if type(found) is Function else None

    def extension(self, receiver: Value) -> Value | None:
        """Those that suit the receiver, the most specific first."""
        if self._extensions is None:
            in_project = self.engine.providers(v.EXTENSION_NAMED + self.name)
            self._extensions = [
                one
                for level in _levels(
                    self.engine, self.file, self.scope if in_project else f.UNKNOWN
                )
                for found in alternatives(
                    members.find_declared(self.engine, level, self.name, v.AS_EXTENSION)
                )
                for one in (found, *(found.inherited if type(found) is Function else ()))
            ]
        if not self._extensions:
            return None
        fits = [self._applied(extension, receiver) for extension in self._extensions]
        suited = [value for fit, value in sorted(fits, key=lambda one: -one[0]) if fit]
        first = suited[0] if suited else None
        if type(first) is not Function:
            return first
        others = tuple([one for one in suited[1:] if type(one) is Function])
        return Function(first.entity, first.bindings, False, others)

    def _applied(self, extension: Value, receiver: Value) -> tuple[int, Value]:
        if type(extension) is Function:
            if self.site is None and not packages.language_of(self.file).calls_need_no_brackets:
                return 0, extension
            if self.site and not calls.accepts(Function(extension.entity), self.site):
                return 0, extension
        elif type(extension) is not Slot or self.site:
            return 0, extension
        entity = extension.entity
        wanted = self.engine.remember(("extends", entity), _extended_type, self.engine, entity)
        bindings = dict(extension.bindings)
        generics.unify(self.engine, wanted, receiver, bindings)
        return _fit(self.engine, wanted, receiver), type(extension)(entity, bindings)


def _levels(engine: Engine, file: SourceFile, scope: int) -> Iterator[Value]:
    """What a scope shows the members of, innermost first."""
    while scope:
        _, _, visible, scope = file.expressions[scope]
        if level := engine.evaluate(file, visible):
            yield level
    yield Space(engine.library_file(file.language, file.language.prelude), "")


def _extended_type(engine: Engine, extension: Entity) -> Value | None:
    engine.looked_up.add(extension.key)
    return engine.evaluate(extension.file, next(iter(extension.declarations[0].bases), 0))


def _fit(engine: Engine, wanted: Value | None, given: Value) -> int:
    """Above zero if `given` is proven to be a `wanted`, and higher the nearer that is."""
    if type(wanted) is TypeVariable:
        return min(_fit(engine, wanted.bound, given), _SUITS_ANYTHING)
    if wanted is None:
        return _SUITS_ANYTHING
    bound = upper_bound(given)
    if type(wanted) is External:
        if type(bound) is Instance:
            bound = entities.lineage(engine, bound.entity).outside
        is_same = type(bound) is External and _simple(bound.name) == _simple(wanted.name)
        return generics.EXACT if is_same else 0
    if type(wanted) is Instance and type(bound) is Instance:
        ancestors = [layer.entity for layer in entities.lineage(engine, bound.entity).layers]
        if wanted.entity not in ancestors:
            return 0
        return _SUITS_ANYTHING + len(ancestors) - ancestors.index(wanted.entity)
    return max(generics.match(engine, wanted, given), 0)


def _simple(name: str) -> str:
    return name.rpartition(".")[2]


def selected(is_callee: bool, engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """`receiver.name`: a member, or else an extension that the scope shows."""
    receiver = engine.evaluate(file, e[2])
    if receiver is None:
        return None
    search = _Search(engine, file, e[1], e[3], e[4:] if is_callee else None)
    if type(receiver) is Class:
        companion = engine.read(members.find_declared(engine, receiver, v.COMPANION, f.AS_VALUE))
        found = companion and (search.member(companion) or search.extension(companion))
        found = found or search.member(receiver)
    elif isinstance(receiver, External):
        found = packages.in_package(engine, file, receiver, e[1], search.meaning, e[3])
        found = found or search.extension(receiver)
    else:
        found = search.member(receiver)
        # A lambda that the member cannot take is meant for an extension.
        other = search.extension(receiver) if not found or any(e[4:]) else None
        if type(found) is Function and type(other) is Function:
            overloads = (*found.inherited, other, *other.inherited)
            found = Function(found.entity, found.bindings, False, overloads)
        found = found or other
    return found or search.unsuited or members.find(engine, receiver, e[1], search.meaning)


def bare(is_callee: bool, engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """A name alone, which may also be an extension of any implicit receiver."""
    search = _Search(engine, file, e[1], e[2], e[3:] if is_callee else None)
    may_extend = is_callee or e[1][:1].islower()
    passed: list[Value] = []
    for level in _levels(engine, file, e[2]):
        found = search.member(level)
        if found and not _is_private_to_a_base(engine, found, level):
            return _unless_hidden(engine, file, found, level, passed)
        if type(level) is not Space and type(level) is not packages.Package:
            if may_extend and (found := search.extension(level)):
                return found
            passed.append(level)
    return search.unsuited or file.language.missing_name(engine, file, e[1])


def innermost(meaning: int, engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """In Java the innermost class with a member of the name decides, whatever the arguments."""
    passed: list[Value] = []
    for level in _levels(engine, file, e[2]):
        found = members.find_declared(engine, level, e[1], meaning)
        if found and not _is_private_to_a_base(engine, found, level):
            return _unless_hidden(engine, file, found, level, passed)
        if type(level) is Instance:
            passed.append(level)
    return External(e[1])


def _is_private_to_a_base(engine: Engine, found: Value, level: Value) -> bool:
    entity = members.entity_of(found)
    if entity is None or not entity.flags & v.UNINHERITED or type(level) is not Instance:
        return False
    if (type(found) is Function and found.inherited) or not all(
        one.flags & v.UNINHERITED for one in entity.declarations
    ):
        return False
    layers = entities.lineage(engine, level.entity).layers[1:]
    return any(one.entity.kind == f.CLASS and one.entity.body == entity.space for one in layers)


def _unless_hidden(
    engine: Engine, file: SourceFile, found: Value, holder: Value, passed: list[Value]
) -> Value | None:
    if type(found) is Function and found.entity.id:
        language = packages.language_of(file)
        if any(language.may_hide(engine, inner, found.entity, holder) for inner in passed):
            return None
    return found


def label(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    """After `case`, an enum's constant needs no import."""
    constant = members.find_declared(engine, engine.evaluate(file, e[2]), e[1], f.AS_VALUE)
    return constant or members.in_scope(engine, file, e[3], e[1], f.AS_VALUE)


def read(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    value = engine.evaluate(file, e[2])
    return calls.result(engine, value, calls.Site(file, ())) if runs_when_read(value) else value


def runs_when_read(value: Value | None) -> bool:
    """Whether it is a getter, or a method with no parameters."""
    return type(value) is Function and calls.accepts(value, calls.Site(value.entity.file, ()))
