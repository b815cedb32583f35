"""Lua."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from ingest.language import Language
from ingest.languages.lua import tables
from ingest.languages.lua.definitions import LuaWalker
from ingest.languages.scripting import loading
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import External, Value

if TYPE_CHECKING:
    from ingest.language import Operator

_SEARCHED = re.compile(r"(.*/)?(lua|src|lib|lualib|vendor)/")


class Lua(Language):
    name = "lua"
    walker = LuaWalker
    operators: ClassVar[Mapping[int, "Operator"]] = tables.OPERATORS

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        if specifier.endswith(".lua"):
            path = loading.under_unknown_root(engine, file.path, specifier)
            return loading.module_at(engine, path)
        home = _SEARCHED.match(file.path)

        def is_root(folder: str) -> bool:
            # Below a usual root, a folder is part of a module's name and not a root itself.
            is_above = file.path.startswith(folder) and not (home and len(folder) > home.end())
            return is_above or _SEARCHED.fullmatch(folder) is not None

        stem = specifier.replace(".", "/")
        for ending in (f"{stem}.lua", f"{stem}/init.lua"):
            if path := loading.under_root(engine, file.path, ending, is_root):
                return loading.module_at(engine, path)
        return External(specifier)

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        tables.add_inheritance(engine, file, output)


LANGUAGE = Lua()
