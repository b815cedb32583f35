"""The names under which the walk records what resolution needs of Go."""

from ingest.facts import FIRST_OWN_OPERATOR, SHARED

# Operators. The comment gives the text, then the operands.
OWN_PART = FIRST_OWN_OPERATOR  # a package's space, of which only this file's names count
CONTAINER = OWN_PART + 1  # "[]", "map" or "chan"; key, element
INDEX = OWN_PART + 2  # ; container or something generic, *indices or type arguments
RANGE = OWN_PART + 3  # "0" or "1", for the loop's first or second variable; what is ranged over
FIELD_KEY = OWN_PART + 4  # name; the literal's type, what the name means if that is no struct
TYPE_PARAMETER = OWN_PART + 5  # position; a generic type
REASSIGNED = OWN_PART + 6  # ; what a variable held, what it is given
RESULT = OWN_PART + 7  # ; call
WHOLE_PACKAGE = OWN_PART + 8  # import path
PACKAGE = OWN_PART + 9  # its space

# Declarations that no identifier can name.
PACKAGE_NAME = "<package>"
BUILD_CONSTRAINT = "<build>"
UNNAMED_IMPORTS = "<imports>"
DOT_IMPORTS = "<dot imports>"
EMBEDDED = "<embedded>"
UNDERLYING = "<underlying>"

INTERFACES = f"{SHARED}go-interfaces"
"""Every interface, under one thing that a type must have to satisfy it."""


def package_space(folder: str) -> str:
    """Also the key that an importable package's files share."""
    return f"{SHARED}go:{folder}"


def method_space(package: str, type_name: str) -> str:
    """Each file's space for a type's methods, and the key that those files share."""
    return f"methods {package} {type_name}"


def method_key(name: str, parameter_count: int) -> str:
    return f"{name}/{parameter_count}"
