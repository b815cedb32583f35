"""Writing to a graph. Every write goes to the notes; the index is never changed from here."""

from collections import Counter
from collections.abc import Callable
from itertools import product
from typing import TYPE_CHECKING

from relatix import limits
from relatix.errors import RelatixError, UsageError
from relatix.graph import layout
from relatix.graph.checks import (
    AlreadyExists,
    NotFound,
    Props,
    check_name,
    checked_props,
    edge_name,
    node_not_found,
    quoted,
)
from relatix.graph.layout import END, IN, NODE, OUT, edge_key, part
from relatix.graph.notes import Notes
from relatix.graph.records import Anchor, Edge, Link, Mark, Node
from relatix.graph.view import GraphView
from relatix.store.rows import Overlay

if TYPE_CHECKING:
    from relatix.store.index_reader import IndexReader

_FROM_THE_CODE = "comes from the source code, so it cannot be deleted here; change the code"
# What Python needs to hold a pending row, beyond its key and value.
_BYTES_A_ROW = 128


class Batch(GraphView):
    """Writes that are saved together or not at all. Its reads see them already.

    A refused write changes nothing, so a batch may catch the error and go on.
    """

    def __init__(
        self, transaction: Overlay, index: "IndexReader | None", mark: Callable[[str], Mark]
    ) -> None:
        super().__init__(Notes(transaction, -1, index), index)
        self._get = transaction.get
        self._changes = transaction.changes
        self._mark = mark
        self._writes_left = limits.MAX_BATCH_WRITES
        self._bytes_left = limits.MAX_BATCH_BYTES
        self._added_nodes: Counter[str] = Counter()
        self._added_edges = 0

    def add_node(
        self, id: str, type: str | None = "", props: Props | None = None, *, replace: bool = False
    ) -> Node:
        """Add a node, or with an indexed node's id, a note that overlays it."""
        check_name("id", id)
        if type is None or type == "":
            type = ""
        else:
            check_name("type", type)
        node = Node(id, type, checked_props(props))
        self.count_write()
        id_part = part(id)
        if (before := self._get(NODE + id_part)) is not None:
            if not replace:
                raise AlreadyExists(
                    f"node already exists: {quoted(id)}; use another id, or replace to overwrite it"
                )
            self._erase_node(id_part, *layout.decode_node(before))
        rows = layout.lookup_rows(id_part, type, node.props)
        value = rows[NODE + id_part] = layout.encode((type, node.props))
        self._changes.update(rows)
        self._bytes_left -= len(value) + sum(map(len, rows)) + len(rows) * _BYTES_A_ROW
        self._added_nodes[type] += 1
        return node

    def add_edge(
        self,
        source: str,
        target: str,
        label: str,
        props: Props | None = None,
        *,
        replace: bool = False,
    ) -> Edge:
        """Add an edge between two nodes that exist. Replacing one confirms it for today's code."""
        check_name("from", source)
        check_name("to", target)
        check_name("label", label)
        edge = Edge(source, target, label, checked_props(props))
        self.count_write()
        before = self._notes.link(source, target, label)
        if not replace and (before or self.index and self._edge_in_index(source, target, label)):
            raise AlreadyExists(
                f"edge already exists: {edge_name(source, target, label)}; "
                "use another label, or replace to overwrite its props"
            )
        if before:
            source_anchor = self._confirmed(source, before.source_anchor)
            target_anchor = self._confirmed(target, before.target_anchor)
            self.put_link(Link(edge, source_anchor, target_anchor), before)
        else:
            self.put_link(Link(edge, self.anchor(source), self.anchor(target)))
        return edge

    def delete_node(self, id: str) -> None:
        """Delete a note and its edges. Code that it overlaid keeps its edges, even if absent."""
        check_name("id", id)
        self.count_write()
        note = self._notes.node(id)
        indexed = self._is_indexed(id)
        if note is None:
            if indexed:
                raise RelatixError(f"node {quoted(id)} {_FROM_THE_CODE} or ignore its file")
            raise node_not_found(id)
        kept = self.anchor(id) if indexed else ()
        for outgoing in (True, False):
            for link in self._notes.links(id, outgoing):
                anchor = link.source_anchor if outgoing else link.target_anchor
                if indexed and not anchor:
                    ends = (kept, link.target_anchor) if outgoing else (link.source_anchor, kept)
                    self.put_link(Link(link.edge, *ends), link)
                elif not indexed and not (self.index and any(m.fingerprint for m in anchor)):
                    self.erase_link(link)
        self._erase_node(part(id), note.type, note.props)

    def delete_edge(self, source: str, target: str, label: str) -> None:
        check_name("from", source)
        check_name("to", target)
        check_name("label", label)
        self.count_write()
        if link := self._notes.link(source, target, label):
            self.erase_link(link)
        elif self._edge_in_index(source, target, label):
            raise RelatixError(f"edge {edge_name(source, target, label)} {_FROM_THE_CODE}")
        else:
            raise NotFound(
                f"edge not found: {edge_name(source, target, label)}; "
                "check its direction and label among the node's neighbors"
            )

    def anchor(self, node_id: str) -> Anchor:
        """What ties a new edge to a node: a mark for indexed code, nothing for a note."""
        if self.index and self._is_indexed(node_id):
            return (self._mark(node_id),)
        if self._get(NODE + part(node_id)) is None:
            raise node_not_found(node_id)
        return ()

    def put_link(self, link: Link, replacing: Link | None = None) -> None:
        """Store an edge with the given anchors, unchecked."""
        if replacing:
            self.erase_link(replacing)
        edge, value = link.edge, layout.encode_edge(link)
        for source, target in _stored_ends(link):
            # Only an anchor leaves rows that this checkout does not see, and only code has one.
            if self.index or link.source_anchor or link.target_anchor:
                self._displace(source, target, edge.label)
            self._set_rows(source, target, edge.label, value)
        self._added_edges += 1

    def erase_link(self, link: Link) -> None:
        for source, target in _stored_ends(link):
            self._set_rows(source, target, link.edge.label, None)
        self._added_edges -= 1

    def count_write(self) -> None:
        """Refuse one more write if the batch is full or has ended."""
        if self._writes_left < 0:
            raise UsageError("this batch has ended; write inside its `with` block")
        if self._writes_left == 0 or self._bytes_left < 0:
            raise _too_large()
        self._writes_left -= 1

    def finish(self) -> None:
        """Bring the stored counts up to date."""
        if self._bytes_left < 0:
            raise _too_large()
        if not self._changes:
            return
        added = {layout.TYPE_COUNT + part(name): count for name, count in self._added_nodes.items()}
        # Written even if unchanged, so that a repair knows them whichever older table is lost.
        added[layout.NODE_COUNT] = self._added_nodes.total()
        added[layout.EDGE_COUNT] = self._added_edges
        for key, count in added.items():
            total = int(self._get(key) or 0) + count
            self._changes[key] = b"%d" % total if total else None

    def end(self) -> None:
        """Refuse further writes, which nothing would save."""
        self._writes_left = -1

    def _confirmed(self, node_id: str, anchor: Anchor) -> Anchor:
        if not self._is_indexed(node_id):
            return anchor
        mark = self._mark(node_id)
        known = any((old.id, old.fingerprint) == (mark.id, mark.fingerprint) for old in anchor)
        return anchor if known else (*anchor, mark)

    def _displace(self, source: str, target: str, label: str) -> None:
        """Take a row from the edge that has it, which then keeps only its other ids."""
        value = self._get(edge_key(source, target, label))
        if value is None:
            return
        old = layout.decode_edge(source, target, label, value)
        self.erase_link(old)
        if rest := tuple(mark for mark in old.target_anchor if mark.id != target):
            self.put_link(Link(old.edge, old.source_anchor, rest))
        elif rest := tuple(mark for mark in old.source_anchor if mark.id != source):
            self.put_link(Link(old.edge, rest, old.target_anchor))

    def _set_rows(self, source: str, target: str, label: str, value: bytes | None) -> None:
        source_part, target_part, label_part = part(source), part(target), part(label)
        backwards = END.join((target_part, source_part, label_part))
        self._changes[OUT + END.join((source_part, target_part, label_part))] = value
        self._changes[IN + backwards] = value
        if label == layout.SUPERSEDES:
            self._changes[layout.SUPERSEDED + backwards] = value
        if value is not None:
            self._bytes_left -= 2 * (len(backwards) + len(value) + _BYTES_A_ROW)

    def _erase_node(self, id_part: bytes, node_type: str, props: dict[str, str]) -> None:
        self._changes[NODE + id_part] = None
        if node_type == layout.MEMORY_TYPE and (words := self._get(layout.WORDS_OF + id_part)):
            for word in layout.decode_words(words):
                self._changes[layout.word_prefix(word) + id_part] = None
        self._changes.update(dict.fromkeys(layout.lookup_rows(id_part, node_type, props)))
        self._added_nodes[node_type] -= 1

    def _is_indexed(self, node_id: str) -> bool:
        return self.index is not None and self.index.node_type(node_id) is not None


def _too_large() -> UsageError:
    return UsageError(
        f"a batch or an import holds at most {limits.MAX_BATCH_WRITES:,} writes and "
        f"{limits.MAX_BATCH_BYTES / 2**30:g} GiB in memory; split it"
    )


def _stored_ends(link: Link) -> list[tuple[str, str]]:
    """Every pair of ids under which an edge is stored."""
    if not link.source_anchor and not link.target_anchor:
        return [(link.edge.source, link.edge.target)]
    sources = {mark.id for mark in link.source_anchor} or {link.edge.source}
    targets = {mark.id for mark in link.target_anchor} or {link.edge.target}
    return list(product(sources, targets))
