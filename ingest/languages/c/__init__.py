"""C."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from ingest import catalog
from ingest import facts as f
from ingest.language import Language
from ingest.languages.c import includes, names
from ingest.languages.c.definitions import CWalker
from ingest.languages.c.linking import Namespace
from ingest.languages.c.preparing import prepare
from ingest.resolve import targets
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import External, Value

if TYPE_CHECKING:
    from ingest.language import Operator

_CPP_ONLY = re.compile(
    rb"\n[ \t]*+(?:namespace\b[\s\w:]*+\{|class\s[\s\w]*+[:{;]|template\s*<|using\s[\s\w]*+[=:;]"
    rb"|virtual\s+[\w~]|(?:public|private|protected)\s*:)"
)
_QUALIFIED_NAME = re.compile(rb"::(?<=\w::)[A-Za-z_]")


class C(Language):
    name = "c"
    walker: type[CWalker] = CWalker
    operators: ClassVar[Mapping[int, "Operator"]] = {
        names.NAMESPACE: lambda engine, file, e: Namespace(file, e[1])
    }

    def prepare(self, path: str, source: bytes) -> bytes:
        return prepare(source).text

    def reader_of(self, path: str, source: bytes) -> Language:
        if not path.endswith(".h"):
            return self
        text = b"\n" + prepare(source).text
        is_cpp = _CPP_ONLY.search(text) or _QUALIFIED_NAME.search(text)
        return catalog.language("cpp") if is_cpp else self

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        return includes.find_module(engine, file, specifier)

    def missing_name(self, engine: Engine, file: SourceFile, name: str) -> Value | None:
        return None if engine.providers(names.name_share(names.GLOBAL, name)) else External(name)

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        """What a macro's body calls depends on where it is expanded, so it is only possible."""
        for macro, kind, position, line in output.body.uses:
            if kind == f.REFERENCES and file.expressions[position][0] == f.CALLEE_NAME:
                for callee in targets.named(engine, file, position):
                    output.add_possible(f"{file.path}::{macro}", callee.id, "calls", line)


LANGUAGE = C()
