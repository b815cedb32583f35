"""The nodes and edges of one file, as they are gathered."""

from collections import defaultdict

from ingest.facts import Body
from ingest.nodes import numeral
from ingest.results import EdgeRow, NodeRow, UnresolvedRow


class Output:
    def __init__(self, body: Body, nodes: list[NodeRow]) -> None:
        self.body = body
        self.nodes = {node[0]: node for node in nodes}
        self.edges: dict[tuple[str, str, str], list[int]] = defaultdict(list)
        self.possible: dict[tuple[str, str, str], list[int]] = defaultdict(list)
        self.unresolved: dict[tuple[str, str], list[int]] = defaultdict(list)

    def add_node(self, id: str, type: str, props: dict[str, str]) -> None:
        self.nodes.setdefault(id, (id, type, props))

    def add_edge(self, source: str, target: str, label: str, *lines: int) -> None:
        self.edges[source, target, label].extend(lines)

    def add_possible(self, source: str, target: str, label: str, *lines: int) -> None:
        self.possible[source, target, label].extend(lines)

    def edge_rows(self) -> list[EdgeRow]:
        return [
            (source, target, label, _spell(lines) if lines else "")
            for (source, target, label), lines in self.edges.items()
        ]

    def possible_rows(self) -> list[EdgeRow]:
        return [(*e, _spell(lines)) for e, lines in self.possible.items() if e not in self.edges]

    def unresolved_rows(self) -> list[UnresolvedRow]:
        return [(*call, _spell(lines)) for call, lines in self.unresolved.items()]


def _spell(lines: list[int]) -> str:
    return numeral(lines[0]) if len(lines) == 1 else ",".join(map(numeral, sorted(set(lines))))
