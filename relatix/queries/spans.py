"""The lines that each symbol of a file covers."""

from collections.abc import Iterable
from typing import NamedTuple

from relatix.graph import Node
from relatix.queries.drawing import number_prop
from relatix.queries.links import SYMBOL_TYPES


class Span(NamedTuple):
    start: int
    end: int
    id: str


def spans_in(nodes: Iterable[Node]) -> list[Span]:
    """Decorators included. A symbol comes before those inside it."""
    spans = [
        Span(
            number_prop(node, "start_line") or line, number_prop(node, "end_line") or line, node.id
        )
        for node in nodes
        if node.type in SYMBOL_TYPES and (line := number_prop(node, "line"))
    ]
    return sorted(spans, key=lambda span: (span.start, -span.end, len(span.id)))
