"""Go's statements. A variable keeps the type that it starts with, so branches need no joining."""

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.go import names
from ingest.languages.go.expressions import ExpressionWalker


class StatementWalker(ExpressionWalker):
    block_variables: set[str]
    """Those of the innermost block, which `:=` assigns instead of declaring again."""

    def define_literal(self, name: Node, literal: Node, declares: bool) -> int:
        """A function literal that is given a name."""
        raise NotImplementedError

    def on_block(self, node: Node) -> int:
        mark, outer = self.locals.mark(), self.block_variables
        self.block_variables = set()
        self.visit_children(node)
        self.block_variables = outer
        self.locals.leave(mark)
        return UNKNOWN

    on_if_statement = on_for_statement = on_expression_switch_statement = on_block
    on_expression_case = on_default_case = on_communication_case = on_block

    def declare_variable(self, name: str, value: int) -> None:
        if name not in self.block_variables:
            self.block_variables.add(name)
            self.locals.declare(name, value)
        elif not self.locals.get(name):
            self.locals.assign(name, value)

    def values_for(self, targets: list[Node], right: Node | None, declares: bool) -> list[int]:
        """What each target is given by a list of expressions, or by one with several results."""
        if right is None:
            return [UNKNOWN] * len(targets)
        given = _items(right)
        if len(given) == len(targets):
            values = []
            for target, value in zip(targets, given, strict=True):
                if value.type == "func_literal" and target.type == "identifier":
                    values.append(self.define_literal(target, value, declares))
                else:
                    values.append(self.result_of(self.handlers[value.kind_id](self, value)))
            return values
        values = list(map(self.visit, given))
        if not values or self.expressions[values[0]][0] != f.CALL:
            return [*values, *[UNKNOWN] * len(targets)][: len(targets)]
        call = values[0]
        outside = self.result_of(call)
        return [self.add((f.ITEM, str(i), call, outside)) for i in range(len(targets))]

    def on_short_var_declaration(self, node: Node) -> int:
        children = node.children
        targets = _items(children[0])
        values = self.values_for(targets, children[-1], True)
        for target, value in zip(targets, values, strict=True):
            self.declare_variable(self.text(target), value)
        return UNKNOWN

    def on_assignment_statement(self, node: Node) -> int:
        children = node.children
        targets = _items(children[0])
        values = self.values_for(targets, children[-1], False)
        for target, value in zip(targets, values, strict=True):
            held = self.visit(target)
            if held and held != value and self.expressions[held][0] in (f.NAME, f.MEMBER):
                name = self.text(target)
                if self.locals.get(name) is not None:
                    self.locals.assign(name, self.add((names.REASSIGNED, "", held, value)))
        return UNKNOWN

    def on_receive_statement(self, node: Node) -> int:
        return self.on_short_var_declaration(node) if _declares(node) else self.visit_children(node)

    def on_range_clause(self, node: Node) -> int:
        if not _declares(node):
            return self.visit_children(node)
        over = self.result_of(self.visit(node.child_by_field_name("right")))
        for position, target in enumerate(_items(node.child_by_field_name("left"))[:2]):
            value = self.add((names.RANGE, str(position), over)) if over else UNKNOWN
            self.declare_variable(self.text(target), value)
        return UNKNOWN

    def on_type_switch_statement(self, node: Node) -> int:
        mark, outer = self.locals.mark(), self.block_variables
        self.block_variables = set()
        self.visit(node.child_by_field_name("initializer"))
        subject = self.visit(node.child_by_field_name("value"))
        alias = self.text(node.child_by_field_name("alias"))
        for case in node.named_children:
            if case.type in ("type_case", "default_case", "ERROR"):
                self._type_case(case, alias, subject)
        self.block_variables = outer
        self.locals.leave(mark)
        return UNKNOWN

    def _type_case(self, case: Node, alias: str, subject: int) -> None:
        written = [node for node in case.children_by_field_name("type") if node.is_named]
        types = [self.visit(node) for node in written]
        mark = self.locals.mark()
        narrows = len(types) == 1 and self.text(written[0]) != "nil"
        self.locals.declare(alias, types[0] if narrows else subject)
        for body in case.named_children[len(written) :]:
            self.on_block(body)
        self.locals.leave(mark)


def _items(node: Node | None) -> list[Node]:
    """Those of an expression list, or else the expression itself."""
    if node is None:
        return []
    if node.type != "expression_list":
        return [node]
    children = node.children
    return children if len(children) == 1 else [c for c in node.named_children if not c.is_extra]


def _declares(node: Node) -> bool:
    return node.child_count > 1 and node.children[1].type == ":="
