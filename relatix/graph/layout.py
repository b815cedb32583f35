"""The keys and values of a notes store. A change here needs a new `store.folder.FORMAT`.

| Key                          | Value                                          |
|------------------------------|------------------------------------------------|
| `n` id                       | type and props                                 |
| `o` source, target, label    | props and anchors; empty if there are none     |
| `i` target, source, label    | the same                                       |
| `t` type, id                 |                                                |
| `p` prop name, value, id     |                                                |
| `w` word, id                 | a `Posting`, for each word of a memory         |
| `k` id                       | a memory's words, to delete their rows by      |
| `l` age, id                  | a `Posting`, for each memory, newest first     |
| `s` target, source, label    | as under `i`, for each `supersedes` edge       |
| `c` type                     | how many nodes have the type                   |
| `d`, `e`                     | how many nodes and edges there are             |

One key for each edge keeps adding to a hub as cheap as adding to a leaf. An edge with an anchor is
stored under every id in the anchor, and readers keep the row that fits their checkout.

Text in a key is UTF-8 with one added to each byte. That frees the zero byte to end a part, whatever
the text holds, and keeps the order of keys the order of their parts.

The `w` rows hold `relatix.words.terms`, so how that spells a word is part of the format too.
"""

from collections import Counter

import msgspec

from relatix.graph.records import Anchor, Edge, Link, Node

NODE, OUT, IN, TYPE, PROP = b"n", b"o", b"i", b"t", b"p"
WORD, WORDS_OF, LATEST, SUPERSEDED = b"w", b"k", b"l", b"s"
TYPE_COUNT, NODE_COUNT, EDGE_COUNT = b"c", b"d", b"e"
END = b"\0"

MEMORY_TYPE = "memory"
MEMORY_TEXT_PROPS = ("text", "facts")
SUPERSEDES = "supersedes"
WITHDRAWN = "withdrawn"
"""Unless empty, this prop voids a `supersedes` edge. Unlike a deletion, an export carries it."""
TIME_BYTES = 24

_INDEXED_CHARACTERS = 64
_RAISED = bytes([*range(1, 256), 0])
_LOWERED = bytes([255, *range(255)])


class EdgeValue(msgspec.Struct, omit_defaults=True):
    props: dict[str, str] = {}
    source_anchor: Anchor = ()
    target_anchor: Anchor = ()


class Posting(msgspec.Struct, array_like=True, gc=False):
    """Enough to rank a memory without reading it."""

    repeats: int
    words: int
    kind: str
    created: str


encode = msgspec.msgpack.Encoder().encode
decode_node = msgspec.msgpack.Decoder(tuple[str, dict[str, str]]).decode
_decode_edge = msgspec.msgpack.Decoder(EdgeValue).decode
decode_words = msgspec.msgpack.Decoder(list[str]).decode
decode_posting = msgspec.msgpack.Decoder(Posting).decode


def node_in_row(key: bytes, value: bytes) -> Node:
    return Node(text_of(key[1:]), *decode_node(value))


def encode_edge(link: Link) -> bytes:
    if link.edge.props or link.source_anchor or link.target_anchor:
        return encode(EdgeValue(link.edge.props, link.source_anchor, link.target_anchor))
    return b""


def decode_edge(source: str, target: str, label: str, value: bytes) -> Link:
    if not value:
        return Link(Edge(source, target, label))
    stored = _decode_edge(value)
    edge = Edge(source, target, label, stored.props)
    return Link(edge, stored.source_anchor, stored.target_anchor)


def link_in_row(key: bytes, value: bytes) -> Link:
    """The edge of an `o`, `i` or `s` row, under that row's ids."""
    near, far, label = texts_of(key[1:])
    source, target = (near, far) if key.startswith(OUT) else (far, near)
    return decode_edge(source, target, label, value)


def part(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass").translate(_RAISED)


def text_of(key_part: bytes) -> str:
    return key_part.translate(_LOWERED).decode()


def texts_of(key_parts: bytes) -> list[str]:
    # `END` comes out as a byte that no UTF-8 holds, and so decodes to its own escape.
    return key_parts.translate(_LOWERED).decode("utf-8", "surrogateescape").split("\udcff")


def edge_key(source: str, target: str, label: str) -> bytes:
    return OUT + END.join((part(source), part(target), part(label)))


def prop_prefix(name: str, value: str) -> bytes:
    """Long names and values are cut, so check the node that such a key points to."""
    cut = _INDEXED_CHARACTERS
    return b"p%b\0%b\0" % (part(name[:cut]), part(value[:cut]))


def lookup_rows(id_part: bytes, node_type: str, props: dict[str, str]) -> dict[bytes, bytes]:
    """The rows by which a node is found without its id."""
    rows = {b"t%b\0%b" % (part(node_type), id_part): b""}
    for name, value in props.items():
        rows[prop_prefix(name, value) + id_part] = b""
    if node_type == MEMORY_TYPE:
        from relatix.words import terms

        words = terms(" ".join(props.get(name, "") for name in MEMORY_TEXT_PROPS))
        kind, created = (props.get(name, "")[:_INDEXED_CHARACTERS] for name in ("kind", "created"))
        age = bytes(255 - byte for byte in created.encode()[:TIME_BYTES].ljust(TIME_BYTES))
        rows[LATEST + age + id_part] = encode(Posting(0, len(words), kind, created))
        # Kept, because a later version may split the same text into other words.
        rows[WORDS_OF + id_part] = encode(sorted(set(words)))
        for word, repeats in Counter(words).items():
            posting = Posting(repeats, len(words), kind, created)
            rows[word_prefix(word) + id_part] = encode(posting)
    return rows


def word_prefix(word: str) -> bytes:
    return WORD + part(word[:_INDEXED_CHARACTERS]) + END
