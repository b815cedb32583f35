"""Control flow, and what its tests show about the types of variables."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.typescript.calls import CallWalker
from ingest.languages.typescript.expressions import unwrapped
from ingest.languages.typescript.vocabulary import (
    HAVING,
    LACKING,
    LITERAL,
    NOT_TAGGED,
    PROVEN,
    REFUTED,
    TAGGED,
)
from ingest.locals import Key, Outcome

Narrowing = list[tuple[Key, int]]
Test = tuple[int, Narrowing, Narrowing]
"""A condition's value, and what holds when it is true and when it is false."""

_MAX_NARROWINGS = 16
_EQUALITY = {"===": True, "==": True, "!==": False, "!=": False}
_ASSERTION = re.compile(rb"(\w+\.)?(assert|invariant|ensure)[\w.]*\(")
_NARROWINGS = frozenset({PROVEN, REFUTED, TAGGED, NOT_TAGGED, HAVING, LACKING})


class BranchWalker(CallWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.left = False
        """Whether the statements just read end in a jump."""
        self.returned: list[int] = []
        self.result_type = UNKNOWN

    # Tests.

    def test(self, node: Node | None) -> Test:
        if node is None:
            return UNKNOWN, [], []
        kind = node.type
        if kind == "parenthesized_expression" and node.named_child_count == 1:
            return self.test(node.named_child(0))
        if kind == "binary_expression":
            return self._binary(node)
        if kind == "unary_expression" and self.source.startswith(b"!", node.start_byte):
            _, if_true, if_false = self.test(node.child_by_field_name("argument"))
            return UNKNOWN, if_false, if_true
        value = self.handlers[node.kind_id](self, node)
        if kind == "call_expression" and value:
            return value, *self._guarded(self._guard_subject(node), value)
        if kind == "member_expression" and self.typed:
            return value, *self._tagged(node, [self.add((LITERAL, "true"))])
        return value, [], []

    def _subject(self, node: Node | None) -> tuple[Key, int] | None:
        """The key under which something is narrowed, and what it holds now."""
        if node is None:
            return None
        kind = node.type
        if kind == "identifier":
            name = self.text(node)
            held = self.locals.get(name)
            return None if held is None or held in self.named_locals else (name, held)
        if kind == "this":
            return (self.this, self.on_this(node)) if self.this else None
        if kind != "member_expression":
            return None
        subject, property = node.named_children[0], node.named_children[-1]
        outer = self._subject(subject)
        receiver = outer[1] if outer else UNKNOWN
        if outer is None and subject.type == "identifier":
            receiver = self.lookup(self.text(subject))
        key = self.member(receiver, self.text(property))
        return (key, self.locals.get(key) or key) if key else None

    def _guard_subject(self, call: Node) -> Node | None:
        function, arguments = call.named_children[0], call.named_children[-1]
        if arguments.named_child_count:
            return arguments.named_children[0]
        return function.named_children[0] if function.type == "member_expression" else None

    def _guarded(self, node: Node | None, guard: int) -> tuple[Narrowing, Narrowing]:
        subject = self._subject(node)
        if subject is None:
            return [], []
        key, held = subject
        if_true = [(key, self.add((PROVEN, "", held, guard)))]
        return if_true, [(key, self.add((REFUTED, "", held, guard)))] if held else []

    def _tagged(self, access: Node, tags: list[int]) -> tuple[Narrowing, Narrowing]:
        """`shape.kind === "circle"` picks the members of a union that can have that tag."""
        children = access.named_children
        subject = self._subject(children[0]) if access.type == "member_expression" else None
        if subject is None or not subject[1] or not tags or not all(tags):
            return [], []
        (key, held), property = subject, self.text(children[-1])
        return (
            [(key, self.add((TAGGED, property, held, *tags)))],
            [(key, self.add((NOT_TAGGED, property, held, *tags)))],
        )

    def _tag(self, node: Node, value: int) -> int:
        kind = node.type
        if kind in ("string", "true", "false"):
            return self.add((LITERAL, self.key_of(node)))
        return value if kind == "member_expression" else UNKNOWN

    def _binary(self, node: Node) -> Test:
        children = node.named_children
        left, right = children[0], children[-1]
        written = node.child_by_field_name("operator")
        operator = written.type if written else ""
        if operator == "&&" or operator == "||":
            return self._logical(node, left, right, operator == "&&")
        handlers = self.handlers
        first = handlers[left.kind_id](self, left)
        if operator == "??":
            self._pass_expected(node, right)
        second = handlers[right.kind_id](self, right)
        if operator == "+":
            return self.concatenated(first, second), [], []
        if operator == "??":
            return self.union((first, second)), [], []
        if operator == "instanceof" and second:
            return UNKNOWN, *self._guarded(left, self.add((f.GUARD, "", self.instance(second))))
        if operator in _EQUALITY and self.typed:
            equal, unequal = self._tagged(left, [self._tag(right, second)])
            return (UNKNOWN, equal, unequal) if _EQUALITY[operator] else (UNKNOWN, unequal, equal)
        if operator == "in" and left.type == "string" and (subject := self._subject(right)):
            (key, held), name = subject, self.key_of(left)
            having, lacking = self.add((HAVING, name, held)), self.add((LACKING, name, held))
            return (UNKNOWN, [(key, having)], [(key, lacking)]) if held else (UNKNOWN, [], [])
        return UNKNOWN, [], []

    def _logical(self, node: Node, left: Node, right: Node, is_and: bool) -> Test:
        first, left_true, left_false = self.test(left)
        mark = self.locals.mark()
        self._narrow(left_true if is_and else left_false)
        self._pass_expected(node, right)
        second, right_true, right_false = self.test(right)
        self._end_optional(mark)
        if is_and:
            return second, (left_true + right_true)[-_MAX_NARROWINGS:], []
        if_false = (left_false + right_false)[-_MAX_NARROWINGS:]
        return self.union((first, second)), self._either(left_true, right_true), if_false

    def _end_optional(self, mark: int) -> None:
        """Go on after code that may not have run."""
        if outcome := self.locals.undo(mark):
            self.locals.join([outcome, {}])

    def _pass_expected(self, node: Node, operand: Node) -> None:
        if self.expected and (expected := self.expected.pop(node.id, UNKNOWN)):
            self.expected[operand.id] = expected

    def _either(self, first: Narrowing, second: Narrowing) -> Narrowing:
        others = dict(second)
        return [(k, self.union((v, others[k]))) for k, v in dict(first).items() if k in others]

    def _narrow(self, narrowing: Narrowing) -> None:
        for key, value in narrowing:
            self.locals.narrow(key, value)

    def without_narrowing(self, value: int) -> int:
        while self.expressions[value][0] in _NARROWINGS:
            value = self.expressions[value][2]
        return value

    def on_binary_expression(self, node: Node) -> int:
        return self._binary(node)[0]

    def on_ternary_expression(self, node: Node) -> int:
        expected = self.expected.pop(node.id, UNKNOWN)
        _, if_true, if_false = self.test(node.child_by_field_name("condition"))
        values, outcomes = [], []
        for field, narrowing in (("consequence", if_true), ("alternative", if_false)):
            mark = self.locals.mark()
            self._narrow(narrowing)
            values.append(self.visit_expecting(node.child_by_field_name(field), expected))
            outcomes.append(self.locals.undo(mark))
        self.locals.join(outcomes)
        return self.union(values)

    # Statements.

    def on_expression_statement(self, node: Node) -> int:
        for child in node.named_children:
            if child.type == "call_expression" and _ASSERTION.match(self.source, child.start_byte):
                self._assertion(child)
            else:
                self.handlers[child.kind_id](self, child)
        return UNKNOWN

    def _assertion(self, call: Node) -> None:
        self._narrow(self.test(call)[1])
        subject = self._guard_subject(call)
        condition = unwrapped(subject) if subject else call
        if condition.type == "binary_expression" and not self.holds_function(condition):
            # Read again for what it shows; its uses are already recorded.
            count = len(self.uses)
            self._narrow(self.test(condition)[1])
            del self.uses[count:]

    def branch(self, node: Node | None, narrowing: Narrowing, outcomes: list[Outcome]) -> None:
        mark = self.locals.mark()
        self.left = False
        self._narrow(narrowing)
        self.visit(node)
        outcome = self.locals.undo(mark)
        if not self.left:
            outcomes.append(outcome)

    def on_if_statement(self, node: Node) -> int:
        _, if_true, if_false = self.test(node.child_by_field_name("condition"))
        outcomes: list[Outcome] = []
        self.branch(node.child_by_field_name("consequence"), if_true, outcomes)
        self.branch(node.child_by_field_name("alternative"), if_false, outcomes)
        self.locals.join(outcomes)
        self.left = not outcomes
        return UNKNOWN

    def loop(self, body: Node | None, narrowing: Narrowing) -> None:
        mark = self.locals.mark()
        self._narrow(narrowing)
        self.visit(body)
        self._end_optional(mark)
        self.left = False

    def on_while_statement(self, node: Node) -> int:
        _, if_true, _ = self.test(node.child_by_field_name("condition"))
        self.loop(node.child_by_field_name("body"), if_true)
        return UNKNOWN

    def on_do_statement(self, node: Node) -> int:
        self.visit_children(node)
        self.left = False
        return UNKNOWN

    on_labeled_statement = on_do_statement

    def on_try_statement(self, node: Node) -> int:
        outcomes: list[Outcome] = []
        self.branch(node.child_by_field_name("body"), [], outcomes)
        if handler := node.child_by_field_name("handler"):
            self.branch(handler, [], outcomes)
        self.locals.join(outcomes)
        self.visit(node.child_by_field_name("finalizer"))
        self.left = not outcomes
        return UNKNOWN

    def on_switch_statement(self, node: Node) -> int:
        written, body = node.child_by_field_name("value"), node.child_by_field_name("body")
        self.visit(written)
        subject = unwrapped(written or node)
        outcomes: list[Outcome] = [{}]
        tags: list[int] = []
        cases = body.named_children if body else []
        outer, start = (self.home, self.block), self.locals.mark()
        self.home, self.block = None, ""
        self.share_among_cases(cases)
        for case in cases:
            if case.is_extra:
                self.visit(case)
                continue
            label, statements = case.child_by_field_name("value"), case.named_children
            narrowing: Narrowing = []
            if label is not None:
                value, if_true, _ = self.test(label)
                tags.append(self._tag(label, value))
                statements = [statement for statement in statements if statement != label]
                if subject.type == "true" and len(tags) == 1:
                    narrowing = if_true
                elif self.typed:
                    narrowing = self._tagged(subject, tags)[0]
            else:
                tags.append(UNKNOWN)
            mark = self.locals.mark()
            self.left = False
            self._narrow(narrowing)
            self.read_statements(statements)
            outcomes.append(self.locals.undo(mark))
            tags = [] if self.left else tags
        self.home, self.block = outer
        self.locals.join(outcomes)
        self.locals.leave(start)
        self.left = False
        return UNKNOWN

    def share_among_cases(self, cases: list[Node]) -> None:
        raise NotImplementedError

    def read_statements(self, statements: list[Node]) -> None:
        raise NotImplementedError

    def on_return_statement(self, node: Node) -> int:
        for child in node.named_children:
            self.returned.append(self.visit_expecting(child, self.result_type))
        self.left = True
        return UNKNOWN

    def on_throw_statement(self, node: Node) -> int:
        self.visit_children(node)
        self.left = True
        return UNKNOWN

    on_break_statement = on_continue_statement = on_throw_statement
