"""Walks definitions and imports."""

from collections import Counter

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.swift import names
from ingest.languages.swift.statements import StatementWalker
from ingest.languages.swift.type_syntax import SELF_TYPE, is_type
from ingest.walker import line_of

_LOCAL_DEFINITIONS = ("function_declaration", "class_declaration", "typealias_declaration")
_TARGET_KINDS = ("target", "testTarget", "executableTarget", "macro", "plugin")
_FIXED_NAMES = {"deinit_declaration": "deinit", "subscript_declaration": "subscript"}
_MADE = "<made"
"""Among the locals: what the initializers of a generic type give."""
_PRIVATE = frozenset(("private", "fileprivate"))
_NO_CLOSURES = ("array_type", "dictionary_type")


class SwiftWalker(StatementWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.parent = ""
        self.holder = ""
        """The space of the type or block being read; empty at the top level."""
        self.in_code = False
        self._in_private_extension = False
        self._stored: list[Declaration] = []
        """The stored properties of the type being read."""
        self._docs: list[Node] = []
        self._spaces: Counter[str] = Counter()

    def walk(self, root: Node) -> None:
        imports = [self._import(n) for n in root.named_children if n.type == "import_declaration"]
        if not self.path.startswith("<"):
            visible = self.add((names.VISIBLE, " ".join(imports)))
            self.scope = self.enclose(self.space(""), self.enclose(visible, UNKNOWN))
        self.on_class_body(root)
        if self.path.rpartition("/")[2] == "Package.swift":
            self._declare_targets()

    def _import(self, node: Node) -> str:
        module = self.word(node.named_children[-1]).partition(".")[0] if node.named_children else ""
        self.use(f.IMPORTS, self.add((f.IMPORT, module)), line_of(node))
        if self.text(node).startswith("@_exported"):
            self.declare(Declaration(names.REEXPORTS, "", f.VARIABLE, body=module))
        return module

    def _declare_targets(self) -> None:
        folders: dict[str, int] = {}
        for operator, called, *operands in self.expressions:
            if operator == f.CALL and called in _TARGET_KINDS:
                arguments = [self.expressions[operand] for operand in operands[1:]]
                given = {e[1]: e[2] for e in arguments if e[0] == f.KEYWORD}
                name = self.expressions[given.get("name", UNKNOWN)][1]
                # A dependency on a target is written the same way, without its path.
                folders[name] = folders.get(name) or given.get("path", UNKNOWN)
        for name, folder in folders.items():
            self.declare(Declaration(names.TARGETS, name, f.VARIABLE, value=folder))
            self.shares.add(names.target_share(name))

    def _new_space(self, name: str) -> str:
        self._spaces[name] += 1
        return f"{name}/{self._spaces[name]}"

    def on_class_body(self, node: Node) -> int:
        docs: list[Node] = []
        value = UNKNOWN
        for child in node.named_children:
            if child.type in ("comment", "multiline_comment"):
                if self.source.startswith((b"///", b"/**"), child.start_byte):
                    docs.append(child)
            else:
                self._docs, docs = docs, []
                value = self.visit(child)
        return value

    on_enum_class_body = on_protocol_body = on_error = on_class_body

    def on_statements(self, node: Node) -> int:
        outer, mark = (self.scope, self.holder, self.in_code), self.locals.mark()
        self.in_code = True
        statements = node.named_children
        if any(statement.type in _LOCAL_DEFINITIONS for statement in statements):
            self.holder = self._new_space(f"{self.parent} block")
            self.scope = self.enclose(self.space(self.holder), self.scope)
        if len(statements) == 1:
            self.implied[statements[0].start_byte] = self.result
        value = self.on_class_body(node)
        self.locals.undo(mark)
        self.scope, self.holder, self.in_code = outer
        return value if len(statements) == 1 else UNKNOWN

    def _modifiers(self, node: Node) -> list[str]:
        written = [child for child in node.children[:2] if child.type == "modifiers"]
        words = [self.text(one) for modifiers in written for one in modifiers.children]
        is_method = node.type != "class_declaration"
        return words + [c.type for c in node.children[:2] if c.type == "class" and is_method]

    def _attributes(self, node: Node, owner: str) -> None:
        """A property wrapper or a result builder is a call of its type."""
        outer, self.owner = self.owner, owner
        modifiers = node.children[0]
        for attribute in modifiers.children if modifiers.type == "modifiers" else ():
            written = attribute.named_children if attribute.type == "attribute" else []
            if written and (name := self.word(written[0]))[:1].isupper():
                self.use_call(self.name(name, f.TYPE_NAME), name, (), line_of(attribute))
                for argument in written[1:]:
                    if argument.type != "simple_identifier":
                        self.visit(argument)
        self.owner = outer

    def _declare(
        self, node: Node, name_node: Node, kind: int, type: str, body: Node | None, label: str = ""
    ) -> Declaration:
        """`label` is the node's `kind`."""
        name, modifiers = _FIXED_NAMES.get(node.type) or self.word(name_node), self._modifiers(node)
        doc = self.doc_from(*self._docs)
        symbol = self.define(
            name, type, self.parent, node, name_node, body=body, doc=doc, kind=label
        )
        self._attributes(node, symbol if type != "variable" else self.owner)
        is_private = not _PRIVATE.isdisjoint(modifiers)
        flags = f.PRIVATE if is_private or self._in_private_extension else 0
        flags |= f.STATIC if "static" in modifiers or "class" in modifiers else 0
        is_local = is_private or self.path.startswith("<") or self.path.endswith("Package.swift")
        space = self.holder or ("" if is_local else names.TOP_LEVEL)
        return self.declare(Declaration(space, name, kind, symbol, flags=flags))

    # Types.

    def on_class_declaration(self, node: Node) -> int:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        kind = self.text(node.child_by_field_name("declaration_kind"))
        if name is None:
            return self.visit_children(node)
        outer = self.owner, self.parent, self.holder, self.scope, self.in_code
        was_private, mark = self._in_private_extension, self.locals.mark()
        children = node.named_children
        if kind == "extension":
            declared, itself = self._extension(node, name)
        else:
            declared, itself = self._new_type(node, name, kind)
        self.locals.declare(SELF_TYPE, self.self_type(itself))
        if kind == "extension":
            self.bind_generics(children, "")
        inherited = [
            self.visit(child) for child in children if child.type == "inheritance_specifier"
        ]
        declared.bases = tuple(filter(None, inherited))
        self.locals.declare("self", self.locals.values[SELF_TYPE])
        self.locals.declare(_MADE, itself if declared.type_parameters else UNKNOWN)
        self.holder, self.in_code = declared.body, False
        if kind == "extension":
            for around in self.parent.split(".")[:-1]:
                self.scope = self.enclose(self.name(around, f.TYPE_NAME), self.scope)
        self.scope = self.enclose(self.space(declared.body), self.scope)
        self.scope = self.enclose(self.locals.values[SELF_TYPE], self.scope)
        stored, self._stored = self._stored, []
        self.visit(body)
        if kind == "struct" and body and all(n.type != "init_declaration" for n in body.children):
            self._declare_memberwise(itself)
        self._stored = stored
        self.locals.undo(mark)
        self.owner, self.parent, self.holder, self.scope, self.in_code = outer
        self._in_private_extension = was_private
        return UNKNOWN

    on_protocol_declaration = on_class_declaration

    def _new_type(self, node: Node, name: Node, kind: str) -> tuple[Declaration, int]:
        declared = self._declare(
            node, name, f.CLASS, "class", node.child_by_field_name("body"), kind
        )
        declared.body = self._new_space(declared.symbol)
        declared.flags |= f.INTERFACE if kind == "protocol" else 0
        self.owner = self.parent = declared.symbol
        self._in_private_extension = False
        declared.type_parameters = self.bind_generics(node.named_children, declared.symbol)
        itself = self.instance(self.name(declared.name, f.TYPE_NAME), *declared.type_parameters)
        for variable in declared.type_parameters:
            # Extensions use the names of their type's variables.
            written = self.expressions[variable][1].rpartition(".")[2]
            self.declare(Declaration(declared.body, written, f.TYPE_ALIAS, value=variable))
        return declared, itself

    def _declare_memberwise(self, made: int) -> None:
        """The initializer that a struct gets unasked. It has no node, but gives arguments types."""
        initializer = Declaration(self.holder, names.INITIALIZER, f.FUNCTION, value=made)
        initializer.meanings = f.AS_CALLEE
        initializer.parameters = tuple(field.value for field in self._stored)
        initializer.parameter_names = tuple(field.name for field in self._stored)
        spelled = (field.name + names.OPTIONAL + names.CLOSURE for field in self._stored)
        self.declare(initializer).body = names.spelling(spelled)

    def _extension(self, node: Node, name: Node) -> tuple[Declaration, int]:
        sugar = {"array_type": "Array", "dictionary_type": "Dictionary"}
        self.parent = sugar.get(name.type) or self.word(name).partition("<")[0]
        self.owner = self.parent if self.parent in self.symbols else ""
        self._in_private_extension = not _PRIVATE.isdisjoint(self._modifiers(node))
        itself = self.visit(name)
        body = self._new_space(f"{self.parent} extension")
        simple = self.parent.rpartition(".")[2]
        extension = Declaration(names.EXTENSIONS, simple, f.EXTENSION, value=itself, body=body)
        return self.declare(extension), itself

    def on_typealias_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if name is None:
            return UNKNOWN
        alias = self._declare(node, name, f.TYPE_ALIAS, "class", None, "alias")
        outer, mark = self.owner, self.locals.mark()
        self.owner = alias.symbol
        alias.type_parameters = self.bind_generics(node.named_children, alias.symbol)
        alias.value = self.on_type_annotation(node)
        self.locals.undo(mark)
        self.owner = outer
        return UNKNOWN

    on_associatedtype_declaration = on_typealias_declaration

    def on_enum_entry(self, node: Node) -> int:
        case = None
        for child in node.named_children:
            if child.type == "simple_identifier":
                case = self._declare(node, child, f.VARIABLE, "variable", None, "case")
                case.value, case.meanings = self.locals.get(SELF_TYPE, UNKNOWN), f.AS_VALUE
            elif child.type == "enum_type_parameters" and case:
                case.kind, case.meanings = f.FUNCTION, f.AS_CALLEE
                self._read_payload(child.children, case)
        return UNKNOWN

    def _read_payload(self, tokens: list[Node], case: Declaration) -> None:
        label, spelled = names.UNLABELLED, []
        for token in tokens:
            if token.type == "simple_identifier":
                label = self.word(token)
            elif is_type(token):
                case.parameters += (self.visit(token),)
                case.parameter_names += (label,)
                spelled.append(label + names.CLOSURE)
                label = names.UNLABELLED
            elif token.type == "=" and spelled:
                spelled[-1] += names.OPTIONAL
        case.flags |= f.STATIC
        case.body = names.spelling(spelled)

    # Functions and properties.

    def on_function_declaration(self, node: Node) -> int:
        children = node.children
        name = node.children[0] if node.type in _FIXED_NAMES else node.child_by_field_name("name")
        body = children[-1] if children[-1].type in ("function_body", "computed_property") else None
        if name is None:
            return self.visit_children(node)
        type = "method" if self.holder and not self.in_code else "function"
        function = self._declare(node, name, f.FUNCTION, type, body)
        function.meanings = f.AS_CALLEE
        outer = self.owner, self.parent, self.result, self.returned
        self.owner = self.parent = function.symbol
        mark = self.locals.mark()
        function.type_parameters = self.bind_generics(children, function.symbol)
        self._enter_member(function)
        self._read_parameters(children, function)
        self.result, self.returned = self.on_type_annotation(node), []
        function.value = self.result
        if function.name == names.INITIALIZER:
            function.value = self.locals.get(_MADE) or self.locals.get(SELF_TYPE, UNKNOWN)
        self.visit(body)
        self.locals.undo(mark)
        self.owner, self.parent, self.result, self.returned = outer
        return UNKNOWN

    on_protocol_function_declaration = on_init_declaration = on_function_declaration
    on_deinit_declaration = on_subscript_declaration = on_function_declaration

    def _enter_member(self, member: Declaration) -> None:
        if member.flags & f.STATIC:
            itself = self.locals.get(SELF_TYPE, UNKNOWN)
            self.locals.declare("self", self.add((f.CLASS_OF, "", itself)))

    def _read_parameters(self, children: list[Node], function: Declaration) -> None:
        spelled: list[str] = []
        declared, bound = UNKNOWN, []
        for position, child in enumerate(children):
            if child.type == "parameter":
                words = [self.word(n) for n in child.children if n.type == "simple_identifier"]
                is_bare = len(words) < 2 and function.name == "subscript"
                label = names.UNLABELLED if is_bare or not words else words[0]
                declared = self.on_type_annotation(child)
                is_repeated = child.children[-1].type == "..."
                may_be_closure = "@autoclosure" not in self.text(child) and not any(
                    n.type in _NO_CLOSURES for n in child.children
                )
                marks = names.REPEATED + names.OPTIONAL if is_repeated else ""
                spelled.append(label + marks + (names.CLOSURE if may_be_closure else ""))
                function.parameters += (declared,)
                function.parameter_names += (label,)
                held = self.library_instance("Array", declared) if is_repeated else declared
                bound += [(name, held) for name in words[-1:]]
            elif spelled and children[position - 1].type == "=":
                spelled[-1] += names.OPTIONAL
                self.visit_as(child, declared)
        for name, held in bound:
            self.locals.declare(name, held)
        function.body = names.spelling(spelled)

    def on_property_declaration(self, node: Node) -> int:
        groups: list[list[Node]] = []
        for child in node.named_children:
            if child.type == "pattern":
                groups.append([child])
            elif groups and not child.is_extra:
                groups[-1].append(child)
        for pattern, *rest in groups:
            if self.in_code:
                self.bind(pattern, self._read_property(rest))
            else:
                self._declare_property(node, pattern, rest)
        return UNKNOWN

    on_protocol_property_declaration = on_property_declaration

    def _declare_property(self, node: Node, pattern: Node, rest: list[Node]) -> None:
        name = pattern.child_by_field_name("bound_identifier")
        if name is None:
            self._read_property(rest)
            return
        body = next((part for part in rest if part.type != "type_annotation"), None)
        is_computed = body is not None and body.type == "computed_property"
        type = ("method" if self.holder else "function") if is_computed else "variable"
        variable = self._declare(node, name, f.VARIABLE, type, body)
        variable.meanings = f.AS_VALUE
        outer, mark = (self.owner, self.parent), self.locals.mark()
        if is_computed:
            self.owner = self.parent = variable.symbol
        elif not variable.flags & f.STATIC:
            self._stored.append(variable)
        self._enter_member(variable)
        variable.value = self._read_property(rest)
        self.locals.undo(mark)
        self.owner, self.parent = outer

    def _read_property(self, parts: list[Node]) -> int:
        value, outer = UNKNOWN, (self.result, self.returned)
        for part in parts:
            if part.type in ("computed_property", "willset_didset_block"):
                self.result, self.returned = value, []
                self.visit_children(part)
            else:
                given = self.visit_as(part, value)
                value = value or given
        self.result, self.returned = outer
        return value

    def on_computed_setter(self, node: Node) -> int:
        mark = self.locals.mark()
        written = [self.word(n) for n in node.named_children if n.type == "simple_identifier"]
        for name in written or ("newValue", "oldValue"):
            self.locals.declare(name, self.result)
        self.visit_children(node)
        self.locals.undo(mark)
        return UNKNOWN

    on_willset_clause = on_didset_clause = on_computed_setter
