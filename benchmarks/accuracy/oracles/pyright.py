"""Python: `ast` lists the definitions and the calls, and Pyright says what each name is."""

import ast
import builtins
import os
import re
from collections.abc import Iterator
from importlib.util import decode_source
from pathlib import Path

from benchmarks.accuracy.oracles.language_server import LanguageServer, Spot, serve
from benchmarks.accuracy.oracles.programs import npm_package, program
from benchmarks.accuracy.truth import Row

VERSION = "1.1.405"
MAX_ALIAS_HOPS = 8

Named = ast.Name | ast.Attribute
Scope = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

_ACCESSOR = re.compile(r".*property|getter|setter|deleter", re.IGNORECASE)


def bind(root: Path) -> list[Row]:
    command = [program("node"), npm_package("pyright", VERSION) / "langserver.index.js", "--stdio"]
    # No interpreter, so that what happens to be installed does not change the truth.
    settings = {"python": {"pythonPath": os.devnull}}
    # A client that pulls diagnostics, and never does, spares the server from checking the files.
    abilities = {
        "workspace": {"configuration": True},
        "textDocument": {"diagnostic": {"dynamicRegistration": True}},
    }
    (root / "pyrightconfig.json").write_text('{"pythonPlatform": "All", "pythonVersion": "3.12"}')
    with serve(command, root, settings, capabilities=abilities) as server:
        return list(Binder(root, server).rows())


class Outline:
    """What one file declares and calls."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.text = decode_source(file.read_bytes())
        self.definitions: dict[Spot, Row] = {}
        self.bases: dict[Spot, list[ast.expr]] = {}
        self.aliases: dict[Spot, Named] = {}
        self.accessors: set[Spot] = set()
        self.callees: list[ast.expr] = []
        self._lines = self.text.encode().split(b"\n")
        tree = ast.parse(self.text)
        self._reassigned = {
            name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names
        }
        self._visit(tree, None)

    def spot(self, node: Named) -> Spot:
        return self._spot(node.end_lineno, node.end_col_offset - len(_spelling(node).encode()))

    def _spot(self, line: int, byte: int) -> Spot:
        return Spot.after(self.file, line - 1, self._lines[line - 1][:byte])

    def _visit(self, node: ast.AST, owner: Spot | None) -> None:
        match node:
            case ast.Call(func=callee):
                self.callees.append(callee)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                owner = self._enter(node, owner)
            case ast.Assign(targets=targets, value=value):
                for target in targets:
                    self._assign(node, target, value, owner)
            case ast.AnnAssign(target=target, value=value, annotation=annotation) if value:
                if isinstance(value, ast.Lambda) or _spelling(annotation) == "TypeAlias":
                    self._assign(node, target, value, owner)
        for child in ast.iter_child_nodes(node):
            self._visit(child, owner)

    def _enter(self, node: Scope, owner: Spot | None) -> Spot:
        keywords = re.compile(rb"(async\s+)?\w+\s*").match(
            self._lines[node.lineno - 1], node.col_offset
        )
        spot = self._spot(node.lineno, keywords.end())
        self._declare(spot, node.name, node, owner)
        if isinstance(node, ast.ClassDef):
            self.bases[spot] = node.bases
            self.definitions[spot]["kind"] = "class"
        for decorator in reversed(node.decorator_list):
            self.definitions[spot]["start"] = decorator.lineno
            if _ACCESSOR.fullmatch(_spelling(decorator)):
                self.accessors.add(spot)
            if not isinstance(decorator, ast.Call):
                self.callees.append(decorator)
        return spot

    def _assign(
        self, node: ast.stmt, target: ast.expr, value: ast.expr, owner: Spot | None
    ) -> None:
        if not isinstance(target, Named):
            return
        if isinstance(value, ast.Lambda):
            self._declare(self.spot(target), _spelling(target), node, owner)
        elif isinstance(target, ast.Name) and isinstance(value := _generic(value), Named):
            # Any other variable may be given a new value by code that the oracle does not follow.
            fixed = owner is None and target.id not in self._reassigned
            second_name = owner in self.bases and any(
                (row["owner"], row["name"]) == (owner, ast.unparse(value))
                for row in self.definitions.values()
            )
            if fixed or second_name:
                self.aliases[self.spot(target)] = value

    def _declare(self, spot: Spot, name: str, node: ast.stmt, owner: Spot | None) -> None:
        member = "constructor" if name == "__init__" else "method"
        self.definitions[spot] = {
            "def": spot,
            "name": name,
            "kind": member if owner in self.bases else "function",
            "line": spot.line + 1,
            "start": node.lineno,
            "end": node.end_lineno,
            "owner": owner,
        }


class Binder:
    def __init__(self, root: Path, server: LanguageServer) -> None:
        self._root = root
        self._server = server
        self._outlines: dict[Path, Outline] = {}
        self._opened: set[Path] = set()

    def rows(self) -> Iterator[Row]:
        paths = {f: f.relative_to(self._root).as_posix() for f in sorted(self._root.rglob("*.py"))}
        yield {"oracle": f"pyright {VERSION}", "files": list(paths.values())}
        for file, path in paths.items():
            outline = self._outline(file)
            inherited = {spot: self._inherited(spot) for spot in outline.bases}
            for row in outline.definitions.values():
                private = row["name"].startswith("__") and not row["name"].endswith("__")
                rivals = [] if private else inherited.get(row["owner"], [])
                overrides = [
                    rival["def"]
                    for rival in rivals
                    if rival["name"] == row["name"] and rival["kind"] == row["kind"] == "method"
                ]
                yield row | {"path": path, "overrides": overrides}
            for callee in outline.callees:
                yield {"path": path} | self._call(outline, callee)

    def _call(self, outline: Outline, callee: ast.expr) -> Row:
        found = self._meanings(outline, _generic(callee))
        states = {self._state(spot) for spot in found}
        state = states.pop() if len(states) == 1 else "unknown"
        named = callee if state == "unknown" else _generic(callee)
        targets = found if state == "internal" else []
        return {
            "call": _spelling(named),
            "line": named.end_lineno,
            "state": state,
            "targets": targets,
        }

    def _state(self, meaning: Spot | None) -> str:
        if meaning is None:
            return "unknown"
        return "internal" if meaning.file.is_relative_to(self._root) else "external"

    def _meanings(self, outline: Outline, name: ast.expr, hops: int = 0) -> list[Spot | None]:
        """The definitions that a name may stand for, with None for any value that is not one."""
        if not isinstance(name, Named) or hops > MAX_ALIAS_HOPS:
            return [None]
        if _is_plain_builtin(name, outline.text):  # Pyright takes long over these.
            return [Spot(Path("builtins"), 0, 0)]
        if outline.file not in self._opened:
            self._opened.add(outline.file)
            document = {"uri": outline.file.as_uri(), "languageId": "python", "version": 0}
            self._server.tell(
                "textDocument/didOpen", textDocument=document | {"text": outline.text}
            )
        meanings: list[Spot | None] = []
        for spot in self._server.locate("declaration", outline.spot(name)):
            home = self._outline(spot.file)
            if spot in home.aliases:
                meanings += self._meanings(home, home.aliases[spot], hops + 1)
            else:
                callable_ = spot in home.definitions and spot not in home.accessors
                meanings.append(spot if callable_ else None)
        return meanings or [None]

    def _inherited(self, start: Spot) -> list[Row]:
        """The members of all of a class's ancestors in the package."""
        lineage = [start]
        for spot in lineage:
            outline = self._outline(spot.file)
            for base in outline.bases.get(spot, []):
                for parent in self._meanings(outline, _generic(base)):
                    if parent and parent not in lineage and parent.file.is_relative_to(self._root):
                        lineage.append(parent)
        return [
            row
            for spot in lineage[1:]
            for row in self._outline(spot.file).definitions.values()
            if row["owner"] == spot
        ]

    def _outline(self, file: Path) -> Outline:
        if file not in self._outlines:
            self._outlines[file] = Outline(file)
        return self._outlines[file]


def _is_plain_builtin(name: Named, text: str) -> bool:
    if not (isinstance(name, ast.Name) and name.id in vars(builtins)):
        return False
    shadowing = rf"import \*|(def|class|as|import|for) {name.id}\b|\b{name.id}\s*[=:,]"
    return not re.search(shadowing, text)


def _generic(node: ast.expr) -> ast.expr:
    """`Box` for `Box[int]`."""
    return node.value if isinstance(node, ast.Subscript) else node


def _spelling(node: ast.expr) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")
