"""Evaluates every file's expressions into edges. Names no language and no framework."""

from array import array
from collections import deque

from ingest import frameworks
from ingest.budgets import MAX_CACHED_FACT_BYTES, deep_stack
from ingest.nodes import node_rows
from ingest.resolve import edges
from ingest.resolve.engine import Engine
from ingest.resolve.output import Output
from ingest.results import FileGraph, Project


class Resolver:
    """Valid for as long as the project's facts stay the same."""

    def __init__(self, project: Project) -> None:
        self._engine = Engine(project)
        self._recent: deque[memoryview] = deque(maxlen=200)

    @deep_stack()
    def resolve(self, path: str) -> FileGraph:
        engine = self._engine
        graph = _graph_of(engine, path)
        engine.end()
        self._recent.appendleft(memoryview(graph.lookups).cast("I"))
        if engine.loaded_bytes > MAX_CACHED_FACT_BYTES:
            engine.shed(self._recent, MAX_CACHED_FACT_BYTES // 2)
        return graph


def _graph_of(engine: Engine, path: str) -> FileGraph:
    file = engine.begin(path)
    if file is None:
        raise KeyError(path)
    body = file.facts.body()
    output = Output(body, node_rows(file.facts, body))
    call_counts = (0, 0, 0)
    if file.facts.manifest is None:
        edges.add_containment(file, output)
        call_counts = edges.add_uses(engine, file, output)
        edges.add_inheritance(engine, file, output)
        file.language.finish(engine, file, output)
        finishing = frameworks.for_language(file.language.name)
    else:
        finishing = frameworks.for_manifests()
    for framework in finishing:
        framework.finish(engine, file, output)
    return FileGraph(
        list(output.nodes.values()),
        output.edge_rows(),
        output.possible_rows(),
        output.unresolved_rows(),
        call_counts,
        array("I", engine.file_lookups()).tobytes(),
    )
