"""PHP."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from ingest.language import Language
from ingest.languages.php import names
from ingest.languages.php.definitions import PhpWalker
from ingest.languages.scripting import loading
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import Value

if TYPE_CHECKING:
    from ingest.language import Operator


class Php(Language):
    name = "php"
    walker = PhpWalker
    library = Path(__file__).with_name("library")
    prelude = "core.php"
    constructor = "__construct"
    call_member = "__invoke"
    imports_follow_use = True
    operators: ClassVar[Mapping[int, "Operator"]] = names.OPERATORS

    def is_test(self, path: str) -> bool:
        return super().is_test(path) or "/Tests/" in f"/{path}"

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        return loading.module_at(engine, loading.under_unknown_root(engine, file.path, specifier))


LANGUAGE = Php()
