"""Adding notes from elsewhere to a graph, so that doing it twice changes nothing."""

from relatix.graph.batch import Batch
from relatix.graph.checks import check_name, checked_props
from relatix.graph.notes import Notes
from relatix.graph.records import Anchor, Edge, Link, Mark, Node


def merge_notes(batch: Batch, notes: Notes) -> None:
    for node in notes.nodes():
        merge_node(batch, node)
    for link in notes.links_under(""):
        merge_link(batch, link)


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
    before = next(filter(None, candidates), None)
    if before is None:
        merged = Link(
            Edge(edge.source, edge.target, edge.label, checked_props(edge.props)),
            _first_anchor(batch, edge.source, link.source_anchor),
            _first_anchor(batch, edge.target, link.target_anchor),
        )
    else:
        props = checked_props(before.edge.props | edge.props)
        merged = Link(
            Edge(before.edge.source, before.edge.target, edge.label, props),
            _joined(before.source_anchor, link.source_anchor),
            _joined(before.target_anchor, link.target_anchor),
        )
    if merged != before:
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
