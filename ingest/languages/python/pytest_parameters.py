"""The parameters that pytest may fill. `frameworks.pytest_fixtures` gives their values."""

from ingest import facts as f
from ingest.builder import FactsBuilder
from ingest.facts import Declaration, Expression

_POSITION_OF_REPLACEMENT = {"patch": 1, "object": 2}


def inject(
    facts: FactsBuilder, function: Declaration, parameters: dict[str, int], receiver: int
) -> None:
    for name in requested(facts.expressions, function):
        parameters[name] = parameters[name] or facts.add((f.INJECTED, name, receiver))


def requested(expressions: list[Expression], function: Declaration) -> list[str]:
    """Those that neither a default, `mock.patch` nor `parametrize` gives a value."""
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
