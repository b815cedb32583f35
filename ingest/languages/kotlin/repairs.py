"""Valid Kotlin that the grammar rejects, rewritten at the same length to something it takes."""

import re

_DISTANT_CONSTRUCTOR = re.compile(
    rb"(class \w++(?:<[^\n{]*>)?\n)"
    rb"((?:\s*+(?:[@*/][^\n]*+\n))*+"
    rb"\s*+(?:(?:@\w+|public|internal|protected|private) )*constructor)"
)
_VISIBLE = re.compile(rb"\S")

# Names are read from the unchanged source, so a changed letter is never seen.
_REPLACEMENTS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rb"0b(?=[01])", b"0x"),
        (rb"in(?<=  in)(?= [^\n]*->)", b"  "),  # A range among the conditions of `when`.
        (rb"in(?<=\sin)(?=[\d_])", b"iN"),
        (rb"open(?=[(.]| =)", b"opeN"),
        (rb"annotation(?=[(.]| =)", b"annotatioN"),
        (rb"\.\.<", b".. "),
        (rb"<\*>(?=::)", b"   "),
        (rb"as(?<=  as)(?= \w+\n)", b"?:"),  # A cast on a line of its own.
        (rb",(?=\s*->)", b" "),
    )
]


def repaired(source: bytes) -> bytes:
    source = _DISTANT_CONSTRUCTOR.sub(lambda found: found[1] + _VISIBLE.sub(b" ", found[2]), source)
    for pattern, replacement in _REPLACEMENTS:
        source = pattern.sub(replacement, source)
    return source
