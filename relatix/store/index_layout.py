"""The keys and values of the index, and how one file's results become rows.

Every row belongs to exactly one file or folder. A build therefore writes files in any order and
in parallel, and an update replaces a file's rows without reading any other. What many files add
to, such as the callers of a hub, is a run of rows `table + subject + NUL + owning path`.

Tables written after extraction are upper case and those written after resolution lower case, so
the sorted runs of the two stages never overlap.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import msgspec
from xxhash import xxh3_64_intdigest

from ingest.results import Extraction, FileGraph

FOLDER = b"D"  # folder -> its listing, which the indexer encodes
LISTING_PROBLEM = b"E"  # path -> Problem met while listing its folder
FACTS = b"F"  # path -> facts
SOURCE = b"H"  # path -> Source
MANIFEST = b"M"  # path -> nothing
PROBLEM = b"P"  # path -> Problem
PROVIDER = b"S"  # shared key, path -> nothing
STATE = b"Z"  # -> State

DIGEST = b"d"  # path -> hash of the file's resolved rows
GRAPH_PROBLEM = b"e"  # path -> Problem met while resolving it
SUMMARY = b"g"  # path -> FileSummary
INCOMING = b"i"  # target, path -> links from that file to a node of another
OWNED = b"k"  # path -> Owned
LOOKUPS = b"l"  # path -> what its resolution looked up
NAME = b"m"  # name, path -> ids
NODE = b"n"  # id -> NodeRecord
OUTGOING = b"o"  # source, path -> links that the file gives to a node of another
POSSIBLE_OUTGOING = b"p"  # source, path -> links
POSSIBLE_INCOMING = b"q"  # target, path -> links
SHARED_NODE = b"s"  # id, path -> NodeRecord, without lists, of a node that several files give
TYPE = b"t"  # type, path -> ids
UNRESOLVED = b"u"  # name, path -> UnresolvedCalls
_RUNS_OF_LISTS = (INCOMING, NAME, OUTGOING, POSSIBLE_OUTGOING, POSSIBLE_INCOMING, TYPE, UNRESOLVED)

Rows = dict[bytes, bytes]
Link = tuple[str, str, str, str]
"""The other end's id, the label, the lines, and the other end's type if the file knew it."""
UnresolvedCall = tuple[str, str, str]
"""The caller's id, the lines, and the caller's type."""

encode = msgspec.msgpack.Encoder().encode
_ids = msgspec.msgpack.Decoder(list[str]).decode
_NONE = msgspec.Raw(encode([]))


class NodeRecord(msgspec.Struct, array_like=True, gc=False):
    """A node with all that its own file says about it. Each list is decoded only if needed."""

    type: str
    props: dict[str, str]
    outgoing: msgspec.Raw = _NONE
    incoming: msgspec.Raw = _NONE
    unresolved: msgspec.Raw = _NONE


class FileSummary(msgspec.Struct, array_like=True, gc=False):
    """All that a question about the whole project needs of a file, in one row."""

    props: dict[str, str]
    symbols: int
    packed_targets: dict[str, msgspec.Raw]

    def targets(self, label: str) -> list[str]:
        """The nodes of other files, and the shared ones, to which it has an edge of that label."""
        return _ids(self.packed_targets[label]) if label in self.packed_targets else []


class Source(msgspec.Struct, array_like=True, gc=False):
    content_hash: int
    language: str
    has_facts: bool
    """False for a file that was skipped, which is no part of the graph."""


class Problem(NamedTuple):
    reason: str
    skipped: bool
    """False if the file was partly read."""


class Owned(msgspec.Struct, array_like=True, gc=False):
    """What must be taken back when a file is resolved again."""

    counts: dict[str, int]
    keys: list[bytes]


class State(msgspec.Struct):
    version: str = ""
    writes: int = 0
    """How many batches the store has taken, to be compared with a record kept outside it."""
    counts: dict[str, int] = {}
    """The sum of every file's `Owned.counts`."""


def key(table: bytes, subject: str) -> bytes:
    return table + subject.encode("utf-8", "surrogatepass")


def run_prefix(table: bytes, subject: str) -> bytes:
    """What the keys of all files' rows about `subject` start with."""
    return key(table, subject) + b"\0"


def subject_of(row_key: bytes) -> str:
    """The subject of a key in a run."""
    return row_key[1 : row_key.rindex(b"\0")].decode()


def source_rows(path: str, content_hash: int, extraction: Extraction) -> Rows:
    """The rows of a file that was read. A skipped file has a problem and no facts."""
    has_facts = bool(extraction.facts) or not extraction.problem
    source = Source(content_hash, extraction.language, has_facts)
    rows = {key(SOURCE, path): encode(source)}
    if has_facts:
        rows[key(FACTS, path)] = extraction.facts
    if has_facts and not extraction.language:
        rows[key(MANIFEST, path)] = b""
    if extraction.problem:
        rows[key(PROBLEM, path)] = encode(Problem(extraction.problem, skipped=not has_facts))
    for shared in extraction.shares:
        rows[run_prefix(PROVIDER, shared) + path.encode()] = b""
    return rows


def source_keys(path: str, facts: bytes | None) -> list[bytes]:
    """Every key that `source_rows` can have given."""
    from ingest.facts import unpack  # A question has no need of it.

    shares = unpack(facts).all_shares() if facts else ()
    providers = [run_prefix(PROVIDER, shared) + path.encode() for shared in shares]
    return [*(key(table, path) for table in (SOURCE, FACTS, MANIFEST, PROBLEM)), *providers]


def graph_rows(
    path: str, language: str, graph: FileGraph, problem: str
) -> tuple[Rows, dict[str, int]]:
    """The rows of a resolved file, and what it adds to the index's totals."""
    owner = b"\0" + path.encode()
    rows: Rows = {key(GRAPH_PROBLEM, path): encode(Problem(problem, False))} if problem else {}
    records: dict[str, tuple[str, dict[str, str], list[Link], list[Link], list[object]]] = {}
    runs = {table: defaultdict[str, list[object]](list) for table in _RUNS_OF_LISTS}

    own_prefix = path + "::"
    by_name, by_type = runs[NAME], runs[TYPE]
    for node_id, node_type, props in graph.nodes:
        if node_id.startswith(own_prefix) or node_id == path:
            records[node_id] = (node_type, props, [], [], [])
            by_type[node_type].append(node_id)
        else:
            rows[SHARED_NODE + node_id.encode() + owner] = encode((node_type, props))
        name = props.get("name")
        if name:
            by_name[name].append(node_id)
        if node_type == "file":
            by_name[path.rpartition("/")[2]].append(node_id)
        elif node_type == "route" and (title := node_id.removeprefix(own_prefix)) != name:
            by_name[title].append(node_id)

    labels = []
    targets: defaultdict[str, dict[str, None]] = defaultdict(dict)
    incoming, record_of = runs[INCOMING], records.get
    for source, target, label, lines in graph.edges:
        source_record, target_record = record_of(source), record_of(target)
        target_type = target_record[0] if target_record else ""
        if source_record is None:
            runs[OUTGOING][source].append((target, label, lines, target_type))
            source_type = ""
        else:
            source_record[2].append((target, label, lines, target_type))
            source_type = source_record[0]
            labels.append(label)
        if target_record:
            target_record[3].append((source, label, lines, source_type))
        else:
            incoming[target].append((source, label, lines, source_type))
            targets[label][target] = None

    for source, target, label, lines in graph.possible:
        runs[POSSIBLE_OUTGOING][source].append((target, label, lines, ""))
        runs[POSSIBLE_INCOMING][target].append((source, label, lines, ""))

    unresolved = runs[UNRESOLVED]
    for caller, name, lines in graph.unresolved:
        caller_record = record_of(caller)
        unresolved[name].append((caller, lines, caller_record[0] if caller_record else ""))
        if caller_record:
            caller_record[4].append((name, lines))

    if file := record_of(path):
        by_label = {label: list(ids) for label, ids in targets.items()}
        rows[key(SUMMARY, path)] = encode((file[1], len(records) - 1, by_label))
    for node_id, record in records.items():
        rows[NODE + node_id.encode()] = encode(record)
    for table, run in runs.items():
        for subject, items in run.items():
            rows[table + subject.encode() + owner] = encode(items)

    counts = {f"nodes {node_type}": len(ids) for node_type, ids in by_type.items()}
    counts.update((f"edges {label}", count) for label, count in Counter(labels).items())
    if language:
        counts[f"files {language}"] = 1
        for kind, count in zip(("bound", "external", "unresolved"), graph.call_counts, strict=True):
            counts[f"{kind} {language}"] = count
    owned = encode(Owned(counts, list(rows)))
    rows[key(DIGEST, path)] = encode(xxh3_64_intdigest(b"".join((owned, *rows.values()))))
    rows[key(OWNED, path)] = owned
    rows[key(LOOKUPS, path)] = graph.lookups
    return rows, counts


def graph_keys(path: str, owned: Owned) -> list[bytes]:
    """Every key that `graph_rows` gave."""
    return [*owned.keys, key(DIGEST, path), key(OWNED, path), key(LOOKUPS, path)]
