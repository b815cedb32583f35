"""What a graph is made of, and what its queries return."""

from collections.abc import Iterable, Iterator
from typing import Generic, Literal, TypeVar

import msgspec

Direction = Literal["out", "in", "both"]
Stopped = Literal["", "limit", "budget"]
ItemT = TypeVar("ItemT")


class Node(msgspec.Struct, frozen=True, gc=False):
    id: str
    type: str = ""
    props: dict[str, str] = {}
    origin: str = "notes"
    """`index`, `notes`, or `both` for a note that overlays an indexed node."""


class Edge(msgspec.Struct, frozen=True, gc=False):
    source: str
    target: str
    label: str
    props: dict[str, str] = {}
    origin: str = "notes"


class Neighbor(msgspec.Struct, frozen=True, gc=False):
    """A node next to another, and every edge that joins the two."""

    node: Node
    edges: list[Edge]


class Path(msgspec.Struct, frozen=True):
    nodes: list[str]
    hops: list[list[Edge]]
    """For each pair of consecutive nodes, the edges between them."""


class Paths(msgspec.Struct, frozen=True):
    paths: list[Path]
    """Shortest first."""
    stopped: Stopped = ""
    """`limit` if there are more paths, `budget` if the search gave up and there may be."""

    def __iter__(self) -> Iterator[Path]:
        return iter(self.paths)

    def __len__(self) -> int:
        return len(self.paths)


class Counted(msgspec.Struct, Generic[ItemT], frozen=True):
    """Items whose number is known without reading them all. Iterate it once."""

    items: Iterable[ItemT]
    total: int

    def __iter__(self) -> Iterator[ItemT]:
        return iter(self.items)

    def __len__(self) -> int:
        return self.total


class Mark(msgspec.Struct, frozen=True, omit_defaults=True):
    """A piece of indexed code as it was when a note was tied to it, or followed it."""

    id: str
    fingerprint: str = ""
    """Of the body without its name, layout and comments."""
    file_hash: str = ""
    """Of the whole file. While it holds, the fingerprint need not be taken again."""
    commit: str = ""
    twins: tuple[str, ...] = ()
    """Symbols that had the same fingerprint then, and so are not this one under a new name."""


Anchor = tuple[Mark, ...]
"""Every id and body that one end of an edge has had, oldest first. Empty for a note."""


class Link(msgspec.Struct, frozen=True, gc=False):
    """An edge of the notes, with the anchors of its ends. `edge` has the ids of this checkout."""

    edge: Edge
    source_anchor: Anchor = ()
    target_anchor: Anchor = ()
