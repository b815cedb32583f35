"""An inverted index over rows of bytes, updated one group of nodes (a file) at a time.

A posting is one number: the term's weight in the top byte, and a hash of the node's id below it.
A term's postings are sorted heaviest first, so a search reads the head of a common term and stops.
The rows depend only on the nodes, never on the order in which they came.
"""

import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, filterfalse
from typing import NamedTuple, TypeVar

from msgspec.msgpack import Decoder, encode
from xxhash import xxh3_64_intdigest

from ingest.results import NodeRow
from relatix.queries.search.documents import weigh_file
from relatix.store.rows import Overlay, Rows

KeyT = TypeVar("KeyT", int, str)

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


_Postings = Mapping[str, "array[int]"]
_no_postings = partial(array, "Q")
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


class Weighed:
    """Groups of nodes as the table stores them. Making these is most of the work of a build."""

    def __init__(self) -> None:
        self.digests: dict[str, int | None] = {}
        """`None` for a group that is gone."""
        self.documents: dict[str, dict[int, bytes]] = {}
        self.postings: defaultdict[str, array[int]] = defaultdict(_no_postings)
        self.size = 0

    def add(self, group: str, digest: int | None, nodes: Sequence[NodeRow]) -> None:
        self.digests[group] = digest
        documents = self.documents[group] = {}
        for document in weigh_file(nodes):
            key = key_of(document[0])
            documents[key] = encode(document)
            _post(self.postings, key, document[1])
        self.size += len(documents)

    def absorb(self, other: "Weighed") -> None:
        self.digests |= other.digests
        self.documents |= other.documents
        for term, postings in other.postings.items():
            self.postings[term] += postings
        self.size += other.size


def update(rows: Overlay, weighed: Weighed) -> None:
    """Put the groups in place of their earlier selves."""
    table = TermTable(rows)
    size = table.size + weighed.size
    removed: defaultdict[str, array[int]] = defaultdict(_no_postings)
    for group, documents in weighed.documents.items():
        group_row = _GROUP + group.encode()
        for key in array("Q", rows.get(group_row) or b""):
            if earlier := table.document(key):
                _post(removed, key, earlier.weights)
            rows.changes[_document_row(key)] = None
            size -= 1
        rows.changes.update(zip(map(_document_row, documents), documents.values(), strict=True))
        rows.changes[group_row] = array("Q", documents).tobytes() or None

    _update_postings(rows, table, removed, weighed.postings)
    digests = table.digests() | weighed.digests
    rows.changes[_DIGESTS] = encode({group: d for group, d in digests.items() if d is not None})
    rows.changes[_SIZE] = b"%d" % size


def _update_postings(rows: Overlay, table: TermTable, removed: _Postings, added: _Postings) -> None:
    new_terms, lost_terms = [], set()
    for term in removed.keys() | added.keys():
        leaving, coming = set(removed.get(term, ())), added.get(term, ())
        if leaving and leaving == set(coming):  # Most edits change few of a file's terms.
            continue
        earlier = table.postings(term)
        postings = _merged(earlier, leaving, coming, reverse=True)
        rows.changes[_TERM + term.encode()] = array("Q", postings).tobytes() or None
        if not earlier:
            new_terms.append(term)
        elif not postings:
            lost_terms.add(term)
    if new_terms or lost_terms:
        vocabulary = _merged(table.vocabulary(), lost_terms, new_terms)
        rows.changes[_VOCABULARY] = encode(vocabulary)


def _merged(
    ordered: Iterable[KeyT], leaving: set[KeyT], coming: Iterable[KeyT], reverse: bool = False
) -> list[KeyT]:
    """What stays keeps its order, so that sorting takes linear time."""
    return sorted(chain(filterfalse(leaving.__contains__, ordered), coming), reverse=reverse)


def _post(postings: _Postings, key: int, weights: dict[str, int]) -> None:
    for term, weight in weights.items():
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
