"""Rust: tree-sitter lists the definitions and the calls, and rust-analyzer says what each is.

Nothing is built or downloaded. Calls through dependencies are unknown.
"""

import os
import subprocess
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tree_sitter import Node
from tree_sitter_language_pack import get_parser

from benchmarks.accuracy.oracles.language_server import LanguageServer, Spot, serve
from benchmarks.accuracy.oracles.programs import program
from benchmarks.accuracy.truth import Row

_STANDARD = ("core", "alloc", "std")
_PROGRAMS = ("src/main.rs", "src/bin/*.rs", "examples/*.rs", "tests/*.rs", "benches/*.rs")
# rust-analyzer jumps past these standard methods, to the `from` or `fmt` that they lead to.
_FORWARDERS = {b"into", b"try_into", b"parse", b"to_string"}
_FUNCTIONS = {"function_item", "function_signature_item"}
_TYPES = {"struct_item", "enum_item", "union_item", "trait_item"}
_INNER_NAME = {
    "field_expression": "field",
    "generic_function": "function",
    "generic_type": "type",
    "reference_type": "type",
    "scoped_identifier": "name",
    "scoped_type_identifier": "name",
}


def bind(root: Path) -> list[Row]:
    analyzer = program("rust-analyzer")
    os.environ["CARGO_NET_OFFLINE"] = "true"
    options = {
        "linkedProjects": [_project(root)],
        "checkOnSave": False,
        "procMacro": {"enable": False},
    }
    abilities = {"experimental": {"serverStatusNotification": True}}
    with serve(
        [analyzer], root, {}, capabilities=abilities, initializationOptions=options
    ) as server:
        next(m for m in server.messages() if m.get("params", {}).get("quiescent"))
        files = sorted(root.rglob("*.rs"))
        rows = [row for file in files for row in SourceFile(root, file, server).rows()]
    header = {
        "oracle": subprocess.check_output([analyzer, "--version"], text=True).strip(),
        "files": [file.relative_to(root).as_posix() for file in files],
    }
    return [header, *rows]


def _project(root: Path) -> dict[str, Any]:
    manifest = tomllib.loads((root / "Cargo.toml").read_text())
    settings = ["test", *(f'feature="{name}"' for name in manifest.get("features", {}))]
    package = manifest["package"]
    library_root = [*root.glob("src/lib.rs")]
    users = [file for pattern in _PROGRAMS for file in sorted(root.glob(pattern))]
    own_library = [{"crate": 0, "name": package["name"].replace("-", "_")} for _ in library_root]
    crates = [
        {
            "root_module": str(file),
            "edition": package.get("edition", "2015"),
            "deps": own_library if file in users else [],
            "cfg": settings,
        }
        for file in library_root + users
    ]
    sysroot = subprocess.check_output([program("rustc"), "--print", "sysroot"], text=True).strip()
    library = Path(os.environ.get("RUST_SRC_PATH", f"{sysroot}/lib/rustlib/src/rust/library"))
    if not library.is_dir():
        raise SystemExit(
            f"This oracle needs the standard library's source in {library}, or $RUST_SRC_PATH."
        )
    standard = [
        {
            "display_name": name,
            "root_module": str(library.resolve() / name / "src/lib.rs"),
            "edition": "2024",
            "deps": [{"crate": at, "name": lower} for at, lower in enumerate(_STANDARD[:place])],
        }
        for place, name in enumerate(_STANDARD)
    ]
    # Described here, or rust-analyzer would have Cargo fetch the standard library's dependencies.
    return {
        "sysroot_src": str(library.resolve()),
        "sysroot_project": {"crates": standard},
        "crates": crates,
    }


class SourceFile:
    def __init__(self, root: Path, file: Path, server: LanguageServer) -> None:
        self._root = root
        self._file = file
        self._server = server
        self._path = file.relative_to(root).as_posix()
        self._source = file.read_bytes()

    def rows(self) -> Iterator[Row]:
        return self._visit(get_parser("rust").parse(self._source).root_node, None, member=False)

    def _visit(self, node: Node, owner: Spot | None, *, member: bool) -> Iterator[Row]:
        if node.type == "macro_definition":
            return
        if node.type in _FUNCTIONS | _TYPES:
            yield (row := self._definition(node, owner, member))
            owner, member = row["def"], node.type == "trait_item"
        elif node.type == "impl_item":
            subject = self._spot(_name(node.child_by_field_name("type")))
            owner, member = next(iter(self._server.locate("definition", subject)), None), True
        elif node.type == "call_expression":
            yield from self._call(_name(node.child_by_field_name("function")))
        elif node.type == "macro_invocation":
            yield self._site(_name(node.child_by_field_name("macro")), "unknown", [])
        elif node.type == "token_tree":  # A macro's arguments are only tokens.
            for token, following in zip(node.children, node.children[1:], strict=False):
                if token.type == "identifier" and following.text.startswith(b"("):
                    yield from self._call(token)
        for child in node.named_children:
            if child.type != "attribute_item":
                yield from self._visit(child, owner, member=member)

    def _definition(self, node: Node, owner: Spot | None, member: bool) -> Row:
        name = node.child_by_field_name("name")
        spot = self._spot(name)
        kind = "class" if node.type in _TYPES else "method" if member else "function"
        # For a method in an `impl`, the declaration is the trait's.
        declarations = self._server.locate("declaration", spot) if kind == "method" else []
        return {
            "def": spot,
            "path": self._path,
            "name": name.text.decode(),
            "kind": kind,
            "line": spot.line + 1,
            "start": node.start_point.row + 1,
            "end": node.end_point.row + 1,
            "owner": owner,
            "overrides": [other for other in declarations if other != spot],
        }

    def _call(self, name: Node) -> Iterator[Row]:
        if name.text[:1].isupper():  # A tuple struct or an enum variant is a literal.
            return
        found = self._server.locate("definition", self._spot(name)) if _is_name(name) else []
        inside = [spot for spot in found if spot.file.is_relative_to(self._root)]
        if name.text in _FORWARDERS:
            inside = [spot for spot in inside if b"fn " + name.text in _line_of(spot)]
        yield self._site(name, "internal" if inside else "external" if found else "unknown", inside)

    def _site(self, name: Node, state: str, targets: list[Spot]) -> Row:
        spelling = name.text.decode() if _is_name(name) else ""
        site = {"call": spelling, "path": self._path, "line": name.start_point.row + 1}
        return site | {"state": state, "targets": targets}

    def _spot(self, node: Node) -> Spot:
        row, column = node.start_point
        return Spot.after(self._file, row, self._source[node.start_byte - column : node.start_byte])


def _name(node: Node) -> Node:
    while node.type in _INNER_NAME:
        node = node.child_by_field_name(_INNER_NAME[node.type])
    return node


def _is_name(node: Node) -> bool:
    return node.type.endswith("identifier")


def _line_of(spot: Spot) -> bytes:
    return spot.file.read_bytes().splitlines()[spot.line]
