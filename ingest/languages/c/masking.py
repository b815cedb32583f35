"""Hides from the grammar all that only the preprocessor reads. Every byte keeps its position."""

import re
from bisect import bisect_left
from typing import NamedTuple

Span = tuple[int, int]

_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))

_COMMENT = rb"/\*.*?(?:\*/|\Z)|//(?:\\\n|[^\n])*+"
_STRING = rb'"(?:[^"\\\n]++|\\.)*+"'
_HIDDEN = re.compile(
    # Tables of numbers run to millions of lines, so a whole run of them is one match.
    rb"#(?P<numbers>define[ \t]++\w++[ \t]++\d\w*+(?:\s*+#define[ \t]++\w++[ \t]++\d\w*+)*+)(?=\n)"
    rb"|#[ \t]*+(?P<directive>\w*+)[ \t]*+(?P<name>\w*+)"
    rb"(?:[^\n\\/\"]++|\\.|" + _COMMENT + b"|" + _STRING + rb'|[/"])*+'
    rb"|/\*.*?(?:\*/|\Z)|//(?:\\\n|[^\n]++|\n[ \t]*+//)*+"
    rb'|"(?<=R")(?P<raw>[^\s()"]{0,16})\(.*?(?:\)(?P=raw)"|\Z)|' + _STRING + b"|"
    rb"'(?<![0-9a-fA-F]')(?:[^'\\\n]|\\.){1,10}'",
    re.DOTALL,
)
_NEVER = re.compile(rb"#\s*(?:el)?if\s+0\s*(?:$|/[/*])")
_NEGATED = re.compile(rb"#\s*(?:ifndef|(?:el)?if\s*(?:!|1\b))").match
_USUALLY_SET = re.compile(rb"__(?:linux|unix|GNUC|GLIBC|STDC)").search
_MACRO_NAME = re.compile(rb"/\*.*|//.*|\b(?!defined\b)([A-Za-z_]\w*)")
_SPACE = re.compile(rb"\s*")


class Masked(NamedTuple):
    text: bytearray
    comments: list[Span]
    directives: list[tuple[int, bytes]]
    """Each `#include` and `#define`, with its position."""
    set_aside: list[tuple[int, bytes]]
    """Code that is hidden from the grammar, but whose calls and names still count."""
    optional: list[Span]
    """The outermost branches that need some macro to be set from outside, in order."""

    def is_optional(self, position: int) -> bool:
        index = bisect_left(self.optional, (position, 0))
        return index > 0 and position < self.optional[index - 1][1]


def blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = text[start:end].translate(_SPACES)


class _Branch(NamedTuple):
    opening: int
    start: int
    is_dead: bool
    holds: bool
    """In a build with no options set."""
    is_asked_for: bool
    """It holds only if a macro is defined from outside, as against by comparing numbers."""


def mask(source: bytes) -> Masked:
    """Without comments, the content of literals, directives, and branches that cannot coexist."""
    masked = Masked(bytearray(source), [], [], [], [])
    text = masked.text
    conditionals: list[list[_Branch]] = []
    defined: set[bytes] = set()
    for match in _HIDDEN.finditer(source):
        start, end = span = match.span()
        written = match[0]
        text[start:end] = written.translate(_SPACES)
        first = written[:1]
        if first == b"/":
            masked.comments.append(span)
        elif first != b"#":
            _leave_literal(text, start, is_raw=match["raw"] is not None)
        elif (directive := match["directive"]) in (b"include", b"include_next", b"define"):
            if not (conditionals and conditionals[-1][-1].is_dead):
                masked.directives.append((start, written))
                if not any(branches[-1].is_asked_for for branches in conditionals):
                    defined.add(match["name"])
        elif directive == b"endif" and conditionals:
            _choose_branches(masked, conditionals.pop(), span)
        elif directive and directive.startswith((b"if", b"el") if conditionals else b"if"):
            if directive.startswith(b"if"):
                conditionals.append([])
            is_dead = _NEVER.match(written) or (conditionals[1:] and conditionals[-2][-1].is_dead)
            tested = [name in defined for name in _MACRO_NAME.findall(written)[1:] if name]
            is_set = _USUALLY_SET(written) or (all if b"&&" in written else any)(tested)
            holds = directive == b"else" or bool(is_set) != bool(_NEGATED(written))
            is_asked_for = not holds and b"def" in written
            conditionals[-1].append(_Branch(start, end, bool(is_dead), holds, is_asked_for))
    return masked


def _leave_literal(text: bytearray, start: int, is_raw: bool) -> None:
    start -= is_raw
    if b"\n" in text[start : start + 2]:
        text[start] = ord("0")
    else:
        text[start : start + 2] = b'""'


def _choose_branches(masked: Masked, branches: list[_Branch], endif: Span) -> None:
    """All branches stay if each can follow the other; otherwise the first does."""
    text, optional = masked.text, masked.optional
    ends = [branch.opening for branch in branches[1:]] + [endif[0]]
    usual = next((branch for branch in branches if branch.holds), None)
    live = []
    for branch, end in zip(branches, ends, strict=True):
        if branch is not usual:
            inside = slice(
                bisect_left(optional, (branch.start, 0)), bisect_left(optional, (end, 0))
            )
            optional[inside] = [(branch.start, end)]
        if branch.is_dead:
            blank(text, branch.start, end)
        else:
            live.append((branch.start, end))
    if len(live) < 2:
        return
    space = _SPACE.match(text, endif[1])
    opens_body = space is not None and text.startswith(b"{", space.end())
    if not opens_body and all(_is_complete(text[start:end].strip()) for start, end in live):
        return
    for start, end in live[1:]:
        masked.set_aside.append((start, bytes(text[start:end])))
        blank(text, start, end)


def _is_complete(branch: bytearray) -> bool:
    return (
        branch.count(b"{") == branch.count(b"}")
        and branch.count(b"(") == branch.count(b")")
        and not branch.startswith(b"else")
        and (b";" in branch or b"}" in branch or branch[-1:] in b",:)")
    )
