"""Ruby."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from ingest.language import Language
from ingest.languages.paths import beside
from ingest.languages.ruby import ancestors, messages
from ingest.languages.ruby.definitions import RubyWalker
from ingest.languages.scripting import loading
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.output import Output
from ingest.resolve.values import External, Value

if TYPE_CHECKING:
    from ingest.language import Operator

_LOAD_PATH = re.compile(r"|(.*/)?(lib|test|spec|app/\w+)/")


class Ruby(Language):
    name = "ruby"
    walker = RubyWalker
    imports_follow_use = True
    operators: ClassVar[Mapping[int, "Operator"]] = messages.OPERATORS

    def is_test(self, path: str) -> bool:
        """A gem's `lib/test_helper.rb` is part of what it ships."""
        return super().is_test(path.replace("/test_", "/") if "/lib/" in f"/{path}" else path)

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        written = specifier if specifier.endswith((".rb", ".rake")) else f"{specifier}.rb"
        if specifier.startswith("."):
            return loading.module_at(engine, beside(file.path, written))
        if specifier.startswith("/"):
            path = loading.under_unknown_root(engine, file.path, written[1:])
            return loading.module_at(engine, path)
        path = loading.under_root(engine, file.path, written, _LOAD_PATH.fullmatch)
        return loading.module_at(engine, path) or External(specifier)

    def finish(self, engine: Engine, file: SourceFile, output: Output) -> None:
        ancestors.add_inheritance(engine, file, output)


LANGUAGE = Ruby()
