"""Python."""

import builtins
import re
from collections.abc import Iterable
from pathlib import Path

from ingest import facts as f
from ingest.language import Language
from ingest.languages.python import modules
from ingest.languages.python.definitions import PythonWalker
from ingest.languages.python.operators import ASSIGNED, OPERATORS
from ingest.resolve import calls, entities, members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import External, Function, Instance, Value

_PACKAGED = re.compile(r"(src/)?(?!src/)\w+/test/\w+\.py$")
_BUILTINS = frozenset(dir(builtins))


class Python(Language):
    name = "python"
    walker = PythonWalker
    library = Path(__file__).with_name("library")
    prelude = "builtins.pyi"
    string_class = "str"
    tuple_class = "tuple"
    docstrings_in = ("block", "module")
    constructor = "__init__"
    call_member = "__call__"
    operators = OPERATORS
    passing_operators = (ASSIGNED,)

    def is_test(self, path: str) -> bool:
        # Inside a package, `test/` is often a product's own tooling, as `django.test` is.
        return super().is_test(path.replace("/test/", "/", 1) if _PACKAGED.match(path) else path)

    def is_script(self, source: bytes) -> bool:
        return super().is_script(source) or b"\nif __name__ ==" in source

    def manifest_shares(self, path: str, text: str) -> Iterable[str]:
        return modules.manifest_shares(path, text)

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        return modules.find_module(engine, file, specifier)

    def missing_name(self, engine: Engine, file: SourceFile, name: str) -> Value | None:
        return External(name) if name in _BUILTINS else None

    def variable_value(self, engine: Engine, entity: Entity, held: Value | None) -> Value | None:
        if not entity.space or entity.flags & f.FIELD or entity.file.in_library:
            return held
        if type(held) is Instance:
            getter = members.find_declared(engine, held, "__get__", f.AS_VALUE)
            if type(getter) is Function:
                return calls.result(engine, getter, calls.Site(entity.file, ()))
        return _enum_of(engine, entity) or held


def _enum_of(engine: Engine, member: Entity) -> Instance | None:
    if member.flags & (f.DECLARED | f.RECEIVER) or member.name.startswith("_"):
        return None
    space, _, name = member.space.rpartition(".")
    for owner in engine.declared(member.file, space, name):
        outside = entities.lineage(engine, owner).outside if owner.kind == f.CLASS else None
        if outside and outside.name.startswith("enum."):
            return Instance(owner)
    return None


LANGUAGE = Python()
