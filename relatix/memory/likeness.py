"""When two memories say the same, or nearly."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, islice

from xxhash import xxh3_64_hexdigest

from relatix.graph import GraphView
from relatix.memory.records import Scope, hidden_ids
from relatix.words import terms
from relatix.workspace.workspace import GLOBAL_MEMORY

_NEAR = 0.6
"""The share of their words that near duplicates have in common."""
# Near duplicates share most words, so it is enough to compare those that share a rare one.
_RARE_WORDS = 4
_COMPARED_A_WORD = 8
_READ_A_WORD = 200


def normalised(text: str) -> str:
    """Without differences of case, spacing, backticks or a final stop."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("`", "")
    return " ".join(folded.split()).rstrip(".!。 ") or folded.strip()


def memory_id(text: str, scope: Scope) -> str:
    """The same text has the same id, also on a teammate's machine."""
    digest = xxh3_64_hexdigest(normalised(text).encode(errors="replace"))
    return (GLOBAL_MEMORY if scope == "global" else "memory:") + digest


def nearest_twin(view: GraphView, own_id: str, text: str) -> str:
    """The id of the current memory that is most like the text, if any is near; else empty."""
    notes, words = view.notes, frozenset(terms(text))
    holders = (
        [other for other, _ in islice(notes.postings(word), _READ_A_WORD) if other != own_id]
        for word in sorted(words)
    )
    rarest = sorted(filter(None, holders), key=len)[: 2 * _RARE_WORDS]
    shared = Counter(other for ids in rarest for other in ids)
    candidates = {other for other, _ in shared.most_common(_RARE_WORDS * _COMPARED_A_WORD)}
    nodes = filter(None, map(notes.node, candidates - hidden_ids(view)))
    scored = [(_likeness(words, frozenset(terms(n.props.get("text", "")))), n.id) for n in nodes]
    likeness, twin = max(scored, default=(0.0, ""))
    return twin if likeness >= _NEAR else ""


def near_duplicates(texts: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each memory that is near an earlier one in `texts`, with that one."""
    words = {each: frozenset(terms(text)) for each, text in texts.items()}
    counts = Counter(chain.from_iterable(words.values()))
    holders: defaultdict[str, list[str]] = defaultdict(list)
    rank = {
        word: place for place, word in enumerate(sorted(sorted(counts), key=counts.__getitem__))
    }
    for each, held in words.items():
        rare = sorted(held, key=rank.__getitem__)[: len(held) - math.ceil(_NEAR * len(held)) + 2]
        shared = Counter(chain.from_iterable(holders[word][-_COMPARED_A_WORD:] for word in rare))
        # Near sets have two words in common among this many of their rarest.
        earlier = [other for other, common in shared.items() if common > 1 or len(held) == 1]
        likeness, twin = max(((_likeness(held, words[o]), o) for o in earlier), default=(0.0, ""))
        if likeness >= _NEAR:
            yield each, twin
        for word in rare:
            holders[word].append(each)


def _likeness(first: frozenset[str], second: frozenset[str]) -> float:
    shared = len(first & second)
    return shared / (len(first) + len(second) - shared) if shared else 0.0
