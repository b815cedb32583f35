"""An inverted index over rows of bytes, updated one group of nodes (a file) at a time.

A posting is one number: the term's weight in the top byte, and a hash of the node's id below it.
A term's postings are sorted heaviest first, so a search reads the head of a common term and stops.
The rows depend only on the nodes, never on the order in which they came.
"""

import sys
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec.msgpack import Decoder, encode
from xxhash import xxh3_64_intdigest

from ingest.results import NodeRow
from relatix.queries.search.documents import weigh_file
from relatix.store.rows import Overlay, Rows

WEIGHT_SHIFT = 56
KEY_MASK = (1 << WEIGHT_SHIFT) - 1
_WEIGHT_BYTE = 7 if sys.byteorder == "little" else 0

_DIGESTS = b"D"  # -> {group: digest of its nodes when they were taken in}
_SIZE = b"N"  # -> the number of documents
_VOCABULARY = b"V"  # -> all terms, sorted
_DOCUMENT = b"d"  # key -> Document
_GROUP = b"g"  # group -> keys
_TERM = b"t"  # term -> postings


class Document(NamedTuple):
    id: str
    weights: dict[str, int]


_document = Decoder(Document).decode
_digests = Decoder(dict[str, int]).decode
_words = Decoder(list[str]).decode


class TermTable:
    """Reads one state of the rows."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._vocabulary: list[str] | None = None
        self.size = int(rows.get(_SIZE) or 0)

    def postings(self, term: str) -> "array[int]":
        return array("Q", self._rows.get(_TERM + term.encode()) or b"")

    def document(self, key: int) -> Document | None:
        value = self._rows.get(_document_row(key))
        return _document(value) if value else None

    def vocabulary(self) -> list[str]:
        if self._vocabulary is None:
            self._vocabulary = _words(self._rows.get(_VOCABULARY) or encode([]))
        return self._vocabulary

    def digests(self) -> dict[str, int]:
        return _digests(self._rows.get(_DIGESTS) or encode({}))

    def outdated(self, digests: dict[str, int]) -> list[str]:
        """The groups that came, went or changed, given the current digest of each."""
        return sorted({group for group, _ in self.digests().items() ^ digests.items()})


def update(
    rows: Overlay,
    groups: Iterable[str],
    digests: dict[str, int],
    nodes_of: Callable[[str], Sequence[NodeRow]],
) -> None:
    """Put the current nodes of `groups` in place of their earlier ones."""
    table = TermTable(rows)
    taken, size = table.digests(), table.size
    added: defaultdict[str, list[int]] = defaultdict(list)
    removed: defaultdict[str, list[int]] = defaultdict(list)
    for group in groups:
        group_row = _GROUP + group.encode()
        old = {key: table.document(key) for key in array("Q", rows.get(group_row) or b"")}
        nodes = nodes_of(group) if group in digests else ()
        new = {key_of(weighed[0]): Document(*weighed) for weighed in weigh_file(nodes)}
        for key in old.keys() | new.keys():
            before, after = old.get(key), new.get(key)
            if before != after:
                _post(removed, key, before)
                _post(added, key, after)
                rows.changes[_document_row(key)] = encode(after) if after else None
        rows.changes[group_row] = array("Q", new).tobytes() or None
        size += len(new) - len(old)
        if group in digests:
            taken[group] = digests[group]
        else:
            taken.pop(group, None)

    toggled = set()
    for term in added.keys() | removed.keys():
        earlier = table.postings(term)
        postings = [*set(earlier).difference(removed.get(term, ())), *added.get(term, ())]
        packed = array("Q", sorted(postings, reverse=True)).tobytes()
        rows.changes[_TERM + term.encode()] = packed or None
        if bool(earlier) != bool(postings):
            toggled.add(term)
    if toggled:
        rows.changes[_VOCABULARY] = encode(sorted(toggled.symmetric_difference(table.vocabulary())))
    rows.changes[_DIGESTS] = encode(taken)
    rows.changes[_SIZE] = b"%d" % size


def _post(postings: defaultdict[str, list[int]], key: int, document: Document | None) -> None:
    for term, weight in document.weights.items() if document else ():
        postings[term].append(weight << WEIGHT_SHIFT | key)


def key_of(node_id: str) -> int:
    return xxh3_64_intdigest(node_id.encode()) & KEY_MASK


def keys_in(postings: "array[int]") -> "array[int]":
    """The postings with their weights blanked, which is far quicker than masking each."""
    packed = bytearray(postings)
    packed[_WEIGHT_BYTE::8] = bytes(len(postings))
    return array("Q", packed)


def _document_row(key: int) -> bytes:
    return _DOCUMENT + key.to_bytes(7)
