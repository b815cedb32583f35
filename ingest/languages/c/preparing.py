"""Turns source that is full of macros into text that the grammar can parse."""

import re
from functools import lru_cache
from typing import NamedTuple

from ingest.languages.c.heads import PARENTHESES, Head, Opens
from ingest.languages.c.masking import Masked, blank, mask

_MAX_HEAD_BYTES = 100_000
_TABLE_BYTES = 200

_HEAD = re.compile(rb"\s*+((?:[^{}();]++|%b|[()])*+)([{};])" % PARENTHESES)
_TYPE_AND_NAME = (
    rb"(?:(?:static|extern|inline|const|struct|enum|unsigned)\s++)*+"
    rb"\w++[\s*]++(?!operator\b)[a-z]\w*+\s*+"
)
_PLAIN_PARAMETERS = rb"\((?:[^()A-Z]++|[A-Z](?![A-Z]))*+\)"
_PLAIN_HEADS = {
    True: re.compile(rb"%b%b\s*+" % (_TYPE_AND_NAME, _PLAIN_PARAMETERS)).fullmatch,
    False: re.compile(
        rb"%b(?:\[[^\]]*+\]|:\s*\d+|%b)?\s*+" % (_TYPE_AND_NAME, _PLAIN_PARAMETERS)
    ).fullmatch,
}
"""Most heads need no repair. The key is whether a body follows."""
_BRACE = re.compile(rb"[{}]")
_LOWER_CASE_NAME = re.compile(rb"[a-z](?<![\w.][a-z])|[A-Z](?<!\w[A-Z])[A-Z\d_]*+[a-z]")
_ANNOTATION = re.compile(
    rb"__(?<!\w__)(?:user|iomem|force|rcu|percpu|bitwise|restrict(?:__)?|(?:maybe_|always_)?unused)"
    rb"\b(?!\s*\()"
)
"""Those of kernels and system libraries, which stand anywhere in a type."""
_STAND_IN = b"T f()"


class Prepared(NamedTuple):
    text: bytes
    masked: Masked
    macro_functions: dict[int, str]
    """Where a macro such as `TEST(Cart, Adds)` stands for a function's head, and its text."""


class _Block(NamedTuple):
    record: bytes | None
    is_typedef: bool = False


@lru_cache(maxsize=1)
def prepare(source: bytes) -> Prepared:
    """Cached, since the parse and the walk of a file both need it."""
    masked = mask(source)
    for annotation in list(_ANNOTATION.finditer(masked.text)):
        blank(masked.text, *annotation.span())
    macro_functions = _repair_declarations(masked, source)
    return Prepared(bytes(masked.text), masked, macro_functions)


def _repair_declarations(masked: Masked, source: bytes) -> dict[int, str]:
    text = masked.text
    macro_functions = {}
    blocks = [_Block(None)]
    closed: _Block | None = None
    position = 0
    while match := _HEAD.match(text, position):
        (start, end), position = match.span(1), match.end()
        has_body, closes = match[2] == b"{", match[2] == b"}"
        opens, opened = Opens.BODY, _Block(None)
        if text.startswith((b",", b")"), start):
            pass  # The rest of a constructor's member initializers, or of a variable's.
        elif closes:
            blank(text, start, end)
        elif 0 < end - start < _MAX_HEAD_BYTES and (
            closed or not _PLAIN_HEADS[has_body](text, start, end)
        ):
            head = Head(masked, start, end, blocks[-1].record)
            if closed is not None and closed.record is not None:
                head.repair_after_record(closed.is_typedef)
            else:
                opens = head.repair(has_body)
                if not has_body and text[start:end].isspace():
                    blank(text, end, position)
            opened = _Block(None if opens is Opens.NAMESPACE else head.name, head.is_typedef)
            if opens is Opens.MACRO_BODY and _stand_in(text, head.start, end):
                macro_functions[head.start] = source[head.start : end].decode(errors="replace")
        closed = blocks.pop() if closes and len(blocks) > 1 else None
        if has_body and opens in (Opens.NAMESPACE, Opens.RECORD):
            blocks.append(opened)
        elif has_body:
            body, position = position, _past_block(text, position)
            closed = opened if opens is Opens.ENUM else None
            is_table = opens is Opens.INITIALIZER and position - body > _TABLE_BYTES
            if closed or (is_table and not _LOWER_CASE_NAME.search(text, body, position)):
                blank(text, body, position - 1)
    last = Head(masked, position, min(len(text), position + _MAX_HEAD_BYTES), None)
    last.repair(has_body=False)
    return macro_functions


def _stand_in(text: bytearray, start: int, end: int) -> bool:
    fits = end - start >= len(_STAND_IN) and b"\n" not in text[start : start + len(_STAND_IN)]
    if fits:
        blank(text, start, end)
        text[start : start + len(_STAND_IN)] = _STAND_IN
    return fits


def _past_block(text: bytearray, position: int) -> int:
    depth = 1
    for brace in _BRACE.finditer(text, position):
        depth += 1 if brace[0] == b"{" else -1
        if not depth:
            return brace.end()
    return len(text)
