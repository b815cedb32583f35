"""What C++ adds to C's expressions, types and local variables."""

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.c.definitions import CWalker, Declarator
from ingest.languages.c.expressions import first_child
from ingest.languages.c.names import GLOBAL, NAMESPACE
from ingest.languages.cpp import names
from ingest.walker import Walker, line_of

_CASTS = ("static_cast", "dynamic_cast", "reinterpret_cast", "const_cast")
_MAKERS = ("make_unique", "make_shared")
_TEMPLATES = ("template_type", "template_function", "template_method")
_MEMBER_OPERATORS = {f.NAME: f.MEMBER, f.TYPE_NAME: f.TYPE_MEMBER, f.CALLEE_NAME: f.CALLEE_MEMBER}


class CppExpressionWalker(CWalker):
    returned = UNKNOWN
    """The first known value that the current function returns."""

    def pointer_to(self, value: int) -> int:
        return self.add((names.POINTER, "", value)) if value else UNKNOWN

    def pointee(self, value: int, operator: str) -> int:
        expression = self.expressions[value]
        if expression[0] == names.POINTER:
            return int(expression[2])
        return self.add((names.POINTEE, operator, value)) if value else UNKNOWN

    # Names.

    def simple_name(self, node: Node | None) -> str:
        """Without qualifiers or template arguments."""
        while node is not None and node.type in ("qualified_identifier", *_TEMPLATES):
            node = node.child_by_field_name("name")
        if node is not None and node.type == "dependent_name":
            return self.simple_name(first_child(node))
        if node is not None and node.type == "operator_cast":
            return f"operator {self.text(node.child_by_field_name('type'))}"
        written = self.text(node)
        if written.startswith("operator") and node is not None and node.type == "operator_name":
            symbol = "".join(written.removeprefix("operator").split())
            return f"operator {symbol}" if symbol[:1].isalpha() else f"operator{symbol}"
        return written

    def named(self, node: Node | None, operator: int, receiver: int | None = None) -> int:
        """A name with any qualifiers and template arguments, or a member of `receiver`."""
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind == "qualified_identifier":
            scope = node.child_by_field_name("scope")
            if scope is None:
                receiver = self.add((NAMESPACE, GLOBAL))
            else:
                receiver = self.named(scope, f.TYPE_NAME, receiver)
            return self.named(node.child_by_field_name("name"), operator, receiver)
        if kind == "dependent_name":
            return self.named(first_child(node), operator, receiver)
        if kind in _TEMPLATES:
            generic = self.named(node.child_by_field_name("name"), operator, receiver)
            arguments = self._template_arguments(node)
            if operator != f.TYPE_NAME:
                return self.add((f.SPECIALIZE, "", generic, *arguments)) if generic else UNKNOWN
            self.use(f.REFERENCES, generic, line_of(node))
            return self.add((f.CLASS_OF, "", self.instance(generic, *arguments)))
        text = self.simple_name(node)
        if receiver is not None:
            return self.member(receiver, text, _MEMBER_OPERATORS[operator])
        local = self.locals.get(text) if operator != f.TYPE_NAME else None
        local = self.locals.get(f"type {text}") if local is None else local
        return self.name(text, operator) if local is None else local

    def _template_arguments(self, node: Node) -> list[int]:
        arguments = node.child_by_field_name("arguments")
        return self.visit_each(arguments) if arguments else []

    def on_qualified_identifier(self, node: Node) -> int:
        last: Node | None = node
        while last is not None and last.type == "qualified_identifier":
            last = last.child_by_field_name("name")
        if last is not None and last.type in ("type_identifier", "template_type"):
            return self.on_template_type(node)
        value = self.named(node, f.NAME)
        self.use(f.REFERENCES, self._run(value, names.NAMED, []), line_of(node))
        return value

    on_template_function = on_qualified_identifier

    def on_template_type(self, node: Node) -> int:
        named = self.named(node, f.TYPE_NAME)
        expression = self.expressions[named]
        if expression[0] == f.CLASS_OF:
            return int(expression[2])
        return self.instance(self.use(f.REFERENCES, named, line_of(node)))

    def on_this(self, node: Node) -> int:
        return self.locals.get("this") or UNKNOWN

    def on_field_expression(self, node: Node) -> int:
        field = self.named(node.child_by_field_name("field"), f.NAME, self.receiver_of(node))
        return self.use(f.REFERENCES, field, node.end_point[0] + 1)

    def on_primitive_type(self, node: Node) -> int:
        return self.add((f.EXTERNAL, names.BUILT_IN))

    on_sized_type_specifier = on_number_literal = on_true = on_false = on_primitive_type
    on_placeholder_type_specifier = on_static_assert_declaration = Walker.skip
    on_dependent_type = on_decltype = CWalker.on_parenthesized_expression

    # Calls.

    def _run(self, callee: int, how: str, arguments: list[int]) -> int:
        return self.add((names.RUN, how, callee, *arguments)) if callee else UNKNOWN

    def callee(self, node: Node) -> tuple[int, str]:
        kind = node.type
        if kind == "field_expression":
            field, receiver = node.child_by_field_name("field"), self.receiver_of(node)
            is_qualified = field is not None and field.type == "qualified_identifier"
            member = self.named(field, f.CALLEE_NAME, None if is_qualified else receiver)
            return member, self.simple_name(field)
        if kind in ("identifier", "qualified_identifier", "template_function"):
            return self.named(node, f.CALLEE_NAME), self.simple_name(node)
        return super().callee(node)

    def record_call(self, callee: int, name: str, arguments: list[int], line: int) -> int:
        operator, _, *operands = self.expressions[callee]
        if operator == f.SPECIALIZE and len(operands) > 1:
            if name in _CASTS:
                return int(operands[1])
            if name in _MAKERS:
                self.construct(operands[1], "", arguments, line)
        if operator != f.SIGNATURE or self.expressions[callee][1] != "lambda":
            self.use_call(self._run(callee, "", arguments), name, (), line)
        return self.call(callee, *arguments)

    def scanned_call(self, callee: int, name: str, line: int) -> None:
        self.use_call(self._run(callee, names.NAMED, []), name, (), line)

    def construct(self, made: int, how: str, arguments: list[int], line: int) -> int:
        expression = self.expressions[made]
        if expression[0] == f.INSTANCE:
            named = self.expressions[expression[2]]
            if named[0] in (f.TYPE_NAME, f.TYPE_MEMBER):
                self.use_call(self._run(expression[2], how, arguments), named[1], (), line)
        return made

    def on_new_expression(self, node: Node) -> int:
        self.visit(node.child_by_field_name("placement"))
        self.visit(node.child_by_field_name("declarator"))
        return self.pointer_to(self._construction(node, "arguments"))

    def on_compound_literal_expression(self, node: Node) -> int:
        return self._construction(node, "value")

    def _construction(self, node: Node, field: str) -> int:
        made, given = self.visit(node.child_by_field_name("type")), node.child_by_field_name(field)
        return self.construct(made, "", self.visit_each(given) if given else [], line_of(node))

    def on_field_initializer(self, node: Node) -> int:
        """`Base(a)` or `member(a)` before a constructor's body."""
        if node.named_child_count < 2:
            return UNKNOWN
        target, given = node.named_children[0], node.named_children[-1]
        name = self.simple_name(target)
        # A parameter often has the name of the member that it goes to.
        is_plain = target.type == "field_identifier" and self.locals.get(f"type {name}") is None
        named = self.name(name) if is_plain else self.named(target, f.TYPE_NAME)
        self.use(f.REFERENCES, named, line_of(node))
        run = self._run(named, names.INITIALIZED, self.visit_each(given))
        return self.use_call(run, name, (), line_of(node))

    def on_lambda_expression(self, node: Node) -> int:
        outer = self.record, self.in_function, self.returned
        self.record, self.in_function, self.returned = None, True, UNKNOWN
        mark = self.locals.mark()
        self.visit(node.child_by_field_name("captures"))
        result = UNKNOWN
        if declarator := node.child_by_field_name("declarator"):
            for name, value, _ in self.parameters(declarator):
                self.locals.declare(name, value)
            result = self.trailing_result(declarator)
        self.visit(node.child_by_field_name("body"))
        signature = self.add((f.SIGNATURE, "lambda", result or self.returned))
        self.locals.undo(mark)
        self.record, self.in_function, self.returned = outer
        return signature

    def on_lambda_capture_initializer(self, node: Node) -> int:
        value = self.visit(node.child_by_field_name("right"))
        self.locals.declare(self.text(node.child_by_field_name("left")), value)
        return UNKNOWN

    def trailing_result(self, declarator: Node) -> int:
        for part in declarator.named_children:
            if part.type == "trailing_return_type":
                return self.visit(first_child(part))
        return UNKNOWN

    def on_return_statement(self, node: Node) -> int:
        value = self.on_parenthesized_expression(node)
        self.returned = self.returned or value
        return UNKNOWN

    # Local variables.

    on_if_statement = on_while_statement = on_switch_statement = CWalker.on_compound_statement

    def local(self, node: Node, declarator: Node, declared: Declarator) -> None:
        if self.has_word(node, b"extern"):
            return
        value = self.given_value(node, declarator, declared)
        self._bind(declared.name, value)

    def given_value(self, node: Node, declarator: Node, declared: Declarator) -> int:
        """Walk a variable's initializer, and return its type."""
        given = declarator.child_by_field_name("value") or node.child_by_field_name("value")
        given = given or node.child_by_field_name("default_value")
        line, made = line_of(declarator), declared.value
        if declared.function is not None:
            # `Lock lock(mutex);` reads as a prototype, and its arguments as types.
            listed = declared.function.child_by_field_name("parameters")
            written = listed.named_children if listed else []
            self.misread = self.misread or any(one.named_child_count > 1 for one in written)
            self.construct(made, "", [self._misread_argument(one) for one in written], line)
        elif given is None:
            if self.in_function and declarator.type == "identifier":
                self.construct(made, names.DEFAULT_CONSTRUCTED, [], line)
        elif given.type in ("argument_list", "initializer_list"):
            arguments = self.visit_each(given)
            if b"&" not in self.prepared.text[declarator.start_byte : given.start_byte]:
                self.construct(made, "", arguments, line)
            if self.is_deduced(node) and arguments:
                return arguments[0]
        elif (value := self.visit(given)) and self.is_deduced(node):
            return value
        return made

    def _misread_argument(self, parameter: Node) -> int:
        written = parameter.child_by_field_name("type")
        is_name = written is not None and written.type == "type_identifier"
        return self.on_identifier(written) if written and is_name else UNKNOWN

    def is_deduced(self, node: Node) -> bool:
        written = node.child_by_field_name("type")
        return written is not None and written.type == "placeholder_type_specifier"

    def initial_value(self, node: Node, declarator: Node, variable: Declaration) -> None:
        variable.value = self.given_value(node, declarator, Declarator(None, variable.value, None))

    def _bind(self, name: Node | None, value: int) -> None:
        if name is None or name.type != "structured_binding_declarator":
            self.locals.declare(self.text(name), value)
            return
        for position, part in enumerate(name.named_children):
            item = self.member(value, ("first", "second")[position]) if position < 2 else UNKNOWN
            self.locals.declare(self.text(part), item)

    def on_for_range_loop(self, node: Node) -> int:
        mark = self.locals.mark()
        self.visit(node.child_by_field_name("initializer"))
        over = self.visit(node.child_by_field_name("right"))
        base = self.visit(node.child_by_field_name("type"))
        declared = self.declarator(node.child_by_field_name("declarator"), base)
        first = self.pointee(self.call_method(over, "begin"), "*")
        element = self.first(first, self.pointee(over, "[]"))
        self._bind(declared.name, element if self.is_deduced(node) else declared.value)
        self.visit(node.child_by_field_name("body"))
        self.locals.undo(mark)
        return UNKNOWN

    def on_catch_clause(self, node: Node) -> int:
        mark = self.locals.mark()
        for name, value, _ in self.parameters(node):
            self.locals.declare(name, value)
        self.visit(node.child_by_field_name("body"))
        self.locals.undo(mark)
        return UNKNOWN
