"""Kotlin."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from ingest import facts as f
from ingest.languages.java.peer import JavaPeer
from ingest.languages.kotlin import receivers
from ingest.languages.kotlin.definitions import KotlinWalker
from ingest.languages.kotlin.repairs import repaired
from ingest.languages.nominal.vocabulary import COMPANION
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.values import Class, Instance, Returning, Slot, Value, upper_bound

if TYPE_CHECKING:
    from ingest.language import Operator

_ACCESSOR = re.compile(r"[gs]et([A-Z])(\w*)")


class Kotlin(JavaPeer):
    name = "kotlin"
    walker = KotlinWalker
    library = Path(__file__).with_name("library")
    prelude = "kotlin.kt"
    call_member = "invoke"
    operators: ClassVar[Mapping[int, "Operator"]] = {**JavaPeer.operators, **receivers.OPERATORS}
    universal_methods = frozenset(("equals", "hashCode", "toString"))

    def prepare(self, path: str, source: bytes) -> bytes:
        return repaired(source)

    def getter_name(self, holder: Value, name: str) -> str:
        if type(upper_bound(holder)) is not Instance or not name[:1].islower():
            return ""
        is_test = name.startswith("is") and name[2:3].isupper()
        return name if is_test else f"get{name[0].upper()}{name[1:]}"

    def missing_member(
        self, engine: Engine, receiver: Value, name: str, meaning: int
    ) -> Value | None:
        if name == COMPANION or meaning == f.AS_TYPE:
            return None
        if name == self.call_member and type(receiver) is not Class:
            return None  # A companion's `invoke` makes the class callable, not its instances.
        if name == "INSTANCE":
            return receiver
        companion = engine.read(members.find_declared(engine, receiver, COMPANION, f.AS_VALUE))
        # A companion may extend its own class, and so inherit itself.
        found = companion != receiver and members.find_declared(engine, companion, name, meaning)
        if not found and meaning == f.AS_CALLEE:
            found = _accessor(engine, receiver, name)
        return found or super().missing_member(engine, receiver, name, meaning)


def _accessor(engine: Engine, receiver: Value, name: str) -> Value | None:
    """A property, as Java calls it."""
    parts = _ACCESSOR.fullmatch(name)
    held = parts and members.find_declared(
        engine, receiver, parts[1].lower() + parts[2], f.AS_VALUE
    )
    return Returning(held, engine.read(held)) if type(held) is Slot else None


LANGUAGE = Kotlin()
