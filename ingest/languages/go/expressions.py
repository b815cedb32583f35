"""Go's expressions. A type gives an instance of itself, and a pointer is what it points to."""

import re

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.go import names
from ingest.walker import Walker, line_of

_BASIC_NAMES = (
    "any bool comparable complex128 complex64 error float32 float64 int int16 int32 int64 int8 "
    "string uint uint16 uint32 uint64 uint8 uintptr"
)
BASIC_TYPES = {name: name for name in _BASIC_NAMES.split()} | {"byte": "uint8", "rune": "int32"}

_NAME = re.compile(rb'(?<![\w"\\])[A-Za-z_\x80-\xff]')
_SELECTORS = ("selector_expression", "qualified_type")
_TABLE_BYTES = 100


class ExpressionWalker(Walker):
    def named(self, node: Node | None) -> int:
        """What a name or a selector denotes, with no use recorded."""
        if node is None:
            return UNKNOWN
        if node.type in _SELECTORS:
            return self._selected(node)[0]
        return self._plain(self.text(node))

    def _selected(self, node: Node) -> tuple[int, str]:
        children = node.children
        operand, name = children[0], self.text(children[-1])
        receiver = self.result_of(self.handlers[operand.kind_id](self, operand))
        return self.add((f.MEMBER, name, receiver)) if receiver else UNKNOWN, name

    def _plain(self, text: str) -> int:
        local = self.locals.values.get(text)
        if local is not None:
            return local
        return self.add((f.EXTERNAL, BASIC_TYPES[text])) if text in BASIC_TYPES else self.name(text)

    def result_of(self, value: int) -> int:
        return (
            self.add((names.RESULT, "", value)) if self.expressions[value][0] == f.CALL else value
        )

    def on_identifier(self, node: Node) -> int:
        text = self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")
        local = self.locals.values.get(text)
        if local is not None:
            return local
        if text in BASIC_TYPES:
            return self.add((f.EXTERNAL, BASIC_TYPES[text]))
        if text == "_":
            return UNKNOWN
        named = self.add((f.NAME, text, self.scope))
        self.uses.append((self.owner, f.REFERENCES, named, node.start_point[0] + 1))
        return named

    on_package_identifier = on_identifier

    def on_selector_expression(self, node: Node) -> int:
        return self.use(f.REFERENCES, self._selected(node)[0], node.end_point[0] + 1)

    def on_parenthesized_expression(self, node: Node) -> int:
        inner = self.visit_each(node)
        return inner[0] if inner else UNKNOWN

    on_variadic_argument = on_parenthesized_expression
    on_slice_expression = on_parenthesized_expression

    def on_unary_expression(self, node: Node) -> int:
        operand = self.visit(node.child_by_field_name("operand"))
        if operand and self.source.startswith(b"<-", node.start_byte):
            return self.add((names.RANGE, "0", operand))
        return operand

    def on_binary_expression(self, node: Node) -> int:
        children = node.children
        left, right = self.visit(children[0]), self.visit(children[-1])
        is_text = f.STRING in (self.expressions[left][0], self.expressions[right][0])
        if is_text and children[1].type == "+":
            return self.string("{}{}", left, right)
        # Arithmetic keeps the type of its operands, and nothing is selected from a comparison.
        return left or right

    def on_index_expression(self, node: Node) -> int:
        operand = self.visit(node.child_by_field_name("operand"))
        index = self.visit(node.child_by_field_name("index"))
        return self.add((names.INDEX, "", self.result_of(operand), index)) if operand else UNKNOWN

    def on_type_assertion_expression(self, node: Node) -> int:
        self.visit(node.child_by_field_name("operand"))
        return self.visit(node.child_by_field_name("type"))

    def on_interpreted_string_literal(self, node: Node) -> int:
        return self.string(self.text(node)[1:-1])

    on_raw_string_literal = on_interpreted_string_literal
    on_int_literal = on_comment = on_nil = on_true = on_false = Walker.skip

    # Calls.

    def on_call_expression(self, node: Node) -> int:
        children = node.children
        function, given = children[0], children[-1]
        types = node.child_by_field_name("type_arguments") if len(children) > 2 else None
        callee, name, line = self._callee(function, types)
        arguments = self.visit_each(given)
        operator, text = self.expressions[callee][:2]
        if operator in (f.EXTERNAL, f.TYPE_VARIABLE, names.TYPE_PARAMETER) and name:
            converts = name in BASIC_TYPES or operator != f.EXTERNAL
            if converts:
                return callee
        if not name and operator == f.SIGNATURE:
            return self.call(callee)
        if operator == f.NAME and text in ("append", "make", "new") and arguments:
            self.use_call(callee, name, (), line)
            return arguments[0]
        return self.use_call(callee, name, arguments, line)

    def on_type_conversion_expression(self, node: Node) -> int:
        """The grammar reads `f[T](x)` and `handlers[key](x)` as conversions too."""
        target = node.child_by_field_name("type")
        operand = self.visit(node.child_by_field_name("operand"))
        if target is None or target.type != "generic_type":
            return self.visit(target)
        callee, name, line = self._callee(target, None)
        return self.use_call(callee, name, (operand,), line)

    def _callee(self, node: Node, type_arguments: Node | None) -> tuple[int, str, int]:
        """Its expression, the name that it is called by, and that name's line."""
        kind = node.type
        line = node.end_point[0] + 1
        if kind in ("identifier", "type_identifier"):
            callee = self._plain(name := self.text(node))
        elif kind in _SELECTORS:
            callee, name = self._selected(node)
        elif kind == "parenthesized_expression" and node.named_child_count:
            callee, name, line = self._callee(node.named_children[0], None)
        elif kind in ("index_expression", "generic_type") and node.named_child_count:
            callee, name, line = self._callee(node.named_children[0], None)
            type_arguments = node.child_by_field_name("type_arguments")
            if type_arguments is None and callee:
                index = self.visit(node.child_by_field_name("index"))
                callee = self.add((names.INDEX, "", callee, index))
        else:
            callee, name = self.visit(node), ""
        if type_arguments is not None and callee:
            callee = self.add((names.INDEX, "", callee, *self.visit_each(type_arguments)))
        return callee, name, line

    # Literals.

    def on_composite_literal(self, node: Node) -> int:
        made = self.visit(node.child_by_field_name("type"))
        if body := node.child_by_field_name("body"):
            self._elements(body, made)
        return made

    def _elements(self, literal: Node, made: int) -> None:
        start, end = literal.start_byte, literal.end_byte
        if end - start > _TABLE_BYTES and not _NAME.search(self.source, start, end):
            return
        for element in literal.named_children:
            if element.type == "keyed_element":
                self._element(element.child_by_field_name("key"), made, "0")
                self._element(element.child_by_field_name("value"), made, "1")
            else:
                self._element(element, made, "1")

    def _element(self, element: Node | None, made: int, position: str) -> None:
        inner = element.child(0) if element is not None and element.child_count else None
        if inner is None:
            return
        kind = inner.type
        if kind == "literal_value":
            self._elements(inner, self.add((names.RANGE, position, made)))
        elif position == "0" and kind == "identifier":
            name = self.text(inner)
            otherwise = UNKNOWN if self.locals.get(name) is not None else self.name(name)
            key = self.add((names.FIELD_KEY, name, made, otherwise))
            self.use(f.REFERENCES, key, line_of(inner))
        elif not kind.endswith("_literal") or kind in ("composite_literal", "func_literal"):
            self.visit(inner)

    # Types.

    def on_type_identifier(self, node: Node) -> int:
        return self.instance(self.type_named(node))

    on_qualified_type = on_type_identifier

    def type_named(self, node: Node | None) -> int:
        named = self.named(node)
        if node is not None and self.expressions[named][0] in (f.NAME, f.MEMBER):
            self.use(f.REFERENCES, named, line_of(node))
        return named

    def on_generic_type(self, node: Node) -> int:
        generic = self.type_named(node.child_by_field_name("type"))
        arguments = node.child_by_field_name("type_arguments")
        return self.instance(generic, *(self.visit_each(arguments) if arguments else ()))

    on_type_instantiation_expression = Walker.visit_children
    on_pointer_type = on_parenthesized_type = on_negated_type = on_parenthesized_expression

    def on_type_elem(self, node: Node) -> int:
        return self.union(self.visit_each(node))

    on_type_constraint = on_type_elem

    def slice_of(self, element: int) -> int:
        return self.add((names.CONTAINER, "[]", UNKNOWN, element))

    def on_slice_type(self, node: Node) -> int:
        self.visit(node.child_by_field_name("length"))
        return self.slice_of(self.visit(node.child_by_field_name("element")))

    on_array_type = on_implicit_length_array_type = on_slice_type

    def on_map_type(self, node: Node) -> int:
        key = self.visit(node.child_by_field_name("key"))
        return self.add(
            (names.CONTAINER, "map", key, self.visit(node.child_by_field_name("value")))
        )

    def on_channel_type(self, node: Node) -> int:
        element = self.visit(node.child_by_field_name("value"))
        return self.add((names.CONTAINER, "chan", UNKNOWN, element))
