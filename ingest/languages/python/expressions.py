"""Python expressions to facts."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import CALL, CALLS, MEMBER, NAME, REFERENCES, UNKNOWN
from ingest.languages.python.annotations import AnnotationReader
from ingest.languages.python.operators import ITEM, SUBSCRIPT
from ingest.locals import Key
from ingest.walker import Walker, line_of

Narrowing = list[tuple[Key, int]]

_ARITHMETIC = {
    "+": "__add__",
    "-": "__sub__",
    "*": "__mul__",
    "/": "__truediv__",
    "%": "__mod__",
    "|": "__or__",
    "&": "__and__",
    "@": "__matmul__",
}
_COMPREHENSIONS = {
    "list_comprehension": "list",
    "set_comprehension": "set",
    "dictionary_comprehension": "dict",
    "generator_expression": "Generator",
}
_SMALL_NUMBER = re.compile(rb"[-\d]?\d")
_WORD = re.compile(r"\w+")
_OPENING_BRACE = ord("{")
_SPECIAL_CALLS = frozenset(
    {"__new__", "super", "cast", "isinstance", "issubclass", "type", "getattr"}
)


def _operator_of(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""


class ExpressionWalker(Walker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.container = ""
        """The symbol, and the space, of what is defined here."""
        self.in_function = False
        self.receiver = UNKNOWN
        """`self` or `cls`, for `super()`."""
        self.named_locals: set[int] = set()
        """Definitions and imports held by locals: using one is a reference."""
        self.yielded: list[int] = []
        self._waiting_lambdas = 0
        """Keyword arguments that are left for `_read_lambdas`."""
        self._identifier = grammar.id_for_node_kind("identifier", True)
        self._attribute = grammar.id_for_node_kind("attribute", True)
        self._arguments = grammar.id_for_node_kind("argument_list", True)
        self._lambda = grammar.id_for_node_kind("lambda", True)

    on_comment = on_integer = on_float = on_true = on_false = on_none = Walker.skip

    def bind(self, target: Node, value: int, declare: bool = False) -> None:
        raise NotImplementedError

    def lookup(self, name: str) -> int:
        local = self.locals.values.get(name)
        return self.add((NAME, name, self.scope)) if local is None else local

    def annotation(self, node: Node | None) -> int:
        if node is None:
            return UNKNOWN
        text = self.text(node)
        if "(" in text:
            self._visit_calls_in(node)
        return AnnotationReader(self, self.lookup, text, line_of(node)).read()

    def _visit_calls_in(self, node: Node) -> None:
        for child in node.named_children:
            if child.type == "call":
                self.visit(child)
            else:
                self._visit_calls_in(child)

    # Names.

    def module_name(self, name: str) -> int:
        """For a local to hold, if it is to stand for what the module calls so."""
        value = self.name(name)
        self.named_locals.add(value)
        return value

    def hide_class_names(self, node: Node) -> None:
        """Like a method, a scope inside a class body does not see that body's names."""
        if self.container and not self.in_function:
            space = self.space(self.container)
            for name in dict.fromkeys(_WORD.findall(self.text(node))):
                if self.expressions[self.locals.get(name, UNKNOWN)] == (MEMBER, name, space):
                    self.locals.declare(name, self.module_name(name))

    def on_identifier(self, node: Node) -> int:
        name = self.source[node.start_byte : node.end_byte].decode()
        value = self.locals.values.get(name)
        if value is None:
            value = self.add((NAME, name, self.scope))
        elif value not in self.named_locals:
            return value
        self.uses.append((self.owner, REFERENCES, value, node.start_point[0] + 1))
        return value

    def on_attribute(self, node: Node) -> int:
        children = node.children
        subject, attribute = children[0], children[-1]
        receiver = self.handlers[subject.kind_id](self, subject)
        if not receiver:
            return UNKNOWN
        name = self.source[attribute.start_byte : attribute.end_byte].decode()
        if name == "__class__":
            return self.add((f.CLASS_OF, "", receiver))
        value = self.add((MEMBER, name, receiver))
        self.uses.append((self.owner, REFERENCES, value, attribute.start_point[0] + 1))
        return self.locals.values.get(value) or value

    def callee(self, node: Node) -> tuple[int, str, int]:
        """What is called, with the name and the line that it is called by."""
        kind = node.kind_id
        if kind == self._attribute:
            children = node.children
            subject, node = children[0], children[-1]
            name = self.source[node.start_byte : node.end_byte].decode()
            receiver = self.handlers[subject.kind_id](self, subject)
            callee = self.add((f.CLASS_OF if name == "__class__" else MEMBER, name, receiver))
        elif kind == self._identifier:
            name = self.source[node.start_byte : node.end_byte].decode()
            callee = self.lookup(name)
        else:
            name, callee = "", self.handlers[kind](self, node)
        return callee, name, node.start_point[0] + 1

    # Calls.

    def on_call(self, node: Node) -> int:
        children = node.children
        callee, name, line = self.callee(children[0])
        written = children[-1]
        nodes = written.named_children if written.kind_id == self._arguments else [written]
        handlers, lambda_kind = self.handlers, self._lambda
        arguments = []
        lambdas = False
        for argument in nodes:
            kind = argument.kind_id
            if kind == lambda_kind:
                lambdas = True
                arguments.append(UNKNOWN)
            elif not argument.is_extra:
                arguments.append(handlers[kind](self, argument))
        if lambdas or self._waiting_lambdas:
            self._read_lambdas(callee, [n for n in nodes if not n.is_extra], arguments)
        call = self.add((CALL, name, callee or self.add((MEMBER, name, UNKNOWN)), *arguments))
        self.uses.append((self.owner, CALLS, call, line))
        if name in _SPECIAL_CALLS and callee:
            return self._special_call(name, nodes, arguments, callee) or call
        # The last operand of a member is its receiver, which may be unknown.
        return call if callee and self.expressions[callee][-1] else UNKNOWN

    def on_keyword_argument(self, node: Node) -> int:
        children = node.children
        value = children[-1]
        kind = value.kind_id
        if kind == self._lambda:
            self._waiting_lambdas += 1
            return UNKNOWN
        held = self.handlers[kind](self, value)
        if not held and value.type == "true":
            held = self.add((f.LITERAL, "True"))
        keyword = children[0]
        name = self.source[keyword.start_byte : keyword.end_byte].decode()
        return self.add((f.KEYWORD, name, held))

    def _read_lambdas(self, callee: int, nodes: list[Node], arguments: list[int]) -> None:
        """A lambda's parameters take their types from the call's other arguments."""
        call = self.call(callee, *arguments)
        for position, node in enumerate(nodes):
            keyword = ""
            if node.type == "keyword_argument":
                keyword, node = self.text(node.named_children[0]), node.named_children[-1]
            if node.kind_id == self._lambda:
                self._waiting_lambdas -= bool(keyword)
                expected = self.add((f.EXPECTED, keyword or str(position), call))
                value = self.on_lambda(node, expected if call else UNKNOWN)
                arguments[position] = self.add((f.KEYWORD, keyword, value)) if keyword else value

    def _special_call(self, name: str, nodes: list[Node], arguments: list[int], callee: int) -> int:
        if name == "__new__" and arguments:
            return self.instance(arguments[0])
        if name == "cast" and len(nodes) == 2:
            return self.annotation(nodes[0])
        if self.expressions[callee][0] != NAME:
            return UNKNOWN
        if name == "super":
            skipped = self.expressions[arguments[0]][1] if arguments else ""
            if skipped and skipped not in (*self.owner.split("."), "__class__"):
                return self.add((f.SUPER, "", self.instance(arguments[0])))
            return self.add((f.SUPER, "", self.receiver))
        if name == "type" and len(arguments) == 1:
            return self.add((f.CLASS_OF, "", arguments[0]))
        if name == "isinstance" and len(arguments) == 2:
            return self.add((f.GUARD, "", self.instance(arguments[1])))
        if name == "issubclass" and len(arguments) == 2:
            return self.add((f.GUARD, "", self.add((f.CLASS_OF, "", self.instance(arguments[1])))))
        if name == "getattr" and len(arguments) > 1:
            operator, attribute, *interpolated = self.expressions[arguments[1]]
            if operator == f.STRING and not interpolated:
                member = self.member(arguments[0], attribute)
                return self.use(REFERENCES, member, line_of(nodes[1]))
        return UNKNOWN

    def on_lambda(self, node: Node, expected: int = UNKNOWN) -> int:
        mark = self.locals.mark()
        self.hide_class_names(node)
        parameters = node.child_by_field_name("parameters")
        for position, parameter in enumerate(parameters.named_children if parameters else ()):
            name, *default = parameter.named_children or [parameter]
            value = self.add((f.PARAMETER, str(position), expected)) if expected else UNKNOWN
            self.locals.declare(self.text(name), self.visit(default[-1]) if default else value)
        result = self.visit(node.child_by_field_name("body"))
        self.locals.undo(mark)
        return self.add((f.SIGNATURE, "", result))

    # Literals.

    def on_string(self, node: Node) -> int:
        if node.named_child_count <= 3:
            written = self.source[node.start_byte : node.end_byte]
            if _OPENING_BRACE not in written:
                return self.string(written.lstrip(b"rbufRBUF").strip(b"'\"").decode())
        content, interpolated = [], []
        for part in node.named_children[1:-1]:
            if part.type == "interpolation":
                content.append("{}")
                interpolated.append(self._visit_for_first(part))
            else:
                content.append(self.text(part))
        return self.string("".join(content), *interpolated)

    def on_concatenated_string(self, node: Node) -> int:
        parts = [self.expressions[part] for part in self.visit_each(node)]
        interpolated = [operand for part in parts for operand in part[2:]]
        return self.string("".join([part[1] for part in parts]), *interpolated)

    def on_list(self, node: Node) -> int:
        return self.add((f.COLLECTION, node.type, *dict.fromkeys(self.visit_each(node))))

    on_set = on_list

    def on_tuple(self, node: Node) -> int:
        return self.add((f.TUPLE, "", *self.visit_each(node)))

    on_expression_list = on_tuple

    def on_list_splat(self, node: Node) -> int:
        return self.element(self._visit_for_first(node))

    def on_dictionary(self, node: Node) -> int:
        keys, values = [], []
        for child in node.named_children:
            pair = self.visit_each(child)
            if len(pair) == 2:
                keys.append(pair[0])
                values.append(pair[1])
        return self.library_instance("dict", self.union(keys), self.union(values))

    def on_list_comprehension(self, node: Node) -> int:
        mark = self.locals.mark()
        body, *clauses = [child for child in node.named_children if not child.is_extra]
        for clause in clauses:
            target, source = clause.child_by_field_name("left"), clause.child_by_field_name("right")
            if target is not None:
                item = self.element(self.visit(source))
                if clause is clauses[0]:  # Its iterable alone is read in the scope around.
                    self.hide_class_names(node)
                self.bind(target, item, declare=True)
            elif clause.named_children:
                self.narrow(self.condition(clause.named_children[0])[0])
        items = self.visit_each(body) if body.type == "pair" else [self.visit(body)]
        for name, assigned in self.locals.undo(mark).items():
            if self.expressions[assigned][0] not in (f.NARROW, f.EXCLUDE):
                self.locals.assign(name, assigned)  # What `:=` binds outlives a comprehension.
        return self.library_instance(_COMPREHENSIONS[node.type], *items)

    on_set_comprehension = on_dictionary_comprehension = on_list_comprehension
    on_generator_expression = on_list_comprehension

    # Operators.

    def element(self, iterable: int) -> int:
        return self.call_method(self.call_method(iterable, "__iter__"), "__next__")

    def awaited(self, awaitable: int) -> int:
        return self.call_method(awaitable, "__awaited__")

    def _visit_for_first(self, node: Node) -> int:
        values = self.visit_each(node)
        return values[0] if values else UNKNOWN

    on_parenthesized_expression = _visit_for_first

    def on_await(self, node: Node) -> int:
        return self.awaited(self._visit_for_first(node))

    def on_yield(self, node: Node) -> int:
        value = self._visit_for_first(node)
        delegates = node.child_count > 2
        self.yielded.append(self.element(value) if delegates else value)
        return UNKNOWN

    def on_subscript(self, node: Node) -> int:
        indexed, *indexes = self.visit_each(node)
        if not indexed:
            return UNKNOWN
        index = node.named_children[-1]
        if index.type == "slice":
            return self.first(self.call_method(indexed, "__sliced__"), indexed)
        element = self.call_method(indexed, "__getitem__", *indexes)
        item = self.add((SUBSCRIPT, "", indexed, element))
        position = _SMALL_NUMBER.fullmatch(self.source, index.start_byte, index.end_byte)
        return self.item(indexed, int(position[0]), item) if position else item

    def item(self, sequence: int, position: int, element: int) -> int:
        return self.add((ITEM, str(position), sequence, element)) if sequence else UNKNOWN

    def on_binary_operator(self, node: Node) -> int:
        left, *right = self.visit_each(node) or [UNKNOWN]
        operator = _operator_of(node)
        if operator == "+" and right and self.expressions[right[0]][0] == f.STRING:
            return self.string("{}{}", left, right[0])
        method = _ARITHMETIC.get(operator)
        return self.call_method(left, method, *right) if method else UNKNOWN

    def on_named_expression(self, node: Node) -> int:
        value = self.visit(node.child_by_field_name("value"))
        self.bind(node.named_children[0], value)
        return value

    # Conditions.

    def on_boolean_operator(self, node: Node) -> int:
        return self._boolean(node)[2]

    def on_conditional_expression(self, node: Node) -> int:
        children = [child for child in node.named_children if not child.is_extra]
        if len(children) != 3:
            return self.visit_children(node)
        when_true, when_false = self.condition(children[1])
        return self.union(
            (self._visit_given(children[0], when_true), self._visit_given(children[2], when_false))
        )

    def _visit_given(self, node: Node, known: Narrowing) -> int:
        mark = self.locals.mark()
        self.narrow(known)
        value = self.visit(node)
        self.forget(mark, known)
        return value

    def forget(self, mark: int, known: Narrowing) -> None:
        """Drop what was narrowed at a mark, and keep what was assigned since."""
        if known:
            self.locals.join([self.locals.undo(mark), {}])

    def narrow(self, known: Narrowing) -> None:
        for subject, value in known:
            self.locals.narrow(subject, value)

    def condition(self, node: Node | None) -> tuple[Narrowing, Narrowing]:
        """Visit a test. Returns what is known where it holds, and where it fails."""
        if node is None:
            return [], []
        kind = node.type
        if kind == "boolean_operator":
            return self._boolean(node)[:2]
        if kind in ("not_operator", "parenthesized_expression") and node.named_child_count == 1:
            when_true, when_false = self.condition(node.named_children[0])
            return (when_false, when_true) if kind == "not_operator" else (when_true, when_false)
        test = self.visit(node)
        return self._proved_by(node, test) if kind == "call" and test else ([], [])

    def _proved_by(self, call: Node, test: int) -> tuple[Narrowing, Narrowing]:
        arguments = call.named_children[-1].named_children
        subject = self.subject(arguments[0]) if arguments else None
        if subject is None:
            return [], []
        value = self._held_by(subject)
        return (
            [(subject, self.add((f.NARROW, "", value, test)))],
            [(subject, self.add((f.EXCLUDE, "", value, test)))] if value else [],
        )

    def subject(self, node: Node) -> Key | None:
        """The key under which a local or an attribute of one is narrowed."""
        if node.kind_id == self._identifier:
            name = self.text(node)
            return name if name in self.locals.values else None
        if node.kind_id == self._attribute:
            children = node.named_children
            owner = self.subject(children[0])
            if owner is not None:
                return self.member(self._held_by(owner), self.text(children[-1])) or None
        return None

    def _held_by(self, subject: Key) -> int:
        return self.locals.values.get(subject, subject if isinstance(subject, int) else UNKNOWN)

    def _boolean(self, node: Node) -> tuple[Narrowing, Narrowing, int]:
        left, right = node.named_children[0], node.named_children[-1]
        is_and = _operator_of(node) == "and"
        left_true, left_false, left_value = self._operand(left)
        known = left_true if is_and else left_false
        mark = self.locals.mark()
        self.narrow(known)
        right_true, right_false, right_value = self._operand(right)
        self.forget(mark, known)
        if is_and:
            return left_true + right_true, [], right_value
        return [], left_false + right_false, self.union((left_value, right_value))

    def _operand(self, node: Node) -> tuple[Narrowing, Narrowing, int]:
        kind = node.type
        if kind == "boolean_operator":
            return self._boolean(node)
        if kind == "not_operator":
            return *self.condition(node), UNKNOWN
        value = self.visit(node)
        known = self._proved_by(node, value) if kind == "call" and value else ([], [])
        return *known, value
