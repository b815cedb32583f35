"""The truth file: a header, a row for each definition and a row for each call site."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

Row = dict[str, Any]

# Tools disagree on whether a definition begins at its decorators or attributes.
LINES_OF_SLACK = 3


class Definition(NamedTuple):
    symbol: str
    """What counts as one callee: overloads share it, and so do a class and its constructors."""
    name: str
    kind: str
    line: int
    start: int
    end: int
    spellings: frozenset[str]
    """The names that a call to it is written with."""


class CallSite(NamedTuple):
    path: str
    line: int
    spelling: str
    state: str
    targets: list[Definition]


class Truth:
    def __init__(self, file: Path) -> None:
        header, *rows = map(json.loads, gzip.decompress(file.read_bytes()).splitlines())
        self.language: str = header["language"]
        self.files = frozenset(header["files"])

        declared = {row["def"]: row for row in rows if "def" in row}
        definitions = {number: _definition(row, declared) for number, row in declared.items()}
        self._by_file: dict[str, list[Definition]] = defaultdict(list)
        self.overriders: dict[str, set[str]] = defaultdict(set)
        for number, definition in definitions.items():
            self._by_file[declared[number]["path"]].append(definition)
            for base in _overridden(number, declared):
                self.overriders[definitions[base].symbol].add(definition.symbol)
        self.sites = [
            CallSite(
                row["path"],
                row["line"],
                row["call"],
                row["state"],
                [definitions[number] for number in row["targets"]],
            )
            for row in rows
            if "call" in row
        ]

    def caller(self, path: str, line: int) -> str:
        """Who is credited with a call on this line: the outermost function, or else the file."""
        spans = [
            (found.start, -found.end, order, found.symbol)
            for order, found in enumerate(self._by_file[path])
            if found.kind != "class" and found.start <= line <= found.end
        ]
        return min(spans)[-1] if spans else path

    def match(self, path: str, name: str, line: int) -> Definition | None:
        """The definition that a graph's node stands for: by name if possible, else by line."""
        nearby = [
            found
            for found in self._by_file[path]
            if found.start - LINES_OF_SLACK <= line <= found.end
        ]
        nearby.sort(key=lambda found: (found.name != name, abs(found.line - line)))
        fits = (
            found for found in nearby if found.name == name or line in (found.line, found.start)
        )
        return next(fits, None)


def write_truth(file: Path, header: Row, rows: Iterable[Row]) -> None:
    """Numbers the definitions. An oracle names them with any text, usually their position."""
    rows = list(rows)
    declared = {row["def"]: row for row in rows if "def" in row}
    numbers = {key: number for number, key in enumerate(declared)}

    def numbered(keys: Iterable[str]) -> list[int]:
        return sorted({numbers[key] for key in keys if key in numbers})

    lines = [header]
    for key, row in declared.items():
        links = {"owner": numbers.get(row["owner"]), "overrides": numbered(row["overrides"])}
        lines.append(row | {"def": numbers[key]} | links)
    for row in rows:
        if "call" in row:
            targets = numbered(row["targets"])
            # A target with no definition is implicit or generated: there is nothing to compare.
            state = "unknown" if row["state"] == "internal" and not targets else row["state"]
            lines.append(row | {"state": state, "targets": targets})
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode()))


def _definition(row: Row, declared: dict[int, Row]) -> Definition:
    spellings = {row["name"]}
    if row["kind"] == "constructor" and row["owner"] in declared:
        spellings.add(declared[row["owner"]]["name"])
    place = row["line"], row["start"], row["end"]
    return Definition(
        _symbol(row, declared), row["name"], row["kind"], *place, frozenset(spellings)
    )


def _symbol(row: Row, declared: dict[int, Row]) -> str:
    if row["owner"] not in declared:
        return f"{row['path']}::{row['name']}"
    member = "" if row["kind"] == "constructor" else f".{row['name']}"
    return _symbol(declared[row["owner"]], declared) + member


def _overridden(number: int, declared: dict[int, Row]) -> set[int]:
    reached: set[int] = set()
    level = {number}
    while level := {base for each in level for base in declared[each]["overrides"]} - reached:
        reached |= level
    return reached
