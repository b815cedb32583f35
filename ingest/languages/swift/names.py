"""The operators and spaces that Swift adds to the common facts."""

from collections.abc import Iterable

from ingest import facts as f

# Operators. The comment gives the text, then the operands.
VISIBLE = f.FIRST_OWN_OPERATOR  # the modules that the file imports, with spaces between
CALLED_MEMBER = VISIBLE + 1  # name; receiver, *arguments
CALLED_NAME = VISIBLE + 2  # name; scope, *arguments
CALLED_VALUE = VISIBLE + 3  # ; a type or a closure, *arguments
PASSED = VISIBLE + 4  # ; a name or member as a value, the same as a function
IMPLIED = VISIBLE + 5  # the name in an argument `.name`, before its type is known

TOP_LEVEL = "@swift"
"""One space for all modules, since a file's facts cannot tell which module it is in."""
EXTENSIONS = "@swift extensions"
REEXPORTS = "@swift reexports"
TARGETS = "targets"
"""In a Package.swift: the name of each target, whose value is its folder."""

INITIALIZER = "init"

# A function's `body` spells its parameters, as in "_ to= done{", and so keeps overloads apart.
UNLABELLED = "_"
OPTIONAL = "="
REPEATED = "*"
CLOSURE = "{"


def spelling(parameters: Iterable[str]) -> str:
    """It starts with a word of its own, since an empty `body` means that there is none."""
    return " ".join(["(", *parameters])


def target_share(module: str) -> str:
    return f"swift target {module}"
