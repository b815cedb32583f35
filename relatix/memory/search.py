"""Ranking memories by their words, their closeness to some nodes, their scope and their age."""

import heapq
import math
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from relatix.graph import GraphView
from relatix.graph.layout import MEMORY_TYPE, Posting
from relatix.memory.recall import memories_about
from relatix.memory.records import Scope, hidden_ids
from relatix.words import terms

_MOST_WORDS = 32
_SHORTEST_BEGINNING = 3
_USUAL_WORDS = 20
"""The length of a memory at which BM25 neither rewards nor punishes it."""
_CLOSENESS = (1.0, 0.5, 0.25)
"""Added to the score of a memory about a node that is 0, 1 or 2 hops away; words add up to 1."""
_MOST_NEARBY_NODES = 2000
_GLOBAL_WEIGHT = 0.85
_HALF_LIFE_DAYS = 180
_OLDEST_WEIGHT = 0.8


class Hit(NamedTuple):
    id: str
    scope: Scope


class Filter(NamedTuple):
    kind: str | None = None
    history: bool = False
    """Whether to keep superseded and retired memories."""


def ranked(
    views: dict[Scope, GraphView], query: str, about: Sequence[str], wanted: Filter, count: int
) -> tuple[list[Hit], int]:
    """The best `count`, and how many there are. With nothing asked for, the latest."""
    if exact := [Hit(query, scope) for scope, view in views.items() if _is_memory(view, query)]:
        return exact, len(exact)
    if not query and not about:
        return _latest(views, wanted, count)
    details: dict[str, Posting] = {}
    scores = _by_words(views, query, details)
    if about and "project" in views:
        for memory_id, closeness in _by_closeness(views["project"], about, details).items():
            scores["project"][memory_id] = scores["project"].get(memory_id, 0) + closeness
    today = datetime.now(UTC).date().isoformat()
    scored = []
    for scope, view in views.items():
        hidden = set() if wanted.history else hidden_ids(view)
        weight = _GLOBAL_WEIGHT if scope == "global" else 1
        scored += [
            (score * weight * _age_weight(held.created[:10], today), held.created, memory_id, scope)
            for memory_id, score in scores[scope].items()
            if memory_id not in hidden and wanted.kind in (None, (held := details[memory_id]).kind)
        ]
    return [Hit(row[2], row[3]) for row in heapq.nlargest(count, scored)], len(scored)


def _latest(views: dict[Scope, GraphView], wanted: Filter, count: int) -> tuple[list[Hit], int]:
    def newest_first(scope: Scope, view: GraphView) -> Iterator[tuple[str, Hit]]:
        for memory_id, posting in view.notes.latest_memories():
            if memory_id not in hidden[scope] and wanted.kind in (None, posting.kind):
                yield posting.created, Hit(memory_id, scope)

    hidden = {scope: set() if wanted.history else hidden_ids(v) for scope, v in views.items()}
    merged = heapq.merge(*(newest_first(*scoped) for scoped in views.items()), reverse=True)
    hits = [hit for _, hit in islice(merged, count)]
    if wanted.kind:
        return hits, len(hits) + sum(1 for _ in merged)
    total = sum(view.notes.count_of_type(MEMORY_TYPE) for view in views.values())
    return hits, total - sum(_is_memory(views[s], each) for s in views for each in hidden[s])


def _by_words(
    views: dict[Scope, GraphView], query: str, details: dict[str, Posting]
) -> dict[Scope, dict[str, float]]:
    """BM25, scaled so that the best match scores 1. Fills in `details` for each memory."""
    memories = sum(view.notes.count_of_type(MEMORY_TYPE) for view in views.values())
    scores: dict[Scope, dict[str, float]] = {scope: {} for scope in views}
    for word in list(dict.fromkeys(terms(query)))[:_MOST_WORDS]:
        postings = {scope: _postings(view, word) for scope, view in views.items()}
        holders = sum(map(len, postings.values()))
        rarity = math.log(1 + (memories - holders + 0.5) / (holders + 0.5))
        for scope, held in postings.items():
            details.update(held)
            sums = scores[scope]
            for memory_id, posting in held.items():
                damping = posting.repeats + 0.6 + 0.6 * posting.words / _USUAL_WORDS
                sums[memory_id] = sums.get(memory_id, 0) + rarity * posting.repeats / damping
    best = max((max(sums.values()) for sums in scores.values() if sums), default=1)
    return {
        scope: {memory_id: score / best for memory_id, score in sums.items()}
        for scope, sums in scores.items()
    }


def _postings(view: GraphView, word: str) -> dict[str, Posting]:
    """A word that no memory has may be the beginning of others, as while it is being typed."""
    found = dict(view.notes.postings(word))
    if found or len(word) < _SHORTEST_BEGINNING:
        return found
    return dict(view.notes.postings(word, whole=False))


def _by_closeness(
    view: GraphView, about: Sequence[str], details: dict[str, Posting]
) -> dict[str, float]:
    found: dict[str, float] = {}
    seen, layer = set(about), list(about)
    for hops, closeness in enumerate(_CLOSENESS):
        if hops:
            # Sharing a library does not make two things close.
            through = (each for each in layer if hops == 1 or not each.startswith("import:"))
            reached = {other for node_id in through for other in view.adjacent(node_id, "both")}
            layer = sorted(reached - seen - found.keys())[:_MOST_NEARBY_NODES]
            seen.update(layer)
        for node_id in layer:
            for memory_id, props in memories_about(view, node_id).items():
                found.setdefault(memory_id, closeness)
                details[memory_id] = Posting(0, 0, props.get("kind", ""), props.get("created", ""))
    return found


@lru_cache(maxsize=4096)
def _age_weight(day: str, today: str) -> float:
    try:
        days = (datetime.fromisoformat(today) - datetime.fromisoformat(day)).days
    except (ValueError, TypeError):
        return _OLDEST_WEIGHT
    return _OLDEST_WEIGHT + (1 - _OLDEST_WEIGHT) * math.pow(0.5, max(days, 0) / _HALF_LIFE_DAYS)


def _is_memory(view: GraphView, node_id: str) -> bool:
    node = view.notes.node(node_id)
    return node is not None and node.type == MEMORY_TYPE
