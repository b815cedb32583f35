"""Walks `use`, `extern crate` and `mod name;`."""

import posixpath

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.rust import names
from ingest.languages.rust.crates import STANDARD_CRATES, join
from ingest.languages.rust.macros import MacroWalker
from ingest.walker import line_of

_FOLDER_OWNERS = ("mod.rs", "lib.rs", "main.rs")


class ImportWalker(MacroWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.holder = ""
        """The space that items are declared in."""
        self.standard_globs: list[Declaration] = []
        """Declared last, since the outline offers more names than the real module has."""
        folder, name = posixpath.split(path)
        # Any file can be the root of a crate, whose modules lie beside it.
        self.module_folders = [folder] if name in _FOLDER_OWNERS else [path[:-3], folder]

    def module_named(self, name: str, inside: int | None = None) -> int:
        if name != "super":
            return super().module_named(name, inside)
        return self.add((names.SUPER, "", self.space(self.module) if inside is None else inside))

    def visibility(self, item: Node) -> int:
        return 0 if self.source.startswith(b"pub", item.start_byte) else names.HIDDEN

    def declare_module_file(self, item: Node, name: str, written_path: str) -> None:
        if written_path:
            folders = self.module_folders if self.module else [posixpath.dirname(self.path)]
            paths = [join(folder, written_path) for folder in folders]
        else:
            ends = (f"{name}.rs", f"{name}/mod.rs")
            paths = [join(folder, end) for folder in self.module_folders for end in ends]
        module = self.add((f.IMPORT, names.MODULE_AT + "\n".join(paths)))
        self.declare_module(item, name, self.use(f.IMPORTS, module, line_of(item)))
        for path in paths:
            self.declare(
                Declaration(names.MODULE_FILES, path, f.ALIAS, "", module, body=self.module)
            )

    def declare_module(self, item: Node, name: str, module: int) -> None:
        flags = self.visibility(item)
        self.declare(Declaration(self.holder, name, f.ALIAS, "", module, flags, f.AS_TYPE))

    def declare_other_name(self, name: str, alias: str) -> None:
        self.declare(Declaration(names.OTHER_NAMES, name, f.VARIABLE, body=alias))

    def on_extern_crate_declaration(self, node: Node) -> int:
        name = self.word(node.child_by_field_name("name"))
        specifier = names.OWN_CRATE if name == "self" else names.OTHER_CRATE + name
        crate = self.add((f.IMPORT, specifier))
        self.declare_module(node, self.word(node.child_by_field_name("alias")) or name, crate)
        self.use(f.IMPORTS, crate, line_of(node))
        return UNKNOWN

    def on_use_declaration(self, node: Node) -> int:
        self._use_tree(node.child_by_field_name("argument"), [], self.visibility(node))
        return UNKNOWN

    def _use_tree(self, tree: Node | None, prefix: list[str], flags: int) -> None:
        if tree is None or tree.is_extra:
            return
        if tree.type == "use_list":
            for child in tree.named_children:
                self._use_tree(child, prefix, flags)
            return
        written = tree
        if tree.type in ("scoped_use_list", "use_as_clause"):
            written = tree.child_by_field_name("path") or tree.children[0]
        path = prefix + [s.strip().removeprefix("r#") for s in self.text(written).split("::")]
        if tree.type == "scoped_use_list":
            path = path if written.is_named else [""]
            self._use_tree(tree.child_by_field_name("list"), path, flags)
            return
        alias = self.word(tree.child_by_field_name("alias"))
        meanings = f.ANY_MEANING
        if len(path) > 1 and path[-1] == "self":
            path, meanings = path[:-1], f.AS_TYPE
        self._use(path, alias, flags, meanings, line_of(tree))

    def _use(self, path: list[str], alias: str, flags: int, meanings: int, line: int) -> None:
        if len(path) > 1 and not path[0]:
            path = path[1:]
            start = self.add((names.PATH_START, path[0], UNKNOWN))
        elif len(path) == 1 and not alias:
            start = self.add((f.IMPORT, names.OTHER_CRATE + path[0]))
        else:
            start = self.module_named(path[0])
        module = start
        for segment in path[1:-1]:
            module = self.module_named(segment, module)
        if len(path) > 1 and path[-2][:1].isupper():
            module = self.add((names.NAMESPACE, "", module))
        name, item = alias or path[-1], UNKNOWN
        if name == f.WILDCARD:
            target = self.add((names.GLOB, self.module, module))
        elif len(path) > 1:
            target = item = self.member(module, path[-1])
            if name == path[0]:
                meanings &= ~f.AS_TYPE  # `use parse::parse` must not hide the module.
        else:
            target = self.name(path[0]) if alias and path[0][:1].isupper() else start
        self.use(f.IMPORTS, self.add((names.USED, "", start, module, item)), line)
        if len(path) == 1 and not alias:
            return  # It only passes on a macro, or a crate that is visible anyway.
        if alias[:1].isupper():
            self.declare_other_name(path[-1], alias)
        is_late = name == f.WILDCARD and path[0] in STANDARD_CRATES
        declare = self.standard_globs.append if is_late else self.declare
        for one in dict.fromkeys([name, names.UNNAMED] if alias else [name]):
            declare(Declaration(self.holder, one, f.ALIAS, "", target, flags, meanings))
