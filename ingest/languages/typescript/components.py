"""Single-file components, whose `<script>` parts are read where they stand."""

import re

from ingest.languages.typescript import TypeScript
from ingest.languages.typescript.repairs import repaired

_ATTRIBUTES = rb"((?:\s+[^\s=<>\"']+(?:\s*=\s*(?:\"[^\"]*\"|'[^']*'|[^\s<>\"']+))?)*+)\s*"
_SCRIPT_OR_COMMENT = re.compile(
    rb"<!--.*?(?:-->|\Z)|<script" + _ATTRIBUTES + rb"(?<!/)>(.*?)(?:</script\s*>|\Z)", re.DOTALL
)
_OTHER_CONTENT = re.compile(rb"\btype\s*=\s*[\"']?[\w/+]*(json|template|importmap)")
_WITH_JSX = re.compile(rb"<script[^>]{0,200}\blang\s*=\s*[\"']?[jt]sx")
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Component(TypeScript):
    def grammar_name(self, path: str, source: bytes) -> str:
        return "tsx" if _WITH_JSX.search(source) else "typescript"

    def prepare(self, path: str, source: bytes) -> bytes:
        if path.endswith(".ts"):  # An outline from the library.
            return source
        scripts = bytearray(source.translate(_BLANKS))
        for match in _SCRIPT_OR_COMMENT.finditer(source):
            if match[2] and not _OTHER_CONTENT.search(match[1]):
                scripts[match.start(2) : match.end(2)] = match[2]
        return repaired(bytes(scripts))
