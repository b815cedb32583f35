"""Users' text made safe to print on a terminal."""

import re

# Control characters other than newline and tab, and those that reorder a line's text.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """Spell out control characters, so that a name cannot drive the terminal."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """As `visible`, for a name that must also keep to its row."""
    return visible(text).replace("\n", "\\n").replace("\t", "\\t")
