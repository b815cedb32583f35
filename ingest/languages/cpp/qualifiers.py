"""Which qualifiers of a definition such as `a::b::f` are namespaces, which its id leaves out.

An id rests on its file alone, so a namespace that only a header declares is told by custom: it is
in lower case, and the file does nothing with it that only a class allows.
"""

import re
from functools import cached_property

from ingest.languages.c.heads import PARENTHESES

_AS_TYPE = rb"\s*(?:[&*]|<(?!<))|\s+[A-Za-z_]"
_SPECIAL_MEMBER = rb"::(?:~|\2\b|operator\s*(?:=(?!=)|\[|\(\s*\)\s*\(|->))"
_METHOD = rb"::\w+\s*%b\s*(?:const\b|\{[^{}]*\bthis\b)" % PARENTHESES
_USE_AS_CLASS = rb"\b(?:class|struct)\s+(\w++)(?!\s*::)|\b(\w++)(?=%b|%b|%b)" % (
    _AS_TYPE,
    _SPECIAL_MEMBER,
    _METHOD,
)


class QualifierKinds:
    def __init__(self, text: bytes) -> None:
        self.namespaces: set[str] = set()
        """Those that the file opens or uses."""
        self._text = text

    def count_namespaces(self, qualifiers: list[str], around: str) -> int:
        """How many lead the list. `around` is the space of the namespace that it is written in."""
        for position, name in enumerate(qualifiers):
            # A class may be named like the namespace that it is in.
            is_certain = name in self.namespaces and f"::{name}::" not in around
            is_likely = name in self.namespaces or name[:1].islower()
            if not is_certain and (not is_likely or name.encode() in self._used_as_classes):
                return position
            around += f"{name}::"
        return len(qualifiers)

    @cached_property
    def _used_as_classes(self) -> set[bytes]:
        return {declared or used for declared, used in re.findall(_USE_AS_CLASS, self._text)}
