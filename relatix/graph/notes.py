"""Reading what people and agents wrote, apart from the index."""

from collections.abc import Iterator
from itertools import starmap
from typing import TYPE_CHECKING

from relatix.graph import layout
from relatix.graph.layout import END, IN, NODE, OUT, part, text_of
from relatix.graph.records import Anchor, Edge, Link, Node
from relatix.store.rows import Rows

if TYPE_CHECKING:
    from relatix.store.index_reader import IndexReader


class Notes:
    """One snapshot of a notes store. The index only says which id of an anchor is in force."""

    __slots__ = ("_index", "rows", "version")

    def __init__(self, rows: Rows, version: int, index: "IndexReader | None") -> None:
        self.rows = rows
        self.version = version
        """Differs after any write."""
        self._index = index

    def node(self, node_id: str) -> Node | None:
        value = self.rows.get(NODE + part(node_id))
        return None if value is None else Node(node_id, *layout.decode_node(value))

    def nodes_among(self, ids: list[str]) -> list[Node | None]:
        values = self.rows.get_many([NODE + part(node_id) for node_id in ids])
        return [
            None if value is None else Node(node_id, *layout.decode_node(value))
            for node_id, value in zip(ids, values, strict=True)
        ]

    def has(self, node_id: str) -> bool:
        return self.rows.get(NODE + part(node_id)) is not None

    def nodes(self, id_prefix: str = "") -> Iterator[Node]:
        """Sorted by id."""
        return starmap(layout.node_in_row, self.rows.scan(NODE + part(id_prefix)))

    def types(self) -> dict[str, int]:
        """How many nodes there are of each type."""
        return {text_of(key[1:]): int(count) for key, count in self.rows.scan(layout.TYPE_COUNT)}

    def count_of_type(self, node_type: str) -> int:
        return int(self.rows.get(layout.TYPE_COUNT + part(node_type)) or 0)

    def counts(self) -> tuple[int, int]:
        """Nodes and edges."""
        return int(self.rows.get(layout.NODE_COUNT) or 0), self.edge_count()

    def edge_count(self) -> int:
        return int(self.rows.get(layout.EDGE_COUNT) or 0)

    def ids_of_type(self, node_type: str) -> Iterator[str]:
        return self._ids_after(layout.TYPE + part(node_type) + END)

    def of_type(self, node_type: str) -> Iterator[Node]:
        return filter(None, self.nodes_among(list(self.ids_of_type(node_type))))

    def ids_with_prop(self, name: str, value: str) -> Iterator[str]:
        """A long value is compared by its beginning only."""
        return self._ids_after(layout.prop_prefix(name, value))

    def prop_values(self, name: str, start: str = "") -> Iterator[tuple[str, str]]:
        """The beginning of each value of a prop that has that start, with its node's id, sorted."""
        prefix = layout.PROP + part(name) + END
        for key, _ in self.rows.scan(prefix + part(start)):
            value, node_id = key[len(prefix) :].split(END)
            yield text_of(value), text_of(node_id)

    def postings(self, word: str, whole: bool = True) -> Iterator[tuple[str, layout.Posting]]:
        """The memories that hold a word, as `relatix.words.terms` spells it, or a longer one."""
        prefix = layout.word_prefix(word)
        for key, value in self.rows.scan(prefix if whole else prefix.removesuffix(END)):
            yield text_of(key.partition(END)[2]), layout.decode_posting(value)

    def latest_memories(self) -> Iterator[tuple[str, layout.Posting]]:
        """Newest first."""
        for key, value in self.rows.scan(layout.LATEST):
            yield text_of(key[1 + layout.TIME_BYTES :]), layout.decode_posting(value)

    def superseded(self, id_prefix: str = "") -> dict[str, str]:
        """For the target of each `supersedes` edge that is not withdrawn, its source."""
        edges = (link.edge for link in self._links(layout.SUPERSEDED + part(id_prefix)))
        return {edge.target: edge.source for edge in edges if not edge.props.get(layout.WITHDRAWN)}

    def link(self, source: str, target: str, label: str) -> Link | None:
        value = self.rows.get(layout.edge_key(source, target, label))
        if value is None:
            return None
        link = layout.decode_edge(source, target, label, value)
        return link if self._is_in_force(link) else None

    def links(self, node_id: str, outgoing: bool) -> list[Link]:
        """The edges at a node, orphans included."""
        return list(self._links((OUT if outgoing else IN) + part(node_id) + END))

    def links_between(self, source: str, target: str) -> Iterator[Link]:
        return self._links(OUT + part(source) + END + part(target) + END)

    def links_under(self, id_prefix: str, outgoing: bool = True) -> Iterator[Link]:
        """The edges whose source (or target) starts with a prefix, sorted by that end."""
        return self._links((OUT if outgoing else IN) + part(id_prefix))

    def edges(self, node_id: str, outgoing: bool, orphans: bool = False) -> list[Edge]:
        """The edges at a node, with those to absent code only if `orphans` is asked for."""
        prefix = (OUT if outgoing else IN) + part(node_id) + END
        rows, skipped, found = list(self.rows.scan(prefix)), len(prefix), []
        if not rows:
            return []
        # Decoding all keys at once is several times faster than one by one.
        texts = layout.texts_of(END.join([key[skipped:] for key, _ in rows]))
        for (key, value), other, label in zip(rows, texts[::2], texts[1::2], strict=True):
            if value:
                link = layout.link_in_row(key, value)
                if self._is_in_force(link) and (orphans or not self.is_orphan(link)):
                    found.append(link.edge)
            elif outgoing:
                found.append(Edge(node_id, other, label))
            else:
                found.append(Edge(other, node_id, label))
        return found

    def adjacent(self, node_id: str, outgoing: bool) -> list[tuple[str, str]]:
        """The other end and label of each edge at a node, without orphans."""
        edges = self.edges(node_id, outgoing)
        return [(edge.target if outgoing else edge.source, edge.label) for edge in edges]

    def is_orphan(self, link: Link) -> bool:
        """Whether an end is code that this checkout does not have."""
        return (bool(link.source_anchor) and not self._exists(link.edge.source)) or (
            bool(link.target_anchor) and not self._exists(link.edge.target)
        )

    def id_in_force(self, anchor: Anchor) -> str:
        """The newest id that this checkout has, or else the newest of all."""
        newest = anchor[-1].id
        if all(mark.id == newest for mark in anchor):
            return newest
        ids = [mark.id for mark in reversed(anchor)]
        return next(filter(self._is_indexed, ids), None) or next(filter(self.has, ids), newest)

    def _links(self, prefix: bytes) -> Iterator[Link]:
        return filter(self._is_in_force, starmap(layout.link_in_row, self.rows.scan(prefix)))

    def _is_in_force(self, link: Link) -> bool:
        if link.source_anchor and self.id_in_force(link.source_anchor) != link.edge.source:
            return False
        return not link.target_anchor or self.id_in_force(link.target_anchor) == link.edge.target

    def _exists(self, node_id: str) -> bool:
        return self._is_indexed(node_id) or self.has(node_id)

    def _is_indexed(self, node_id: str) -> bool:
        return self._index is not None and self._index.node_type(node_id) is not None

    def _ids_after(self, prefix: bytes) -> Iterator[str]:
        return (text_of(key[len(prefix) :]) for key, _ in self.rows.scan(prefix))
