"""Walks definitions: modules, functions, types, traits and impls."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest import frameworks
from ingest.facts import UNKNOWN, Declaration
from ingest.language import Language
from ingest.languages.rust import names
from ingest.languages.rust.crates import join
from ingest.languages.rust.imports import ImportWalker
from ingest.languages.rust.type_syntax import SELF_TYPE
from ingest.walker import children_in_turn

_VALUE = f.AS_VALUE | f.AS_CALLEE
_PREAMBLE = ("attribute_item", "line_comment", "block_comment")
_DECLARING_MACROS = (b"lazy_static", b"thread_local", b"cfg_if")
_TEST = re.compile(
    r"#!?\[\s*(cfg\((all\(([^()]*,\s*)?)?test\b|(\w+::)*(test|rstest|bench|test_case)\b)"
)
_DERIVE = re.compile(r"\bderive\(([^()]*)\)")
_PATH = re.compile(r'\bpath\s*=\s*"([^"]*)"')
_TUPLE_FIELDS = "ordered_field_declaration_list"
_NAMED_CLOSURE = ("identifier", "closure_expression")
_UNNAMED_TYPES = {
    "array_type": "Slice",
    "tuple_type": "Tuple",
    "unit_type": "Tuple",
    "pointer_type": "Pointer",
    "function_type": "Function",
}


class Members(NamedTuple):
    """The trait or impl whose members are being read."""

    target: Node | None = None
    """The type after `for`; None in a trait."""
    trait: str = ""
    header: str = ""


class RustWalker(ImportWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.parent = ""
        """What the symbols being defined start with."""
        self._members: Members | None = None
        self._preamble: list[Node] = []
        self._attributes = ""
        self._spaces: Counter[str] = Counter()
        self._method_counts: Counter[tuple[str, str, str]] = Counter()
        self._headers: dict[str, str] = {}
        self._fields: list[Declaration] = []
        self._result_tracers = frameworks.hooks("rust", "traces_result")

    def walk(self, root: Node) -> None:
        self._visit_module(root)
        self.declarations += self.standard_globs
        for field in self._fields:
            if self.symbols[field.symbol].type != "variable":
                field.symbol = ""  # A method of the same name has the id.

    def _new_space(self, name: str) -> str:
        self._spaces[name] += 1
        return f"{name}/{self._spaces[name]}"

    # Sequences of items.

    def visit_statements(self, nodes: Iterable[Node]) -> int:
        value, preamble, testing = UNKNOWN, [], self.testing
        for node in nodes:
            if node.type in _PREAMBLE:
                preamble.append(node)
                continue
            self._preamble, self._attributes = preamble, ""
            if preamble:
                self._attributes = " ".join(self.text(n) for n in preamble if not n.is_extra)
                self.testing = testing or _TEST.search(self._attributes) is not None
                preamble = []
            value = self.handlers[node.kind_id](self, node)
            self.testing = testing
        return value

    def _visit_module(self, body: Node) -> None:
        for item in children_in_turn(body):
            if item.type == "inner_attribute_item" and _TEST.match(self.text(item)):
                self.testing = True
            elif item.type == "impl_item" and (members := item.child_by_field_name("body")):
                owner = self._type_name(item.child_by_field_name("type"))
                for member in members.named_children:
                    name = self.word(member.child_by_field_name("name"))
                    self._method_counts[self.module, owner, name] += 1
        self.visit_statements(children_in_turn(body))

    def on_declaration_list(self, node: Node) -> int:
        return self.visit_statements(node.named_children)

    on_error = on_declaration_list

    def on_block(self, node: Node) -> int:
        statements = node.named_children
        outer = self.scope, self.holder, self.in_code, self._members
        self.in_code, self._members = True, None
        if any(map(self._declares, statements)):
            self.holder = self._new_space(f"{self.parent} block")
            self.scope = self.enclose(self.space(self.holder), self.scope)
        mark = self.locals.mark()
        value = self.visit_statements(statements)
        self.locals.leave(mark)
        self.scope, self.holder, self.in_code, self._members = outer
        return value

    def _declares(self, statement: Node) -> bool:
        kind = statement.type
        if kind == "expression_statement" or kind == "macro_invocation":
            return self.source.startswith(_DECLARING_MACROS, statement.start_byte)
        return kind == "use_declaration" or (kind.endswith("_item") and kind != "attribute_item")

    def _define(self, node: Node, type: str, kind: str = "", unrelated: bool = False) -> str:
        name = node.child_by_field_name("name") or node
        attributes = [n for n in self._preamble if not n.is_extra]
        docs = [n for n in self._preamble if n.child_by_field_name("outer")]
        body = node.child_by_field_name("body") or node.child_by_field_name("value")
        return self.define(
            self.word(name),
            type,
            self.parent,
            node,
            name,
            body=name.next_sibling if node.type == "macro_definition" else body,
            doc=self.doc_from(*docs) if docs else "",
            kind=kind,
            outer=attributes[0] if attributes else None,
            unrelated=unrelated,
        )

    def _declare(self, node: Node, kind: int, symbol: str, meanings: int) -> Declaration:
        name = self.word(node.child_by_field_name("name"))
        flags = self.visibility(node)
        return self.declare(Declaration(self.holder, name, kind, symbol, UNKNOWN, flags, meanings))

    def on_mod_item(self, node: Node) -> int:
        name, body = self.word(node.child_by_field_name("name")), node.child_by_field_name("body")
        paths = _PATH.findall(self._attributes)
        if body is None:
            is_conditional = "cfg_attr" in self._attributes
            for path in [*paths, ""] if is_conditional or not paths else paths:
                self.declare_module_file(node, name, path)
            return UNKNOWN
        outer = self.module, self.holder, self.parent, self.scope, self.module_folders
        was_in_code, self.in_code = self.in_code, False
        self.module = f"{self.module}.{name}" if self.module else name
        self.declare_module(node, name, self.space(self.module))
        self.holder, self.parent = self.module, self._under(name)
        self.scope = self.enclose(self.space(self.module), UNKNOWN)
        self.module_folders = [join(folder, [*paths, name][0]) for folder in self.module_folders]
        self._visit_module(body)
        self.module, self.holder, self.parent, self.scope, self.module_folders = outer
        self.in_code = was_in_code
        return UNKNOWN

    def _under(self, name: str) -> str:
        return f"{self.parent}.{name}" if self.parent else name

    # Functions and variables.

    def on_function_item(self, node: Node) -> int:
        members = self._members
        symbol = self._define_member(node, "method") if members else self._define(node, "function")
        function = self._declare(node, f.FUNCTION, symbol, _VALUE)
        outer = self.owner, self.parent, self.returned
        self.owner, self.parent, self.returned = symbol, symbol, []
        mark = self.locals.mark()
        function.type_parameters = tuple(self.bind_generics(node, symbol, of_function=True))
        if members and members.target and self.where_predicates(node):
            self.locals.declare(SELF_TYPE, self.visit(members.target))
        self._read_parameters(node.child_by_field_name("parameters"), function)
        written_result = node.child_by_field_name("return_type")
        result = self.visit(written_result)
        value = self.visit_as(node.child_by_field_name("body"), result)
        if any(traces(self.text(written_result)) for traces in self._result_tracers):
            # Only where a framework asks: for the rest, an edit of a body stays in its file.
            result = self.add((names.RETURNS, "", result, value or self.same(*self.returned)))
        name = node.child_by_field_name("name") or node
        is_async = b"async" in self.source[node.start_byte : name.start_byte]
        function.value = self.library_instance("Async", result) if is_async else result
        self.locals.undo(mark)
        self.owner, self.parent, self.returned = outer
        return UNKNOWN

    on_function_signature_item = on_function_item

    def _define_member(self, node: Node, type: str) -> str:
        """A member whose name clashes with another of its type's goes under its trait."""
        members, owner = self._members or Members(), self.parent
        name = self.word(node.child_by_field_name("name"))
        if members.trait and self._method_counts[self.module, owner.rpartition(".")[2], name] > 1:
            self.parent = self._under(members.trait)
        clashes = self._headers.setdefault(self._under(name), members.header) != members.header
        symbol = self._define(node, type, unrelated=clashes)
        self.symbols[symbol].parent = self.parent = owner
        return symbol

    def _read_parameters(self, parameters: Node | None, function: Declaration) -> None:
        types = []
        for parameter in parameters.named_children if parameters else ():
            pattern = parameter.child_by_field_name("pattern")
            if parameter.type == "self_parameter":
                function.flags |= f.RECEIVER
                self.locals.declare("self", self.locals.get(SELF_TYPE, UNKNOWN))
            elif pattern is not None:
                declared = self.visit(parameter)
                self.bind(pattern, declared)
                if pattern.type == "self":
                    function.flags |= f.RECEIVER
                else:
                    types.append(declared)
        function.parameters = tuple(types)

    def on_let_declaration(self, node: Node) -> int:
        pattern, written = node.child_by_field_name("pattern"), node.child_by_field_name("value")
        declared = self.visit(node.child_by_field_name("type"))
        if pattern and written and (pattern.type, written.type) == _NAMED_CLOSURE:
            value = self._define_closure(node, pattern, written)
        else:
            value = self.same(declared, self.visit_as(written, declared))
        self.visit(node.child_by_field_name("alternative"))
        self.bind(pattern, value)
        return UNKNOWN

    def _define_closure(self, node: Node, name: Node, closure: Node) -> int:
        body = closure.child_by_field_name("body")
        word = self.word(name)
        symbol = self.define(word, "function", self.parent, node, name, body=body, unrelated=True)
        outer = self.owner, self.parent
        self.owner = self.parent = symbol
        _, _, result, *parameters = self.expressions[self.closure(closure, UNKNOWN)]
        self.owner, self.parent = outer
        function = Declaration(f"{symbol} closure", word, f.FUNCTION, symbol, result)
        function.parameters = tuple(parameters)
        return self.declared(self.declare(function))

    def on_const_item(self, node: Node) -> int:
        symbol = ""
        if self._members:
            symbol = self._define_member(node, "variable")
        elif not self.in_code and self.word(node.child_by_field_name("name")) != "_":
            symbol = self._define(node, "variable")
        variable = self._declare(node, f.VARIABLE, symbol, _VALUE)
        was_in_code, self.in_code = self.in_code, True
        declared = self.visit(node.child_by_field_name("type"))
        value = self.visit(node.child_by_field_name("value"))
        self.in_code = was_in_code
        if self.static_wrapper:
            declared = self.library_instance(self.static_wrapper, declared)
        is_text = self.expressions[value][0] == f.STRING
        variable.value = self.same(declared, value) if is_text else declared
        return UNKNOWN

    on_static_item = on_const_item

    def on_macro_definition(self, node: Node) -> int:
        symbol = self._define(node, "function", "macro")
        name = self.word(node.child_by_field_name("name"))
        flags = names.EXPORTED if "macro_export" in self._attributes else 0
        self.declare(Declaration(names.MACROS, name, f.FUNCTION, symbol, flags=flags))
        outer, self.owner = self.owner, symbol
        rules = [child for child in node.named_children if child.type == "macro_rule"]
        if rules:
            self.remember_template(name, rules)
        for rule in rules:
            if template := rule.child_by_field_name("right"):
                self.keep_template_calls(template)
        self.owner = outer
        return UNKNOWN

    # Types.

    def on_type_item(self, node: Node) -> int:
        symbol = "" if self._members else self._define(node, "class", "alias")
        alias = self._declare(node, f.TYPE_ALIAS, symbol, f.AS_TYPE)
        outer, mark = self.owner, self.locals.mark()
        self.owner = symbol or outer
        alias.type_parameters = tuple(self.bind_generics(node, self._under(alias.name)))
        written = node.child_by_field_name("type") or node.child_by_field_name("bounds")
        alias.value = self.visit(written)
        if symbol:
            self.declare_other_name(self._type_name(written), alias.name)
        self.locals.undo(mark)
        self.owner = outer
        return UNKNOWN

    on_associated_type = on_type_item

    def on_struct_item(self, node: Node) -> int:
        kind = node.type.removesuffix("_item")
        symbol = self._define(node, "class", kind)
        body = node.child_by_field_name("body")
        is_value = kind == "struct" and (body is None or body.type == _TUPLE_FIELDS)
        declared = self._declare(node, f.CLASS, symbol, f.ANY_MEANING if is_value else f.AS_TYPE)
        declared.body = f"{symbol} members"
        outer, mark = (self.owner, self.parent, self.holder, self._members), self.locals.mark()
        self.owner, self.parent, self.holder = symbol, symbol, declared.body
        declared.type_parameters = tuple(self.bind_generics(node, symbol))
        itself = self.instance(self.declared(declared, f.TYPE_MEMBER), *declared.type_parameters)
        self.locals.declare(SELF_TYPE, self.self_type(itself) if kind == "trait" else itself)
        if kind == "trait":
            self._read_trait(node, declared)
        else:
            derived = ",".join(_DERIVE.findall(self._attributes)).replace(",", " ").split()
            declared.bases = tuple(
                self.instance(self.name(name, f.TYPE_NAME)) for name in derived if ":" not in name
            )
            self._read_fields(body, declared)
        self.locals.undo(mark)
        self.owner, self.parent, self.holder, self._members = outer
        return UNKNOWN

    on_enum_item = on_union_item = on_trait_item = on_struct_item

    def _read_trait(self, node: Node, trait: Declaration) -> None:
        trait.flags |= f.INTERFACE
        trait.bases = tuple(filter(None, self.types_in(node.child_by_field_name("bounds"))))
        self._members, first = Members(), len(self.declarations)
        self.visit(node.child_by_field_name("body"))
        named = self.declared(trait, f.TYPE_MEMBER)
        for member in self.declarations[first:]:
            if member.space == trait.body and member.kind == f.FUNCTION:
                self.declare(Declaration(names.TRAIT_METHODS, member.name, f.ALIAS, "", named))

    def _read_fields(self, body: Node | None, holder: Declaration) -> None:
        if body is None:
            return
        first = len(self.declarations)
        if body.type == _TUPLE_FIELDS:
            for position, written in enumerate(body.children_by_field_name("type")):
                field = Declaration(holder.body, str(position), f.VARIABLE, meanings=f.AS_VALUE)
                field.value = self.visit(written)
                self.declare(field)
        else:
            self.visit_statements(body.named_children)
        if holder.type_parameters and body.type != "enum_variant_list":
            # Building a generic struct binds its variables as a call does.
            fields = [d for d in self.declarations[first:] if d.space == holder.body]
            constructor = Declaration(
                holder.body, Language.constructor, f.FUNCTION, meanings=f.AS_CALLEE
            )
            constructor.parameters = tuple(field.value for field in fields)
            constructor.parameter_names = tuple(field.name for field in fields)
            self.declare(constructor)

    def on_field_declaration(self, node: Node) -> int:
        name = self.word(node.child_by_field_name("name"))
        is_free = self.parent == self.owner and self._under(name) not in self.symbols
        symbol = self._define(node, "variable") if is_free else ""
        field = self._declare(node, f.VARIABLE, symbol, f.AS_VALUE)
        field.value = self.visit(node.child_by_field_name("type"))
        if symbol:
            self._fields.append(field)
        return UNKNOWN

    def on_enum_variant(self, node: Node) -> int:
        symbol = self._define(node, "variable", "variant")
        variant = self._declare(node, f.CLASS, symbol, f.ANY_MEANING)
        itself = self.locals.get(SELF_TYPE, UNKNOWN)
        variant.flags, variant.bases, variant.body = names.VARIANT, (itself,), f"{symbol} members"
        variant.type_parameters = self.expressions[itself][3:]
        outer = self.parent, self.holder
        self.parent, self.holder = symbol, variant.body
        self._read_fields(node.child_by_field_name("body"), variant)
        self.visit(node.child_by_field_name("value"))
        self.parent, self.holder = outer
        return UNKNOWN

    # Impls.

    def _type_name(self, node: Node | None) -> str:
        while node is not None and node.type not in _UNNAMED_TYPES:
            fields = map(node.child_by_field_name, ("type", "name", "trait"))
            inner = next(filter(None, fields), None)
            if inner is None and node.type != "bounded_type":
                return self.word(node)
            node = inner or node.children[0]
        return _UNNAMED_TYPES[node.type] if node else ""

    def on_impl_item(self, node: Node) -> int:
        target, trait = node.child_by_field_name("type"), node.child_by_field_name("trait")
        body = node.child_by_field_name("body")
        if target is None or body is None:
            return UNKNOWN
        name, trait_name = self._type_name(target), self._type_name(trait)
        outer = self.owner, self.parent, self.holder, self._members, self.in_code
        mark = self.locals.mark()
        self.parent, self.in_code = self._under(name), False
        self.holder = self._new_space(f"{self.parent} impl {trait_name}")
        if self.parent in self.symbols:
            self.owner = self.parent
        self.bind_generics(node, self.holder)
        itself = self.visit(target)
        self.locals.declare(SELF_TYPE, itself)
        is_blanket = self.expressions[itself][0] == f.TYPE_VARIABLE
        key = names.BLANKET + trait_name if is_blanket else name
        block = Declaration(names.IMPLS, key, f.EXTENSION, "", itself, body=self.holder)
        implemented = self.visit(trait)
        block.bases = (implemented,) if trait else ()
        block.flags = names.FOR_REFERENCE if target.type == "reference_type" else 0
        self.declare(block)
        self._members = Members(target, trait_name, f"{self.text(trait)} {self.text(target)}")
        scope = self.scope
        if trait:
            own = Declaration(f"{self.holder} trait", names.IMPLEMENTED, f.ALIAS, "", implemented)
            self.scope = self.enclose(self.space(self.declare(own).space), scope)
        self.visit(body)
        self.scope = scope
        self.locals.undo(mark)
        self.owner, self.parent, self.holder, self._members, self.in_code = outer
        return UNKNOWN
