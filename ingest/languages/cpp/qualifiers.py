"""Which qualifiers of a definition such as `a::b::f` are namespaces, which its id leaves out.

An id rests on its file alone, so a namespace that only a header declares is told by custom: it is
in lower case, and the file does nothing with it that only a class allows.
"""

import re

from ingest.languages.c.heads import PARENTHESES

_AS_TYPE = rb"(?:class|struct)\s+NAME\b(?!\s*::)|\bNAME(?:\s*(?:[&*]|<(?!<))|\s+[A-Za-z_])"
_SPECIAL_MEMBER = rb"\bNAME::(?:~|NAME\b|operator\s*(?:=(?!=)|\[|\(\s*\)\s*\(|->))"
_METHOD = rb"\bNAME::\w+\s*%b\s*(?:const\b|\{[^}]*\bthis\b)" % PARENTHESES
_AS_CLASS = b"|".join((_AS_TYPE, _SPECIAL_MEMBER, _METHOD))


class QualifierKinds:
    def __init__(self, text: bytes) -> None:
        self.namespaces: set[str] = set()
        """Those that the file opens or uses."""
        self._text = text
        self._used_as_class: dict[str, bool] = {}

    def count_namespaces(self, qualifiers: list[str], around: str) -> int:
        """How many lead the list. `around` is the space of the namespace that it is written in."""
        for position, name in enumerate(qualifiers):
            # A class may be named like the namespace that it is in.
            is_certain = name in self.namespaces and f"::{name}::" not in around
            is_likely = name in self.namespaces or name[:1].islower()
            if not is_certain and (not is_likely or self._is_used_as_class(name)):
                return position
            around += f"{name}::"
        return len(qualifiers)

    def _is_used_as_class(self, name: str) -> bool:
        if name not in self._used_as_class:
            pattern = _AS_CLASS.replace(b"NAME", re.escape(name.encode()))
            self._used_as_class[name] = re.search(pattern, self._text) is not None
        return self._used_as_class[name]
