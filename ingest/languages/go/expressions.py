"""Go's expressions. A type gives an instance of itself, and a pointer is what it points to."""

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

_SELECTORS = ("selector_expression", "qualified_type")
_TYPES = (f.EXTERNAL, f.TYPE_VARIABLE, names.TYPE_PARAMETER)
_PLAIN_LITERALS = frozenset(
    f"{kind}_literal"
    for kind in ("float", "imaginary", "int", "interpreted_string", "raw_string", "rune")
)


class ExpressionWalker(Walker):
    def _plain(self, name: str) -> int:
        """What a name denotes, with no use recorded."""
        local = self.locals.get(name)
        if local is not None:
            return local
        if name in BASIC_TYPES:
            return self.add((f.EXTERNAL, BASIC_TYPES[name]))
        return self.add((f.NAME, name, self.scope))

    def _selected(self, node: Node) -> tuple[int, str]:
        """What a selector denotes, with no use recorded, and its name."""
        children = node.children
        operand, name = children[0], self.text(children[-1])
        receiver = self.result_of(self.handlers[operand.kind_id](self, operand))
        return self.add((f.MEMBER, name, receiver)) if receiver else UNKNOWN, name

    def result_of(self, value: int) -> int:
        return (
            self.add((names.RESULT, "", value)) if self.expressions[value][0] == f.CALL else value
        )

    def on_identifier(self, node: Node) -> int:
        name = self.source[node.start_byte : node.end_byte].decode()
        local = self.locals.get(name)
        if local is not None:
            return local
        if name == "_":
            return UNKNOWN
        named = self._plain(name)
        if name not in BASIC_TYPES:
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
        children, handlers = node.children, self.handlers
        left = handlers[children[0].kind_id](self, children[0])
        right = handlers[children[-1].kind_id](self, children[-1])
        is_text = self.expressions[left][0] == f.STRING or self.expressions[right][0] == f.STRING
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
    on_int_literal = on_float_literal = on_rune_literal = on_nil = on_true = on_false = Walker.skip
    on_comment = on_break_statement = on_continue_statement = Walker.skip

    # Calls.

    def on_call_expression(self, node: Node) -> int:
        children = node.children
        function, given = children[0], children[-1]
        types = node.child_by_field_name("type_arguments") if len(children) > 2 else None
        callee, name, line = self._callee(function, types)
        arguments = self.visit_each(given)
        operator, text = self.expressions[callee][:2]
        if operator in _TYPES and name and (operator != f.EXTERNAL or name in BASIC_TYPES):
            return callee  # A conversion.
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
        for element in literal.named_children:
            if element.type == "keyed_element":
                self._key(_content(element.child_by_field_name("key")), made)
                self._element(_content(element.child_by_field_name("value")), made, "1")
            else:
                self._element(_content(element), made, "1")

    def _key(self, key: Node | None, made: int) -> None:
        if key is None or key.type != "identifier":
            self._element(key, made, "0")
            return
        name = self.text(key)
        otherwise = UNKNOWN if self.locals.get(name) is not None else self.name(name)
        self.use(f.REFERENCES, self.add((names.FIELD_KEY, name, made, otherwise)), line_of(key))

    def _element(self, element: Node | None, made: int, position: str) -> None:
        """A nested literal that omits its type has that of `made`'s keys ("0") or values ("1")."""
        if element is None or (kind := element.type) in _PLAIN_LITERALS:
            return
        if kind == "literal_value":
            self._elements(element, self.add((names.RANGE, position, made)))
        else:
            self.handlers[element.kind_id](self, element)

    # Types.

    def on_type_identifier(self, node: Node) -> int:
        return self.instance(self._type_named(node))

    on_qualified_type = on_type_identifier

    def _type_named(self, node: Node) -> int:
        is_qualified = node.type == "qualified_type"
        named = self._selected(node)[0] if is_qualified else self._plain(self.text(node))
        if self.expressions[named][0] in (f.NAME, f.MEMBER):
            self.use(f.REFERENCES, named, line_of(node))
        return named

    def on_generic_type(self, node: Node) -> int:
        generic = self._type_named(node.children[0])
        arguments = node.child_by_field_name("type_arguments")
        return self.instance(generic, *(self.visit_each(arguments) if arguments else ()))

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


def _content(element: Node | None) -> Node | None:
    return element.child(0) if element is not None and element.child_count else None
