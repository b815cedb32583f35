"""The names under which the walk records what resolution needs of C++, beyond those of C."""

from ingest.facts import SHARED
from ingest.languages.c.names import FIRST_CPP_FLAG, FIRST_CPP_OPERATOR

# Operators. The comment gives the text, then the operands.
POINTER = FIRST_CPP_OPERATOR  # ; what it points to
POINTEE = POINTER + 1  # "->", "*" or "[]"; a pointer, or an object with that operator
RUN = POINTER + 2  # how it is called; callee, *arguments. It gives the definition that runs.

# How something is called, if not by writing a call.
NAMED = "named"
DEFAULT_CONSTRUCTED = "default"
INITIALIZED = "initialized"

VIRTUAL = FIRST_CPP_FLAG
OVERRIDE = VIRTUAL * 2  # the word is written
CONST = VIRTUAL * 4

BUILT_IN = "built-in"
"""Every primitive type, since they convert to one another."""
CONSTRUCTOR = "<constructor>"
OUT_OF_LINE = f"{SHARED}cpp-members"
"""Members that are defined outside their class. Each has that class as its base."""


def member_key(class_symbol: str, name: str) -> str:
    """A member's name in `OUT_OF_LINE`, given its class's symbol or the space of its members."""
    return f"{class_symbol.rpartition('.')[2].partition('#')[0]}::{name}"
