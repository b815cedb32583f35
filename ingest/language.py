"""All that the engine asks of a language. The defaults suit most."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from ingest.facts import Expression
    from ingest.resolve.engine import Engine
    from ingest.resolve.files import Entity, SourceFile
    from ingest.resolve.output import Output
    from ingest.resolve.values import Function, Instance, Value
    from ingest.walker import Walker

    Operator = Callable[[Engine, SourceFile, Expression], Value | None]

_TEST_PATH = re.compile(
    r"(^|/)(tests?|__tests__|spec|testdata)/"
    r"|(^|/)(test_[^/]*|conftest\.py|tests?\.\w+)$"
    r"|([._](test|spec)|[a-z]Tests?)\.\w+$"
)


class Language:
    """Hooks that take an `engine` must learn of other files only through it, so that it is
    recorded, and must cache only with `engine.remember`."""

    name: str
    walker: type[Walker]

    library: Path | None = None
    """Outlines of the standard library, written in the language. They give types, not nodes."""
    prelude: str = ""
    """The file in `library` whose top-level names are visible everywhere."""
    string_class = ""
    tuple_class = ""
    """Prelude classes: that of a STRING, and the one-argument class behind a TUPLE."""
    docstrings_in: tuple[str, ...] = ()
    """Node types in which a bare string is a comment."""

    constructor = "<new>"
    call_member = "<call>"
    """The members that calling a class and calling an instance run."""
    overloads_inherit = False
    """Whether a method leaves its bases' methods of the same name callable."""
    separates_statics = False
    """Whether an instance lacks its class's static members, and the class lacks the others."""
    checks_argument_count = False
    """Whether a call that no known overload takes must be of one that is not known."""
    imports_follow_use = False
    """Whether using a name from a shared space makes an `imports` edge to its file."""
    calling_a_type_converts = False
    """Whether `T(x)` only refers to `T`, and runs nothing."""
    operators: ClassVar[Mapping[int, Operator]] = {}
    passing_operators: tuple[int, ...] = ()
    """Own operators that stand for their last operand, when asking where an object was made."""

    # Reading one file.

    def grammar_name(self, path: str, source: bytes) -> str:
        return self.name

    def prepare(self, path: str, source: bytes) -> bytes:
        """Blank out what the grammar cannot parse. Every byte must keep its position."""
        return source

    def reader_of(self, path: str, source: bytes) -> Language:
        """Another language, for a suffix that two share."""
        return self

    def is_test(self, path: str) -> bool:
        return _TEST_PATH.search(path) is not None

    def is_script(self, source: bytes) -> bool:
        """Whether a file says that it is to be run."""
        return source.startswith(b"#!/")

    def manifest_shares(self, path: str, text: str) -> Iterable[str]:
        """Keys under which others find this manifest. Raise ValueError if it is malformed."""
        return ()

    # Resolving.

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        """What an IMPORT gives: usually a `Space`, or an `External`."""
        return None

    def missing_name(self, engine: Engine, file: SourceFile, name: str) -> Value | None:
        """A name that no scope declares: an `External` if it is the language's own."""
        return None

    def missing_member(
        self, engine: Engine, receiver: Value, name: str, meaning: int
    ) -> Value | None:
        """A member that the receiver's class, bases and extensions lack."""
        return None

    def extension_space(self, entity: Entity) -> str | None:
        """The shared space whose EXTENSIONs, named as this class is, can add to it."""
        return None

    def variable_value(self, engine: Engine, entity: Entity, held: Value | None) -> Value | None:
        """What reading a variable gives, if not what it holds."""
        return held

    def callable_member(self, engine: Engine, instance: Instance) -> str:
        """The member that a lambda stands for where this type is expected."""
        return self.call_member

    def supertypes(self, engine: Engine, entity: Entity) -> list[Instance]:
        """The targets of the `inherits` edges of a class or an extension."""
        return engine.bases(entity)

    def overridden(
        self, engine: Engine, method: Entity, inherited: Sequence[Function]
    ) -> list[Entity]:
        """Which of the inherited methods of its name, nearest first, a method overrides."""
        found = [function.entity for function in inherited]
        if self.overloads_inherit:
            found = [entity for entity in found if _arities(entity) & _arities(method)]
        return found[:1]

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        """Add edges that no use and no base gives."""


def _arities(function: Entity) -> set[int]:
    return {len(declaration.parameters) for declaration in function.declarations}
