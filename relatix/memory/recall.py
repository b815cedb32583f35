"""The memories about some nodes, which answers about code bring up unasked."""

from collections.abc import Iterable

import msgspec

from relatix.graph import GraphView
from relatix.graph.layout import MEMORY_TYPE
from relatix.memory.records import Memory, hidden_ids, read_memory
from relatix.memory.wording import memory_lines
from relatix.workspace import Workspace

_RECALLED_CHARACTERS = 500


class Recalled(msgspec.Struct):
    memories: list[Memory] = []
    total: int = 0


def recall(workspace: Workspace, ids: Iterable[str], limit: int = 5) -> Recalled:
    """Those about earlier ids come first, and then the newer ones. History is left out."""
    view = workspace.graph.view()
    if not view.notes.count_of_type(MEMORY_TYPE):
        return Recalled()
    found: dict[str, None] = {}
    for node_id in ids:
        newest_first = sorted(memories_about(view, node_id).items(), key=_by_time, reverse=True)
        found.update(dict.fromkeys(memory_id for memory_id, _ in newest_first))
    hidden = hidden_ids(view) if found else set()
    current = [memory_id for memory_id in found if memory_id not in hidden]
    memories = [read_memory(workspace, view, each, "project") for each in current[:limit]]
    return Recalled(memories, len(current))


def recall_lines(recalled: Recalled) -> list[str]:
    """No line if there is no memory."""
    if not recalled.total:
        return []
    lines = [f"Memories ({recalled.total}):"]
    for memory in recalled.memories:
        lines += memory_lines(memory, _RECALLED_CHARACTERS)
    if rest := recalled.total - len(recalled.memories):
        lines.append(f"{rest} more: use search_memory with `about`.")
    return lines


def memories_about(view: GraphView, node_id: str) -> dict[str, dict[str, str]]:
    """The props of each memory that has an edge to the node."""
    notes = view.notes
    sources = (notes.node(link.edge.source) for link in notes.links(node_id, outgoing=False))
    return {node.id: node.props for node in sources if node and node.type == MEMORY_TYPE}


def _by_time(memory: tuple[str, dict[str, str]]) -> tuple[str, str]:
    return memory[1].get("created", ""), memory[0]
