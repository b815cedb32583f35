"""Rewrites valid TypeScript that the grammar misreads. Every byte keeps its position."""

import re

_VARIANCE = re.compile(rb"[<,]\s*((?:in\s+out|in|out)\s+)(?=[A-Z_]\w*\s*(?:[,>=]|extends\b))")
_TYPE_STAR = re.compile(rb"export (type) \*")
_LEADING_ANGLE = re.compile(rb"\n[ \t]+<(?=\s*(?:const )?[A-Z_]\w*\s*(?:[,=]|>\s*\(|extends\b))")
_ENDS_A_TYPE = re.compile(rb"[\w)\]}\"']|(?<!=)>")
_KEYWORD_BEFORE = re.compile(rb"\b(return|async|new|default|yield|await)$")


def repaired(source: bytes) -> bytes:
    edited = bytearray(source)
    for pattern in (_VARIANCE, _TYPE_STAR):
        for match in pattern.finditer(source):
            edited[match.start(1) : match.end(1)] = re.sub(rb"\S", b" ", match[1])
    # A generic call signature on a new line is otherwise read as the last type's arguments.
    for match in _LEADING_ANGLE.finditer(source):
        end = _code_before(source, match.start())
        if (
            end
            and _ENDS_A_TYPE.match(source, end - 1)
            and not _KEYWORD_BEFORE.search(source, max(0, end - 8), end)
        ):
            edited[match.end() - 2] = ord(";")
    return bytes(edited)


def _code_before(source: bytes, end: int) -> int:
    """Where the code before a position ends, with white space and comments skipped."""
    while end > 0:
        line = source.rfind(b"\n", 0, end) + 1
        code = source[line:end].rstrip()
        if code.endswith(b"*/"):
            end = source.rfind(b"/*", 0, end)
        elif not code or code.lstrip().startswith(b"//"):
            end = line - 1
        else:
            return line + len(code.partition(b" //")[0].rstrip())
    return 0
