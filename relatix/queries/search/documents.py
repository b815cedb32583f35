"""How much each term says about a node, from 1 to `FULL`."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from ingest.results import NodeRow
from relatix.words import FILLER, split, stem, terms

FULL = 100

_NAME = 80
_DOC = 55
_LATE_DOC = 30
_OWNER = 50
_FILE_NAME = 42
_FOLDER = 30
_SIGNATURE = 25
_MEMBER = 25
_TEST_DIVISOR = 2

_LEADING_DOC_TERMS = 12
_MAX_TEXT_CHARACTERS = 2000
_MAX_JOINED_WORDS = 4
_BOOKKEEPING = frozenset({"line", "end_line", "start_line", "language", "test", "kind", "also_at"})
_PLACED = _BOOKKEEPING | {"path", "signature"}


def weigh_file(nodes: Sequence[NodeRow]) -> Iterator[tuple[str, dict[str, int]]]:
    """Each id with its terms. The first node is the file's, or the only one."""
    in_tests = bool(nodes) and nodes[0][2].get("test") == "true"
    members: defaultdict[str, list[str]] = defaultdict(list)
    for node_id, node_type, props in () if in_tests else nodes:
        if node_type in ("method", "variable") and len(nodes) > 1:
            members[node_id.rpartition(".")[0]] += terms(props.get("name", ""))
    for node_id, node_type, props in nodes:
        weights = _weigh(node_id, node_type, props, members.get(node_id, ()))
        if in_tests or props.get("test") == "true":
            weights = {term: weight // _TEST_DIVISOR for term, weight in weights.items()}
        yield node_id, weights


def _weigh(
    node_id: str, node_type: str, props: Mapping[str, str], members: Iterable[str]
) -> dict[str, int]:
    """The node's terms. One that occurs in several fields weighs a little more than its best."""
    path = props.get("path", "")
    owner, name = owner_and_name(node_id, node_type, path)
    texts = [value for prop, value in props.items() if prop not in _PLACED and value != name]
    prose = terms(" ".join(texts)[:_MAX_TEXT_CHARACTERS]) if texts else []
    parameters = props.get("signature", "").partition(name)[2][:200] if name else ""
    fields: list[tuple[int, Iterable[str]]] = [
        (_NAME, _name_terms(name)),
        (_DOC, prose[:_LEADING_DOC_TERMS]),
        (_OWNER, _name_terms(owner)),
        *_path_fields(path),
        (_MEMBER, members),
        (_LATE_DOC, prose[_LEADING_DOC_TERMS:]),
        (_SIGNATURE, _signature_terms(parameters)),
    ]
    if not path:
        fields.append((_FOLDER, terms(node_type[:200])))
    weights: dict[str, int] = {}
    for weight, field in fields:
        for term in dict.fromkeys(field) if field else ():
            weights[term] = min(FULL, weights[term] + weight // 5) if term in weights else weight
    return weights


def owner_and_name(node_id: str, node_type: str, path: str) -> tuple[str, str]:
    if node_id == path:
        folder, file = posixpath.split(posixpath.splitext(path)[0])
        return "", posixpath.basename(folder) if file in ("__init__", "index", "mod") else file
    if not node_id.startswith(f"{path}::"):
        return "", node_id.removeprefix(f"{node_type}:")
    title = node_id[len(path) + 2 :]
    owner, _, name = ("", "", title) if node_type == "route" else title.rpartition(".")
    return owner, name


_signature_terms = lru_cache(maxsize=4096)(terms)


@lru_cache(maxsize=4096)
def _name_terms(name: str) -> tuple[str, ...]:
    """With neighbours also joined, so that "queryset" meets `EmptyQuerySet`."""
    words = split(name)
    own = [stem(word) for word in words if word not in FILLER]
    if not 1 < len(words) <= _MAX_JOINED_WORDS:
        return tuple(own or words)
    joined = ["".join(words), *(first + second for first, second in pairwise(words))]
    return (*own, *map(stem, joined))


@lru_cache(maxsize=64)
def _path_fields(path: str) -> list[tuple[int, list[str]]]:
    folder, file = posixpath.split(posixpath.splitext(path)[0])
    return [(_FILE_NAME, terms(file)), (_FOLDER, terms(folder))]
