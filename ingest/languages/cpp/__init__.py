"""C++, as C with classes, namespaces, templates and overloads."""

from collections.abc import Sequence
from pathlib import Path

from ingest.language import Language
from ingest.languages.c import C
from ingest.languages.cpp import methods, overriding
from ingest.languages.cpp.definitions import CppWalker
from ingest.languages.cpp.operators import OPERATORS
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import Function, Value

_C_LIBRARY_NAMES = (
    "abort abs assert atoi calloc ceil exit fabs fclose fflush floor fopen fprintf fputs fread "
    "free fwrite getenv isalpha isdigit isspace malloc memchr memcmp memcpy memmove memset "
    "offsetof pow printf puts realloc snprintf sprintf sqrt sscanf strchr strcmp strcpy strerror "
    "strlen strncmp strncpy strrchr strstr strtod strtol tolower toupper va_arg va_copy "
    "va_end va_start vsnprintf"
)
_C_LIBRARY = frozenset(_C_LIBRARY_NAMES.split())


class Cpp(C):
    name = "cpp"
    walker = CppWalker
    library = Path(__file__).with_name("library")
    call_member = "operator()"
    operators = OPERATORS

    def reader_of(self, path: str, source: bytes) -> Language:
        return self

    def missing_name(self, engine: Engine, file: SourceFile, name: str) -> Value | None:
        """Any other name may be a member of an unknown base, or be found through an argument."""
        is_global = name in _C_LIBRARY or name.isupper() or name.startswith("__")
        return super().missing_name(engine, file, name) if is_global or name[-2:] == "_t" else None

    def overridden(
        self, engine: Engine, method: Entity, inherited: Sequence[Function]
    ) -> list[Entity]:
        """None here: either method may be defined outside its class, which `finish` follows."""
        return []

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        super().finish(engine, file, output)
        methods.add_containment(engine, file, output)
        overriding.add_overrides(engine, file, output)


LANGUAGE = Cpp()
