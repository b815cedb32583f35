"""Finding a name in a namespace, the standard one included."""

from __future__ import annotations

from ingest import facts as f
from ingest.languages.c import includes, linking
from ingest.languages.c.names import GLOBAL, name_share
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import External, Value, alternatives

_STANDARD = "std"


class Standard(External, frozen=True):
    """`std`, whose containers and pointers are outlined in `library/`."""

    outline: SourceFile | None = None

    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        return members.in_space(engine, self.outline, f"{GLOBAL}{_STANDARD}::", name, meaning)


class Namespace(linking.Namespace, frozen=True):
    def find(self, engine: Engine, name: str, meaning: int) -> Value | None:
        if found := self._own(engine, name, meaning):
            return found
        key = ("cpp using", self.file, self.space)
        for used in engine.remember(key, self._used, engine) or ():
            if type(used) is Namespace:
                found = Namespace(self.file, used.space)._own(engine, name, meaning)
            else:
                found = used.find(engine, name, meaning)
            if found:
                return found
        return None

    def _own(self, engine: Engine, name: str, meaning: int) -> Value | None:
        file, space = self.file, self.space
        if name == _STANDARD and space == GLOBAL:
            return Standard(name, outline=engine.library_file(file.language, "std.hpp"))
        if found := linking.visible(engine, file, space, name, meaning):
            return linking.overloads(engine, file, space, name, found)
        inner = f"{space}{name}::"
        is_namespace = meaning & f.AS_TYPE and engine.providers(name_share(inner, ""))
        return Namespace(file, inner) if is_namespace else None

    def _used(self, engine: Engine) -> list[Value]:
        """The namespaces that `using namespace` in the file's headers adds to this one."""
        found: list[Value] = []
        for path in engine.providers(name_share(self.space, f.WILDCARD)):
            if path != self.file.path and path in includes.reach(engine, self.file).headers:
                header = engine.file(path)
                declared = engine.declared(header, self.space, f.WILDCARD) if header else ()
                found += alternatives(members.value_of(engine, declared, f.AS_TYPE))
        return found
