"""The names under which the walk records what resolution needs of C and C++."""

from ingest.facts import FIRST_OWN_FLAG, FIRST_OWN_OPERATOR

NAMESPACE = FIRST_OWN_OPERATOR  # its space, as this file sees it
FIRST_CPP_OPERATOR = NAMESPACE + 1

MACRO = FIRST_OWN_FLAG
OVERLOADABLE = MACRO * 2
USUAL = MACRO * 4  # defined in a build with no options set
FIRST_CPP_FLAG = MACRO * 8

GLOBAL = "::"
"""The space of a file's top-level names. That of namespace `a::b` is `::a::b::`."""
INCLUDES = "<includes>"

_HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".ipp")


def is_header(path: str) -> bool:
    return path.endswith(_HEADER_SUFFIXES)


def name_share(space: str, name: str) -> str:
    """Given by the files that define a name which others can use. With no name, by all that
    open the namespace."""
    return f"c{space}{name}"


def prototype_share(name: str) -> str:
    return f"c-prototype {name}"


def type_share(space: str, name: str) -> str:
    """Given by a source file for its own types, which its header may declare ahead."""
    return f"c-type{space}{name}"


def file_share(path: str) -> str:
    return f"c-file {path.rpartition('/')[2]}"
