"""C's expressions and types. A type gives an instance of itself."""

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.c.directives import KEYWORDS, DirectiveWalker
from ingest.walker import Walker


class ExpressionWalker(DirectiveWalker):
    def pointer_to(self, value: int) -> int:
        """In C, nothing is lost by taking a pointer for what it points to."""
        return value

    def pointee(self, value: int, operator: str) -> int:
        """What `->`, `*` or `[]` reaches."""
        return value

    def on_identifier(self, node: Node) -> int:
        text = self.source[node.start_byte : node.end_byte].decode(errors="replace")
        local = self.locals.get(text)
        if local is not None:
            return local
        if text.isupper() and text not in self.symbols:
            return UNKNOWN  # A constant from a macro or an enum, which has no node.
        return self.use(f.REFERENCES, self.name(text), node.start_point[0] + 1)

    def on_field_expression(self, node: Node) -> int:
        return self.member(self.receiver_of(node), self.text(node.child_by_field_name("field")))

    def receiver_of(self, node: Node) -> int:
        receiver = self.visit(node.child_by_field_name("argument"))
        operator = node.child_by_field_name("operator")
        return self.pointee(receiver, "->") if operator and operator.type == "->" else receiver

    def on_parenthesized_expression(self, node: Node) -> int:
        inner = self.visit_each(node)
        return inner[-1] if inner else UNKNOWN

    on_comma_expression = on_parenthesized_expression

    def on_pointer_expression(self, node: Node) -> int:
        value = self.visit(node.child_by_field_name("argument"))
        is_address = self.source.startswith(b"&", node.start_byte)
        return self.pointer_to(value) if is_address else self.pointee(value, "*")

    def on_subscript_expression(self, node: Node) -> int:
        return self.pointee(self.on_assignment_expression(node), "[]")

    def on_assignment_expression(self, node: Node) -> int:
        """It has the type of its first operand."""
        operands = self.visit_each(node)
        return operands[0] if operands else UNKNOWN

    on_cast_expression = on_update_expression = on_assignment_expression

    def on_conditional_expression(self, node: Node) -> int:
        """Its type only: a call of it must not count as a call of its first branch."""
        branches = [value for value in self.visit_each(node)[1:] if value]
        return self.add((f.UNION, "", *branches)) if branches else UNKNOWN

    on_number_literal = on_string_literal = on_concatenated_string = on_null = Walker.skip
    on_primitive_type = on_sized_type_specifier = on_attribute_specifier = Walker.skip

    def on_call_expression(self, node: Node) -> int:
        function = node.child_by_field_name("function")
        given = node.child_by_field_name("arguments")
        if function is None or given is None:
            return self.visit_children(node)
        callee, name = self.callee(function)
        arguments = self.visit_each(given)
        if name in KEYWORDS or not name:
            return self.call(callee)
        return self.record_call(callee, name, arguments, function.end_point[0] + 1)

    def record_call(self, callee: int, name: str, arguments: list[int], line: int) -> int:
        """In C, neither the function nor its result depends on the arguments."""
        return self.use_call(callee, name, (), line)

    def callee(self, node: Node) -> tuple[int, str]:
        """Its expression, and the name that it is called by."""
        kind = node.type
        if kind == "identifier":
            name = self.text(node)
            local = self.locals.get(name)
            return self.name(name, f.CALLEE_NAME) if local is None else local, name
        if kind == "field_expression":
            name = self.text(node.child_by_field_name("field"))
            return self.member(self.receiver_of(node), name, f.CALLEE_MEMBER), name
        if (
            kind in ("parenthesized_expression", "pointer_expression")
            and node.named_child_count == 1
        ):
            return self.callee(node.named_children[0])
        return self.visit(node), ""

    def on_compound_literal_expression(self, node: Node) -> int:
        made = self.visit(node.child_by_field_name("type"))
        self.initialize(node.child_by_field_name("value"), made)
        return made

    def initialize(self, node: Node | None, made: int) -> int:
        """Walk an initializer. A field that is given a function is referred to beside it."""
        if node is None or node.type != "initializer_list":
            return self.visit(node)
        for element in node.named_children:
            if element.type != "initializer_pair":
                self.initialize(element, made)
                continue
            target = made
            for designator in element.children_by_field_name("designator"):
                if designator.type == "field_designator":
                    target = self.member(target, self.text(first_child(designator)))
                else:
                    self.visit(designator)
            value = self.initialize(element.child_by_field_name("value"), target)
            if self.expressions[value][0] == f.NAME and target != made:
                self.use(f.REFERENCES, target, element.start_point[0] + 1)
        return UNKNOWN

    def on_type_identifier(self, node: Node) -> int:
        return self.instance(self.type_named(node))

    def type_named(self, node: Node) -> int:
        text = self.text(node)
        local = self.locals.get(f"type {text}")
        if local is not None:
            return local
        return self.use(f.REFERENCES, self.name(text, f.TYPE_NAME), node.start_point[0] + 1)


def first_child(node: Node) -> Node | None:
    return node.named_child(0) if node.named_child_count else None
