"""Swift."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from ingest import facts as f
from ingest.language import Language
from ingest.languages.swift import modules, names, overloads
from ingest.languages.swift.definitions import SwiftWalker
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import SELF, Class, External, Function, Instance, Value, upper_bound

if TYPE_CHECKING:
    from ingest.language import Operator

_UNPARSED = re.compile(
    rb"^[ \t]*#(?:if|elseif|else|endif|error|warning)\b.*"
    rb"|\b(?:sending|consume|isolated) (?=[\w@(\[])"
    rb"|(?<=nonisolated)\(\w+\)|(?<=throws)\(\w+\)|~(?=Copyable|Escapable)",
    re.M,
)
_EMPTY_ATTRIBUTE = re.compile(rb"(@[A-Z]\w*)\(\)")
_MACRO_AS_DEFAULT = re.compile(rb"(?<== )#(?=_)")
_EMPTY_TUPLE = re.compile(rb"(?<=\w\()\(\)(?=\)(?! *->))|(?<=\w: )\(\)(?=[,)])")


class Swift(Language):
    name = "swift"
    walker = SwiftWalker
    library = Path(__file__).with_name("library")
    prelude = "prelude.swift"
    string_class = "String"
    overloads_inherit = True
    imports_follow_use = True
    operators: ClassVar[Mapping[int, "Operator"]] = {
        names.VISIBLE: lambda engine, file, e: modules.Visible(file, tuple(e[1].split())),
        names.CALLED_MEMBER: overloads.called_member,
        names.CALLED_NAME: overloads.called_name,
        names.CALLED_VALUE: overloads.called_value,
        names.PASSED: overloads.passed,
        names.IMPLIED: lambda engine, file, e: None,
    }

    def prepare(self, path: str, source: bytes) -> bytes:
        """Every branch of an `#if` is read."""
        source = _MACRO_AS_DEFAULT.sub(b"_", _EMPTY_ATTRIBUTE.sub(rb"\1  ", source))
        return _EMPTY_TUPLE.sub(b"_0", _UNPARSED.sub(lambda found: b" " * len(found[0]), source))

    def is_test(self, path: str) -> bool:
        return "Tests/" in path or super().is_test(path)

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        return modules.find_module(engine, file, specifier)

    def extension_space(self, entity: Entity) -> str | None:
        return names.EXTENSIONS

    def missing_name(self, engine: Engine, file: SourceFile, name: str) -> Value | None:
        """A type from outside. If the project extends it, the first extension stands in for it."""
        if not name.lstrip("_")[:1].isupper():
            return None
        for extension in engine.shared(names.EXTENSIONS, name):
            if extension.body.startswith(f"{name} "):
                return Class(Instance(extension))
        return External(name)

    def missing_member(
        self, engine: Engine, receiver: Value, name: str, meaning: int
    ) -> Value | None:
        """An optional is read as what it wraps, so that takes the optional's own methods."""
        if name not in ("map", "flatMap") or type(upper_bound(receiver)) is not Instance:
            return None
        optional = members.in_prelude(engine, self, "Wrapping", f.AS_TYPE)
        found = members.find_declared(engine, optional, name, meaning)
        return Function(found.entity, {SELF: receiver}) if type(found) is Function else None

    def overridden(
        self, engine: Engine, method: Entity, inherited: Sequence[Function]
    ) -> list[Entity]:
        alike = [
            one.entity for one in inherited if overloads.is_same_shape(engine, method, one.entity)
        ]
        return alike[:1]


LANGUAGE = Swift()
