"""A whole file to facts: its imports, exports and namespaces."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.typescript.assignments import AssignmentWalker
from ingest.languages.typescript.scopes import joined
from ingest.languages.typescript.vocabulary import (
    AS_NAMESPACE,
    DEFAULT,
    EXPORTED,
    EXPORTS,
    EXTENSIONS,
    GLOBALS,
    VALUE,
    WHOLE_MODULE,
)
from ingest.walker import line_of

_DECLARATION_FILES = (".d.ts", ".d.mts", ".d.cts")


class ScriptWalker(AssignmentWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._is_module = False

    def walk(self, root: Node) -> None:
        self.visit_in_turn(root)
        self.settle_assignments()
        self.attach_orphans()
        self._merge_interfaces()
        exports = {d.name for d in self.declarations if d.space == EXPORTS}
        if WHOLE_MODULE in exports and len(exports) > 1:
            self.declare_alias(EXPORTS, WHOLE_MODULE, self.space(EXPORTS))
        is_outline = self.path.endswith(_DECLARATION_FILES)
        top_level = [d for d in self.declarations if not d.space]
        if is_outline:
            for declaration in top_level:
                declaration.flags |= EXPORTED if declaration.symbol else 0
        if self.typed and not self._is_module and not self.path.startswith("<"):
            self._share([d for d in top_level if is_outline or self._is_namespace(d)])

    def _is_namespace(self, declaration: Declaration) -> bool:
        return bool(self.expressions[declaration.value][0] == f.SPACE)

    def _share(self, declarations: list[Declaration]) -> None:
        for space, name in dict.fromkeys((d.space, d.name) for d in declarations):
            self.declare_alias(GLOBALS, name, self.slot(space, name))

    def _merge_interfaces(self) -> None:
        """An interface named like a class adds to that class."""
        kinds = [d for d in self.declarations if d.kind == f.CLASS]
        classes = {d.body for d in kinds if not d.flags & f.INTERFACE}
        for declaration in kinds:
            if declaration.body in classes:
                declaration.meanings = f.ANY_MEANING

    # Imports.

    def _module(self, source: Node | None) -> int:
        specifier = self.key_of(source)
        if source is None or not specifier:
            return UNKNOWN
        return self.use(f.IMPORTS, self.add((f.IMPORT, specifier)), line_of(source))

    def on_import_statement(self, node: Node) -> int:
        self._is_module = True
        module, space = self._module(node.child_by_field_name("source")), self.current_space()
        for clause in node.named_children:
            if clause.type == "import_require_clause":
                required = self._module(clause.child_by_field_name("source"))
                whole = self.member(required, WHOLE_MODULE)
                self.declare_alias(space, self.text(clause.named_children[0]), whole)
            for part in clause.named_children if clause.type == "import_clause" else ():
                if part.type == "identifier":
                    self.declare_alias(space, self.text(part), self.member(module, DEFAULT))
                elif part.type == "named_imports":
                    for name, alias in self._specifiers(part):
                        self.declare_alias(space, alias, self.member(module, name))
                elif part.named_child_count:
                    name = self.text(part.named_children[-1])
                    self.declare_alias(space, name, self.member(module, WHOLE_MODULE))
        return UNKNOWN

    def _specifiers(self, clause: Node) -> list[tuple[str, str]]:
        pairs = []
        for specifier in clause.named_children:
            if name := self.key_of(specifier.child_by_field_name("name")):
                pairs.append((name, self.key_of(specifier.child_by_field_name("alias")) or name))
        return pairs

    def on_import_alias(self, node: Node) -> int:
        name, target = node.named_children[0], node.named_children[-1]
        self.declare_alias(self.current_space(), self.text(name), self.visit(target))
        return UNKNOWN

    # Exports.

    def on_export_statement(self, node: Node) -> int:
        self._is_module = self._is_module or self.home == ""
        words = [child.type for child in node.children]
        if declaration := node.child_by_field_name("declaration"):
            self._export_declaration(node, declaration, DEFAULT in words)
        elif value := node.child_by_field_name("value"):
            self.export_value(DEFAULT, node, value)
        elif "=" in words and node.named_child_count and self.home == "":
            self.export_value(WHOLE_MODULE, node, node.named_children[-1])
        else:
            self._export_names(node, words)
        return UNKNOWN

    def _export_declaration(self, node: Node, written: Node, is_default: bool) -> None:
        self.wrappers[written.start_byte] = node
        count = len(self.declarations)
        self.visit(written)
        if is_default:
            name = self.text(written.child_by_field_name("name"))
            self.declare_alias(EXPORTS, DEFAULT, self.name(name))
            return
        for declaration in self.declarations[count:]:
            if not declaration.space:
                declaration.flags |= EXPORTED

    def _export_names(self, node: Node, words: list[str]) -> None:
        space = self.home or EXPORTS
        source = node.child_by_field_name("source")
        module = self._module(source)
        if "*" in words and module:
            self.declare_alias(space, f.WILDCARD, module)
        for clause in node.named_children:
            if clause.type == "namespace_export":
                self.declare_alias(space, self.key_of(clause.children[-1]), module)
            for name, alias in self._specifiers(clause) if clause.type == "export_clause" else ():
                target = self.member(module, name) if source else self.name(name)
                self.declare_alias(space, alias, target)

    # Namespaces.

    def on_ambient_declaration(self, node: Node) -> int:
        outer = self.wrappers.get(node.start_byte, node)
        for child in node.named_children:
            if child.type == "statement_block":
                self._share(self._namespace_body(child, "<global>", ""))
            else:
                self.wrappers[child.start_byte] = outer
                self.visit(child)
        return UNKNOWN

    def on_internal_module(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None:
            return UNKNOWN
        if name.type == "string":
            self._augment(self.key_of(name), body)
            return UNKNOWN
        space, scope = self.current_space(), self.scope
        aliases = []
        for part in self.text(name).split("."):
            inner = f"{joined(space, part)}<namespace>"
            aliases.append(self.declare_alias(space, part, self.space(inner)))
            if len(aliases) > 1:  # The body of `namespace a.b` sees the members of `a`.
                self.scope = self.enclose(self.space(space), self.scope)
            space = inner
        members = self._namespace_body(body, space, self.text(name))
        self.scope = scope
        has_values = any(member.meanings & f.AS_VALUE for member in members)
        for alias in aliases:
            alias.meanings = VALUE if has_values else AS_NAMESPACE
        return UNKNOWN

    on_module = on_internal_module

    def _namespace_body(self, body: Node, space: str, name: str) -> list[Declaration]:
        count = len(self.declarations)
        outer = self.home, self.scope, self.prefix
        self.home, self.prefix = space, joined(self.prefix, name)
        self.scope = self.enclose(self.space(space), self.scope)
        self.visit_children(body)
        self.home, self.scope, self.prefix = outer
        return [d for d in self.declarations[count:] if d.space == space]

    def _augment(self, specifier: str, body: Node) -> None:
        """`declare module "./shape" { interface Shape {...} }` adds to that module's type."""
        module = self.add((f.IMPORT, specifier))
        for member in self._namespace_body(body, self.new_space(), ""):
            if member.flags & f.INTERFACE:
                target = self.instance(self.member(module, member.name, f.TYPE_MEMBER))
                self.declare(
                    Declaration(EXTENSIONS, member.name, f.EXTENSION, "", target, body=member.body)
                )
