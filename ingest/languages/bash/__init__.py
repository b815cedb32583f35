"""Bash and POSIX shell."""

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


class Bash(Language):
    name = "bash"
    walker = BashWalker
    operators: ClassVar[Mapping[int, "Operator"]] = {
        sourcing.COMMAND: sourcing.command,
        sourcing.PARAMETER: sourcing.parameter,
    }

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        return sourcing.find_script(engine, file, specifier)


LANGUAGE = Bash()
