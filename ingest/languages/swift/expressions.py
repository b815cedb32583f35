"""Walks expressions."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.swift import names
from ingest.languages.swift.type_syntax import TypeWalker
from ingest.languages.syntax import child_of, parts_of
from ingest.walker import Walker, line_of

_OPERATION_KINDS = (
    "additive multiplicative comparison equality conjunction disjunction infix range "
    "nil_coalescing ternary prefix try await open_start_range"
)
_OPERATIONS = {"bitwise_operation", *(f"{kind}_expression" for kind in _OPERATION_KINDS.split())}
_SHORTHAND_ARGUMENTS = 3
_IMPLIED_NAME = re.compile(rb"\.(\w+)")
_AS_CALLEE = {f.NAME: f.CALLEE_NAME, f.MEMBER: f.CALLEE_MEMBER}


class ExpressionWalker(TypeWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.implied: dict[int, int] = {}
        """For the start of each `.member`, the type that the context gives it."""
        self.result = UNKNOWN
        """The declared result of the function being read."""
        self.returned: list[int] = []

    def visit_as(self, node: Node | None, expected: int) -> int:
        if node is None:
            return UNKNOWN
        if node.type == "lambda_literal":
            return self.closure(node, expected)
        self.implied[node.start_byte] = expected
        return self.visit(node)

    def _is_implied(self, node: Node) -> bool:
        return node.type == "prefix_expression" and self.source[node.start_byte] == ord(".")

    def _implied_type(self, node: Node) -> int:
        return self.add((f.CLASS_OF, "", self.implied.get(node.start_byte, UNKNOWN)))

    def _last_operand(self, node: Node | None) -> Node | None:
        """The grammar reads `a + b.c()` as `(a + b).c()`."""
        while node and node.type in _OPERATIONS and not self._is_implied(node):
            operands = node.named_children
            for other in operands[:-1]:
                self.visit(other)
            node = operands[-1] if operands else None
        return node

    # Names and literals.

    def on_simple_identifier(self, node: Node) -> int:
        name = self.word(node)
        local = self.locals.get(name)
        if local is not None:
            return local
        if (variable := self.locals.get(f"<{name}")) is not None:
            return self.add((f.CLASS_OF, "", variable))
        return self.use(f.REFERENCES, self.name(name), line_of(node))

    def on_self_expression(self, node: Node) -> int:
        return self.locals.get("self", UNKNOWN)

    def on_super_expression(self, node: Node) -> int:
        return self.add((f.SUPER, "", self.on_self_expression(node)))

    def on_line_string_literal(self, node: Node) -> int:
        parts = node.children_by_field_name("interpolation")
        values = [self.visit(part.child_by_field_name("value")) for part in parts]
        pieces = ("{}" if part in parts else self.text(part) for part in node.named_children)
        return self.string("".join(pieces), *values)

    on_multi_line_string_literal = on_line_string_literal

    def on_integer_literal(self, node: Node) -> int:
        return self.library_instance("Int")

    def on_boolean_literal(self, node: Node) -> int:
        return self.library_instance("Bool")

    on_comment = on_multiline_comment = on_directive = on_value_argument_label = Walker.skip
    on_modifiers = on_attribute = on_statement_label = on_import_declaration = Walker.skip

    def on_array_literal(self, node: Node) -> int:
        item = self.element_of(self.implied.get(node.start_byte, UNKNOWN))
        items = [self.visit_as(child, item) for child in node.children_by_field_name("element")]
        return self.library_instance("Array", items[0] if items else UNKNOWN)

    def element_of(self, sequence: int) -> int:
        return self.member(sequence, "sequenceElement")

    def on_dictionary_literal(self, node: Node) -> int:
        return self.library_instance("Dictionary", *self.visit_each(node)[:2])

    def on_tuple_expression(self, node: Node) -> int:
        return self.tuple_of([self.visit(item) for item in node.children_by_field_name("value")])

    # Operators.

    def on_navigation_expression(self, node: Node) -> int:
        receiver, name = self._navigate(node)
        if name == "self":
            return receiver
        if name.isdecimal():
            return self.add((f.ITEM, name, receiver, UNKNOWN))
        return self.use(f.REFERENCES, self.member(receiver, name), line_of(node.children[-1]))

    def _navigate(self, node: Node) -> tuple[int, str]:
        target = self._last_operand(node.child_by_field_name("target"))
        receiver = self.visit(target)
        if target is not None and target.type.endswith("_type"):
            receiver = self.add((f.CLASS_OF, "", receiver))
        suffix = node.child_by_field_name("suffix")
        return receiver, self.word(suffix.child_by_field_name("suffix") if suffix else None)

    def on_prefix_expression(self, node: Node) -> int:
        target = node.child_by_field_name("target")
        if not self._is_implied(node):
            return self.visit(target)
        member = self.member(self._implied_type(node), self.word(target))
        return self.use(f.REFERENCES, member, line_of(node))

    def on_postfix_expression(self, node: Node) -> int:
        return self.visit(self._last_operand(node.child_by_field_name("target")))

    def on_try_expression(self, node: Node) -> int:
        values = self.visit_each(node)
        return values[-1] if values else UNKNOWN

    on_await_expression = on_directly_assignable_expression = on_as_expression = on_try_expression

    def on_nil_coalescing_expression(self, node: Node) -> int:
        value = self.visit(node.child_by_field_name("value"))
        return self.first(value, self.visit_as(node.child_by_field_name("if_nil"), value))

    def on_ternary_expression(self, node: Node) -> int:
        return self.first(*self.visit_each(node)[1:])

    def on_equality_expression(self, node: Node) -> int:
        left = self.visit(node.child_by_field_name("lhs"))
        self.visit_as(node.child_by_field_name("rhs"), left)
        return self.library_instance("Bool")

    def on_assignment(self, node: Node) -> int:
        target = self.visit(node.child_by_field_name("target"))
        self.visit_as(node.child_by_field_name("result"), target)
        return UNKNOWN

    # Calls.

    def on_call_expression(self, node: Node) -> int:
        if node.named_child_count < 2:
            return self.visit_children(node)
        parts = node.named_children[-1].named_children
        function = self._last_operand(node.named_children[0])
        if function and function.type == "call_expression" and parts[:1] and _is_closure(parts[0]):
            # After `await`, a trailing closure is read as a second call.
            parts = function.named_children[-1].named_children + parts
            function = self._last_operand(function.named_children[0])
        if function is None:
            return UNKNOWN
        name, at = self.word(function) if function.type == "simple_identifier" else "", function
        if parts and self.source[parts[0].start_byte] == ord("["):
            return self._call(names.CALLED_MEMBER, "subscript", self.visit(function), parts, None)
        if function.type == "navigation_expression":
            operator, at = names.CALLED_MEMBER, function.children[-1]
            subject, name = self._navigate(function)
        elif self._is_implied(function):
            operator, subject = names.CALLED_MEMBER, self._implied_type(function)
            name = self.word(function.child_by_field_name("target"))
        elif name == "defer":
            return self.visit_children(node.named_children[-1])
        elif name and self.locals.get(name) is None and self.locals.get(f"<{name}") is None:
            operator, subject = names.CALLED_NAME, self.scope
        elif function.type in ("array_literal", "dictionary_literal"):
            self.visit_children(node.named_children[-1])
            return self._empty_collection(function)
        else:
            operator, subject = names.CALLED_VALUE, self.visit(function)
        return self._call(operator, name, subject, parts, at)

    def _empty_collection(self, written: Node) -> int:
        """`[Item]()` and `[Key: Item]()`."""
        kind = "Array" if written.type == "array_literal" else "Dictionary"
        return self.library_instance(kind, *map(self.instance, self.visit_each(written)))

    def on_constructor_expression(self, node: Node) -> int:
        written = node.child_by_field_name("constructed_type")
        made = self.add((f.CLASS_OF, "", self.visit(written)))
        name = self.text(written).partition("<")[0].rpartition(".")[2]
        return self._call(names.CALLED_VALUE, name, made, node.children[-1].named_children, node)

    def _call(
        self, operator: int, name: str, subject: int, parts: list[Node], at: Node | None
    ) -> int:
        """`at` is None for a call that is not written as one."""
        written = self._labelled(parts)
        waiting = [_is_closure(n) or self.source[n.start_byte] in b".[" for _, n in written]
        arguments = [
            self._argument(label, self._placeholder(value) if waits else self._passed(value))
            for (label, value), waits in zip(written, waiting, strict=True)
        ]
        callee = self.add((operator, name, subject, *arguments))
        call = self.call(callee, *arguments)
        for position, (label, value) in enumerate(written):
            if waiting[position]:
                expected = self.add((f.EXPECTED, label or str(position), call))
                arguments[position] = self._argument(label, self.visit_as(value, expected))
        if at is None:
            return self.call(callee, *arguments)
        return self.use_call(callee, name, arguments, line_of(at))

    def _placeholder(self, node: Node) -> int:
        """Stands for an argument that can be read only once the callee is chosen."""
        if _is_closure(node):
            return self.add((f.SIGNATURE, "", UNKNOWN))
        implied = _IMPLIED_NAME.match(self.source, node.start_byte)
        return self.add((names.IMPLIED, implied[1].decode())) if implied else UNKNOWN

    def _passed(self, node: Node) -> int:
        value = self.visit(node)
        operator, *rest = self.expressions[value]
        if operator not in _AS_CALLEE or not self.text(node).endswith(rest[0]):
            return value
        passed = self.add((names.PASSED, "", value, self.add((_AS_CALLEE[operator], *rest))))
        return self.use(f.REFERENCES, passed, line_of(node))

    def _argument(self, label: str, value: int) -> int:
        return self.add((f.KEYWORD, label, value)) if label else value

    def _labelled(self, parts: list[Node]) -> list[tuple[str, Node]]:
        written, label = [], f.LAST_PARAMETER
        for part in parts:
            if part.type == "value_arguments":
                written += [
                    (self.word(argument.child_by_field_name("name")), value)
                    for argument in part.named_children
                    if (value := argument.child_by_field_name("value"))
                ]
            elif part.type == "simple_identifier":
                label = self.word(part)
            elif _is_closure(part):
                written.append((label, part))
        return written

    def on_lambda_literal(self, node: Node) -> int:
        return self.closure(node, UNKNOWN)

    def closure(self, node: Node, expected: int) -> int:
        mark, outer = self.locals.mark(), (self.result, self.returned)
        for capture in parts_of(node.child_by_field_name("captures")):
            if value := capture.child_by_field_name("value"):
                name = self.word(capture.child_by_field_name("name"))
                self.locals.declare(name, self.visit(value))
        header = node.child_by_field_name("type")
        self._bind_closure_parameters(header, expected)
        declared = self.on_type_annotation(header) if header else UNKNOWN
        self.result, self.returned = declared or self.call(expected), []
        values = [self.visit(child) for child in node.named_children if child.type == "statements"]
        result = declared or self.first(*self.returned, *values)
        self.locals.undo(mark)
        self.result, self.returned = outer
        return self.add((f.SIGNATURE, "", result))

    def _bind_closure_parameters(self, header: Node | None, expected: int) -> None:
        def given(position: int) -> int:
            return expected and self.add((f.PARAMETER, str(position), expected))

        if header is None:
            for position in range(_SHORTHAND_ARGUMENTS):
                self.locals.declare(f"${position}", given(position))
            return
        written = parts_of(child_of(header, "lambda_function_type_parameters"))
        for position, parameter in enumerate(written):
            held = given(position)
            if held and len(written) > 1:
                # `{ key, value in … }` may take one tuple apart.
                held = self.add((f.ITEM, str(position), given(0), held))
            name = self.word(parameter.child_by_field_name("name"))
            self.locals.declare(name, self.on_type_annotation(parameter) or held)


def _is_closure(node: Node) -> bool:
    return node.type == "lambda_literal"
