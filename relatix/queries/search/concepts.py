"""What each word of a query may stand for: itself, a synonym, a longer or shorter form, a typo."""

import math
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice, pairwise
from typing import NamedTuple

from relatix.queries.search.synonyms import SYNONYMS
from relatix.queries.search.table import TermTable
from relatix.words import FILLER, split, stem, terms

MAX_WORDS = 16

_AFFIX = 0.5
_FRAGMENT = 0.9
_TYPO = 0.7
_GUESSES = 6
_JOINED_WORDS = 6
_SCANNED_EXTENSIONS = 200
_SHORTEST_AFFIX = 4
_SHORTEST_FRAGMENT = 3
_PARTICLES = frozenset({"in", "out", "up", "down", "back"})
"""They can stand apart from their verb: "log a user in" means `login`."""


class Variant(NamedTuple):
    term: str
    worth: float
    """What a full-weight occurrence scores: rare terms and sure readings score more."""
    postings: "list[array[int]]"
    """One for each table."""


Concept = list[Variant]


class _Lexicon:
    """The terms of several tables as one."""

    def __init__(self, tables: list[TermTable]) -> None:
        self._size = sum(table.size for table in tables)
        self.postings = cache(lambda term: [table.postings(term) for table in tables])

    def frequency(self, term: str) -> int:
        return sum(map(len, self.postings(term)))

    def rarity(self, term: str) -> float:
        return math.log(2 + self._size / (self.frequency(term) + 1))


def literal_concepts(name: str, tables: list[TermTable]) -> list[Concept]:
    """Each word of `name` as itself alone, the rarest first."""
    lexicon = _Lexicon(tables)
    own = sorted(dict.fromkeys(terms(name)[:MAX_WORDS]), key=lexicon.frequency)
    return [[Variant(term, lexicon.rarity(term), lexicon.postings(term))] for term in own]


def concepts_of(query: str, tables: list[TermTable]) -> list[Concept]:
    """One concept for each meaningful word of `query` that anything in `tables` comes near."""
    lexicon = _Lexicon(tables)
    words = split(query)[: MAX_WORDS * 3]
    meant = list(dict.fromkeys([word for word in words if word not in FILLER] or words))
    pairs = [*pairwise(words), *combinations(meant[:_JOINED_WORDS], 2)]
    compounds = {pair: stem("".join(pair)) for pair in pairs}
    concepts = []
    for word in meant[:MAX_WORDS]:
        term = stem(word)
        readings = dict(SYNONYMS.get(term, {}))
        for table in tables:
            readings = dict.fromkeys(_affixes(term, table.vocabulary()), _AFFIX) | readings
            if not lexicon.frequency(term) and term not in SYNONYMS:
                readings |= _guesses(word, table.vocabulary())
        readings |= {joined: 1.0 for pair, joined in compounds.items() if word in pair}
        readings |= {word + particle: 1.0 for particle in _PARTICLES.intersection(words)}
        readings[term] = 1.0
        # A rare stand-in for a common word says no more than the word.
        ceiling = lexicon.rarity(term)
        concept = [
            Variant(reading, sureness * min(ceiling, lexicon.rarity(reading)), postings)
            for reading, sureness in readings.items()
            if any(postings := lexicon.postings(reading))
        ]
        if concept:
            concepts.append(sorted(concept, key=lambda variant: (-variant.worth, variant.term)))
    return concepts


def _affixes(term: str, vocabulary: list[str]) -> Iterator[str]:
    """Abbreviations of `term`, and the shortest terms that it abbreviates."""
    yield from (term[:end] for end in range(_SHORTEST_AFFIX, min(len(term), 12)))
    if len(term) >= _SHORTEST_AFFIX:
        start = bisect_left(vocabulary, term)
        following = vocabulary[start : start + _SCANNED_EXTENSIONS]
        yield from sorted((t for t in following if t.startswith(term)), key=len)[:_GUESSES]


def _guesses(word: str, vocabulary: list[str]) -> dict[str, float]:
    """Terms that hold an unknown word, or are a slip of the finger away from it."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    term, guesses = stem(word), dict[str, float]()
    if len(term) < _SHORTEST_FRAGMENT:
        return guesses
    slips = 0 if len(word) < 4 else 1 if len(word) < 8 else 2
    # A slip can hide an ending from the stemmer, so the word's start is tried too.
    for spelling in {term, word, word[:-2] if len(word) > 6 else word}:
        near = extract(
            spelling, vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=_GUESSES
        )
        for found, distance, _ in near:
            sureness = _TYPO * (1 - distance / len(spelling)) * (found[0] == word[0] or 0.7)
            guesses[found] = max(sureness, guesses.get(found, 0))
    holders = islice((found for found in vocabulary if term in found), _SCANNED_EXTENSIONS)
    return guesses | dict.fromkeys(sorted(holders, key=len)[: _GUESSES * 3], _FRAGMENT)
