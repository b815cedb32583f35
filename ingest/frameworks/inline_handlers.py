"""A node for a handler that is written inside its route's declaration.

Its calls belong to the function or file around it, so they are repeated on the node: a route
then leads to its own callees, not to those of all its neighbors.
"""

from functools import cached_property

from ingest.frameworks import reading
from ingest.frameworks.reading import Call
from ingest.resolve.files import SourceFile
from ingest.resolve.output import Output

_Edges = dict[tuple[str, int], list[tuple[str, str]]]


class InlineHandlers:
    def __init__(self, file: SourceFile, output: Output, declaring: list[Call]) -> None:
        self._file = file
        self._output = output
        self._declaring = {(call.written.position, call.line) for call in declaring}

    def add(self, route: str, call: Call | None) -> list[str]:
        if call is None:
            return []
        output, owner = self._output, reading.node_id(self._file, call.owner)
        id, last = f"{route} handler", self._last_lines[call.written.position, call.line]
        inherited = {key: output.nodes[owner][2][key] for key in ("path", "language", "test")}
        own = {"name": id.partition("::")[2], "line": str(call.line), "end_line": str(last)}
        output.add_node(id, "function", own | inherited)
        output.add_edge(owner, id, "contains")
        for line in range(call.line, last + 1):
            for target, label in self._edges.get((owner, line), ()):
                output.add_edge(id, target, label, line)
        return [id]

    @cached_property
    def _last_lines(self) -> dict[tuple[int, int], int]:
        """A call is recorded right after the uses in its arguments."""
        found, last = {}, 0
        for _, _, position, line in self._output.body.uses:
            last = max(last, line)
            if (position, line) in self._declaring:
                found[position, line], last = last, 0
        return found

    @cached_property
    def _edges(self) -> _Edges:
        by_line: _Edges = {}
        for (source, target, label), lines in self._output.edges.items():
            for line in lines:
                by_line.setdefault((source, line), []).append((target, label))
        return by_line
