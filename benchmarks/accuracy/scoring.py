"""Judges each `calls` edge of a JSON Lines export as right, wrong or beyond the oracle's sight."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from benchmarks.accuracy.truth import Definition, Truth

Place = tuple[str, str, int]
"""A node's path, name and line. A file has no name and line 0."""

# In these, what looks like a construction is a literal or a conversion, so no oracle lists it.
LANGUAGES_WITHOUT_CONSTRUCTORS = ("c", "go", "rust")


@dataclass(frozen=True)
class Score:
    found: int
    missed: list[str]
    wrong: list[str]
    unjudged: int

    @property
    def precision(self) -> float:
        return self.found / ((self.found + len(self.wrong)) or 1)

    @property
    def recall(self) -> float:
        return self.found / ((self.found + len(self.missed)) or 1)

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / ((self.precision + self.recall) or 1)


@dataclass
class Caller:
    """What the oracle saw inside one function."""

    required: dict[frozenset[str], int] = field(default_factory=dict)
    """For each bound call, the symbols of which any one answers it, and its first line."""
    allowed: set[str] = field(default_factory=set)
    spellings: set[str] = field(default_factory=set)
    unbound_spellings: set[str] = field(default_factory=set)
    constructs: bool = False
    claimed: set[str] = field(default_factory=set)


def score(truth: Truth, export: Iterable[bytes]) -> Score:
    callers, bound_by_file = _read_sites(truth)
    wrong, unjudged = set(), set()
    for source, target in _calls(export):
        if not {source[0], target[0]} <= truth.files:
            continue
        around = truth.match(*source)
        name = truth.caller(source[0], around.line if around else source[2])
        caller, callee = callers[name], truth.match(*target)
        if callee and callee.symbol in caller.allowed:
            caller.claimed.add(callee.symbol)
        elif (
            callee is None
            or callee.symbol in bound_by_file[name] | truth.overriders[name]
            or _out_of_sight(caller, callee, truth.language)
        ):
            unjudged.add((name, target))
        else:
            wrong.add(f"{name} -> {callee.symbol}")

    missed = [
        f"{name} -> {min(answers)} (line {line})"
        for name, caller in callers.items()
        for answers, line in caller.required.items()
        if answers.isdisjoint(caller.claimed)
    ]
    required = sum(len(caller.required) for caller in callers.values())
    return Score(required - len(missed), sorted(missed), sorted(wrong), len(unjudged))


def _read_sites(truth: Truth) -> tuple[dict[str, Caller], dict[str, set[str]]]:
    callers: dict[str, Caller] = defaultdict(Caller)
    bound_by_file: dict[str, set[str]] = defaultdict(set)
    for site in truth.sites:
        caller = callers[truth.caller(site.path, site.line)]
        caller.spellings.add(site.spelling)
        if site.state == "unknown":
            caller.unbound_spellings.add(site.spelling)
        if site.state != "internal":
            continue
        caller.required.setdefault(frozenset(target.symbol for target in site.targets), site.line)
        for target in site.targets:
            caller.allowed |= {target.symbol, *truth.overriders[target.symbol]}
            caller.constructs |= target.kind == "class"
            bound_by_file[site.path].add(target.symbol)
    return callers, bound_by_file


def _out_of_sight(caller: Caller, callee: Definition, language: str) -> bool:
    if callee.kind == "class" and language in LANGUAGES_WITHOUT_CONSTRUCTORS:
        return True
    if callee.kind == "constructor" and caller.constructs:  # The class may inherit it.
        return True
    if callee.spellings.isdisjoint(caller.spellings):  # Only an alias could have reached it.
        return bool(caller.unbound_spellings)
    return not callee.spellings.isdisjoint(caller.unbound_spellings)


def _calls(export: Iterable[bytes]) -> list[tuple[Place, Place]]:
    places: dict[str, Place] = {}
    ends = []
    for row in map(json.loads, filter(bytes.strip, export)):
        props = row["props"]
        if row["kind"] == "edge":
            if row["label"] == "calls":
                ends.append((row["from"], row["to"]))
        elif row["type"] == "file" and "path" in props:
            places[row["id"]] = props["path"], "", 0
        elif {"path", "name", "line"} <= props.keys():
            places[row["id"]] = props["path"], props["name"], int(props["line"])
    return [
        (places[caller], places[callee])
        for caller, callee in ends
        if caller in places and callee in places
    ]
