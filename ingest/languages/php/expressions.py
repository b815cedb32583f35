"""Expressions and the statements that steer them."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.php import names
from ingest.languages.php.types import Docblock, TypeWalker
from ingest.languages.syntax import parts_of
from ingest.locals import Key
from ingest.walker import line_of

_CLASS_NAMES = ("name", "qualified_name", "relative_name", "relative_scope")
_LAMBDAS = ("arrow_function", "anonymous_function")
_STRINGS = ("string", "encapsed_string")


def _has_written_key(node: Node) -> bool:
    """Such an array is a record, whose entries say nothing of one another."""
    return node.named_child_count > 1 and any(p.type in _STRINGS for p in node.named_children)


class ExpressionWalker(TypeWalker):
    exits = frozenset(
        ("return_statement", "throw_expression", "continue_statement", "exit_statement")
    )
    blocks = frozenset(("compound_statement", "colon_block", "expression_statement"))

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.members_space = ""
        self.expected = UNKNOWN
        """The callable type that is wanted of the closure about to be read."""
        self._asserted: dict[str, int] = {}
        self._asserted_for = 0
        """The line below the last `@var` comment."""
        self._tested: dict[int, tuple[Key, int, int]] = {}
        """For each `instanceof`: what it tests, the value of that, and the guard."""

    # Names and members.

    def declare_member(self, name: str, kind: int, symbol: str, value: int) -> Declaration:
        meaning = f.AS_VALUE if kind == f.VARIABLE else f.AS_CALLEE
        return self.declare(Declaration(self.members_space, name, kind, symbol, value, 0, meaning))

    def on_variable_name(self, node: Node) -> int:
        name = self.text(node)
        return self.locals.get(name) or (self.this if name == "$this" else UNKNOWN)

    def on_name(self, node: Node) -> int:
        constant = self.global_named(names.CONSTANT, self.text(node))
        return self.use(f.REFERENCES, constant, line_of(node))

    on_qualified_name = on_relative_name = on_name

    def _class(self, node: Node | None) -> int:
        if node is None or node.type not in _CLASS_NAMES:
            return self.visit(node)
        named = self.class_named(self.text(node))
        if node.type != "relative_scope":
            self.use(f.REFERENCES, named, line_of(node))
        return named

    def _read(self, receiver: int, name: str, node: Node) -> int:
        member = self.use(f.REFERENCES, self.member(receiver, name), line_of(node))
        return self.locals.get(member) or member

    def on_member_access_expression(self, node: Node) -> int:
        receiver = self.visit(node.child_by_field_name("object"))
        name = node.child_by_field_name("name")
        if name is None or name.type != "name":
            self.visit(name)
            return UNKNOWN
        return self._read(receiver, f"${self.text(name)}", name)

    on_nullsafe_member_access_expression = on_member_access_expression

    def on_class_constant_access_expression(self, node: Node) -> int:
        parts = parts_of(node)
        holder, name = self._class(parts[0]), self.text(parts[-1])
        return holder if name == "class" else self._read(holder, name, parts[-1])

    on_scoped_property_access_expression = on_class_constant_access_expression

    def on_subscript_expression(self, node: Node) -> int:
        return self.call_method(self.visit_each(node)[0], "offsetget")

    # Calls.

    def written_call(self, callee: int, name: str, arguments: Node | None, line: int) -> int:
        written = parts_of(arguments)
        if written and written[0].type == "variadic_placeholder":
            return self.use(f.REFERENCES, callee, line)
        values, closures = [], []
        for position, argument in enumerate(written):
            value = next(reversed(parts_of(argument)), None)
            if value is not None and value.type in _LAMBDAS:
                closures.append((position, value))
                value = None
            given, keyword = self.visit(value), argument.child_by_field_name("name")
            values.append(self.add((f.KEYWORD, self.text(keyword), given)) if keyword else given)
        for position, closure in closures:
            call = self.call(callee, *values)
            self.expected = call and self.add((f.EXPECTED, str(position), call))
            values[position] = self.visit(closure)
        return self.use_call(callee, name, values, line)

    def on_function_call_expression(self, node: Node) -> int:
        function = node.child_by_field_name("function")
        arguments = node.child_by_field_name("arguments")
        if function is None or function.type not in _CLASS_NAMES:
            return self.written_call(self.visit(function), "", arguments, line_of(node))
        written = self.text(function)
        name = written.rpartition("\\")[2]
        callee = self.global_named(names.FUNCTION, written)
        result = self.written_call(callee, name, arguments, line_of(node))
        if name == "assert" and (given := parts_of(arguments)):
            self.narrow(given[0], True)
        return result

    def _method_call(self, receiver: int, node: Node) -> int:
        name_node = node.child_by_field_name("name") or node
        name = self.text(name_node) if name_node.type == "name" else ""
        callee = self.member(receiver, name.lower(), f.CALLEE_MEMBER) if name else UNKNOWN
        if not name and name_node is not node:
            self.visit(name_node)
        arguments = node.child_by_field_name("arguments")
        return self.written_call(callee, name, arguments, line_of(name_node))

    def on_member_call_expression(self, node: Node) -> int:
        return self._method_call(self.visit(node.child_by_field_name("object")), node)

    on_nullsafe_member_call_expression = on_member_call_expression

    def on_scoped_call_expression(self, node: Node) -> int:
        return self._method_call(self._class(node.child_by_field_name("scope")), node)

    def on_object_creation_expression(self, node: Node) -> int:
        made, *rest = parts_of(node) or [node]
        if made.type == "anonymous_class":
            return self.visit(made)
        arguments = rest[0] if rest else None
        if made.type in _CLASS_NAMES:
            name = self.text(made)
            short = name.rpartition("\\")[2]
            return self.written_call(self.class_named(name), short, arguments, line_of(node))
        # A variable may hold a class's name or an instance, and mostly means a subclass.
        held = self.visit(made) if made is not node else UNKNOWN
        self.written_call(UNKNOWN, "", arguments, line_of(node))
        return self.instance(held)

    on_attribute = on_object_creation_expression

    def on_require_expression(self, node: Node) -> int:
        self.visit_children(node)
        last = node
        while last.type not in _STRINGS and (parts := parts_of(last)):
            if last.type not in (node.type, "binary_expression", "parenthesized_expression"):
                return UNKNOWN
            last = parts[-1]
        ending = parts_of(last)[-1:]
        if ending and ending[0].type == "string_content":
            self.load(self.text(ending[0]).lstrip("/"), line_of(node))
        return UNKNOWN

    on_require_once_expression = on_require_expression
    on_include_expression = on_include_once_expression = on_require_expression

    # Values.

    def on_string(self, node: Node) -> int:
        return self.string(self.text(node)[1:-1])

    on_encapsed_string = TypeWalker.interpolated

    def on_array_creation_expression(self, node: Node) -> int:
        items = self.visit_each(node)
        if len(items) == 2 and items[0]:
            operator, text = self.expressions[items[1]][:2]
            if operator == f.STRING and text.isidentifier():
                method = self.member(items[0], text.lower(), f.CALLEE_MEMBER)
                self.use(f.REFERENCES, method, line_of(node))
        if any(map(_has_written_key, parts_of(node))):
            return self.array_of(UNKNOWN)
        return self.array_of(self.union(i for i in items if self.expressions[i][0] != f.STRING))

    on_parenthesized_expression = on_clone_expression = TypeWalker.last_value
    on_array_element_initializer = on_error_suppression_expression = TypeWalker.last_value
    on_match_conditional_expression = on_match_default_expression = TypeWalker.last_value
    on_match_expression = TypeWalker.last_value
    on_named_label_statement = on_goto_statement = on_declare_directive = TypeWalker.skip

    def on_match_block(self, node: Node) -> int:
        return self.choose_among(parts_of(node))

    on_switch_block = on_match_block

    def on_binary_expression(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        operator = self.text(node.child_by_field_name("operator")).lower()
        if operator in ("&&", "and"):
            self.choose(left, right, None)
        elif operator in ("||", "or"):
            self.choose(left, None, right)
        elif operator == "instanceof":
            self._note_test(node, left, right)
        else:
            values = self.visit(left), self.visit(right)
            if operator == "??":
                return self.union(values)
        return UNKNOWN

    def on_conditional_expression(self, node: Node) -> int:
        condition, then = node.child_by_field_name("condition"), node.child_by_field_name("body")
        otherwise = node.child_by_field_name("alternative")
        if then is None:
            return self.union((self.visit(condition), self.visit(otherwise)))
        return self.choose(condition, then, otherwise)

    # Narrowing.

    def _note_test(self, node: Node, left: Node | None, right: Node | None) -> None:
        value, type = self.visit(left), self.instance(self._class(right))
        if left is not None and type:
            key: Key = self.text(left) if left.type == "variable_name" else value
            if key and (isinstance(key, str) or self.expressions[key][0] == f.MEMBER):
                self._tested[node.id] = key, value, self.add((f.GUARD, "", type))

    def narrow(self, condition: Node | None, holds: bool) -> None:
        if condition is None or not self._tested:
            return
        kind = condition.type
        if test := self._tested.get(condition.id):
            key, value, guard = test
            self.locals.narrow(key, self.add((f.NARROW if holds else f.EXCLUDE, "", value, guard)))
        elif kind in ("parenthesized_expression", "argument", "unary_op_expression"):
            for inner in parts_of(condition):
                self.narrow(inner, holds != (kind == "unary_op_expression"))
        elif kind == "binary_expression":
            operator = self.text(condition.child_by_field_name("operator")).lower()
            if operator in (("&&", "and") if holds else ("||", "or")):
                for side in parts_of(condition):
                    self.narrow(side, holds)

    # Assignments.

    def on_comment(self, node: Node) -> int:
        if self.source.find(b"var ", node.start_byte, node.end_byte) >= 0:
            self._asserted = self.documented(Docblock(self.text(node)), "var")
            self._asserted_for = node.end_point[0] + 2
            for name, type in self._asserted.items():
                if name and type:
                    self.locals.assign(name, type)
        return UNKNOWN

    def on_assignment_expression(self, node: Node) -> int:
        value = self.visit(node.child_by_field_name("right"))
        self._assign(node.child_by_field_name("left"), value)
        return value

    on_reference_assignment_expression = on_assignment_expression

    def on_augmented_assignment_expression(self, node: Node) -> int:
        value = self.union(self.visit_each(node))
        if self.text(node.child_by_field_name("operator")) != "??=":
            return UNKNOWN
        self._assign(node.child_by_field_name("left"), value)
        return value

    def on_global_declaration(self, node: Node) -> int:
        for variable in parts_of(node):
            self._assign(variable, UNKNOWN)
        return UNKNOWN

    def _assign(self, target: Node | None, value: int) -> None:
        if target is None:
            return
        parts = parts_of(target)
        if target.type == "variable_name":
            name = self.text(target)
            if 0 <= self._asserted_for - line_of(target) <= 1:
                value = self._asserted.get(name) or self._asserted.get("") or value
            self.locals.assign(name, value)
        elif target.type in ("list_literal", "by_ref"):
            for part in parts:
                self._assign(part, value if target.type == "by_ref" else UNKNOWN)
        elif target.type == "subscript_expression" and parts[0].type == "variable_name":
            held = self.visit_each(target)[0]
            if value and not _has_written_key(target) and held in (UNKNOWN, self.array_of(UNKNOWN)):
                self.locals.assign(self.text(parts[0]), self.array_of(value))
        else:
            self.visit(target)
            self._assign_field(target, value)

    def _assign_field(self, target: Node, value: int) -> None:
        parts, kind = parts_of(target), target.type
        if kind == "subscript_expression" and not _has_written_key(target):
            self._assign_field(parts[0], value and self.array_of(value))
        elif kind == "member_access_expression" and self.text(parts[0]) == "$this":
            name = f"${self.text(parts[-1])}"
            member = self.member(self.this, name)
            if self.locals.get(member):
                self.locals.assign(member, member)
            if value and self.members_space and parts[-1].type == "name":
                self.declare_member(name, f.VARIABLE, "", value).flags = f.FIELD

    # Statements.

    def on_if_statement(self, node: Node) -> int:
        return self.if_chain([node, *node.children_by_field_name("alternative")], "body")

    def on_while_statement(self, node: Node) -> int:
        return self.if_chain([node], "body")

    def on_foreach_statement(self, node: Node) -> int:
        parts = parts_of(node)
        if len(parts) < 2:
            return self.visit_children(node)
        element = self.element_of(self.visit(parts[0]))
        *keys, target = parts_of(parts[1]) if parts[1].type == "pair" else [parts[1]]
        for key in keys:
            self._assign(key, UNKNOWN)
        self._assign(target, element)
        return self.choose_among(parts[2:])

    def on_catch_clause(self, node: Node) -> int:
        mark = self.locals.mark()
        self._assign(node.child_by_field_name("name"), self.visit(node.child_by_field_name("type")))
        body = node.child_by_field_name("body")
        self.visit(body)
        outcome = self.locals.undo(mark)
        if not self.leaves(body):
            self.locals.join([outcome, {}])
        return UNKNOWN

    def on_return_statement(self, node: Node) -> int:
        self.returned += self.visit_each(node)
        return UNKNOWN
