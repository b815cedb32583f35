"""Turn identifiers and prose into comparable terms: `_check_token` meets "tokens are checked"."""

import re
import unicodedata
from functools import lru_cache

# Scripts written without spaces are compared by overlapping pairs of characters.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# Compiled on first use, since classes so large take milliseconds.
_RUN = rf"[{_UNSPACED}]+|[^\W_{_UNSPACED}]+"
_SHAPE_PART = re.compile(r"A{2,}s(?![as])|A+(?![as])|A?[as]+|0+")
_ACCENT = re.compile("[\u0300-\u036f]")

FILLER = frozenset(
    """a an and any are as at be been by can do does for from given has have how i if in into is it
    its of on one or our self should so some than that the their them then there these they this
    to was we what when where whether which who why will with would""".split()  # noqa: SIM905
)
"""Words that say nothing about a subject."""

_IRREGULAR = {
    "built": "build",
    "children": "child",
    "found": "find",
    "indices": "index",
    "made": "mak",
    "sent": "send",
    "used": "use",
    "using": "use",
    "written": "writ",
}

_ENDINGS = (
    ("ization", "iz"),
    ("isation", "iz"),
    ("ication", "y"),
    ("ation", ""),
    ("ator", ""),
    ("ating", ""),
    ("ated", ""),
    ("ate", ""),
    ("ssion", "ss"),
    ("tion", "t"),
    ("ment", ""),
    ("ified", ""),
    ("ifier", ""),
    ("ify", ""),
    ("ied", "y"),
    ("ier", "y"),
    ("ing", ""),
    ("ed", ""),
    ("er", ""),
    ("ctor", "ct"),
    ("ssor", "ss"),
    ("ly", ""),
)
_ANY_ENDING = tuple(ending for ending, _ in _ENDINGS)


def terms(text: str) -> list[str]:
    """The stems of the words of `text` that carry meaning, in order, repeats included."""
    return [term for run in re.findall(_RUN, text) for term in _terms_of_run(run)]


def split(text: str) -> list[str]:
    """The lower-case words of `text`: `parseHTTPHeader2` gives parse, http, header and 2."""
    return [word for run in re.findall(_RUN, text) for word in _split_run(run)]


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """What the forms of an English word share. It need not be a word itself."""
    if len(word) < 4 or not word.isascii():
        return word
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith(("ies", "ie")) and len(word) > 4:
        word = word[: word.rindex("ie")] + "y"
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    # Twice, so that "rendering" and "renderer" end where "render" does.
    for _ in range(2):
        word = _without_ending(word)
    if len(word) > 3 and word[-1] in ("e", word[-2]) and not word.endswith("ss"):
        word = word[:-1]
    return word


def _without_ending(word: str) -> str:
    for ending, replacement in _ENDINGS if word.endswith(_ANY_ENDING) else ():
        if word.endswith(ending):
            root = word[: -len(ending)] + replacement
            shortest = 3 if ending in ("ing", "ed", "er", "ied") else 4
            if len(root) >= shortest and any(vowel in root for vowel in "aeiouy"):
                return root
    return word


@lru_cache(maxsize=1 << 17)
def _terms_of_run(run: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in _split_run(run) if word not in FILLER)


@lru_cache(maxsize=1 << 15)
def _split_run(run: str) -> list[str]:
    if not run.isascii():
        if re.match(f"[{_UNSPACED}]", run):
            return [run[start : start + 2] for start in range(max(1, len(run) - 1))]
        run = _ACCENT.sub("", unicodedata.normalize("NFKD", run))
    if run.isalpha() and run.islower():
        return [run]
    # `re` has no class for upper-case letters of every script, so match on the word's shape.
    shape = "".join(map(_shape_of, run))
    return [run[part.start() : part.end()].casefold() for part in _SHAPE_PART.finditer(shape)]


@lru_cache(maxsize=1024)
def _shape_of(letter: str) -> str:
    return "A" if letter.isupper() else "0" if letter.isdigit() else "s" if letter == "s" else "a"
