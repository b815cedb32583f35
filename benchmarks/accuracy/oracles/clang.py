"""C: libclang says what each callee is, with every `.c` file as one translation unit."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from benchmarks.accuracy.oracles.programs import program
from benchmarks.accuracy.truth import Row

_COMMENT_OR_STRING = re.compile(r"""/\*.*?\*/|//[^\n]*|(["'])(?:\\.|(?!\1).)*\1""", re.DOTALL)
_LOOKS_LIKE_CALL = re.compile(r"\b(?!(?:if|for|while|switch|return|sizeof)\b)([A-Za-z_]\w*)\s*\(")


def bind(root: Path) -> Iterator[Row]:
    from clang.cindex import Index  # Only this oracle needs the package.

    builtin = subprocess.check_output([program("cc"), "-print-file-name=include"], text=True)
    folders = sorted({header.parent for header in root.rglob("*.h")})
    flags = ["-isystem", builtin.strip(), *(f"-I{folder}" for folder in folders)]
    package = Package(root)
    for file in sorted(root.rglob("*.c")):
        for cursor in Index.create().parse(file, flags).cursor.get_children():
            package.read(cursor)
    yield {"oracle": f"libclang {version('libclang')}", "files": sorted(package.lines)}
    yield from package.definitions.values()
    yield from package.calls()


class Package:
    def __init__(self, root: Path) -> None:
        self.lines: dict[str, list[str]] = {}
        self.definitions: dict[str, Row] = {}
        self._root = root
        # Keyed by clang's name for a function, which keeps static ones of two files apart.
        self._declarations: dict[str, set[str]] = defaultdict(set)
        self._bodies: dict[str, Row] = {}
        self._callees: dict[str, dict[str, str]] = defaultdict(dict)

    def read(self, cursor: Any) -> None:
        file = cursor.location.file and Path(cursor.location.file.name).resolve()
        if not (file and file.is_relative_to(self._root)):
            return
        path = file.relative_to(self._root).as_posix()
        if path not in self.lines:
            text = file.read_text(errors="replace")
            code = _COMMENT_OR_STRING.sub(lambda found: "\n" * found[0].count("\n"), text)
            self.lines[path] = code.split("\n")
        line, name = cursor.location.line, cursor.spelling
        key = f"{path}:{line}:{name}"
        # A function that a macro names has no name in the source.
        if cursor.kind.name != "FUNCTION_DECL" or name not in self.lines[path][line - 1]:
            return
        span = {"line": line, "start": cursor.extent.start.line, "end": cursor.extent.end.line}
        row = {"def": key, "path": path, "name": name, "kind": "function", **span}
        self.definitions[key] = row | {"owner": None, "overrides": []}
        self._declarations[cursor.get_usr()].add(key)
        if cursor.is_definition():
            self._bodies[key] = row
            for inner in cursor.walk_preorder():
                callee = inner.referenced if inner.kind.name == "CALL_EXPR" else None
                if callee is not None and callee.kind.name == "FUNCTION_DECL":
                    self._callees[key][callee.spelling] = callee.get_usr()

    def calls(self) -> Iterator[Row]:
        """What is written as a call is bound if clang saw the function call that name.

        The rest is unknown: macros, function pointers and code that `#if` leaves out.
        """
        for key, body in self._bodies.items():
            for line in range(body["line"], body["end"] + 1):
                names = _LOOKS_LIKE_CALL.findall(self.lines[body["path"]][line - 1])
                if line == body["line"] and body["name"] in names:
                    names.remove(body["name"])
                for name in names:
                    function = self._callees[key].get(name)
                    targets = sorted(self._declarations.get(function, []))
                    state = "internal" if targets else "external" if function else "unknown"
                    site = {"call": name, "path": body["path"], "line": line}
                    yield site | {"state": state, "targets": targets}
