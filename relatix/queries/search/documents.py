"""How much each term says about a node, from 1 to `FULL`."""

import posixpath
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import pairwise

from relatix.words import split, stem, terms

FULL = 100
NAME = 80
"""A term of the node's own name weighs at least this, unless the node is a test."""

_DOC = 55
_LATE_DOC = 30
_OWNER = 50
_FILE_NAME = 42
_FOLDER = 30
_SIGNATURE = 25
_TEST_SHARE = 0.5

_LEADING_DOC_TERMS = 12
_MAX_TEXT_CHARACTERS = 2000
_MAX_TERM_CHARACTERS = 48
_MAX_JOINED_WORDS = 4
_BOOKKEEPING = frozenset({"line", "end_line", "start_line", "language", "test", "kind"})
_PLACED = _BOOKKEEPING | {"path", "signature"}


def weigh(node_id: str, node_type: str, props: Mapping[str, str]) -> dict[str, int]:
    """The node's terms. One that occurs in several fields weighs a little more than its best."""
    path = props.get("path", "")
    owner, name = owner_and_name(node_id, node_type, path)
    text = " ".join(value for prop, value in props.items() if prop not in _PLACED and value != name)
    prose = terms(text[:_MAX_TEXT_CHARACTERS])
    fields: list[tuple[int, Iterable[str]]] = [
        (NAME, _name_terms(name)),
        (_DOC, prose[:_LEADING_DOC_TERMS]),
        (_OWNER, _name_terms(owner)),
        *_path_fields(path),
        (_LATE_DOC, prose[_LEADING_DOC_TERMS:]),
        (_SIGNATURE, terms(props.get("signature", "").partition(name)[2][:200] if name else "")),
    ]
    if not path:
        fields.append((_FOLDER, terms(node_type[:200])))
    weights: dict[str, int] = {}
    for weight, field in fields:
        for term in set(field):
            earlier = weights.get(term)
            weights[term] = weight if earlier is None else min(FULL, earlier + weight // 5)
    share = _TEST_SHARE if props.get("test") == "true" else 1
    return {t: int(w * share) for t, w in weights.items() if len(t) <= _MAX_TERM_CHARACTERS}


def owner_and_name(node_id: str, node_type: str, path: str) -> tuple[str, str]:
    if node_id == path:
        folder, file = posixpath.split(posixpath.splitext(path)[0])
        return "", posixpath.basename(folder) if file in ("__init__", "index", "mod") else file
    if not node_id.startswith(f"{path}::"):
        return "", node_id.removeprefix(f"{node_type}:")
    title = node_id[len(path) + 2 :]
    owner, _, name = ("", "", title) if node_type == "route" else title.rpartition(".")
    return owner, name


@lru_cache(maxsize=4096)
def _name_terms(name: str) -> tuple[str, ...]:
    """With neighbours also joined, so that "queryset" meets `EmptyQuerySet`."""
    words = split(name)
    if not 1 < len(words) <= _MAX_JOINED_WORDS:
        return tuple(terms(name) or words)
    joined = ["".join(words), *(first + second for first, second in pairwise(words))]
    return (*terms(name), *map(stem, joined))


@lru_cache(maxsize=64)
def _path_fields(path: str) -> list[tuple[int, list[str]]]:
    folder, file = posixpath.split(posixpath.splitext(path)[0])
    return [(_FILE_NAME, terms(file)), (_FOLDER, terms(folder))]
