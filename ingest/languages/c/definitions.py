"""C's declarations: functions, variables, records and typedefs."""

import re
from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration, Symbol
from ingest.languages.c import names
from ingest.languages.c.directives import VALUE
from ingest.languages.c.expressions import ExpressionWalker, first_child
from ingest.walker import line_of

_WRAPPER_KINDS = "array attributed function init parenthesized pointer reference variadic"
_WRAPPERS = frozenset(
    f"{prefix}{kind}_declarator" for prefix in ("", "abstract_") for kind in _WRAPPER_KINDS.split()
)
_RECORDS = ("struct_specifier", "union_specifier", "enum_specifier", "class_specifier")
_MACRO_CALL = re.compile(r"(\w+)\s*\((.*)\)", re.DOTALL)
_IS_MACRO_CALL = re.compile(_MACRO_CALL.pattern.encode(), re.DOTALL).fullmatch
_MAX_LABEL_LENGTH = 120


class Declarator(NamedTuple):
    name: Node | None
    value: int
    """A variable's type, or a function's result."""
    function: Node | None
    """The part with the parameters, if it declares a function and not a pointer to one."""
    is_callable: bool = False


class CWalker(ExpressionWalker):
    type_meanings = f.AS_TYPE
    recovers_in = ("compound_statement",)

    def walk(self, root: Node) -> None:
        self.namespace = names.GLOBAL
        self.record: Declaration | None = None
        """The struct or class whose members are being read."""
        self.in_function = self.misread = False
        self._counts: Counter[str] = Counter()
        self._set_aside = sorted(self.prepared.masked.set_aside)
        self._defined_at: dict[str, int] = {}
        self._scanned: set[int] = set()
        self.read_directives()
        self.visit_in_turn(root)
        self._scan_set_aside(0, len(self.source))

    def fresh_space(self, symbol: str) -> str:
        self._counts[symbol] += 1
        return f"{symbol}#{self._counts[symbol]}"

    def _scan_set_aside(self, start: int, end: int) -> None:
        first, last = (bisect_left(self._set_aside, (at, b"")) for at in (start, end))
        for position, code in self._set_aside[first:last]:
            # Outside a function, a branch that was set aside holds heads and not calls.
            is_macro = code.count(b"(") == code.count(b")") and _IS_MACRO_CALL(code)
            if position not in self._scanned and (self.in_function or is_macro):
                self._scanned.add(position)
                self.scan(code, self.line_at(position))

    # Declarators.

    def declarator(self, node: Node | None, value: int) -> Declarator:
        """Unwrap a declarator from the outside in, which is the order that builds its type."""
        function, is_callable = None, False
        while node is not None and (kind := node.type) in _WRAPPERS:
            if kind.endswith("function_declarator"):
                if function is not None:
                    value = self.add((f.SIGNATURE, "", value))
                function = node
            elif kind.endswith(("pointer_declarator", "array_declarator")):
                self.visit(node.child_by_field_name("size"))
                if function is not None:
                    value, function, is_callable = self.add((f.SIGNATURE, "", value)), None, True
                else:
                    value = self.pointer_to(value)
            inner = node.child_by_field_name("declarator")
            if inner is None and not kind.startswith("abstract") and node.named_child_count:
                inner = node.named_children[0 if kind == "attributed_declarator" else -1]
            node = inner
        return Declarator(node, value, function, is_callable)

    def on_type_descriptor(self, node: Node) -> int:
        base = self.visit(node.child_by_field_name("type"))
        return self.declarator(node.child_by_field_name("declarator"), base).value

    def parameters(self, function: Node) -> list[tuple[str, int, Node]]:
        found = []
        listed = function.child_by_field_name("parameters")
        for parameter in listed.named_children if listed else ():
            if parameter.type == "identifier":
                found.append((self.text(parameter), UNKNOWN, parameter))
            elif parameter.type != "ERROR" and self.text(parameter) != "void":
                base = self.visit(parameter.child_by_field_name("type"))
                declared = self.declarator(parameter.child_by_field_name("declarator"), base)
                found.append((self.text(declared.name), declared.value, parameter))
        return found

    def has_word(self, node: Node, word: bytes) -> bool:
        """Whether a specifier such as `static` stands before the declarator."""
        end = (node.child_by_field_name("declarator") or node).start_byte
        return word in self.prepared.text[node.start_byte : min(end, node.start_byte + 200)].split()

    def linkage(self, node: Node) -> int:
        return self.usual(node.start_byte) | (f.PRIVATE if self.has_word(node, b"static") else 0)

    # Functions.

    def on_function_definition(self, node: Node) -> int:
        if self.in_function:
            # A loop macro, misread; the scan of the body finds its call.
            self.misread = True
            return self.visit(node.child_by_field_name("body"))
        if written := self.prepared.macro_functions.get(node.start_byte):
            self.macro_function(node, written)
            return UNKNOWN
        declared = self.declarator(node.child_by_field_name("declarator"), UNKNOWN)
        if declared.name is None or declared.function is None:
            return self.visit_children(node)
        self.function(node, declared.name)
        return UNKNOWN

    def function(self, node: Node, name: Node) -> None:
        text = self.text(name)
        symbol = self.define_at(text, "function", "", node, name)
        flags = self.linkage(node)
        function = Declaration(self.namespace, text, f.FUNCTION, symbol, UNKNOWN, flags, VALUE)
        self.function_body(node, self.publish(function))

    def macro_function(self, node: Node, written: str) -> None:
        """A body after a macro, as in `TEST(Cart, Adds) {`, is named after that."""
        call = _MACRO_CALL.search(written)
        macro, arguments = (call[1], call[2].split(",")) if call else (written, [])
        shown = ",".join(arguments if len(arguments) < 3 else arguments[:1]).replace('"', "")
        label = f"{macro}({' '.join(shown.split())[:_MAX_LABEL_LENGTH]})"
        self.testing = "TEST" in macro
        symbol = self.define_at(label, "function", "", node, node, unrelated=True)
        self.testing = False
        self.function_body(node, Declaration("", label, f.FUNCTION, symbol), typed=False)

    def define_at(
        self,
        text: str,
        type: str,
        parent: str,
        node: Node,
        name: Node,
        kind: str = "",
        *,
        unrelated: bool = False,
    ) -> str:
        body = node.child_by_field_name("body")
        if body is None and (declarator := node.child_by_field_name("declarator")):
            body = declarator.child_by_field_name("value")
        doc = self.doc_before(node.start_byte)
        # A tag may share its name with a function or a variable.
        if not parent and (namesake := self.symbols.get(text)):
            unrelated = unrelated or (namesake.type == "class") != (type == "class")
        earlier = None if unrelated else self._give_way(f"{parent}.{text}".lstrip("."), node)
        symbol = self.define(
            text, type, parent, node, name, body=body, doc=doc, kind=kind, unrelated=unrelated
        )
        if earlier is not None:
            ranges = (f"{earlier.start_line}-{earlier.end_line}", earlier.also_at)
            self.symbols[symbol].also_at = ",".join(filter(None, ranges))
        return symbol

    def _give_way(self, symbol: str, node: Node) -> Symbol | None:
        """Of several variants, a node points at that of a build with no options set."""
        masked = self.prepared.masked
        first = self._defined_at.setdefault(symbol, node.start_byte)
        if first == node.start_byte or not masked.is_optional(first):
            return None
        if masked.is_optional(node.start_byte):
            return None
        self._defined_at[symbol] = node.start_byte
        return self.symbols.pop(symbol, None)

    def function_body(self, node: Node, function: Declaration, typed: bool = True) -> None:
        outer = self.owner, self.record, self.in_function, self.scope
        self.owner = function.symbol or self.owner
        mark = self.locals.mark()
        if typed:
            self.signature(node, function)
        self.record, self.in_function, self.misread = None, True, False
        first_use = len(self.uses)
        self.function_parts(node)
        if node.has_error or self.misread:
            self._scan_missed(node, first_use)
        if self._set_aside:
            body = node.child_by_field_name("body") or node
            self._scan_set_aside(body.start_byte, body.end_byte)
        self.locals.undo(mark)
        self.owner, self.record, self.in_function, self.scope = outer

    def signature(self, node: Node, function: Declaration) -> None:
        """Fill in a function's types, and declare its parameters."""
        base = self.visit(node.child_by_field_name("type"))
        declared = self.declarator(node.child_by_field_name("declarator"), base)
        function.value = declared.value
        for name, value, _ in self.parameters(declared.function) if declared.function else ():
            self.locals.declare(name, value)

    def function_parts(self, node: Node) -> None:
        for part in node.named_children:
            if part.type == "compound_statement":
                self.visit_children(part)
            elif part.type == "declaration":
                self.visit(part)

    def _scan_missed(self, node: Node, first_use: int) -> None:
        """Add the calls that the tree of a body lacks."""
        body = node.child_by_field_name("body")
        if body is None:
            return
        called = {self.expressions[use[2]][1] for use in self.uses[first_use:] if use[1] == f.CALLS}
        start = len(self.uses)
        code = self.prepared.text[body.start_byte : body.end_byte]
        self.scan(code, line_of(body), called)
        self.uses[start:] = [use for use in self.uses[start:] if use[1] == f.CALLS]

    def on_compound_statement(self, node: Node) -> int:
        mark, scope = self.locals.mark(), self.scope
        self.visit_children(node)
        self.locals.undo(mark)
        self.scope = scope
        return UNKNOWN

    on_for_statement = on_compound_statement

    # Variables and prototypes.

    def on_declaration(self, node: Node) -> int:
        declarators = node.children_by_field_name("declarator")
        if not self.in_function and all(map(_is_prototype, declarators)) and declarators:
            for declarator in declarators:
                self.prototype(node, self.declarator(declarator, UNKNOWN))
            return UNKNOWN
        base = self.visit(node.child_by_field_name("type"))
        for declarator in declarators:
            declared = self.declarator(declarator, base)
            if declared.name is None:
                continue
            if self.in_function and declared.function and self._follows_macro(node, declarator):
                self.scan(
                    self.prepared.text[declarator.start_byte : node.end_byte], line_of(declarator)
                )
            elif self.in_function:
                self.local(node, declarator, declared)
            elif declared.function is None:
                self.variable(node, declarator, declared.name, declared)
        if node.has_error:
            for part in node.named_children:
                if part.is_error:
                    self.visit(part)
        return UNKNOWN

    on_field_declaration = on_declaration

    def _follows_macro(self, node: Node, declarator: Node) -> bool:
        """A call after a macro that has no semicolon reads as a prototype."""
        before = self.prepared.text[node.start_byte : declarator.start_byte]
        return before.isupper() and b"\n" in before

    def prototype(self, node: Node, declared: Declarator) -> None:
        if self.is_header and self.record is None and not self.linkage(node) & f.PRIVATE:
            self.shares.add(names.prototype_share(self.text(declared.name)))

    def local(self, node: Node, declarator: Node, declared: Declarator) -> None:
        if declared.function is None and not self.has_word(node, b"extern"):
            self.locals.declare(self.text(declared.name), declared.value)
            self.initialize(declarator.child_by_field_name("value"), declared.value)

    def variable(self, node: Node, declarator: Node, name: Node, declared: Declarator) -> None:
        text, given = self.text(name), declarator.child_by_field_name("value")
        variable = Declaration(self.namespace, text, f.VARIABLE, "", declared.value, 0, VALUE)
        if self.record is not None:
            self.field(node, name, variable, declared.is_callable)
        elif given is not None or not self.has_word(node, b"extern"):
            variable.symbol = self.define_at(text, "variable", "", node, name)
            variable.flags = self.linkage(node)
            self.publish(variable)
        first_use = len(self.uses)
        self.initial_value(node, declarator, variable)
        self.uses[first_use:] = [
            (variable.symbol or use[0], *use[1:]) if use[1] == f.REFERENCES else use
            for use in self.uses[first_use:]
        ]

    def initial_value(self, node: Node, declarator: Node, variable: Declaration) -> None:
        self.initialize(declarator.child_by_field_name("value"), variable.value)

    def field(self, node: Node, name: Node, field: Declaration, is_callable: bool) -> None:
        """Only one that holds a function becomes a node, and only a typed one matters."""
        assert self.record is not None
        field.space = self.record.body
        if is_callable and self.record.symbol:
            field.symbol = self.define_at(field.name, "variable", self.record.symbol, node, name)
        if field.value:
            self.declare(field)

    # Types.

    def on_type_definition(self, node: Node) -> int:
        written = node.child_by_field_name("type")
        declarators = node.children_by_field_name("declarator")
        tag = written.child_by_field_name("name") if written and written.type in _RECORDS else None
        if written and written.type in _RECORDS and tag is None and declarators:
            # The first name of a record without a tag is its own.
            tag = self.declarator(declarators[0], UNKNOWN).name
            base = self.record_type(written, tag, node)
        else:
            base = self.visit(written)
        for declarator in declarators:
            declared = self.declarator(declarator, base)
            if declared.name is not None and self.text(declared.name) != self.text(tag):
                value = declared.value
                value = self.add((f.SIGNATURE, "", value)) if declared.function else value
                self.type_alias(node, declared.name, value)
        return UNKNOWN

    def type_alias(self, node: Node, name: Node, value: int) -> Declaration:
        alias = Declaration("", self.text(name), f.TYPE_ALIAS, "", value, 0, self.type_meanings)
        self.place_type(alias, node, name, "alias")
        return alias

    def place_type(self, declaration: Declaration, node: Node, name: Node, kind: str) -> None:
        """Give a named type its node and its space. In C, records do not nest."""
        text = declaration.name
        if self.in_function:
            declaration.symbol = self.define_at(text, "class", self.owner, node, name, kind)
            declaration.space = self.fresh_space(self.owner)
            self.locals.declare(
                f"type {text}", self.declared(self.declare(declaration), f.TYPE_MEMBER)
            )
            return
        declaration.symbol = self.define_at(text, "class", "", node, name, kind)
        declaration.space = self.namespace
        self.publish(declaration)

    def on_struct_specifier(self, node: Node) -> int:
        return self.record_type(node, node.child_by_field_name("name"), node)

    on_union_specifier = on_enum_specifier = on_struct_specifier

    def record_type(self, node: Node, name: Node | None, whole: Node) -> int:
        body = node.child_by_field_name("body")
        if body is None:
            return self.visit(name)
        record = Declaration("<unnamed>", self.text(name), f.CLASS, meanings=self.type_meanings)
        if name is not None:
            self.place_type(record, whole, name, node.type.removesuffix("_specifier"))
        record.body = self.fresh_space(record.symbol or self.owner)
        if name is None:
            record.name = record.body
            self.declare(record)
        itself = self.instance(self.declared(record, f.TYPE_MEMBER))
        if name is None and self.record is not None and self.ends_declaration(node):
            record = self.record  # The members of an anonymous one belong to its parent.
        outer = self.owner, self.record, self.in_function, self.scope
        self.owner, self.record, self.in_function = record.symbol or self.owner, record, False
        self.record_body(node, body, itself)
        self.owner, self.record, self.in_function, self.scope = outer
        return itself

    def ends_declaration(self, node: Node) -> bool:
        return self.prepared.text[node.end_byte : node.end_byte + 80].lstrip().startswith(b";")

    def record_body(self, node: Node, body: Node, itself: int) -> None:
        if node.type != "enum_specifier":
            self.visit_children(body)


def _is_prototype(declarator: Node | None) -> bool:
    is_function = False
    while declarator is not None and (kind := declarator.type) in _WRAPPERS:
        if kind not in ("parenthesized_declarator", "attributed_declarator"):
            is_function = kind == "function_declarator"
        inner = declarator.child_by_field_name("declarator")
        declarator = inner or first_child(declarator)
    return is_function or (declarator is not None and declarator.type == "operator_cast")
