"""Rewrites valid code that the grammars misread.

Every byte keeps its position, and names and strings are read from the original text, so a match
inside a string or a comment does no harm. Patterns start with a literal, which is fast to find.
"""

import re

_USING = re.compile(rb"using(?<![\w$.]using) (?=[\w$]+\s*(?:=|:|of ))")
_VARIANCE = rb"\s+(?=[A-Z_$][\w$]*\s*(?:[,>=]|extends\b))"
_BLANKED = [
    re.compile(pattern)
    for pattern in (
        rb"in(?<=[<,\s]in)(?:\s+out)?" + _VARIANCE,
        rb"out(?<=[<,\s]out)" + _VARIANCE,
        rb"type(?<=export type)(?= \*)",
        rb"override(?<=abstract override)(?= \w)",
        # The grammar reads `a - b!.c` as `(a - b)!.c`.
        rb"!(?<=[\w)\]]!)(?=[.\[(])",
    )
]
_MADE_NAMES = [
    re.compile(pattern)
    for pattern in (
        rb"import(?:(?<=typeof import)|(?=[^)]{0,200}\)\.[A-Z]))\(['\"][^'\"\n]*['\"]\)",
        rb"in(?<=\sin)(?=[\d_]|\??:)",
    )
]
_LEADING_ANGLE = re.compile(rb"<(?<=[ \t]<)(?=\s*(?:const )?[A-Z_]\w*\s*(?:[,=]|>\s*\(|extends\b))")
_ENDS_A_TYPE = re.compile(rb"[\w)\]}\"']|(?<!=)>")
_KEYWORDS_BEFORE_LAMBDAS = (b"return", b"async", b"new", b"default", b"yield", b"await")
_CLAUSE = re.compile(rb"port\s*\{[^{}]*\}")
_RESERVED = re.compile(
    rb"\b(break|case|catch|class|const|continue|debugger|delete|do|else|export|extends|false"
    rb"|finally|for|function|if|import|in|instanceof|new|null|return|super|switch|this|throw|true"
    rb"|try|typeof|var|void|while|with)\b"
)
_MAX_LOOK_BACK = 50_000
_MAX_SKIPPED_LINES = 100


def repaired_javascript(source: bytes) -> bytes:
    """Reserved words may be imported and exported."""
    source = _CLAUSE.sub(lambda clause: _RESERVED.sub(_plain_name, clause[0]), source)
    return bytes(_with_const_for_using(source))


def repaired(source: bytes) -> bytes:
    for pattern in _MADE_NAMES:
        source = pattern.sub(_plain_name, source)
    edited = _with_const_for_using(source)
    for pattern in _BLANKED:
        for match in pattern.finditer(source):
            is_variance = match[0].startswith((b"in", b"out"))
            if not is_variance or _starts_type_parameter(source, match.start()):
                edited[match.start() : match.end()] = re.sub(rb"\S", b" ", match[0])
    # A generic call signature on a new line is otherwise read as the last type's arguments.
    for match in _LEADING_ANGLE.finditer(source):
        end = _code_before(source, match.start())
        if (
            end
            and source.find(b"\n", end, match.start()) >= 0
            and _ENDS_A_TYPE.match(source, end - 1)
            and not source.endswith(_KEYWORDS_BEFORE_LAMBDAS, 0, end)
        ):
            edited[match.start() - 1] = ord(";")
    return bytes(edited)


def _plain_name(match: re.Match[bytes]) -> bytes:
    return b"_" * len(match[0])


def _with_const_for_using(source: bytes) -> bytearray:
    edited = bytearray(source)
    for match in _USING.finditer(source):
        is_awaited = source.endswith(b"await ", 0, match.start())
        keyword = b"const       " if is_awaited else b"const "
        edited[match.end() - len(keyword) : match.end()] = keyword
    return edited


def _starts_type_parameter(source: bytes, position: int) -> bool:
    return source.endswith((b"<", b","), 0, _code_before(source, position))


def _code_before(source: bytes, end: int) -> int:
    """Where the code before a position ends, with white space and comments skipped."""
    limit = max(0, end - _MAX_LOOK_BACK)
    for _ in range(_MAX_SKIPPED_LINES):
        line = source.rfind(b"\n", limit, max(limit, end)) + 1 or limit
        code = source[line : max(line, end)].rstrip()
        if code.endswith(b"*/"):
            end = source.rfind(b"/*", limit, end)
        elif not code or code.lstrip().startswith(b"//"):
            end = line - 1
        else:
            return line + len(code.partition(b" //")[0].rstrip())
    return 0
