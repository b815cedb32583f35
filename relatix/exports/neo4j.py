"""The two CSV files that `neo4j-admin database import` loads."""

from collections.abc import Iterable, Iterator

from relatix.exports.table import EDGE_FIELDS, NODE_FIELDS, Table, tabulate
from relatix.graph import Edge, Node

# One label on every node lets one index on `id` serve the whole graph.
COMMON_LABEL = "Node"

_NODE_HEADINGS = {"id": "id:ID"}
_EDGE_HEADINGS = {"source": ":START_ID", "target": ":END_ID", "label": ":TYPE"}


def nodes_csv(nodes: Iterable[Node]) -> Iterator[str]:
    with tabulate(nodes, NODE_FIELDS) as table:
        yield _header(table, _NODE_HEADINGS) + ",:LABEL\n"
        for row in table.rows:
            labels = [COMMON_LABEL]
            if "type" in row:
                labels.append(row["type"].replace(";", "_"))
            yield f"{_cells(table, row)},{_quoted(';'.join(labels))}\n"


def relationships_csv(edges: Iterable[Edge]) -> Iterator[str]:
    with tabulate(edges, EDGE_FIELDS) as table:
        yield _header(table, _EDGE_HEADINGS) + "\n"
        yield from (_cells(table, row) + "\n" for row in table.rows)


def _header(table: Table, headings: dict[str, str]) -> str:
    headings = headings | {name: f"{name}:int" for name in table.integers}
    return ",".join(headings.get(name, name) for name in table.columns)


def _cells(table: Table, row: dict[str, str]) -> str:
    # Neo4j reads a bare empty cell as "no such property", and `""` as the empty string.
    return ",".join(_quoted(row[name]) if name in row else "" for name in table.columns)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
