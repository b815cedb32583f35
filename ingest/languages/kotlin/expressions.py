"""Kotlin types, expressions and statements to facts."""

from collections.abc import Sequence
from typing import ClassVar

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.kotlin import receivers
from ingest.languages.nominal import vocabulary as v
from ingest.languages.nominal.calls import Argument, Wanted
from ingest.languages.nominal.walker import NominalWalker
from ingest.languages.syntax import child_of, parts_of
from ingest.walker import line_of

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type")
_JUNCTIONS = {"conjunction_expression": True, "disjunction_expression": False}
"""The outcome of each that all of its operands share."""
_ASSERTIONS = ("assertTrue", "check", "require")
_OPERATOR_METHODS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}


class ExpressionWalker(NominalWalker):
    lambda_types = ("lambda_literal", "anonymous_function")
    literal_classes: ClassVar = {
        "integer_literal": "Int",
        "hex_literal": "Int",
        "long_literal": "Long",
        "real_literal": "Double",
        "character_literal": "Char",
        "boolean_literal": "Boolean",
    }

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._tests: dict[int, tuple[str, int]] = {}
        """For each `is` or `!is` of a variable: its name, and what it is if it has the type."""
        self._uncast: dict[tuple[str, int], int] = {}
        """For a variable and its smart cast, what it was before."""

    # Types.

    def type_in(self, node: Node | None) -> int:
        return self.visit(child_of(node, *TYPES))

    def named_type(self, node: Node | None) -> tuple[int, list[int]]:
        parts = parts_of(node)
        named = self.dotted_type([self.text(p) for p in parts if p.type == "type_identifier"])
        has_arguments = bool(parts) and parts[-1].type == "type_arguments"
        return named, self.visit_each(parts[-1]) if has_arguments else []

    on_user_type = NominalWalker.mentioned_type
    on_nullable_type = on_parenthesized_type = on_not_nullable_type = type_in
    on_type_projection = on_receiver_type = on_parameter = type_in

    def on_function_type(self, node: Node) -> int:
        parts = parts_of(node)
        listed = parts_of(child_of(node, "function_type_parameters"))
        parameters = [self.visit(one) for one in listed if one.type != "type_modifiers"]
        if receiver := node.child_by_field_name("receiver"):
            parameters.append(self.add((receivers.RECEIVER, "", self.visit(receiver))))
        return self.add((f.SIGNATURE, "", self.visit(parts[-1]) if parts else UNKNOWN, *parameters))

    # Literals, names and operators.

    on_hex_literal = on_long_literal = on_real_literal = NominalWalker.literal
    on_integer_literal = on_character_literal = on_boolean_literal = NominalWalker.literal

    def on_string_literal(self, node: Node) -> int:
        return self.template(parts_of(node), ("interpolated_identifier", "interpolated_expression"))

    on_collection_literal = NominalWalker.array_literal
    on_try_expression = NominalWalker.first_part
    on_simple_identifier = on_interpolated_identifier = NominalWalker.read_name
    on_interpolated_expression = on_parenthesized_expression = NominalWalker.last_part
    on_prefix_expression = on_postfix_expression = on_as_expression = NominalWalker.last_part
    on_control_structure_body = on_function_body = NominalWalker.last_part

    def on_spread_expression(self, node: Node) -> int:
        return self.member(self.last_part(node), "element")

    def on_this_expression(self, node: Node) -> int:
        label = self.text(node).partition("@")[2]
        return self.locals.get(f"@{label}") or self.outer_this(label) if label else self.this

    def on_super_expression(self, node: Node) -> int:
        label = self.text(node).partition("@")[2]
        this = self.outer_this(label) if label or not self.classes else self.classes[-1][1]
        return self.type_in(node) or self.parent_of(this)

    def on_navigation_expression(self, node: Node) -> int:
        first, suffixes = self.head_and_rest(node)
        value = self.visit(first)
        for suffix in suffixes:
            if suffix.type == "indexing_suffix":
                value = self.implicit_call(value, "get", *self.visit_each(suffix))
            elif name := child_of(suffix, "simple_identifier"):
                value = self._navigate(value, name, suffix)
            elif child_of(suffix, "class"):
                value = self.library_instance("KClass", self.instance(value))
        return value

    on_indexing_expression = on_directly_assignable_expression = on_navigation_expression

    def _navigate(self, receiver: int, name: Node, suffix: Node) -> int:
        if self.source.startswith(b"::", suffix.start_byte):
            return self.function_reference(
                self.member(receiver, self.text(name), f.CALLEE_MEMBER), name
            )
        return self.read_member(receiver, name)

    def on_callable_reference(self, node: Node) -> int:
        holder, name = child_of(node, "type_identifier"), child_of(node, "simple_identifier")
        receiver = UNKNOWN
        if holder is not None:
            receiver = self.this if self.text(holder) == "this" else self.read_name(holder)
        if name is None:
            return self.library_instance("KClass", self.instance(receiver))
        if holder is None:
            return self.function_reference(self.name(self.text(name), f.CALLEE_NAME), name)
        return self.function_reference(
            self.member(receiver, self.text(name), f.CALLEE_MEMBER), name
        )

    def on_additive_expression(self, node: Node) -> int:
        left, right, *_ = *self.visit_each(node), UNKNOWN, UNKNOWN
        operator = child_of(node, *_OPERATOR_METHODS)
        if self.expressions[left][0] == f.STRING or operator is None:
            return self.concatenation(left, right)
        return self.first(self.implicit_call(left, _OPERATOR_METHODS[operator.type], right), left)

    on_multiplicative_expression = on_additive_expression

    def on_elvis_expression(self, node: Node) -> int:
        return self.common(self.visit_each(node))

    # Smart casts.

    def on_check_expression(self, node: Node) -> int:
        parts, values = parts_of(node), self.visit_each(node)
        if len(parts) == 2 and parts[0].type == "simple_identifier" and parts[1].type in TYPES:
            self._tests[node.id] = self._cast(self.text(parts[0]), *values)
        return self.library_instance("Boolean")

    def _cast(self, name: str, held: int, proven: int) -> tuple[str, int]:
        cast = name, self.intersection((proven, held))
        self._uncast[cast] = self._uncast.get((name, held), held)
        return cast

    def assume(self, condition: Node | None, holds: bool, negated: bool = False) -> None:
        """Narrow by a condition that was visited. The grammar reads `!a && b` as `!(a && b)`,
        so `negated` passes a `!` down to the first operand."""
        if condition is None or not self._tests:
            return
        kind, parts = condition.type, parts_of(condition)
        if kind in _JUNCTIONS:
            for position, part in enumerate(parts if holds == _JUNCTIONS[kind] else ()):
                self.assume(part, holds, negated and not position)
        elif kind == "prefix_expression" and child_of(condition, "!") and parts:
            self.assume(parts[-1], holds, not negated)
        elif kind in ("parenthesized_expression", "when_condition") and parts:
            self.assume(parts[-1], holds != negated)
        elif (test := self._tests.get(condition.id)) and holds == bool(child_of(condition, "is")):
            self.locals.declare(*test)

    def on_conjunction_expression(self, node: Node) -> int:
        mark = self.locals.mark()
        for operand in parts_of(node):
            self.visit(operand)
            self.assume(operand, _JUNCTIONS[node.type], self._is_negated(operand))
        self.locals.undo(mark)
        return self.library_instance("Boolean")

    on_disjunction_expression = on_conjunction_expression

    def _is_negated(self, operand: Node) -> bool:
        return self.source[operand.start_byte - 1] == ord("!")

    # Calls.

    def arguments_in(self, node: Node | None) -> list[Argument]:
        found = []
        for argument in parts_of(child_of(node, "value_arguments")):
            if parts := parts_of(argument):
                is_named = len(parts) > 1 and parts[-2].type == "simple_identifier"
                found.append((self.text(parts[-2]) if is_named else "", parts[-1]))
        if trailing := child_of(child_of(node, "annotated_lambda"), "lambda_literal"):
            found.append((f.LAST_PARAMETER, trailing))
        return found

    def on_call_expression(self, node: Node) -> int:
        wanted = self.wanted_of(node)
        function, suffix = node.children[0], node.children[-1]
        arguments = self.arguments_in(suffix)
        if function.type == "call_expression" and not child_of(suffix, "value_arguments"):
            function, suffix = function.children[0], function.children[-1]
            arguments = self.arguments_in(suffix) + arguments
        callee, name = self._callee(function, self.shape(arguments))
        if types := child_of(suffix, "type_arguments"):
            callee = self.specialized(callee, self.visit_each(types))
        if name is None:
            return self.call(callee, *self.arguments(callee, arguments, UNKNOWN))
        spelled = self.text(name)
        call = self.invoke(callee, spelled, arguments, line_of(name), wanted)
        if spelled in _ASSERTIONS and arguments:
            self.assume(arguments[0][1], True)
        return self.constructed(call, callee) if spelled[:1].isupper() else call

    def callee_named(self, name: str, shape: Sequence[int]) -> int:
        """A local variable hides a function unless its type shows that it cannot be called."""
        function, local = self.add((v.BARE_CALLEE, name, self.scope, *shape)), self.locals.get(name)
        return function if local is None else self.add((receivers.CALLABLE_OR, "", local, function))

    def _callee(self, function: Node, shape: list[int]) -> tuple[int, Node | None]:
        if function.type == "simple_identifier":
            return self.callee_named(self.text(function), shape), function
        if function.type == "navigation_expression" and (
            name := child_of(function.children[-1], "simple_identifier")
        ):
            return self.callee_of(self.visit(function.children[0]), self.text(name), shape), name
        return self.visit(function), None

    def on_infix_expression(self, node: Node) -> int:
        parts = parts_of(node)
        if len(parts) != 3:
            return self.visit_children(node)
        name = self.text(parts[1])
        callee = self.callee_of(self.visit(parts[0]), name, [UNKNOWN])
        return self.invoke(callee, name, [("", parts[2])], line_of(parts[1]))

    def on_constructor_invocation(self, node: Node) -> int:
        type = child_of(node, "user_type")
        callee = self.specialized(*self.named_type(type))
        name = self.simple_type_name(type)
        return self.invoke(callee, name, self.arguments_in(node), line_of(node))

    def on_annotation(self, node: Node) -> int:
        written = child_of(node, "constructor_invocation") or node
        named = self.named_type(child_of(written, "user_type"))[0]
        arguments = self.arguments(UNKNOWN, self.arguments_in(written), UNKNOWN)
        return self.annotation(named, self.expressions[named][1], arguments, node)

    def on_lambda_literal(self, node: Node) -> int:
        expected = self.written(self.wanted_of(node))
        mark, outer = self.locals.mark(), (self.this, self.scope)
        listed = child_of(node, "lambda_parameters")
        if listed is None:
            around = self.locals.get("it") or UNKNOWN
            self.locals.declare("it", expected and self.add((receivers.IT, "", expected, around)))
        for position, parameter in enumerate(parts_of(listed)):
            self.bind(parameter, self.parameter(expected, position))
        if expected:
            self.this = self.add((receivers.THIS, "", expected, self.this))
            self.scope = self.enclose(self.add((receivers.RECEIVER_OF, "", expected)), self.scope)
        made = self.closure((), child_of(node, "statements"), expected)
        self.locals.undo(mark)
        self.this, self.scope = outer
        return made

    # Statements.

    def bind(self, target: Node | None, value: int) -> None:
        if target is not None and target.type == "multi_variable_declaration":
            for number, part in enumerate(parts_of(target), 1):
                self.bind(part, self.implicit_call(value, f"component{number}"))
        elif name := child_of(target, "simple_identifier"):
            self.locals.declare(self.text(name), self.type_in(target) or value)

    def on_statements(self, node: Node) -> int:
        return self.sequence(parts_of(node), self.wanted_of(node))

    def on_jump_expression(self, node: Node) -> int:
        if self.source.startswith(b"return", node.start_byte):
            return self.give_back(node)
        return self.visit_children(node)

    def on_assignment(self, node: Node) -> int:
        written, values = self.head_and_rest(node)
        name, target = self.text(written), self.visit(written)
        for value in values:
            self.visit_as(value, target)
        if (name, target) in self._uncast:
            self.locals.assign(name, self._uncast[name, target])
        return UNKNOWN

    def on_for_statement(self, node: Node) -> int:
        mark = self.locals.mark()
        items = self.visit(self.after(node, "in"))
        item = self.call_method(self.implicit_call(items, "iterator"), "next")
        self.bind(child_of(node, "variable_declaration", "multi_variable_declaration"), item)
        self.visit(child_of(node, "control_structure_body"))
        self.locals.undo(mark)
        return UNKNOWN

    def on_if_expression(self, node: Node) -> int:
        wanted, condition = self.wanted_of(node), node.child_by_field_name("condition")
        self.visit(condition)
        branches = {
            True: node.child_by_field_name("consequence"),
            False: node.child_by_field_name("alternative"),
        }
        values = [self.given(condition, holds, one, wanted) for holds, one in branches.items()]
        for holds, branch in branches.items():
            if self._tests and _leaves(branch):
                self.assume(condition, not holds)
        return self.common(values)

    def on_while_statement(self, node: Node) -> int:
        condition = self.after(node, "(")
        self.visit(condition)
        self.given(condition, True, child_of(node, "control_structure_body"), UNKNOWN)
        return UNKNOWN

    def on_when_expression(self, node: Node) -> int:
        wanted, mark = self.wanted_of(node), self.locals.mark()
        name, subject, results = "", UNKNOWN, []
        for part in parts_of(node):
            if part.type != "when_subject":
                results.append(self._when_entry(part, name, subject, wanted))
            elif written := parts_of(part):
                subject, variable = self.visit(written[-1]), child_of(part, "variable_declaration")
                self.bind(variable, subject)
                name = self.text(child_of(variable or part, "simple_identifier"))
        self.locals.undo(mark)
        return self.common(results)

    def _when_entry(self, entry: Node, name: str, subject: int, wanted: Wanted) -> int:
        mark = self.locals.mark()
        conditions = [part for part in parts_of(entry) if part.type != "control_structure_body"]
        for condition in conditions:
            test = child_of(condition, "type_test")
            proven = self.type_in(test) if test else self.visit(condition)
            if name and len(conditions) == 1 and child_of(test, "is"):
                self.locals.declare(*self._cast(name, subject, proven))
        only = conditions[0] if len(conditions) == 1 else None
        value = self.given(only, True, child_of(entry, "control_structure_body"), wanted)
        self.locals.undo(mark)
        self.assume(only, False)  # For the entries below.
        return value

    def on_catch_block(self, node: Node) -> int:
        mark = self.locals.mark()
        self.bind(node, UNKNOWN)
        self.visit(child_of(node, "statements"))
        self.locals.undo(mark)
        return UNKNOWN


def _leaves(branch: Node | None) -> bool:
    while branch is not None and branch.type in ("control_structure_body", "statements"):
        branch = next(reversed(parts_of(branch)), None)
    return branch is not None and branch.type == "jump_expression"
