"""Rewrites valid code that the grammar misreads. Every byte keeps its position."""

import re

_VARIANCE = re.compile(rb"[<,]\s*((?:in\s+out|in|out)\s+)(?=[A-Z_]\w*\s*(?:[,>=]|extends\b))")
_TYPE_STAR = re.compile(rb"export (type) \*")
_OVERRIDE = re.compile(rb"abstract (override) ")
# The grammar reads `a - b!.c` as `(a - b)!.c`.
_NON_NULL = re.compile(rb"(!)(?<=[\w)\]]!)[.\[(]")
_LEADING_ANGLE = re.compile(rb"\n[ \t]+<(?=\s*(?:const )?[A-Z_]\w*\s*(?:[,=]|>\s*\(|extends\b))")
_ENDS_A_TYPE = re.compile(rb"[\w)\]}\"']|(?<!=)>")
_KEYWORD_BEFORE = re.compile(rb"\b(return|async|new|default|yield|await)$")


_IMPORT_TYPE = re.compile(
    rb"import(?:(?<=typeof import)|(?=[^)]{0,200}\)\.[A-Z]))\(['\"][^'\"\n]*['\"]\)"
)
_CLAUSE = re.compile(rb"port\s*\{[^{}]*\}")
_RESERVED = re.compile(
    rb"\b(break|case|catch|class|const|continue|debugger|delete|do|else|export|extends|false|finally"
    rb"|for|function|if|import|in|instanceof|new|null|return|super|switch|this|throw|true|try"
    rb"|typeof|var|void|while|with)\b"
)


def repaired_javascript(source: bytes) -> bytes:
    """Reserved words may be imported and exported. Names are read from the original text."""
    return _CLAUSE.sub(lambda clause: _RESERVED.sub(_identifier, clause[0]), source)


def _identifier(match: re.Match[bytes]) -> bytes:
    return b"_" * len(match[0])


def repaired(source: bytes) -> bytes:
    edited = bytearray(_IMPORT_TYPE.sub(_identifier, source))
    for pattern in (_VARIANCE, _TYPE_STAR, _OVERRIDE, _NON_NULL):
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
