"""Build constraints: which files can be compiled together."""

import re
from functools import lru_cache
from itertools import product

_UNIX_NAMES = "aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris"
_UNIX = frozenset(_UNIX_NAMES.split())
_SYSTEMS = _UNIX | {"js", "nacl", "plan9", "wasip1", "windows", "zos"}
_ARCHITECTURE_NAMES = (
    "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc ppc64 ppc64le riscv64 s390x "
    "sparc64 wasm"
)
_ARCHITECTURES = frozenset(_ARCHITECTURE_NAMES.split())
_ALSO_COUNTS_AS = {"android": "linux", "illumos": "solaris", "ios": "darwin"}

_MAX_FREE_TAGS = 6
_MAX_LENGTH = 500

_BUILD_LINE = re.compile(rb"^//go:build (.+)", re.MULTILINE)
_OLD_BUILD_LINE = re.compile(rb"^// ?\+build (.+)", re.MULTILINE)
_TAG = re.compile(r"[\w.]+")
_TOKEN = re.compile(r"[\w.]+|&&|\|\||[!()]")


def constraint_of(path: str, header: bytes) -> str:
    """What a file's name and the comments above its package clause demand, as one expression."""
    terms = [line.decode() for line in _BUILD_LINE.findall(header)] or [
        "||".join(line.decode().split()).replace(",", "&&")
        for line in _OLD_BUILD_LINE.findall(header)
    ]
    words = path.rpartition("/")[2].partition(".")[0].removesuffix("_test").split("_")[1:]
    for names in (_ARCHITECTURES, _SYSTEMS):
        if words and words[-1] in names:
            terms.append(words.pop())
    return "&&".join(f"({term.strip()})" for term in terms if len(term) < _MAX_LENGTH)


@lru_cache(maxsize=8192)
def build_together(first: str, second: str) -> bool:
    if not first or not second or first == second:
        return True
    both = f"{first}&&{second}"
    tags = set(_TAG.findall(both))
    free = sorted(tags - _SYSTEMS - _ARCHITECTURES - {"unix"})
    if len(free) > _MAX_FREE_TAGS:
        return True
    tokens = _TOKEN.findall(both)[::-1]
    # One system or architecture that neither names stands for all the others.
    systems = (tags & _SYSTEMS) | {min(_UNIX - tags, default=""), ""}
    architectures = (tags & _ARCHITECTURES) | {""}
    for system, *others in product(systems, architectures, *[(tag, "") for tag in free]):
        on = {system, _ALSO_COUNTS_AS.get(system, ""), "unix" if system in _UNIX else "", *others}
        if _any_holds(tokens.copy(), on):
            return True
    return False


def _any_holds(tokens: list[str], on: set[str]) -> bool:
    """Consumes alternatives from the reversed tokens, up to a closing parenthesis."""
    earlier, current, negated = False, True, False
    while tokens and (token := tokens.pop()) != ")":
        if token == "||":
            earlier, current = earlier or current, True
        elif token == "!":
            negated = not negated
        elif token != "&&":
            holds = _any_holds(tokens, on) if token == "(" else token in on
            current, negated = current and holds != negated, False
    return earlier or current
