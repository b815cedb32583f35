"""Walks statements and patterns."""

from collections.abc import Sequence

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.dart.expressions import ExpressionWalker
from ingest.languages.syntax import child_of
from ingest.walker import line_of

_LEAVING = (b"return", b"throw", b"continue", b"break", b"rethrow")


def after(tokens: Sequence[Node], *kinds: str) -> Sequence[Node]:
    start = next((i for i, token in enumerate(tokens) if token.type in kinds), len(tokens))
    return tokens[start + 1 :]


class StatementWalker(ExpressionWalker):
    def on_return_statement(self, node: Node) -> int:
        self.returned.append(self.value(node.named_children))
        return UNKNOWN

    def on_block(self, node: Node) -> int:
        mark = self.locals.mark()
        self.visit_children(node)
        self.locals.undo(mark)
        return UNKNOWN

    on_for_statement = on_for_element = on_while_statement = on_expression_statement = on_block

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
        """A promotion lasts until the end of the `if`, `?:` or statement around it."""
        *subject, test = node.named_children or [node]
        value, proven = self.value(subject), self.type_in(test)
        name = self.text(subject[0]) if len(subject) == 1 else ""
        if self.locals.get(name) is not None:
            promoted = self.add((f.NARROW, "", value, self.add((f.GUARD, "", proven))))
            if self.text(test).startswith("is!"):
                self.refuted.append((name, promoted))
            else:
                self.locals.declare(name, promoted)
        return UNKNOWN

    def on_conditional_expression(self, node: Node) -> int:
        tokens, mark = node.children, self.locals.mark()
        otherwise = after(tokens, ":")
        values = self.values(tokens[: len(tokens) - len(otherwise)])[1:]
        self.locals.undo(mark)
        return self.first(*values, self.value(otherwise))

    def on_if_statement(self, node: Node) -> int:
        tokens, mark = node.children, self.locals.mark()
        then = node.child_by_field_name("consequence")
        end = tokens.index(then) if then in tokens else len(tokens)
        condition = [token for token in tokens[:end] if not token.type.endswith("_pattern")]
        guard = after(tokens[:end], "when")
        self.refuted = []
        subject = self.value(condition[: len(condition) - len(guard)])
        is_needed = not any(token.type == "logical_and_expression" for token in condition)
        refuted = self.refuted if is_needed else []
        self._bind_among(tokens[:end], subject, declaring=False)
        self.values(guard)
        self.values(tokens[end : len(tokens) - len(after(tokens, "else"))])
        self.locals.undo(mark)
        for name, promoted in refuted:
            self.locals.declare(name, promoted)
        self.values(after(tokens, "else"))
        if then is None or not self._leaves(then):
            self.locals.undo(mark)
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
