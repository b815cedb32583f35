"""pytest: a test or fixture refers to the fixtures that it is given."""

import posixpath
from collections.abc import Iterable
from typing import NamedTuple

from ingest import facts as f
from ingest.builder import FactsBuilder
from ingest.frameworks import reading
from ingest.frameworks.framework import Framework
from ingest.frameworks.reading import Written
from ingest.resolve import entities, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import Instance, Value, upper_bound

_FIXTURE_DECORATORS = ("pytest.fixture", "pytest.yield_fixture", "pytest_asyncio.fixture")
_POSITION_OF_REPLACEMENT = {"patch": 1, "object": 2}
_FIXTURE_FILES = "pytest fixtures"
_WRAPPERS = ("Generator", "Iterator", "AsyncGenerator", "AsyncIterator", "Awaitable")


class Fixture(NamedTuple):
    function: Entity
    is_automatic: bool


Fixtures = dict[str, Fixture]


class PytestFixtures(Framework):
    def shares(self, facts: FactsBuilder, mentioned: set[str]) -> Iterable[str]:
        """A project with no fixture at all is spared the search for them."""
        return (_FIXTURE_FILES,) if mentioned & {"fixture", "yield_fixture"} else ()

    def injected_parameters(self, facts: FactsBuilder, function: f.Declaration) -> Iterable[str]:
        is_filled = function.name.startswith("test") or (
            function.decorators
            and any(facts.expressions[call][1] == "fixture" for call in function.decorators)
        )
        return _left_open(facts.expressions, function) if is_filled else ()

    def injected(
        self, engine: Engine, file: SourceFile, name: str, receiver: Value | None
    ) -> Value | None:
        if not engine.providers(_FIXTURE_FILES):
            return None
        owner = upper_bound(receiver)
        own = _class_fixtures(engine, owner.entity) if type(owner) is Instance else []
        for scope in own + _visible_fixtures(engine, file):
            if name in scope:
                return _provided(engine, scope[name].function)
        return None

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        defines = _FIXTURE_FILES in file.facts.shares
        if not defines and not (file.facts.test and engine.providers(_FIXTURE_FILES)):
            return
        scopes = _visible_fixtures(engine, file)
        _link_space(engine, file, "", scopes, [], output)
        for call, owner, line in reading.calls_in(file, output.body, ("getfixturevalue",)):
            names = reading.texts(engine, call.argument(0))
            _link(reading.node_id(file, owner), line, names, scopes, output)


def _provided(engine: Engine, fixture: Entity) -> Value | None:
    result = entities.result_type(engine, fixture, 0)
    if type(result) is Instance and result.entity.name in _WRAPPERS and result.arguments:
        return result.arguments[0]
    return result


def _class_fixtures(engine: Engine, entity: Entity) -> list[Fixtures]:
    layers = [layer.entity for layer in entities.lineage(engine, entity).layers]
    return [found for one in layers if (found := _fixtures(engine, one.file, one.body))]


def _visible_fixtures(engine: Engine, file: SourceFile) -> list[Fixtures]:
    """The fixtures of a module and of the `conftest.py` files above it, nearest first."""
    folder = posixpath.dirname(file.path)
    above = engine.remember(("conftest", folder), _conftest_fixtures, engine, folder) or []
    return [scope for scope in (*_module_fixtures(engine, file), *above) if scope]


def _conftest_fixtures(engine: Engine, folder: str) -> list[Fixtures]:
    scopes = []
    while True:
        if conftest := engine.file(posixpath.join(folder, "conftest.py")):
            scopes += _module_fixtures(engine, conftest)
        if not folder:
            return scopes
        folder = posixpath.dirname(folder)


def _module_fixtures(engine: Engine, file: SourceFile) -> list[Fixtures]:
    scopes = [_fixtures(engine, file, "")]
    for plugins in engine.declared(file, "", "pytest_plugins"):
        for name in reading.texts(engine, Written(file, plugins.declarations[0].value)):
            module = file.language.find_module(engine, file, name)
            scopes += [_fixtures(engine, one, "") for one in reading.module_files(engine, module)]
    return scopes


def _fixtures(engine: Engine, file: SourceFile, space: str) -> Fixtures:
    return engine.remember(("fixtures", file, space), _list_fixtures, engine, file, space) or {}


def _list_fixtures(engine: Engine, file: SourceFile, space: str) -> Fixtures:
    found: Fixtures = {}
    for entity in engine.listing(file, space):
        function: Entity | None = entity
        if entity.name == f.WILDCARD:
            for declaration in entity.declarations:
                module = engine.evaluate(file, declaration.value)
                for other in reading.module_files(engine, module):
                    found.update(_fixtures(engine, other, ""))
            continue
        if entity.kind == f.ALIAS:
            function = members.entity_of(members.value_of(engine, [entity], f.AS_VALUE))
        if function is not None and function.id and (call := _fixture_call(engine, function)):
            name = reading.text(engine, call.argument(None, "name")) or entity.name
            found[name] = Fixture(function, call.argument(None, "autouse").name == "True")
    return found


def _fixture_call(engine: Engine, function: Entity) -> Written | None:
    if function.kind != f.FUNCTION:
        return None
    engine.looked_up.add(function.key)
    for call in reading.decorators(function):
        if reading.imported_name(engine, call.callee) in _FIXTURE_DECORATORS:
            return call
    return None


def _link_space(
    engine: Engine,
    file: SourceFile,
    space: str,
    scopes: list[Fixtures],
    marks: list[Written],
    output: Output,
) -> None:
    for variable in file.entities(space).get("pytestmark", ()):
        marks = marks + reading.items(engine, Written(file, variable.declarations[0].value))
    for entity in engine.listing(file, space):
        if entity.kind == f.CLASS:
            own = _class_fixtures(engine, entity)
            inner_marks = marks + reading.decorators(entity)
            _link_space(engine, file, entity.body, own + scopes, inner_marks, output)
        elif entity.kind == f.FUNCTION and scopes:
            is_fixture = _fixture_call(engine, entity) is not None
            if is_fixture or entity.name.startswith("test"):
                names = _requested(engine, entity, [] if is_fixture else marks)
                if not is_fixture:
                    names += [n for scope in scopes for n, one in scope.items() if one.is_automatic]
                _link(entity.id, int(output.nodes[entity.id][2]["line"]), names, scopes, output)


def _left_open(expressions: list[f.Expression], function: f.Declaration) -> list[str]:
    """The parameters that neither a default, `mock.patch` nor `parametrize` gives a value."""
    mocks = 0
    given: list[str] = []
    for _, name, _, *operands in (expressions[call] for call in function.decorators if call):
        arguments = [expressions[operand] for operand in operands]
        keywords = [argument[1] for argument in arguments if argument[0] == f.KEYWORD]
        if name in _POSITION_OF_REPLACEMENT and "new" not in keywords:
            mocks += len(arguments) - len(keywords) <= _POSITION_OF_REPLACEMENT[name]
        elif name == "parametrize" and arguments and "indirect" not in keywords:
            listed = [arguments[0], *[expressions[item] for item in arguments[0][2:]]]
            given += (n.strip() for e in listed if e[0] == f.STRING for n in e[1].split(","))
    return [n for n in function.parameter_names[mocks : function.required] if n not in given]


def _requested(engine: Engine, function: Entity, outer_marks: list[Written]) -> list[str]:
    names = _left_open(function.file.expressions, function.declarations[0])
    for mark in outer_marks + reading.decorators(function):
        if mark.name == "usefixtures":
            names += [name for one in mark.arguments for name in reading.texts(engine, one)]
        elif mark.name == "parametrize" and not mark.argument(2, "indirect").position:
            given = ",".join(reading.texts(engine, mark.argument(0, "argnames")))
            names = [name for name in names if name not in given.replace(" ", "").split(",")]
    return names


def _link(user: str, line: int, names: list[str], scopes: list[Fixtures], output: Output) -> None:
    for name in names:
        # A fixture that asks for its own name gets the one that it overrides.
        candidates = (scope[name].function.id for scope in scopes if name in scope)
        if fixture := next((id for id in candidates if id != user), None):
            output.add_edge(user, fixture, "references", line)
