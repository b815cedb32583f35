"""Python's control flow, and what each path leaves in the locals."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.python.bindings import BindingWalker
from ingest.languages.python.expressions import Narrowing
from ingest.locals import Outcome

_LEAVES_FUNCTION = ("return_statement", "raise_statement")
_LEAVES_LOOP = ("break_statement", "continue_statement")


class StatementWalker(BindingWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.returned: list[int] = []
        self._loop_exits: list[Outcome] = []

    def on_return_statement(self, node: Node) -> int:
        self.returned += self.visit_each(node)
        return UNKNOWN

    def on_assert_statement(self, node: Node) -> int:
        test, *message = node.named_children
        known = self.condition(test)[0]
        for child in message:
            self.visit(child)
        self.narrow(known)
        return UNKNOWN

    def _branch(self, block: Node | None, known: Narrowing, outcomes: list[Outcome]) -> None:
        mark = self.locals.mark()
        self.narrow(known)
        self._finish_branch(block, mark, outcomes)

    def _finish_branch(self, block: Node | None, mark: int, outcomes: list[Outcome]) -> None:
        final = None
        for statement in block.named_children if block else ():
            self.handlers[statement.kind_id](self, statement)
            final = final if statement.is_extra else statement
        last = final.type if final else ""
        if block and last in _LEAVES_FUNCTION and self.in_function:
            self.settle_closures(self.locals.values, block.start_byte)
        outcome = self.locals.undo(mark)
        if last in _LEAVES_LOOP:
            self._loop_exits.append(outcome)
        elif last not in _LEAVES_FUNCTION:
            outcomes.append(outcome)

    def on_if_statement(self, node: Node) -> int:
        outcomes: list[Outcome] = []
        refuted: Narrowing = []
        otherwise = None
        for clause in (node, *node.children_by_field_name("alternative")):
            test = clause.child_by_field_name("condition")
            if test is None:
                otherwise = clause.child_by_field_name("body")
                break
            mark = self.locals.mark()
            self.narrow(refuted)
            when_true, when_false = self.condition(test)
            self.forget(mark, refuted)
            self._branch(clause.child_by_field_name("consequence"), refuted + when_true, outcomes)
            if when_false:
                refuted = list(dict(refuted + when_false).items())
        self._branch(otherwise, refuted, outcomes)
        self.locals.join(outcomes)
        return UNKNOWN

    def on_for_statement(self, node: Node) -> int:
        iterable = self.visit(node.child_by_field_name("right"))
        if node.children[0].type == "async":
            iterator = self.call_method(iterable, "__aiter__")
            item = self.awaited(self.call_method(iterator, "__anext__"))
        else:
            item = self.element(iterable)
        target = node.child_by_field_name("left")
        name = "" if self.container else self.text(target)
        if name in self.module_names and ("", name) not in self.deleted:
            # In the loop, the name is the item and not what else the module calls so.
            mark = self.locals.mark()
            self.locals.declare(name, item)
            self._loop(node, [])
            self.locals.leave(mark)
            return UNKNOWN
        if target:
            self.bind(target, item)
        return self._loop(node, [])

    def on_while_statement(self, node: Node) -> int:
        return self._loop(node, self.condition(node.child_by_field_name("condition"))[0])

    def _loop(self, node: Node, known: Narrowing) -> int:
        outer, self._loop_exits = self._loop_exits, [{}]
        self._branch(node.child_by_field_name("body"), known, self._loop_exits)
        self.locals.join(self._loop_exits)
        self._loop_exits = outer
        self.visit(node.child_by_field_name("alternative"))
        return UNKNOWN

    def on_try_statement(self, node: Node) -> int:
        outcomes: list[Outcome] = []
        for clause in node.named_children:
            if clause.type.startswith("except"):
                mark = self.locals.mark()
                *caught, block = clause.named_children
                for child in caught:
                    self._catch(child)
                self._finish_branch(block, mark, outcomes)
            elif clause.type == "finally_clause":
                self.locals.join([{}, *outcomes])
                outcomes = []
                self.visit(clause)
            else:
                self.visit(clause)
        if outcomes:
            self.locals.join([{}, *outcomes])
        return UNKNOWN

    def _catch(self, node: Node) -> None:
        if node.type != "as_pattern":
            self.visit(node)
            return
        caught = self.instance(self.visit(node.named_children[0]))
        self.bind(node.named_children[-1], caught, declare=True)

    def on_with_statement(self, node: Node) -> int:
        is_async = node.children[0].type == "async"
        for clause in node.named_children:
            for item in clause.named_children if clause.type == "with_clause" else ():
                for value in item.named_children:
                    self._enter(value, is_async)
        self.visit(node.child_by_field_name("body"))
        return UNKNOWN

    def _enter(self, item: Node, is_async: bool) -> None:
        if item.type in ("parenthesized_expression", "tuple"):
            for inner in item.named_children:
                self._enter(inner, is_async)
        elif item.type == "as_pattern":
            manager = self.visit(item.named_children[0])
            entered = self.call_method(manager, "__aenter__" if is_async else "__enter__")
            self.bind(item.named_children[-1], self.awaited(entered) if is_async else entered)
        else:
            self.visit(item)

    def on_match_statement(self, node: Node) -> int:
        written = node.named_children[0]
        value, subject = self.visit(written), self.subject(written)
        outcomes: list[Outcome] = [{}]
        for case in node.named_children[-1].named_children:
            mark = self.locals.mark()
            for part in case.named_children[:-1]:
                if part.type == "case_pattern":
                    matched = self._match(part, value)
                    self.narrow([(subject, matched)] if subject and matched != value else [])
                else:
                    self.visit(part)
            self._finish_branch(case.child_by_field_name("consequence"), mark, outcomes)
        self.locals.join(outcomes)
        return UNKNOWN

    def _match(self, pattern: Node, value: int) -> int:
        """Bind a pattern's captures, and return the value as the pattern proves it."""
        kind, children = pattern.type, pattern.named_children
        if kind == "identifier" or (kind == "dotted_name" and len(children) == 1):
            self.assign_local(self.text(pattern), value)
        elif kind == "dotted_name":
            self.annotation(pattern)
        elif kind == "class_pattern":
            guard = self.add((f.GUARD, "", self.annotation(children[0])))
            value = self.add((f.NARROW, "", value, guard))
            for argument in children[1:]:
                inner = (argument.named_children or [argument])[0]
                if inner.type == "keyword_pattern" and inner.named_child_count > 1:
                    keyword, *_, captured = inner.named_children
                    self._match(captured, self.member(value, self.text(keyword)))
                else:
                    self._match(argument, UNKNOWN)
        elif kind in ("case_pattern", "as_pattern"):
            for child in children:
                value = self._match(child, value)
        elif kind == "union_pattern":
            return self.union([self._match(child, value) for child in children])
        else:
            for child in children:
                self._match(child, UNKNOWN)
        return value
