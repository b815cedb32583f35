"""Build constraints: which files can be compiled together."""

import re
from functools import cache, lru_cache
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
_EVERYWHERE = (1 << len(_SYSTEMS) * len(_ARCHITECTURES)) - 1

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
    written = [f"({term.strip()})" for term in terms if len(term) < _MAX_LENGTH]
    return "&&".join(filter(None, [*written, constraint_in_name(path)]))


@lru_cache(maxsize=8192)
def constraint_in_name(path: str) -> str:
    words = path.rpartition("/")[2].partition(".")[0].removesuffix("_test").split("_")[1:]
    terms = []
    for names in (_ARCHITECTURES, _SYSTEMS):
        if words and words[-1] in names:
            terms.append(words.pop())
    return "&&".join(terms)


@lru_cache(maxsize=8192)
def build_together(first: str, second: str) -> bool:
    if not first or not second or first == second:
        return True
    free = sorted(set(_TAG.findall(f"{first} {second}")) - _tag_platforms().keys())
    return len(free) > _MAX_FREE_TAGS or any(
        _platforms(first, on) & _platforms(second, on)
        for on in product(*[(tag, "") for tag in free])
    )


@cache
def _tag_platforms() -> dict[str, int]:
    """The platforms on which each known tag is set: one bit for each system and architecture."""
    platforms: dict[str, int] = {}
    for bit, (system, architecture) in enumerate(product(sorted(_SYSTEMS), sorted(_ARCHITECTURES))):
        family = "unix" if system in _UNIX else system
        for tag in (system, _ALSO_COUNTS_AS.get(system, system), family, architecture):
            platforms[tag] = platforms.get(tag, 0) | 1 << bit
    return platforms


@lru_cache(maxsize=8192)
def _platforms(constraint: str, on: tuple[str, ...]) -> int:
    tags = _tag_platforms() | dict.fromkeys(on, _EVERYWHERE)
    return _alternatives(_TOKEN.findall(constraint)[::-1], tags)


def _alternatives(tokens: list[str], tags: dict[str, int]) -> int:
    """Consumes the reversed tokens up to a closing parenthesis."""
    earlier, current, negation = 0, _EVERYWHERE, 0
    while tokens and (token := tokens.pop()) != ")":
        if token == "||":
            earlier, current = earlier | current, _EVERYWHERE
        elif token == "!":
            negation ^= _EVERYWHERE
        elif token != "&&":
            term = _alternatives(tokens, tags) if token == "(" else tags.get(token, 0)
            current, negation = current & (term ^ negation), 0
    return earlier | current
