"""TypeScript, and all that JavaScript, Vue and Svelte share with it."""

import re
from collections.abc import Iterable
from pathlib import Path

from ingest import facts as f
from ingest.language import Language
from ingest.languages.typescript import manifests, modules, platform, vocabulary
from ingest.languages.typescript.operators import OPERATORS
from ingest.languages.typescript.repairs import repaired
from ingest.languages.typescript.walker import ScriptWalker
from ingest.resolve import members
from ingest.resolve.engine import Engine
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import External, Space, Value, alternatives

_TEST_PATH = re.compile(r"(^|/)(__mocks__|e2e|cypress)/|[.-](e2e-spec|e2e|cy|test-d)\.\w+$")


class TypeScript(Language):
    name = "typescript"
    walker = ScriptWalker
    library = Path(__file__).with_name("library")
    prelude = "prelude.d.ts"
    string_class = "String"
    tuple_class = "Array"
    constructor = vocabulary.CONSTRUCTOR
    call_member = vocabulary.CALL_MEMBER
    separates_statics = True
    operators = OPERATORS
    passing_operators = (vocabulary.ASSIGNED, vocabulary.CONSTANT)

    def grammar_name(self, path: str, source: bytes) -> str:
        return "tsx" if path.endswith(".tsx") else "typescript"

    def prepare(self, path: str, source: bytes) -> bytes:
        return repaired(source)

    def is_test(self, path: str) -> bool:
        return super().is_test(path) or _TEST_PATH.search(path) is not None

    def is_script(self, source: bytes) -> bool:
        return super().is_script(source) or b"require.main ===" in source

    def manifest_shares(self, path: str, text: str) -> Iterable[str]:
        return manifests.manifest_shares(path, text)

    def find_module(self, engine: Engine, file: SourceFile, specifier: str) -> Value | None:
        return modules.find_module(engine, file, specifier)

    def missing_name(self, engine: Engine, file: SourceFile, name: str) -> Value | None:
        if platform.is_global(name):
            return External(name)
        found = members.in_space(engine, None, vocabulary.GLOBALS, name, f.ANY_MEANING)
        # Namespaces merge across files; other namesakes belong to separate programs.
        rivals = [value for value in alternatives(found) if type(value) is not Space]
        return found if len(rivals) < 2 else None

    def missing_member(
        self, engine: Engine, receiver: Value, name: str, meaning: int
    ) -> Value | None:
        if name.startswith(("<", "[")) or meaning != f.AS_VALUE:
            return None
        return engine.read(members.find_declared(engine, receiver, vocabulary.BY_NAME, meaning))

    def extension_space(self, entity: Entity) -> str | None:
        return vocabulary.EXTENSIONS if entity.id else None


LANGUAGE = TypeScript()
