"""Namespaces. A file alone decides the full name of what it mentions; the project, what that is.

Classes, functions and methods are declared in lower case, since PHP ignores their case.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ingest import facts as f
from ingest.facts import Expression
from ingest.languages.scripting import loading
from ingest.lookups import share_of
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import External, Value

if TYPE_CHECKING:
    from ingest.language import Operator

# The text is a full name; an operand is what to try if nothing has that name.
CLASS = f.FIRST_OWN_OPERATOR
FUNCTION = CLASS + 1
CONSTANT = CLASS + 2
USED = CLASS + 3  # full name; what it names. The target of a `use` line's edge.

SPACES = {CLASS: "@php classes", FUNCTION: "@php functions", CONSTANT: "@php constants"}
MEANINGS = {CLASS: f.AS_TYPE, FUNCTION: f.AS_CALLEE, CONSTANT: f.AS_VALUE}
ARRAY = "arrayobject"
"""The prelude class that also stands for plain arrays."""


def namespace_share(namespace: str) -> str:
    return f"php namespace {namespace.lower()}"


def key_of(operator: int, full_name: str) -> str:
    return full_name if operator == CONSTANT else full_name.lower()


class Names:
    """The namespace and the `use` lines that are in force."""

    def __init__(self, namespace: str = "") -> None:
        self.namespace = namespace
        self.aliases: dict[tuple[int, str], str] = {}

    def here(self, name: str) -> str:
        return f"{self.namespace}\\{name}" if self.namespace else name

    def candidates(self, operator: int, written: str) -> tuple[str, ...]:
        if written.startswith("\\"):
            return (written[1:],)
        head, slash, rest = written.partition("\\")
        if slash and head.lower() == "namespace":
            return (self.here(rest),)
        if alias := self.aliases.get((CLASS if slash else operator, head.lower())):
            return (alias + slash + rest,)
        if slash or operator == CLASS or not self.namespace:
            return (self.here(written),)
        return self.here(written), written


def _named(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    space, meaning, key = SPACES[e[0]], MEANINGS[e[0]], key_of(e[0], e[1])
    if declared := loading.declared_nearest(engine, file, space, key):
        return members.value_of(engine, declared, meaning)
    if len(e) > 2:
        return engine.refer(file, e[2])
    if "\\" not in key and (found := members.in_prelude(engine, file.language, key, meaning)):
        return found
    is_ambiguous = len(engine.providers(share_of(space, key))) > 1
    return None if is_ambiguous else External(e[1].replace("\\", "."))


def _used(engine: Engine, file: SourceFile, e: Expression) -> Value | None:
    named = engine.refer(file, e[2])
    if type(named) is not External:
        return named
    namespace = e[1].rpartition("\\")[0]
    if not namespace or any(engine.providers(namespace_share(n)) for n in (e[1], namespace)):
        return None
    return External(namespace)


OPERATORS: dict[int, Operator] = {CLASS: _named, FUNCTION: _named, CONSTANT: _named, USED: _used}
