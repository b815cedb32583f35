"""Namespaces, classes, functions, properties and constants."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.php import names
from ingest.languages.php.expressions import ExpressionWalker
from ingest.languages.php.types import Docblock
from ingest.languages.syntax import child_of, parts_of
from ingest.locals import Locals
from ingest.walker import line_of

_IMPORTED = {"function": names.FUNCTION, "const": names.CONSTANT}
_METHOD_NAME = re.compile(r"\s*(\w+)\(")


class PhpWalker(ExpressionWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._class_symbol = ""
        self._method_names: set[str] = set()

    # Namespaces.

    def on_namespace_definition(self, node: Node) -> int:
        self.names = names.Names(self.text(node.child_by_field_name("name")))
        self.shares.add(names.namespace_share(self.names.namespace))
        return self.visit(node.child_by_field_name("body"))

    def on_namespace_use_declaration(self, node: Node) -> int:
        group = node.child_by_field_name("body")
        prefix = f"{self.text(parts_of(node)[0])}\\" if group else ""
        operator = self._imported_kind(node, names.CLASS)
        for clause in parts_of(group or node):
            if parts := parts_of(clause):
                kind = self._imported_kind(clause, operator)
                operator = operator if group else kind
                full = (prefix + self.text(parts[0])).lstrip("\\")
                self.names.aliases[kind, self.text(parts[-1]).rpartition("\\")[2].lower()] = full
                used = self.add((names.USED, full, self.add((kind, full))))
                self.use(f.IMPORTS, used, line_of(node))
        return UNKNOWN

    def _imported_kind(self, node: Node, default: int) -> int:
        return next((_IMPORTED[c.type] for c in node.children if c.type in _IMPORTED), default)

    def _declare_global(self, operator: int, name: str, kind: int, symbol: str) -> Declaration:
        space = "" if self.path.startswith("<") else names.SPACES[operator]
        key = names.key_of(operator, self.names.here(name))
        return self.declare(
            Declaration(space, key, kind, symbol, meanings=names.MEANINGS[operator])
        )

    def _symbol(self, node: Node, name: Node, type: str, doc: Docblock, kind: str = "") -> str:
        has_attributes = node.child_by_field_name("attributes") is not None
        return self.define(
            self.text(name),
            type,
            self._class_symbol if type == "method" else self.owner,
            node,
            name,
            body=node.child_by_field_name("body"),
            doc=doc.summary,
            kind=kind,
            header=node.child(1) if has_attributes else None,
            unrelated=type == "method",
        )

    def _attributes(self, node: Node) -> tuple[int, ...]:
        groups = parts_of(node.child_by_field_name("attributes"))
        return tuple(call for group in groups for call in self.visit_each(group))

    # Classes.

    def on_class_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if name is None:
            return self.visit_children(node)
        doc = self.docblock(node)
        symbol = self._symbol(node, name, "class", doc, node.type.partition("_")[0])
        declaration = self._declare_global(names.CLASS, self.text(name), f.CLASS, symbol)
        declaration.body = f"class {declaration.name}"
        named = self.add((names.CLASS, self.names.here(self.text(name))))
        self._read_class(node, declaration, named, doc)
        return UNKNOWN

    on_interface_declaration = on_trait_declaration = on_enum_declaration = on_class_declaration

    def on_anonymous_class(self, node: Node) -> int:
        space = self.fresh_space()
        declaration = self.declare(Declaration("", space, f.CLASS, body=space))
        named = self.declared(declaration)
        arguments = child_of(node, "arguments")
        made = self.written_call(named, "", arguments, line_of(node))
        self._read_class(node, declaration, named, Docblock())
        return made

    def _read_class(self, node: Node, declaration: Declaration, named: int, doc: Docblock) -> None:
        outer = self.owner, self._class_symbol, self._method_names, self.members_space
        outer_types = self.instance_here, self.this, self.parent, self.templates
        body = node.child_by_field_name("body")
        self.owner = self._class_symbol = declaration.symbol or self.owner
        self.members_space = declaration.body
        self._method_names = {self.text(m.child_by_field_name("name")) for m in parts_of(body)}
        declaration.type_parameters = self.declare_templates(doc, declaration.name)
        self.instance_here = self.instance(named, *declaration.type_parameters)
        self.this = self.self_type(self.instance_here)
        declaration.decorators = self._attributes(node)
        traits = self._bases(body, "use_declaration", doc)
        parents = self._bases(node, "base_clause", doc)
        declaration.bases = (*traits, *parents, *self._bases(node, "class_interface_clause", doc))
        self.parent = parents[0] if parents else UNKNOWN
        self.visit(body)
        self._declare_magic_members(doc)
        self.owner, self._class_symbol, self._method_names, self.members_space = outer
        self.instance_here, self.this, self.parent, self.templates = outer_types

    def _bases(self, holder: Node | None, clause_type: str, doc: Docblock) -> list[int]:
        tags = ("extends", "implements", "template-extends", "template-implements")
        applied = [self.read_type(text)[0] for text in doc.tagged(*tags)]
        by_class = {
            e[2]: type for type in applied if (e := self.expressions[type])[0] == f.INSTANCE
        }
        clauses = [clause for clause in parts_of(holder) if clause.type == clause_type]
        written = [part for clause in clauses for part in parts_of(clause)]
        named = [self.class_named(self.text(part)) for part in written if part.type != "use_list"]
        return [by_class.get(one) or self.instance(one) for one in named]

    def on_use_declaration(self, node: Node) -> int:
        """`insteadof` and `as`, which choose among the methods of traits."""
        traits = [part for part in parts_of(node) if part.type != "use_list"]
        rules = [rule for part in parts_of(node) if part not in traits for rule in parts_of(part)]
        for rule in rules:
            parts = parts_of(rule)
            if len(parts) < 2 or parts[-1].type == "visibility_modifier":
                continue
            trait, _, method = self.text(parts[0]).rpartition("::")
            holders = [trait] if trait else map(self.text, traits)
            holder = self.intersection(self.instance(self.class_named(one)) for one in holders)
            target = self.member(holder, method.lower(), f.CALLEE_MEMBER)
            name = self.text(parts[-1]) if rule.type == "use_as_clause" else method
            self.declare_member(name.lower(), f.ALIAS, "", target)
        return UNKNOWN

    def _declare_magic_members(self, doc: Docblock) -> None:
        for name, type in self.documented(doc, "property", "property-read").items():
            self.declare_member(name, f.VARIABLE, "", type).flags = f.DECLARED
        for text in doc.tagged("method"):
            type, rest = self.read_type(re.sub(r"^static\s+(?!\w+\()", "", text))
            if (method := _METHOD_NAME.match(rest)) and method[1] not in self._method_names:
                self.declare_member(method[1].lower(), f.FUNCTION, "", type)

    # Properties and constants.

    def _variable_symbol(self, node: Node, name: Node, doc: Docblock) -> str:
        written = self.text(name)
        plain = written.lstrip("$")
        if self.members_space.startswith("<"):
            return ""
        # A property keeps its `$` only where a method has the same name.
        shown = written if plain in self._method_names else plain
        return self.define(shown, "variable", self._class_symbol, node, name, doc=doc.summary)

    def _declare_property(self, node: Node, name: Node, type: int, doc: Docblock) -> Declaration:
        symbol = self._variable_symbol(node, name, doc)
        declaration = self.declare_member(self.text(name), f.VARIABLE, symbol, type)
        declaration.flags = f.DECLARED if type else 0
        return declaration

    def on_property_declaration(self, node: Node) -> int:
        doc = self.docblock(node)
        documented = self.union(self.documented(doc, "var").values())
        type = self.first(documented, self.visit(node.child_by_field_name("type")))
        decorators = self._attributes(node)
        for part in parts_of(node):
            if part.type == "property_element" and (name := part.child_by_field_name("name")):
                self._declare_property(node, name, type, doc).decorators = decorators
                self.visit(part.child_by_field_name("default_value"))
            elif part.type == "property_hook_list":
                for hook in parts_of(part):
                    with self.function_body(""):
                        self.visit(hook.child_by_field_name("body"))
        return UNKNOWN

    def on_const_declaration(self, node: Node) -> int:
        doc = self.docblock(node)
        for element in parts_of(node):
            if element.type == "const_element" and (parts := parts_of(element)):
                name, symbol = self.text(parts[0]), self._variable_symbol(node, parts[0], doc)
                value = self.visit(parts[-1]) if len(parts) > 1 else UNKNOWN
                if self.members_space:
                    self.declare_member(name, f.VARIABLE, symbol, value)
                else:
                    self._declare_global(names.CONSTANT, name, f.VARIABLE, symbol).value = value
        return UNKNOWN

    def on_enum_case(self, node: Node) -> int:
        if name := node.child_by_field_name("name"):
            self._declare_property(node, name, self.instance_here, self.docblock(node))
        return self.visit(node.child_by_field_name("value"))

    # Functions.

    def on_function_definition(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if name is None:
            return self.visit_children(node)
        doc = self.docblock(node)
        if node.type == "method_declaration" and self.members_space:
            symbol = self._symbol(node, name, "method", doc)
            function = self.declare_member(self.text(name).lower(), f.FUNCTION, symbol, UNKNOWN)
            if any(self.text(part) == "private" for part in node.children[:4] if part != name):
                function.flags = f.PRIVATE
        else:
            symbol = self._symbol(node, name, "function", doc)
            function = self._declare_global(names.FUNCTION, self.text(name), f.FUNCTION, symbol)
        outer = self.locals, self.templates
        self.locals = Locals(self.union)
        function.type_parameters = self.declare_templates(doc, symbol)
        self._read_function(node, function, doc, UNKNOWN)
        self.locals, self.templates = outer
        return UNKNOWN

    on_method_declaration = on_function_definition

    def on_arrow_function(self, node: Node) -> int:
        expected, self.expected = self.expected, UNKNOWN
        closure = Declaration("", "", f.FUNCTION)
        outer = self.locals
        if node.type == "anonymous_function":
            self.locals = Locals(self.union)
            for used in parts_of(child_of(node, "anonymous_function_use_clause")):
                name = self.text(used).lstrip("& ")
                self.locals.declare(name, outer.get(name, UNKNOWN))
        self._read_function(node, closure, self.docblock(node), expected)
        self.locals = outer
        return self.add((f.SIGNATURE, "", closure.value))

    on_anonymous_function = on_arrow_function

    def _read_function(
        self, node: Node, function: Declaration, doc: Docblock, expected: int
    ) -> None:
        with self.function_body(function.symbol) as returned:
            function.decorators = self._attributes(node)
            self._read_parameters(node.child_by_field_name("parameters"), function, doc, expected)
            written = node.child_by_field_name("return_type")
            documented = self.union(self.documented(doc, "return").values())
            declared = self.first(documented, self.visit(written))
            returned.append(self.visit(node.child_by_field_name("body")))
            is_open = written is None or self.text(written) in ("array", "?array", "iterable")
            function.value = declared or (self.union(returned) if is_open else UNKNOWN)

    def _read_parameters(
        self, node: Node | None, function: Declaration, doc: Docblock, expected: int
    ) -> None:
        documented = self.documented(doc, "param")
        for position, parameter in enumerate(parts_of(node)):
            name_node = parameter.child_by_field_name("name")
            if name_node is None:
                continue
            name = self.text(name_node).lstrip("& ")
            self._attributes(parameter)
            self.visit(parameter.child_by_field_name("default_value"))
            native = self.visit(parameter.child_by_field_name("type"))
            type = self.first(documented.get(name, UNKNOWN), native)
            function.parameters += (type,)
            function.parameter_names += (name[1:],)
            if parameter.type == "variadic_parameter":
                function.flags |= f.VARIADIC
                type = self.array_of(type)
            elif parameter.type == "property_promotion_parameter" and self.members_space:
                own = self.docblock(parameter)
                type = self.first(*self.documented(own, "var").values(), type)
                self._declare_property(parameter, name_node, type, own)
            given = expected and self.add((f.PARAMETER, str(position), expected))
            self.locals.declare(name, type or given)
