"""Characters that a format cannot hold, or that a terminal would obey, spelled as `\\uXXXX`."""

import re

_UNWRITABLE = r"\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff"
# Text that already looks like an escape is escaped too, so two ids never become one.
_LOOKALIKE = r"\\(?=u[0-9a-f]{4})"
_IN_DATA = re.compile(rf"[{_UNWRITABLE}]|{_LOOKALIKE}")
_IN_LINE = re.compile(rf"[{_UNWRITABLE}\t\n\r\u2028\u2029]|{_LOOKALIKE}")


def printable(text: str) -> str:
    """The text with its tabs and line ends, but no other control character."""
    return _IN_DATA.sub(_spell, text)


def printable_line(text: str) -> str:
    """The text with no control character at all."""
    return _IN_LINE.sub(_spell, text)


def _spell(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"
