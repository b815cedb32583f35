"""Records as rows under one header, for the formats that declare their columns first.

Props are free-form, so the columns are known only after the last record. The rows wait in a
temporary file meanwhile, which keeps memory flat and reads the graph once.
"""

import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from relatix.exports.escapes import printable
from relatix.graph import Edge, Node

NODE_FIELDS = ("id", "type", "origin")
EDGE_FIELDS = ("source", "target", "label", "origin")
OTHER_PROPS = "props"
MAX_COLUMNS = 200

_COLUMN_NAME = re.compile(r"[^\W\d]\w{0,99}")
_LINE_COLUMNS = frozenset({"line", "start_line", "end_line"})
_LINE_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}")


@dataclass(frozen=True)
class Table:
    columns: list[str]
    integers: set[str]
    """The columns in which every value is a line number."""
    rows: Iterator[dict[str, str]]


@contextmanager
def tabulate(records: Iterable[Node] | Iterable[Edge], fields: tuple[str, ...]) -> Iterator[Table]:
    """A column for each of the records' `fields`, and one for each prop."""
    columns = dict.fromkeys(fields)
    integers = set(_LINE_COLUMNS)
    with tempfile.TemporaryFile("w+", encoding="ascii") as spool:
        for record in records:
            row = {name: value for name in fields if (value := getattr(record, name))}
            row = {name: printable(value) for name, value in row.items()}
            row |= _prop_cells(record.props, fields, columns)
            integers -= {
                name for name in integers & row.keys() if not _LINE_NUMBER.fullmatch(row[name])
            }
            spool.write(json.dumps(row) + "\n")
        spool.seek(0)
        yield Table(list(columns), integers, map(json.loads, spool))


def _prop_cells(
    props: Mapping[str, str], fields: tuple[str, ...], columns: dict[str, None]
) -> dict[str, str]:
    """Adds to `columns` as needed. Props that cannot have a column share one, as JSON."""
    cells, others = {}, {}
    for name, value in props.items():
        fits = name in columns or (len(columns) < MAX_COLUMNS and _COLUMN_NAME.fullmatch(name))
        if fits and name not in fields and name != OTHER_PROPS:
            columns[name] = None
            cells[name] = printable(value)
        else:
            others[name] = value
    if others:
        columns[OTHER_PROPS] = None
        cells[OTHER_PROPS] = json.dumps(others)
    return cells
