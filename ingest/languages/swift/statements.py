"""Walks control flow, and binds the variables of conditions and patterns."""

from collections.abc import Sequence

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.swift.expressions import ExpressionWalker
from ingest.languages.swift.type_syntax import is_type
from ingest.walker import line_of


class StatementWalker(ExpressionWalker):
    def on_control_transfer_statement(self, node: Node) -> int:
        if result := node.child_by_field_name("result"):
            self.returned.append(self.visit_as(result, self.result))
            return UNKNOWN
        return self.visit_children(node)

    def on_guard_statement(self, node: Node) -> int:
        self._clauses(node.children[1:], self.locals.mark(), keep=True)
        return UNKNOWN

    def on_if_statement(self, node: Node) -> int:
        mark = self.locals.mark()
        self._clauses(node.children[1:], mark, keep=False)
        self.locals.undo(mark)
        return UNKNOWN

    on_while_statement = on_if_statement

    def _clauses(self, tokens: list[Node], mark: int, keep: bool) -> None:
        """The grammar lists the tokens of all conditions side by side, then those of the blocks."""
        clause: list[Node] = []
        depth = 0
        for position, token in enumerate(tokens):
            kind = token.type
            depth += (kind == "(") - (kind == ")")
            if kind not in (",", "{", "else") or depth:
                if not token.is_extra:
                    clause.append(token)
                continue
            self._condition(clause)
            clause = []
            if kind != ",":
                for rest in tokens[position:]:
                    if rest.type == "else" and not keep:
                        self.locals.undo(mark)
                    self.visit(rest)
                return
        self._condition(clause)

    def _condition(self, clause: list[Node]) -> None:
        kinds = [token.type for token in clause]
        cut = kinds.index("=") if "=" in kinds else len(clause)
        if kinds[:1] == ["case"]:
            self._match(clause[1:cut], self.first(*map(self.visit, clause[cut + 1 :])), False)
        elif kinds[:1] == ["value_binding_pattern"] and cut < len(clause):
            declared = self.visit(clause[cut - 1]) if "type_annotation" in kinds else UNKNOWN
            value = self.first(*[self.visit_as(token, declared) for token in clause[cut + 1 :]])
            self._match([t for t in clause[:cut] if t.type != "type_annotation"], declared or value)
        else:
            for token in clause:
                self.visit(token)

    def bind(self, pattern: Node | None, value: int) -> None:
        if pattern is not None:
            self._match(pattern.children, value)

    def _match(self, tokens: Sequence[Node], value: int, binding: bool = True) -> None:
        """`binding` says that a bare name is a new variable, not a constant to compare with."""
        if tokens and tokens[0].type == "value_binding_pattern":
            tokens, binding = tokens[1:], True
        tokens = [token for token in tokens if token.type not in ("?", "case")]
        kinds = [token.type for token in tokens]
        if "as" in kinds and is_type(tokens[-1]):
            self._match(tokens[: kinds.index("as")], self.visit(tokens[-1]), binding)
        elif kinds == ["pattern"]:
            self._match(tokens[0].children, value, binding)
        elif kinds == ["simple_identifier"] and binding:
            self.locals.declare(self.word(tokens[0]), value)
        elif "(" in kinds or "." in kinds:
            self._match_parts(tokens, value, binding)
        else:
            for token in tokens:
                self.visit_as(token, value)

    def _match_parts(self, tokens: Sequence[Node], value: int, binding: bool) -> None:
        kinds = [token.type for token in tokens]
        case = UNKNOWN
        if "." in kinds[:-1]:
            name = tokens[kinds.index(".") + 1]
            owner = self.visit(tokens[0]) if is_type(tokens[0]) else value
            meaning = f.CALLEE_MEMBER if "(" in kinds else f.MEMBER
            case = self.member(self.first(value, owner), self.word(name), meaning)
            self.use(f.REFERENCES, case, line_of(name))
        for position, part in enumerate(token for token in tokens if token.type == "pattern"):
            if "." in kinds:
                held = self.add((f.PARAMETER, str(position), case))
            else:
                held = self.add((f.ITEM, str(position), value, UNKNOWN))
            self._match(part.children, held, binding)

    def on_for_statement(self, node: Node) -> int:
        mark = self.locals.mark()
        item, collection = node.child_by_field_name("item"), node.child_by_field_name("collection")
        self.bind(item, self.element_of(self.visit(collection)))
        for child in node.named_children:
            if child != item and child != collection:
                self.visit(child)
        self.locals.undo(mark)
        return UNKNOWN

    def on_switch_statement(self, node: Node) -> int:
        written = node.child_by_field_name("expr")
        subject = self.visit(written)
        for entry in node.named_children:
            if entry != written:
                self._branch(entry, subject)
        return UNKNOWN

    def on_catch_block(self, node: Node) -> int:
        mark = self.locals.mark()
        self.locals.declare("error", self.library_instance("Error"))
        self._branch(node, UNKNOWN)
        self.locals.undo(mark)
        return UNKNOWN

    def _branch(self, node: Node, subject: int) -> None:
        mark = self.locals.mark()
        for child in node.named_children:
            if child.type in ("switch_pattern", "pattern"):
                self._match(child.children, subject, binding=False)
            else:
                self.visit(child)
        self.locals.undo(mark)
