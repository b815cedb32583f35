"""Adding notes from elsewhere to a graph, so that doing it twice changes nothing."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from relatix.graph.batch import Batch
from relatix.graph.checks import check_name, checked_props
from relatix.graph.graph import Graph
from relatix.graph.records import Anchor, Edge, Link, Mark, Node

# Few enough to fit in a batch even with the largest props.
_NOTES_A_BATCH = 256


def merge_notes(graph: Graph, nodes: Iterable[Node], links: Iterable[Link]) -> None:
    """Any number of them, in many batches: after an interruption, do it again."""
    notes: Iterator[Node | Link] = chain(nodes, links)
    while some := list(islice(notes, _NOTES_A_BATCH)):
        with graph.batch() as batch:
            for note in some:
                if isinstance(note, Node):
                    merge_node(batch, note)
                else:
                    merge_link(batch, note)


def merge_node(batch: Batch, node: Node) -> bool:
    """Props that only the graph has stay; the rest are the given ones. True if anything changed."""
    before = batch.notes.node(node.id)
    if before:
        node = Node(node.id, node.type or before.type, before.props | node.props)
    if node != before:
        batch.add_node(node.id, node.type, node.props, replace=True)
    return node != before


def merge_link(batch: Batch, link: Link) -> bool:
    """Like `merge_node`. An end that the graph does not have is kept, as an orphan."""
    edge = link.edge
    check_name("label", edge.label)
    sources = _ids_newest_first(edge.source, link.source_anchor)
    targets = _ids_newest_first(edge.target, link.target_anchor)
    candidates = (batch.notes.link(s, t, edge.label) for s in sources for t in targets)
    # Two edges here are one if the given anchors know their ends as one symbol.
    stored = list(filter(None, candidates))
    before = stored[0] if stored else None
    if before is None:
        merged = Link(
            Edge(edge.source, edge.target, edge.label, checked_props(edge.props)),
            _first_anchor(batch, edge.source, link.source_anchor),
            _first_anchor(batch, edge.target, link.target_anchor),
        )
    else:
        kept = {name: text for old in reversed(stored) for name, text in old.edge.props.items()}
        props = checked_props(kept | edge.props)
        merged = Link(
            Edge(before.edge.source, before.edge.target, edge.label, props),
            _joined(before.source_anchor, link.source_anchor),
            _joined(before.target_anchor, link.target_anchor),
        )
    if merged != before:
        batch.count_write()
        batch.put_link(merged, before)
    return merged != before


def _ids_newest_first(node_id: str, anchor: Anchor) -> list[str]:
    return list(dict.fromkeys([node_id, *(mark.id for mark in reversed(anchor))]))


def _first_anchor(batch: Batch, node_id: str, given: Anchor) -> Anchor:
    if given:
        return given
    return batch.anchor(node_id) if node_id in batch else (Mark(node_id),)


def _joined(anchor: Anchor, more: Anchor) -> Anchor:
    return tuple(dict.fromkeys(anchor + more))
