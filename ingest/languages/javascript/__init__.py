"""JavaScript, which the TypeScript package reads with another grammar."""

from ingest.languages.typescript import TypeScript
from ingest.languages.typescript.repairs import repaired_javascript

_HEADER_BYTES = 1000


class JavaScript(TypeScript):
    name = "javascript"

    def grammar_name(self, path: str, source: bytes) -> str:
        if path.endswith(".ts"):  # An outline from the library.
            return "typescript"
        return "tsx" if b"@flow" in source[:_HEADER_BYTES] else "javascript"

    def prepare(self, path: str, source: bytes) -> bytes:
        return repaired_javascript(source)


LANGUAGE = JavaScript()
