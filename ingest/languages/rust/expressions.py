"""Walks expressions and statements."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.rust import names
from ingest.languages.rust.patterns import PatternWalker
from ingest.walker import Walker, line_of

_OPERATOR_METHODS = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem"},
    **{"&": "bitand", "|": "bitor", "^": "bitxor", "<<": "shl", ">>": "shr"},
}
_FILLING_METHODS = ("push", "push_back", "push_front", "insert")
_MAX_ARMS = 4
"""How many arms of a `match` are asked for its type."""
_DEFAULT = re.compile(rb"(\{\s*)?Default::default\(\)(\s*\})?")
_PATHS = ("identifier", "scoped_identifier")


class ExpressionWalker(PatternWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.returned: list[int] = []
        """What the `return`s of the current function give."""
        self.broken: list[int] = []
        """What the `break`s of the current loop give."""

    def visit_as(self, node: Node | None, expected: int) -> int:
        """An expression whose type the context fixes, which decides whose `default` runs."""
        if not (node and expected and _DEFAULT.fullmatch(self.source, *node.byte_range)):
            return self.visit(node)
        callee = self.add((names.ASSOCIATED, "default", expected, self.scope, UNKNOWN, UNKNOWN))
        line = line_of(node.named_children[0] if node.type == "block" else node)
        return self.use_call(callee, "default", (), line)

    # Names and literals.

    def on_identifier(self, node: Node) -> int:
        name = self.word(node)
        local = self.locals.get(name)
        if local is not None:
            return local
        return self.name(name) if name == "None" else self.refer_to(self.value_path(node), node)

    def on_self(self, node: Node) -> int:
        return self.locals.get("self", UNKNOWN)

    def on_scoped_identifier(self, node: Node) -> int:
        return self.refer_to(self.value_path(node), node)

    def on_generic_function(self, node: Node) -> int:
        self.types_in(node.child_by_field_name("type_arguments"))
        return self.visit(node.child_by_field_name("function"))

    def on_string_literal(self, node: Node) -> int:
        text = self.text(node)
        if text[:1] == "b":
            return self.library_instance("Slice", self.library_instance("u8"))
        return self.string(text[text.find('"') + 1 : text.rfind('"')])

    on_raw_string_literal = on_string_literal

    def on_char_literal(self, node: Node) -> int:
        return self.library_instance("u8" if self.text(node)[:1] == "b" else "char")

    def on_boolean_literal(self, node: Node) -> int:
        return self.library_instance("bool")

    on_integer_literal = on_float_literal = on_line_comment = on_block_comment = Walker.skip
    on_attribute_item = on_inner_attribute_item = Walker.skip

    def on_tuple_expression(self, node: Node) -> int:
        return self.add((f.TUPLE, "", *self.visit_each(node)))

    def on_array_expression(self, node: Node) -> int:
        return self.library_instance("Slice", next(filter(None, self.visit_each(node)), UNKNOWN))

    def on_range_expression(self, node: Node) -> int:
        return self.library_instance("Range", self.same(*self.visit_each(node)))

    def on_struct_expression(self, node: Node) -> int:
        shape = self.named_shape(node.child_by_field_name("name"))
        body = node.child_by_field_name("body")
        given = []
        for field in body.named_children if body else ():
            if field.type == "base_field_initializer":
                self.visit_as(field.named_child(0) if field.named_child_count else None, shape)
            elif not field.is_extra:
                value = field.child_by_field_name("value")
                name = self.word(field.child_by_field_name("field") if value else field)
                declared = self.refer_to(self.add((names.PAYLOAD, name, shape, UNKNOWN)), field)
                held = self.visit_as(value, declared) if value else self.locals.get(name, UNKNOWN)
                given.append(self.add((f.KEYWORD, name, held)))
        return self.call(shape, *given)

    # Operators.

    def on_field_expression(self, node: Node) -> int:
        receiver = self.visit(node.child_by_field_name("value"))
        field = node.child_by_field_name("field")
        if not receiver or field is None:
            return UNKNOWN
        return self.refer_to(self.add((names.FIELD, self.word(field), receiver)), field)

    def on_reference_expression(self, node: Node) -> int:
        return self.visit(node.child_by_field_name("value"))

    def on_parenthesized_expression(self, node: Node) -> int:
        values = self.visit_each(node)
        return values[-1] if values else UNKNOWN

    on_else_clause = on_unsafe_block = on_const_block = on_parenthesized_expression

    def on_unary_expression(self, node: Node) -> int:
        value = self.on_parenthesized_expression(node)
        if not value or self.source[node.start_byte] != ord("*"):
            return value
        stars = "**" if self.source.startswith(b"**", node.start_byte) else "*"
        operator, _, *operands = self.expressions[value]
        return self.add((names.POINTEE, stars, operands[0] if operator == names.POINTEE else value))

    def on_binary_expression(self, node: Node) -> int:
        left = self.visit(node.child_by_field_name("left"))
        right = self.visit(node.child_by_field_name("right"))
        method = _OPERATOR_METHODS.get(self.text(node.child_by_field_name("operator")))
        if method is None:
            return self.library_instance("bool")
        return self.implied_call(left, method, right)

    def implied_call(self, receiver: int, name: str, argument: int) -> int:
        if not receiver:
            return UNKNOWN
        return self.call(self.add((names.METHOD, name, receiver, self.scope, argument)), argument)

    def on_index_expression(self, node: Node) -> int:
        values = self.visit_each(node)
        if len(values) != 2:
            return UNKNOWN
        if node.named_children[-1].type == "range_expression":
            return self.implied_call(values[0], "index_by_range", UNKNOWN)
        return self.implied_call(values[0], "index", values[1])

    def on_type_cast_expression(self, node: Node) -> int:
        value = self.visit(node.child_by_field_name("value"))
        return self.visit(node.child_by_field_name("type")) or value

    def on_try_expression(self, node: Node) -> int:
        return self.projected(self.on_parenthesized_expression(node), "Tried")

    def on_await_expression(self, node: Node) -> int:
        return self.projected(self.on_parenthesized_expression(node), "Output")

    def on_async_block(self, node: Node) -> int:
        return self.library_instance("Async", self.on_parenthesized_expression(node))

    def on_assignment_expression(self, node: Node) -> int:
        left = node.child_by_field_name("left")
        name = self.word(left) if left and left.type == "identifier" else ""
        earlier = self.locals.get(name)
        target = self.visit(left) if earlier is None else earlier
        value = self.visit_as(node.child_by_field_name("right"), target)
        if earlier is not None:
            self.locals.assign(name, self.same(earlier, value))
        return UNKNOWN

    # Calls.

    def on_call_expression(self, node: Node) -> int:
        function = node.child_by_field_name("function")
        types: list[int] = []
        if function is not None and function.type == "generic_function":
            types = self.types_in(function.child_by_field_name("type_arguments"))
            function = function.child_by_field_name("function")
        written = node.child_by_field_name("arguments")
        if function is None or written is None:
            return self.visit_children(node)
        is_method = function.type == "field_expression"
        subject = function.child_by_field_name("value") if is_method else None
        receiver = self.visit(subject)
        nodes = [child for child in written.named_children if not child.is_extra]
        arguments = [UNKNOWN if n.type == "closure_expression" else self.visit(n) for n in nodes]
        first = arguments[0] if arguments else UNKNOWN

        name_node = function.child_by_field_name("field" if is_method else "name") or function
        name = self.word(name_node) if is_method or function.type in _PATHS else ""
        if is_method:
            callee = self.add((names.METHOD, name, receiver, self.scope, first))
        elif name and (function is not name_node or self.locals.get(name) is None):
            callee = self.value_path(function, first)
        else:
            callee = self.add((names.CALLABLE, "", self.visit(function)))
        if types:
            callee = self.add((f.SPECIALIZE, "", callee, *types))
        for position, argument in enumerate(nodes):
            if argument.type == "closure_expression":
                expected = self.add((f.EXPECTED, str(position), self.call(callee, *arguments)))
                arguments[position] = self.closure(argument, expected)
        if name in _FILLING_METHODS and subject is not None:
            self._fill(self.word(subject) if subject.type == "identifier" else "", arguments)
        if name in ("Some", "Ok", "Err"):
            return self.call(callee, *arguments)
        return self.use_call(callee, name, arguments, line_of(name_node))

    def _fill(self, variable: str, arguments: list[int]) -> None:
        """After `let mut all = Vec::new()`, what is pushed tells the type of the items."""
        if (held := self.locals.get(variable)) and arguments and arguments[-1]:
            self.locals.assign(variable, self.add((names.FILLED, "", arguments[-1], held)))

    def on_closure_expression(self, node: Node) -> int:
        return self.closure(node, UNKNOWN)

    def closure(self, node: Node, expected: int) -> int:
        mark, outer = self.locals.mark(), self.returned
        self.returned = []
        written = node.child_by_field_name("parameters")
        parameters = [p for p in written.children[1:-1] if p.type != ","] if written else []
        types = []
        for position, parameter in enumerate(parameters):
            given = self.add((f.PARAMETER, str(position), expected)) if expected else UNKNOWN
            is_typed = parameter.type == "parameter"
            types.append(self.visit(parameter) if is_typed else UNKNOWN)
            pattern = parameter.child_by_field_name("pattern") if is_typed else parameter
            self.bind(pattern, self.same(types[-1], given))
        declared = self.visit(node.child_by_field_name("return_type"))
        value = self.visit(node.child_by_field_name("body"))
        result = declared or self.same(value, *self.returned)
        self.locals.leave(mark)
        self.returned = outer
        return self.add((f.SIGNATURE, "", result, *types))

    # Control flow. A variable keeps its type, so branches need not be joined.

    def on_return_expression(self, node: Node) -> int:
        self.returned += self.visit_each(node)
        return UNKNOWN

    def on_expression_statement(self, node: Node) -> int:
        value = self.on_parenthesized_expression(node)
        return UNKNOWN if self.source[node.end_byte - 1] == ord(";") else value

    def on_let_condition(self, node: Node) -> int:
        value = self.visit(node.child_by_field_name("value"))
        self.bind(node.child_by_field_name("pattern"), value)
        return UNKNOWN

    def on_if_expression(self, node: Node) -> int:
        mark = self.locals.mark()
        self.visit(node.child_by_field_name("condition"))
        value = self.visit(node.child_by_field_name("consequence"))
        self.locals.leave(mark)
        return self.same(value, self.visit(node.child_by_field_name("alternative")))

    def on_while_expression(self, node: Node) -> int:
        mark = self.locals.mark()
        self.visit_children(node)
        self.locals.leave(mark)
        return UNKNOWN

    def on_for_expression(self, node: Node) -> int:
        mark = self.locals.mark()
        items = self.visit(node.child_by_field_name("value"))
        self.bind(node.child_by_field_name("pattern"), self.projected(items, "Item"))
        self.visit(node.child_by_field_name("body"))
        self.locals.leave(mark)
        return UNKNOWN

    def on_loop_expression(self, node: Node) -> int:
        outer, self.broken = self.broken, []
        self.visit_children(node)
        values, self.broken = self.broken, outer
        return self.same(*values)

    def on_break_expression(self, node: Node) -> int:
        values = self.visit_each(node)
        self.broken += values if len(values) == 1 else ()
        return UNKNOWN

    def on_match_expression(self, node: Node) -> int:
        subject = self.visit(node.child_by_field_name("value"))
        body = node.child_by_field_name("body")
        values = []
        for arm in body.named_children if body else ():
            pattern = arm.child_by_field_name("pattern")
            if pattern is None:
                self.visit(arm)
                continue
            mark = self.locals.mark()
            self.bind(pattern.child(0) if pattern.child_count else None, subject)
            self.visit(pattern.child_by_field_name("condition"))
            values.append(self.visit(arm.child_by_field_name("value")))
            self.locals.leave(mark)
        return self.same(*list(filter(None, values))[:_MAX_ARMS])
