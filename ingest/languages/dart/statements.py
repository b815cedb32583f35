"""Walks statements and patterns."""

from collections.abc import Sequence
from itertools import groupby

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.dart.expressions import ExpressionWalker
from ingest.languages.syntax import child_of
from ingest.walker import line_of

_JUNCTIONS = {"logical_and_expression": True, "logical_or_expression": False}
"""The outcome of each that all of its operands share."""
_LEAVING = (b"return", b"throw", b"continue", b"break", b"rethrow")


def after(tokens: Sequence[Node], kind: str) -> Sequence[Node]:
    return _split(tokens, kind)[1]


def _split(tokens: Sequence[Node], kind: str) -> tuple[Sequence[Node], Sequence[Node]]:
    """What comes before the first token of a kind, and what comes after it."""
    at = next((i for i, token in enumerate(tokens) if token.type == kind), len(tokens))
    return tokens[:at], tokens[at + 1 :]


class StatementWalker(ExpressionWalker):
    def on_return_statement(self, node: Node) -> int:
        self.returned.append(self.value(node.named_children))
        return UNKNOWN

    def on_block(self, node: Node) -> int:
        mark = self.locals.mark()
        self.visit_children(node)
        self.locals.undo(mark)
        return UNKNOWN

    on_for_statement = on_for_element = on_block

    def on_initialized_variable_definition(self, node: Node) -> int:
        tokens = node.children
        declared = self.type_in(node)
        others = [token for token in tokens if token.type == "initialized_identifier"]
        for holder in (node, *others):
            written = [token for token in after(holder.children, "=") if token not in others]
            value = self.value(written)
            self.locals.declare(self.text(child_of(holder, "identifier")), declared or value)
        return UNKNOWN

    def on_for_loop_parts(self, node: Node) -> int:
        tokens = node.children
        source = after(tokens, "in")
        if not source:
            return self.visit_children(node)
        item = self.select(self.value(source), "loopItem")
        if name := node.child_by_field_name("name"):
            self.locals.declare(self.text(name), self.type_in(node) or item)
        self._bind_among(tokens, item, declaring=True)
        return UNKNOWN

    def on_try_statement(self, node: Node) -> int:
        tokens, start = node.children, 0
        for position, token in enumerate(tokens):
            if token.type in ("block", "finally_clause"):
                mark, clause = self.locals.mark(), tokens[start:position]
                caught = self.types_among(clause)
                listed = [n for one in clause for n in one.children if n.type == "catch_parameters"]
                for name in listed[0].named_children if listed else ():
                    self.locals.declare(self.text(name), caught.pop() if caught else UNKNOWN)
                self.visit(token)
                self.locals.undo(mark)
                start = position + 1
        return UNKNOWN

    # Promotion by `is`.

    def on_type_test_expression(self, node: Node) -> int:
        *subject, test = node.named_children or [node]
        value, proven = self.value(subject), self.type_in(test)
        name = self.text(subject[0]) if len(subject) == 1 else ""
        if self.locals.get(name) is not None:
            promoted = self.add((f.NARROW, "", value, self.add((f.GUARD, "", proven))))
            self.tests[node.id] = name, promoted, not self.text(test).startswith("is!")
        return UNKNOWN

    def _assume(self, condition: Sequence[Node], holds: bool) -> None:
        """Promote by a row of conditions that were visited, and all came out as `holds`."""
        for node in condition if self.tests else ():
            kind = node.type
            if node.id in self.tests:
                name, promoted, when = self.tests[node.id]
                if when == holds:
                    self.locals.declare(name, promoted)
            elif kind == "parenthesized_expression" or _JUNCTIONS.get(kind) == holds:
                self._assume(node.named_children, holds)
            elif kind == "unary_expression" and self.source[node.start_byte] == ord("!"):
                self._assume(node.named_children, not holds)

    def on_assignment_expression(self, node: Node) -> int:
        """It ends a variable's promotion."""
        value, name = self.value(node.named_children), self.text(node.child(0))
        held = self.locals.get(name, UNKNOWN)
        while self.expressions[held][0] == f.NARROW:
            held = self.expressions[held][2]
            self.locals.assign(name, held)
        return value

    def on_logical_and_expression(self, node: Node) -> int:
        mark = self.locals.mark()
        for is_operator, row in groupby(node.named_children, _is_logical_operator):
            if not is_operator:
                operand = list(row)
                self.values(operand)
                self._assume(operand, _JUNCTIONS[node.type])
        self.locals.undo(mark)
        return UNKNOWN

    on_logical_or_expression = on_logical_and_expression

    def _given(self, condition: Sequence[Node], holds: bool, branch: Sequence[Node]) -> int:
        mark = self.locals.mark()
        self._assume(condition, holds)
        value = self.value(branch)
        self.locals.undo(mark)
        return value

    def on_conditional_expression(self, node: Node) -> int:
        condition, branches = _split(node.children, "?")
        then, otherwise = _split(branches, ":")
        self.values(condition)
        return self.first(
            self._given(condition, True, then), self._given(condition, False, otherwise)
        )

    def on_while_statement(self, node: Node) -> int:
        condition = node.named_children[:1]
        self.values(condition)
        self._given(condition, True, node.named_children[1:])
        return UNKNOWN

    def on_if_statement(self, node: Node) -> int:
        head, branches = _split(node.children, ")")
        head, guard = _split(head, "when")
        then, otherwise = _split(branches, "else")
        condition = [token for token in head if not _is_pattern(token)]
        mark = self.locals.mark()
        self._bind_among(head, self.value(condition), declaring=False)
        self.values(guard)
        self._given([*condition, *guard], True, then)
        self.locals.undo(mark)
        self._given(condition, False, otherwise)
        if then and self._leaves(then[-1]):
            self._assume(condition, False)
        return UNKNOWN

    on_if_element = on_if_statement

    def _leaves(self, statement: Node) -> bool:
        if statement.type == "block" and statement.named_child_count:
            statement = statement.named_children[-1]
        return self.source.startswith(_LEAVING, statement.start_byte)

    # Patterns.

    def on_pattern_variable_declaration(self, node: Node) -> int:
        self._bind_among(node.children, self.value(after(node.children, "=")), declaring=True)
        return UNKNOWN

    def on_switch_expression(self, node: Node) -> int:
        subject = self.visit(node.child_by_field_name("condition"))
        results = []
        for case in (child_of(node, "switch_block") or node).named_children:
            if case.type.startswith("switch_"):
                mark = self.locals.mark()
                self._bind_among(case.children, subject, declaring=False)
                results.append(self.value([n for n in case.children if not _is_pattern(n)]))
                self.locals.undo(mark)
        return self.first(*results) if node.type == "switch_expression" else UNKNOWN

    on_switch_statement = on_switch_expression

    def _bind_among(self, tokens: Sequence[Node], value: int, declaring: bool) -> None:
        for pattern in filter(_is_pattern, tokens):
            self._bind(pattern, value, declaring)

    def _bind(self, pattern: Node, value: int, declaring: bool) -> None:
        """`declaring` says that a bare name is a new variable, not a constant to compare with."""
        kind, tokens = pattern.type, pattern.children
        if kind == "variable_pattern" or (kind == "constant_pattern" and declaring):
            name = self.text(child_of(pattern, "identifier"))
            self.locals.declare(name, self.type_in(pattern) or value)
        elif kind == "constant_pattern":
            self.use(f.REFERENCES, self.constructor_in(tokens)[0], line_of(pattern))
        elif kind == "object_pattern":
            made, field = self.type_in(pattern), ""
            for token in tokens:
                if token.type == "identifier":
                    field = self.text(token)
                elif _is_pattern(token):
                    name = field or self.text(child_of(token, "identifier"))
                    self._bind(token, self.select(made, name), declaring)
                    field = ""
        elif kind == "record_pattern":
            is_named = child_of(pattern, ":") is not None
            for position, part in enumerate(filter(_is_pattern, tokens)):
                item = UNKNOWN if is_named else self.add((f.ITEM, str(position), value, UNKNOWN))
                self._bind(part, item, declaring)
        else:
            is_same = kind in ("null_check_pattern", "null_assert_pattern")
            self._bind_among(tokens, value if is_same else self.type_in(pattern), declaring)


def _is_pattern(node: Node) -> bool:
    return node.type.endswith("_pattern")


def _is_logical_operator(node: Node) -> bool:
    return node.type in ("logical_and_operator", "logical_or_operator")
