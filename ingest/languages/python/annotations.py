"""Python annotations to expressions. They are read as text, since any part can be quoted."""

import re
from collections.abc import Callable

from ingest import facts as f
from ingest.builder import FactsBuilder
from ingest.facts import UNKNOWN

_TOKEN = re.compile(r"#[^\n]*|\w+(?:\.\w+)*|[\[\](),|]")
_TRANSPARENT = frozenset(
    {"Optional", "Union", "ClassVar", "Final", "Required", "NotRequired", "InitVar", "ReadOnly"}
)
_EMPTY = frozenset({"None", "Any", "object", "NoReturn", "Never", "TypeAlias", *_TRANSPARENT})


class AnnotationReader:
    def __init__(
        self, facts: FactsBuilder, lookup: Callable[[str], int], text: str, line: int
    ) -> None:
        self._facts = facts
        self._lookup = lookup
        self._line = line
        self._tokens = [t for t in reversed(_TOKEN.findall(text)) if not t.startswith("#")]
        self._ended_in_ellipsis = False
        """Whether the last list of arguments was like `[int, ...]`."""

    def read(self) -> int:
        members = [self._term()]
        while self._takes("|"):
            members.append(self._term())
        return self._facts.union(members)

    def _takes(self, token: str) -> bool:
        return bool(self._tokens and self._tokens[-1] == token and self._tokens.pop())

    def _term(self) -> int:
        facts = self._facts
        if self._takes("["):
            return facts.add((f.TUPLE, "", *self._arguments("]")))
        if self._takes("("):
            return facts.union(self._arguments(")"))
        if not self._tokens or self._tokens[-1] in "]),|":
            return UNKNOWN
        dotted = self._tokens.pop()
        last = dotted.rpartition(".")[2]
        if self._takes("("):
            return self._skip()
        if self._takes("["):
            return self._subscripted(dotted, last)
        if last == "Self":
            return facts.self_type(UNKNOWN)
        return UNKNOWN if last in _EMPTY else facts.instance(self._named(dotted))

    def _subscripted(self, dotted: str, last: str) -> int:
        facts = self._facts
        if last == "Literal":
            return self._skip()
        if last == "Annotated":
            annotated = self.read()
            self._skip()
            return annotated
        arguments = self._arguments("]")
        if last in _TRANSPARENT:
            return facts.union(arguments)
        if last in ("Type", "type"):
            return facts.add((f.CLASS_OF, "", facts.union(arguments)))
        if last in ("TypeGuard", "TypeIs"):
            return facts.add((f.GUARD, "", facts.union(arguments)))
        if last == "Callable" and len(arguments) == 2:
            operator, _, *parameters = facts.expressions[arguments[0]]
            known = parameters if operator == f.TUPLE else ()
            return facts.add((f.SIGNATURE, "", arguments[1], *known))
        if last in ("Tuple", "tuple") and not self._ended_in_ellipsis:
            return facts.add((f.TUPLE, "", *arguments))
        return facts.instance(self._named(dotted), *arguments)

    def _arguments(self, closer: str) -> list[int]:
        arguments = []
        empty = False
        while self._tokens:
            # `...` is no token, so it reads as an empty argument.
            empty = self._tokens[-1] == closer
            if not empty:
                arguments.append(self.read())
            if not self._takes(","):
                break
        if not self._takes(closer):
            self._skip()
        self._ended_in_ellipsis = empty and len(arguments) == 1
        return arguments

    def _skip(self) -> int:
        """Pass the rest of the open bracket."""
        depth = 1
        while depth and self._tokens:
            token = self._tokens.pop()
            depth += (token in "[(") - (token in "])")
        return UNKNOWN

    def _named(self, dotted: str) -> int:
        first, *rest = dotted.split(".")
        named = self._lookup(first)
        for name in rest:
            named = self._facts.member(named, name)
        return self._facts.use(f.REFERENCES, named, self._line)
