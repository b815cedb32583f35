"""Order the nodes that match a query, spending more on each the nearer it is to the top.

The heads of the posting lists give a rough order. The best of those are scored on all their terms,
and the best of these also on their name, kind and use in the graph.
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from relatix.errors import UsageError
from relatix.graph import GraphView, Node
from relatix.limits import MAX_QUERY_CHARACTERS
from relatix.queries.names import match_name
from relatix.queries.search.concepts import Concept, concepts_of, literal_concepts
from relatix.queries.search.documents import owner_and_name
from relatix.queries.search.table import (
    KEY_MASK,
    WEIGHT_SHIFT,
    Document,
    TermTable,
    key_of,
    keys_in,
)
from relatix.queries.search.upkeep import TermTables
from relatix.store.failures import StoreDamaged
from relatix.words import split, stem, terms

_POSTINGS_READ = 2400
_WEAKEST_SHARE = 0.25
"""Of the best rough score. Anything weaker shares too little with the query to be a match."""

_TYPE_WORTH = {"file": 0.8, "variable": 0.7, "import": 0.7}
_LOCAL_WORTH = 0.85
_REPEAT_WORTH = 0.85
_NAME_BONUS = 0.6
_CENTRALITY_BONUS = 0.07


class _Effort(NamedTuple):
    scored: int
    inspected: int


# After the node that was asked for by name, the order of the rest matters less.
_FOR_WORDS = _Effort(120, 30)
_AFTER_A_NAME = _Effort(30, 7)
_AFTER_A_COMPOUND_NAME = _Effort(20, 0)


class Matches(NamedTuple):
    ids: list[str]
    total: int
    complete: bool
    """False if a word is so common that only its weightiest occurrences were read."""


def search(tables: TermTables, view: GraphView, query: str, wanted: int) -> Matches:
    """The ids of the first `wanted` matches, or more, best first."""
    if not query.strip() or len(query) > MAX_QUERY_CHARACTERS:
        raise UsageError(
            f"query must have 1 to {MAX_QUERY_CHARACTERS} characters. Give a name or a few words."
        )
    with tables.lock:
        try:
            return _search(view, tables.current(view), query.strip(), wanted)
        except StoreDamaged:
            tables.discard(view)
            return _search(view, tables.current(view), query.strip(), wanted)


def _search(view: GraphView, tables: list[TermTable], query: str, wanted: int) -> Matches:
    named = _named(view, query)
    # Whoever spells out `reset_queries` wants it and its kin, not all that resets something.
    if named and len(split(query)) > 1 and (concepts := literal_concepts(query, tables)):
        rough, complete, effort = _with_every_word(concepts), True, _AFTER_A_COMPOUND_NAME
    else:
        concepts = concepts_of(query, tables)
        rough, complete = _rough_order(concepts)
        effort = _AFTER_A_NAME if named else _FOR_WORDS

    documents = _documents(tables, rough[: effort.scored])
    relevance = {doc.id: _relevance(doc, concepts) for doc in documents if doc.id not in named}
    scored = sorted(relevance, key=lambda node_id: (-relevance[node_id], node_id))
    said = {variant.term: variant.worth / c[0].worth for c in concepts for variant in c}
    nodes = filter(None, view.nodes(scored[: effort.inspected]))
    inspected = _varied({n.id: relevance[n.id] * _standing(view, n, said) for n in nodes})
    head = [*named, *inspected, *scored[effort.inspected :]]
    listed = set(map(key_of, named))
    rest = [key for key in rough[effort.scored :] if key not in listed]
    more = _documents(tables, rest[: max(0, wanted - len(head))])
    return Matches(head + [document.id for document in more], len(head) + len(rest), complete)


def _documents(tables: list[TermTable], keys: list[int]) -> Iterator[Document]:
    for key in keys:
        # A note with an indexed node's id is in both tables.
        parts = [document for table in tables if (document := table.document(key))]
        if parts:
            weights = parts[0].weights | parts[1].weights if parts[1:] else parts[0].weights
            yield Document(parts[0].id, weights)


def _rough_order(concepts: list[Concept]) -> tuple[list[int], bool]:
    scores: dict[int, float] = {}
    complete = True
    for concept in concepts:
        share = _POSTINGS_READ // len(concepts)
        best: dict[int, float] = {}
        for rank, variant in reversed(list(enumerate(concept))):
            read, worth = share // (1 + 2 * rank), variant.worth
            for postings in variant.postings:
                complete &= len(postings) <= read
                best |= {p & KEY_MASK: (p >> WEIGHT_SHIFT) * worth for p in postings[:read]}
        for key in best.keys() & scores.keys():
            best[key] += scores[key]
        scores |= best
    weakest = _WEAKEST_SHARE * max(scores.values(), default=0)
    strong = [key for key, score in scores.items() if score >= weakest]
    return sorted(strong, key=scores.__getitem__, reverse=True), complete


def _with_every_word(concepts: list[Concept]) -> list[int]:
    """In the order of the first word's weight."""
    first, *others = (concept[0].postings for concept in concepts)
    keys = dict.fromkeys(chain.from_iterable(map(keys_in, first)))
    shared = set(keys)
    for postings in others:
        shared = {key for own in postings for key in shared.intersection(keys_in(own))}
    return [key for key in keys if key in shared]


def _relevance(document: Document, concepts: list[Concept]) -> float:
    """The sum over the query's words, scaled down by the share of them that is missing."""
    weights = document.weights
    score = met = 0.0
    for concept in concepts:
        best = 0.0
        for term, worth, _ in concept:
            if term in weights and weights[term] * worth > best:
                best = weights[term] * worth
        score += best
        met += best > 0
    return score * math.sqrt(met / len(concepts))


def _standing(view: GraphView, node: Node, said: dict[str, float]) -> float:
    """A factor for what terms cannot tell: a name with nothing else in it, kind, and use."""
    owner, name = owner_and_name(node.id, node.type, node.props.get("path", ""))
    own = terms(name) or [name]
    whole = said.get(stem("".join(split(name))), 0)
    covered = max(whole, sum(said.get(term, 0) for term in own) / len(own))
    worth = _TYPE_WORTH.get(node.type, _LOCAL_WORTH if owner and node.type == "function" else 1)
    centrality = math.log1p(view.degree(node.id, "in"))
    return worth * (1 + _NAME_BONUS * covered) * (1 + _CENTRALITY_BONUS * centrality)


def _varied(scores: dict[str, float]) -> list[str]:
    """Best first, but each repeat of a name counts less, so that overrides cannot fill the page."""
    repeats: Counter[str] = Counter()
    adjusted = {}
    for node_id in sorted(scores, key=lambda node_id: (-scores[node_id], node_id)):
        _, within_file, title = node_id.partition("::")
        name = title.rpartition(".")[2] if within_file else node_id
        adjusted[node_id] = scores[node_id] * _REPEAT_WORTH ** repeats[name]
        repeats[name] += 1
    return sorted(adjusted, key=adjusted.__getitem__, reverse=True)


def _named(view: GraphView, query: str) -> list[str]:
    """The nodes that `query` spells out exactly: product code first, then the most used."""
    if " " in query and "/" not in query and query not in view:
        return []
    nodes = [node for node in match_name(view, query) if node.type != "memory"]
    if len(nodes) > 1:
        nodes.sort(key=lambda n: (n.props.get("test") == "true", -view.degree(n.id, "in"), n.id))
    return [node.id for node in nodes]
