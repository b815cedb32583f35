"""Walks definitions and directives."""

from collections.abc import Sequence

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.dart import names
from ingest.languages.dart.statements import StatementWalker, after
from ingest.languages.paths import beside
from ingest.languages.syntax import child_of
from ingest.walker import line_of

_CONSTRUCTORS = (
    "constructor_signature",
    "constant_constructor_signature",
    "factory_constructor_signature",
    "redirecting_factory_constructor_signature",
)
_ACCESSORS = ("getter_signature", "setter_signature")
_SIGNATURES = ("function_signature", "operator_signature", *_ACCESSORS, *_CONSTRUCTORS)
_VARIABLE_LISTS = (
    "static_final_declaration_list",
    "initialized_identifier_list",
    "identifier_list",
)
_WRAPPERS = ("declaration", "method_signature", "lambda_expression")
_KINDS = {
    "class_definition": "class",
    "mixin_declaration": "mixin",
    "enum_declaration": "enum",
    "extension_declaration": "extension",
    "extension_type_declaration": "extension type",
}
_WHOLE_MEMBERS = (
    *_KINDS,
    "type_alias",
    "enum_constant",
    "import_or_export",
    "part_directive",
    "ERROR",
)


class DartWalker(StatementWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.parent = ""
        self.holder = ""
        """The space that definitions go into."""
        self._doc = ""

    def walk(self, root: Node) -> None:
        outer = self.enclose(self.space(names.IMPORTED), UNKNOWN)
        if child_of(root, "part_of_directive"):
            imported = self.enclose(self.add((names.WHOLE, names.IMPORTED)), UNKNOWN)
            whole = self.use(f.IMPORTS, self.add((names.WHOLE, "")), 1)
            outer = self.enclose(whole, imported)
        self.scope = self.enclose(self.space(""), outer)
        self._members(root.children)

    # Directives.

    def _uri(self, node: Node) -> str:
        written = child_of(child_of(node, "configurable_uri") or node, "uri")
        return self.text(written).strip("'\"")

    def on_import_specification(self, node: Node) -> int:
        space = "" if node.type == "library_export" else names.IMPORTED
        library = self.use(f.IMPORTS, self.add((f.IMPORT, self._uri(node))), line_of(node))
        for other in (child_of(node, "configurable_uri") or node).named_children:
            if other.type == "configuration_uri":
                self.use(f.IMPORTS, self.add((f.IMPORT, self._uri(other))), line_of(other))
        shown = {f.WILDCARD: self.add((names.HIDING, "", library))}
        if prefix := child_of(node, "identifier"):
            self.declare(Declaration(space, self.text(prefix), f.ALIAS, value=library))
            return UNKNOWN
        for combinator in (child for child in node.children if child.type == "combinator"):
            listed = [self.text(name) for name in combinator.named_children]
            if self.text(combinator).startswith("hide"):
                shown = {f.WILDCARD: self.add((names.HIDING, " ".join(listed), library))}
            elif not self._uri(node).startswith("dart:"):
                shown = {name: self.member(library, name) for name in listed}
        for name, value in shown.items():
            self.declare(Declaration(space, name, f.ALIAS, value=value))
        return UNKNOWN

    on_library_export = on_import_specification

    def on_part_directive(self, node: Node) -> int:
        part = self.use(f.IMPORTS, self.add((f.IMPORT, self._uri(node))), line_of(node))
        self.declare(Declaration("", f.WILDCARD, f.ALIAS, value=part))
        self.declare(Declaration(names.PARTS, beside(self.path, self._uri(node)), f.ALIAS))
        return UNKNOWN

    # Members of a file or a class.

    def _members(self, nodes: Sequence[Node]) -> None:
        """A member is a row of nodes: comments, annotations, its header and perhaps a body."""
        docs: list[Node] = []
        row: list[Node] = []
        for position, node in enumerate(nodes):
            kind = node.type
            if kind == "documentation_comment":
                docs.append(node)
            elif kind in _WRAPPERS or kind in _SIGNATURES or kind in _VARIABLE_LISTS:
                following = nodes[position + 1] if position + 1 < len(nodes) else None
                body = following if following and following.type == "function_body" else None
                self._doc = self.doc_from(*docs)
                self._member(node, [*row, *(node.children if kind in _WRAPPERS else [node])], body)
                docs, row = [], []
            elif kind in _WHOLE_MEMBERS:
                self._doc = self.doc_from(*docs)
                self.visit(node)
                docs, row = [], []
            elif kind in (";", "{", "function_body", "part_of_directive", "library_name"):
                row = []
            elif not node.is_extra:
                row.append(node)
                if kind == "annotation":
                    self.visit(node)

    def _member(self, node: Node, tokens: list[Node], body: Node | None) -> None:
        flags = f.STATIC if any(token.type == "static" for token in tokens) else 0
        for token in tokens:
            if token.type in _SIGNATURES:
                self._function(node, token, body, flags, tokens)
            elif token.type in _VARIABLE_LISTS:
                declared = next(iter(self.types_among(tokens)), UNKNOWN)
                for variable in token.named_children:
                    self._variable(variable, declared, flags, tokens[0])

    def on_error(self, node: Node) -> int:
        if self.holder.endswith("locals"):
            return self.visit_children(node)
        self._members(node.children)
        return UNKNOWN

    def _variable(self, node: Node, declared: int, flags: int, first: Node) -> None:
        name = node if node.type == "identifier" else child_of(node, "identifier")
        if name is not None:
            symbol = self.define(
                self.text(name), "variable", self.parent, node, name, doc=self._doc, header=first
            )
            initial = self.value(after(node.children, "="))
            held = declared or initial
            self.declare(Declaration(self.holder, self.text(name), f.VARIABLE, symbol, held, flags))

    def on_enum_constant(self, node: Node) -> int:
        self._variable(node, self.this, f.STATIC, node)
        for given in (n.children[-1] for n in node.children if n.type == "argument_part"):
            self.visit_children(given)
        return UNKNOWN

    def on_local_function_declaration(self, node: Node) -> int:
        written = child_of(node, "lambda_expression")
        signature = written and child_of(written, "function_signature")
        if written and signature:
            outer, self.holder, self._doc = self.holder, f"{self.parent} locals", ""
            name = self.text(signature.child_by_field_name("name"))
            self.locals.declare(name, self.member(self.space(self.holder), name))
            self._function(written, signature, child_of(written, "function_body"), 0, [])
            self.holder = outer
        return UNKNOWN

    def _function(
        self, node: Node, signature: Node, body: Node | None, flags: int, rest: list[Node]
    ) -> None:
        tokens = signature.children
        words = [token for token in tokens if token.type == "identifier"]
        name_node = words[-1] if words else next(iter(after(tokens, "operator")), signature)
        is_constructor = signature.type in _CONSTRUCTORS
        if is_constructor and words:
            name_node = words[:2][-1]
        name = self.text(name_node)
        type = "method" if self.holder.endswith("members") else "function"
        symbol = self.define(name, type, self.parent, node, name_node, body=body, doc=self._doc)
        defined = self.symbols[symbol]
        if body is not None and not defined.also_at:  # The body stands beside `node`, not in it.
            defined.end_line = max(defined.end_line, body.end_point[0] + 1)
        kind = f.VARIABLE if signature.type in _ACCESSORS else f.FUNCTION
        function = self.declare(Declaration(self.holder, name, kind, symbol, flags=flags))
        outer, mark = (self.owner, self.parent, self.holder, self.returned), self.locals.mark()
        self.owner, self.parent, self.holder, self.returned = symbol, symbol, f"{symbol} locals", []
        function.type_parameters = self.bind_generics(signature, symbol)
        for parameter in self.parameters(child_of(signature, "formal_parameter_list")):
            function.parameters += (parameter.type,)
            function.parameter_names += (parameter.name,)
            self.locals.declare(*parameter)
        if is_constructor:
            function.name = name if len(words) > 1 else names.UNNAMED
            function.flags |= names.CONSTRUCTOR | f.STATIC | f.PRIVATE
            function.value = self.this
            self._delegations(signature, rest)
        elif signature.type != "setter_signature":
            function.value = self.type_in(signature)
        self.visit(body)
        self.locals.undo(mark)
        self.owner, self.parent, self.holder, self.returned = outer

    def _delegations(self, signature: Node, rest: list[Node]) -> None:
        """The other constructors that one runs, and its field initializers."""
        callee, name = self.constructor_in(after(signature.children, "="))
        if name is not None:
            invoked = self.add((names.INVOKED, "", callee))
            self.use_call(invoked, self.text(name), (), line_of(name))
        entries = [n for one in rest if one.type == "initializers" for n in one.named_children]
        for entry in entries + [one for one in rest if one.type == "redirection"]:
            given, target = child_of(entry, "arguments"), child_of(entry, "super", "this")
            if given is None or target is None:
                self.visit_children(entry)
                continue
            name = child_of(entry, "identifier")
            callee = self.member(self.visit(target), self.text(name) or names.UNNAMED)
            self.invoke(callee, name or target, given)

    # Types.

    def on_type_alias(self, node: Node) -> int:
        tokens = node.children
        target = after(tokens, "=")
        head = [n for n in tokens[: len(tokens) - len(target)] if n.type == "type_identifier"]
        if not head:
            return UNKNOWN
        name = self.text(head[-1])
        symbol = self.define(name, "class", "", node, head[-1], doc=self._doc, kind="alias")
        alias = self.declare(Declaration("", name, f.TYPE_ALIAS, symbol))
        outer, mark = self.owner, self.locals.mark()
        self.owner = symbol
        alias.type_parameters = self.bind_generics(node, symbol)
        if target:
            alias.value = next(iter(self.types_among(target)), UNKNOWN)
        else:
            result = self.type_in(node) if len(head) > 1 else UNKNOWN
            types = [one.type for one in self.parameters(child_of(node, "formal_parameter_list"))]
            alias.value = self.add((f.SIGNATURE, "", result, *types))
        self.locals.undo(mark)
        self.owner = outer
        return UNKNOWN

    def on_class_definition(self, node: Node) -> int:
        kind = _KINDS[node.type]
        header = child_of(node, "mixin_application_class") or node
        body = child_of(node, "class_body", "enum_body", "extension_body")
        name_node = child_of(header, "identifier")
        name = self.text(name_node) or self.text(node.child_by_field_name("class"))
        symbol = self.define(
            name,
            "class",
            "",
            node,
            name_node or node,
            body=body,
            doc=self._doc,
            kind=kind,
            unrelated=name_node is None,
        )
        known_as = name if name_node else f"on {symbol}"
        declared = self.declare(
            Declaration("", known_as, f.CLASS, symbol, body=f"{symbol} members")
        )
        outer = self.owner, self.parent, self.holder, self.scope, self.this
        mark, first = self.locals.mark(), len(self.declarations)
        self.owner, self.parent, self.holder = symbol, symbol, declared.body
        declared.type_parameters = self.bind_generics(header, symbol)
        if kind == "extension":
            self.this = declared.value = self.type_in(node)
        else:
            self.this = self.instance(self.declared(declared), *declared.type_parameters)
            declared.bases = tuple(self._bases(header))
        for annotation in (child for child in node.children if child.type == "annotation"):
            self.visit(annotation)
        if wrapped := child_of(node, "representation_declaration"):
            self._variable(wrapped, self.type_in(wrapped), 0, wrapped)
        self.scope = self.enclose(self.space(declared.body), self.scope)
        self._members(body.children if body else ())
        if kind == "extension":
            self._list_extension_members(declared, self.declarations[first:])
        self.locals.undo(mark)
        self.owner, self.parent, self.holder, self.scope, self.this = outer
        return UNKNOWN

    on_mixin_declaration = on_enum_declaration = on_class_definition
    on_extension_declaration = on_extension_type_declaration = on_class_definition

    def _list_extension_members(self, extension: Declaration, inside: list[Declaration]) -> None:
        named = self.declared(extension)
        for member in inside:
            if member.space == extension.body and not member.flags & f.STATIC:
                self.declare(Declaration(names.EXTENSION_MEMBERS, member.name, f.ALIAS, "", named))

    def _bases(self, header: Node) -> list[int]:
        """In the order in which members are looked for: the last mixin first."""
        extended = child_of(header, "superclass", "mixin_application") or header
        mixins = child_of(extended, "mixins")
        interfaces = child_of(header, "interfaces") or child_of(extended, "interfaces")
        return [
            *reversed(self.types_among(mixins.children if mixins else ())),
            *self.types_among(extended.children),
            *self.types_among(interfaces.children if interfaces else ()),
        ]
