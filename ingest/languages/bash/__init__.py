"""Bash and POSIX shell."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from ingest.language import Language
from ingest.languages.bash import sourcing
from ingest.languages.bash.walker import BashWalker
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import Value

if TYPE_CHECKING:
    from ingest.language import Operator

_MISREAD = re.compile(
    rb"\$\{\w+[%#/][^{}\n`(]*\}"  # Brackets in a pattern, as in `${name%]}`.
    rb"|\$\{\w+:\$\w+(?::\$?\w+)?\}"  # `${text:$start:1}`
    rb"|(?<=\w)::(?=\w)"  # `name::part`, after `export -f` or an assignment.
)
_PLAINER = re.compile(rb"\\?[\[\]]|::|(?<=:)\$")


class Bash(Language):
    name = "bash"
    walker = BashWalker
    operators: ClassVar[Mapping[int, "Operator"]] = {
        sourcing.COMMAND: sourcing.command,
        sourcing.PARAMETER: sourcing.parameter,
    }

    def prepare(self, path: str, source: bytes) -> bytes:
        return _MISREAD.sub(lambda m: _PLAINER.sub(lambda n: b"_" * len(n[0]), m[0]), source)

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        return sourcing.find_script(engine, file, specifier)


LANGUAGE = Bash()
