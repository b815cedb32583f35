"""Marks the parameters that pytest may fill. `frameworks.pytest_fixtures` gives their values."""

from ingest import facts as f
from ingest.builder import FactsBuilder


def inject(
    facts: FactsBuilder,
    function: str,
    decorators: dict[int, str],
    parameters: dict[str, int],
    receiver: int,
) -> None:
    if not function.startswith("test") and "fixture" not in decorators.values():
        return
    marks = [call for call, name in decorators.items() if name == "parametrize"]
    given = [name for call in marks for name in _parametrized(facts, call)]
    for name, value in parameters.items():
        if not value and name not in given:
            parameters[name] = facts.add((f.INJECTED, name, receiver))


def _parametrized(facts: FactsBuilder, call: int) -> list[str]:
    """The parameters that a mark gives values, so that no fixture does."""
    arguments = [facts.expressions[argument] for argument in facts.expressions[call][3:]]
    if not arguments or any(argument[1] == "indirect" for argument in arguments):
        return []
    listed = [arguments[0], *[facts.expressions[item] for item in arguments[0][2:]]]
    return [name.strip() for one in listed if one[0] == f.STRING for name in one[1].split(",")]
