"""A preview of a write: it really runs, inside transactions that are then thrown away."""

import dataclasses
from contextlib import ExitStack, suppress
from typing import Any

import msgspec

from relatix.graph import Graph
from relatix.operations.operation import Operation
from relatix.workspace import Workspace


class Preview(msgspec.Struct):
    text: str
    """The reply that the write would give."""
    nodes: int
    edges: int
    """For both: how many more there would be."""
    changes: bool
    destructive: bool


class _Discard(Exception):
    pass


def rehearsal_of(operation: Operation[Any, Any]) -> Operation[Any, Preview]:
    def rehearse(workspace: Workspace, arguments: Any) -> Preview:
        graphs = workspace.graph, workspace.global_graph
        with suppress(_Discard), ExitStack() as stack:
            pending = [stack.enter_context(graph.store.transaction()) for graph in graphs]
            nodes_before, edges_before = _counts(graphs)
            text = operation.reply(operation.run(workspace, arguments))
            nodes, edges = _counts(graphs)
            changes = any(transaction.changes for transaction in pending)
            raise _Discard
        destructive = operation.effect == "destroy"
        return Preview(text, nodes - nodes_before, edges - edges_before, changes, destructive)

    return dataclasses.replace(operation, run=rehearse)


def _counts(graphs: tuple[Graph, Graph]) -> tuple[int, int]:
    nodes, edges = zip(*(graph.notes.counts() for graph in graphs), strict=True)
    return sum(nodes), sum(edges)
