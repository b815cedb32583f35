"""The lines that each symbol of a file covers."""

from collections.abc import Iterable
from typing import NamedTuple

from relatix.graph import Node
from relatix.queries.drawing import line_numbers, number_prop
from relatix.queries.links import SYMBOL_TYPES


class Span(NamedTuple):
    start: int
    end: int
    id: str


def spans_in(nodes: Iterable[Node]) -> list[Span]:
    """Decorators included. A symbol comes before those inside it."""
    spans = []
    for node in nodes:
        if node.type in SYMBOL_TYPES and (line := number_prop(node, "line")):
            start, end = number_prop(node, "start_line"), number_prop(node, "end_line")
            spans.append(Span(start or line, end or line, node.id))
            # Further definitions of the name, such as a property's setter.
            ends = line_numbers(node.props.get("also_at", "").replace("-", ","))
            spans += (Span(*pair, node.id) for pair in zip(ends[::2], ends[1::2], strict=False))
    return sorted(spans, key=lambda span: (span.start, -span.end, len(span.id)))
