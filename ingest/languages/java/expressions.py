"""Java types, expressions and statements to facts."""

import re
from collections.abc import Iterator
from typing import ClassVar

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.nominal import vocabulary as v
from ingest.languages.nominal.calls import Argument, Parameter
from ingest.languages.nominal.walker import CONSTRUCTOR, NominalWalker
from ingest.languages.syntax import parts_of
from ingest.walker import line_of

_BOXES = {
    "boolean": "Boolean",
    "byte": "Byte",
    "char": "Character",
    "double": "Double",
    "float": "Float",
    "int": "Integer",
    "long": "Long",
    "short": "Short",
}
_ANNOTATIONS = ("annotation", "marker_annotation")
_JUNCTIONS = {"&&": True, "||": False}
"""The outcome of each that both of its operands share."""
_BRANCHING = ("condition", "consequence", "alternative")
_BREAK = re.compile(rb"\bbreak\b")
_JUMPS = tuple(f"{word}_statement" for word in ("break", "continue", "return", "throw", "yield"))


class ExpressionWalker(NominalWalker):
    lambda_types = ("lambda_expression",)
    literal_classes: ClassVar = {
        "character_literal": "Character",
        "false": "Boolean",
        "true": "Boolean",
    }
    has_relative_packages = False

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._patterns: dict[int, list[Parameter]] = {}
        """For each `instanceof` with a pattern, the variables that exist where it is true."""

    # Types.

    def named_type(self, node: Node | None) -> tuple[int, list[int]]:
        if node is None:
            return UNKNOWN, []
        if not node.child_count:
            return self.type_name(self.text(node)), []
        parts = [part for part in parts_of(node) if part.type not in _ANNOTATIONS]
        if not parts:
            return UNKNOWN, []
        named, arguments = self.named_type(parts[0])
        if node.type == "generic_type":
            return named, self.visit_each(parts[-1])
        if len(parts) > 1:
            return self.dotted(named, self.text(parts[-1])), []
        return named, arguments

    def on_type_identifier(self, node: Node) -> int:
        name = self.text(node)
        return UNKNOWN if name == "var" else self.mention(self.type_name(name), node)

    on_generic_type = on_scoped_type_identifier = NominalWalker.mentioned_type
    on_annotated_type = on_wildcard = on_parenthesized_expression = NominalWalker.last_part

    def on_integral_type(self, node: Node) -> int:
        return self.library_instance(_BOXES.get(self.text(node), "Integer"))

    on_floating_point_type = on_boolean_type = on_integral_type

    def on_array_type(self, node: Node) -> int:
        return self.with_dimensions(self.visit(node.child_by_field_name("element")), node)

    def with_dimensions(self, type: int, node: Node) -> int:
        dimensions = node.child_by_field_name("dimensions")
        for _ in range(self.text(dimensions).count("[") if dimensions else 0):
            type = self.array_of(type)
        return type

    # Literals.

    def on_string_literal(self, node: Node) -> int:
        return self.string(self.text(node).strip('"'))

    def on_decimal_integer_literal(self, node: Node) -> int:
        return self.library_instance("Long" if self.text(node)[-1:] in "lL" else "Integer")

    on_hex_integer_literal = on_decimal_integer_literal
    on_octal_integer_literal = on_binary_integer_literal = on_decimal_integer_literal

    def on_decimal_floating_point_literal(self, node: Node) -> int:
        return self.library_instance("Float" if self.text(node)[-1:] in "fF" else "Double")

    on_character_literal = on_true = on_false = NominalWalker.literal

    def on_class_literal(self, node: Node) -> int:
        return self.library_instance("Class", self.last_part(node))

    def on_array_creation_expression(self, node: Node) -> int:
        type = self.visit(node.child_by_field_name("type"))
        for dimensions in node.children_by_field_name("dimensions"):
            self.visit_children(dimensions)
            is_sized = dimensions.type == "dimensions_expr"
            for _ in range(1 if is_sized else self.text(dimensions).count("[")):
                type = self.array_of(type)
        self.visit(node.child_by_field_name("value"))
        return type

    # Names and operators.

    def on_identifier(self, node: Node) -> int:
        name = self.text(node)
        held = self.locals.get(name)
        if held is not None:
            return held
        operator = v.INNERMOST if len(self.classes) > 1 else f.NAME
        return self.use(f.REFERENCES, self.name(name, operator), line_of(node))

    def on_this(self, node: Node) -> int:
        return self.this

    def on_super(self, node: Node) -> int:
        return self.parent_of(self.this)

    def on_field_access(self, node: Node) -> int:
        receiver, name = node.child_by_field_name("object"), node.child_by_field_name("field")
        if name is not None and name.type == "this":
            return self.outer_this(self.text(receiver).rpartition(".")[2])
        return self.field(self.visit(receiver), name)

    def on_array_access(self, node: Node) -> int:
        array = self.visit(node.child_by_field_name("array"))
        self.visit(node.child_by_field_name("index"))
        return self.member(array, "element")

    def on_binary_expression(self, node: Node) -> int:
        holds = _junction(node)
        if holds is None:
            return self.binary(node)
        left = node.child_by_field_name("left")
        self.visit(left)
        self.given(left, holds, node.child_by_field_name("right"))
        return self.library_instance("Boolean")

    on_unary_expression = on_update_expression = NominalWalker.last_part

    def on_assignment_expression(self, node: Node) -> int:
        target = self.visit(node.child_by_field_name("left"))
        self.visit_as(node.child_by_field_name("right"), target)
        return target

    def on_ternary_expression(self, node: Node) -> int:
        wanted = self.wanted_of(node)
        test, then, otherwise = map(node.child_by_field_name, _BRANCHING)
        self.visit(test)
        one = self.given(test, True, then, wanted)
        return self.common([one, self.given(test, False, otherwise, wanted)])

    def on_cast_expression(self, node: Node) -> int:
        type = self.intersection([self.visit(one) for one in node.children_by_field_name("type")])
        self.visit_as(node.child_by_field_name("value"), type)
        return type

    # Patterns.

    def on_instanceof_expression(self, node: Node) -> int:
        self.visit(node.child_by_field_name("left"))
        type = self.visit(node.child_by_field_name("right"))
        if name := node.child_by_field_name("name"):
            self._patterns[node.id] = [Parameter(self.text(name), type)]
        elif pattern := node.child_by_field_name("pattern"):
            self._patterns[node.id] = list(self._variables_in(pattern))
        return self.library_instance("Boolean")

    def _variables_in(self, pattern: Node, inferred: int = UNKNOWN) -> Iterator[Parameter]:
        parts = parts_of(pattern)
        if len(parts) < 2:
            return
        if pattern.type != "record_pattern":
            yield Parameter(self.text(parts[-1]), self.visit(parts[-2]) or inferred)
            return
        named, arguments = self.named_type(parts[0])
        record = self.mention(named, pattern, arguments)
        constructor = self.member(record, CONSTRUCTOR, f.CALLEE_MEMBER)
        for position, component in enumerate(parts_of(parts[-1])):
            yield from self._variables_in(component, self.parameter(constructor, position))

    def on_type_pattern(self, node: Node) -> int:
        """After `case`."""
        for variable in self._variables_in(node):
            self.locals.declare(variable.name, variable.type)
        return UNKNOWN

    on_record_pattern = on_type_pattern

    def assume(self, condition: Node | None, holds: bool) -> None:
        if condition is None or not self._patterns:
            return
        for variable in self._patterns.get(condition.id, ()) if holds else ():
            self.locals.declare(variable.name, variable.type)
        kind = condition.type
        if kind == "unary_expression":
            self.assume(condition.child_by_field_name("operand"), not holds)
        elif kind in ("guard", "parenthesized_expression") or _junction(condition) == holds:
            for part in parts_of(condition):
                self.assume(part, holds)

    # Calls.

    def arguments_of(self, node: Node) -> list[Argument]:
        return [("", value) for value in parts_of(node.child_by_field_name("arguments"))]

    def on_method_invocation(self, node: Node) -> int:
        wanted = self.wanted_of(node)
        receiver, name_node = node.child_by_field_name("object"), node.child_by_field_name("name")
        name = self.text(name_node)
        if receiver is None:
            callee = self.name(name, v.INNERMOST_CALLEE)
        elif node.child_count > 5 and (third := node.child(2)) and third.type == "super":
            # `Outer.super.name()`, or `Interface.super.name()`.
            outer = self.outer_this(self.text(receiver))
            holder = self.parent_of(outer) or self.base_type(receiver)
            callee = self.member(holder, name, f.CALLEE_MEMBER)
        else:
            callee = self.member(self.visit(receiver), name, f.CALLEE_MEMBER)
        if types := node.child_by_field_name("type_arguments"):
            callee = self.specialized(callee, self.visit_each(types))
        line = line_of(name_node or node)
        return self.invoke(callee, name, self.arguments_of(node), line, wanted)

    def on_explicit_constructor_invocation(self, node: Node) -> int:
        self.visit(node.child_by_field_name("object"))
        keyword = self.text(node.child_by_field_name("constructor"))
        callee = self.delegated_constructor(to_base=keyword == "super")
        return self.invoke(callee, "", self.arguments_of(node), line_of(node))

    def on_method_reference(self, node: Node) -> int:
        holder, name = node.children[0], node.children[-1]
        receiver = self.visit(holder)
        if name.type == "new":
            is_type = holder.type in ("generic_type", "array_type")
            return self.add((f.SIGNATURE, "", receiver if is_type else self.instance(receiver)))
        method = self.member(receiver, self.text(name), f.CALLEE_MEMBER)
        return self.function_reference(method, name)

    def on_lambda_expression(self, node: Node) -> int:
        expected = self.written(self.wanted_of(node))
        listed = node.child_by_field_name("parameters") or node
        if listed.type == "formal_parameters":
            named = self.parameters(listed)
        else:
            named = [Parameter(self.text(one)) for one in parts_of(listed) or [listed]]
        return self.closure(named, node.child_by_field_name("body"), expected)

    def parameters(self, listed: Node | None) -> list[Parameter]:
        found = []
        for node in parts_of(listed):
            parts = parts_of(node)
            if parts and parts[0].type == "modifiers":
                self.visit(parts.pop(0))
            if node.type == "formal_parameter":
                type = self.with_dimensions(self.visit(node.child_by_field_name("type")), node)
                found.append(Parameter(self.text(node.child_by_field_name("name")), type))
            elif node.type == "spread_parameter" and parts:
                found.append(Parameter(self.text(parts[-1]), self.visit(parts[0]), repeats=True))
        return found

    # Annotations.

    def on_annotation(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        arguments = [self.visit(value) for _, value in self.arguments_of(node)]
        return self.annotation(
            self.named_type(name)[0], self.simple_type_name(name), arguments, node
        )

    on_marker_annotation = on_annotation

    def on_element_value_pair(self, node: Node) -> int:
        value = self.visit(node.child_by_field_name("value"))
        return self.add((f.KEYWORD, self.text(node.child_by_field_name("key")), value))

    on_element_value_array_initializer = NominalWalker.array_literal

    # Statements.

    on_block = on_constructor_body = NominalWalker.block
    on_try_with_resources_statement = on_catch_clause = NominalWalker.block
    on_return_statement = NominalWalker.give_back
    on_expression_statement = NominalWalker.last_part
    on_break_statement = on_continue_statement = NominalWalker.skip

    def on_labeled_statement(self, node: Node) -> int:
        return self.visit(node.children[-1])

    def on_if_statement(self, node: Node) -> int:
        test, then, otherwise = map(node.child_by_field_name, _BRANCHING)
        self.visit(test)
        self.given(test, True, then)
        self.given(test, False, otherwise)
        if self._patterns and _leaves(then) != _leaves(otherwise):
            self.assume(test, _leaves(otherwise))
        return UNKNOWN

    def on_while_statement(self, node: Node) -> int:
        test, mark = node.child_by_field_name("condition"), self.locals.mark()
        for part in node.named_children:
            self.visit(part)
            if self._patterns and part == test:
                self.assume(test, True)
        self.locals.undo(mark)
        if self._patterns and not _BREAK.search(self.source, node.start_byte, node.end_byte):
            self.assume(test, False)
        return UNKNOWN

    on_for_statement = on_do_statement = on_while_statement

    def on_local_variable_declaration(self, node: Node) -> int:
        type = self.visit(node.child_by_field_name("type"))
        for declarator in node.children_by_field_name("declarator"):
            self._declare_local(declarator, type)
        return UNKNOWN

    def _declare_local(self, declarator: Node, type: int) -> None:
        name = self.text(declarator.child_by_field_name("name"))
        type = self.with_dimensions(type, declarator)
        self.locals.declare(name, type)
        value = self.visit_as(declarator.child_by_field_name("value"), type)
        if not type:
            self.locals.declare(name, value)

    def on_resource(self, node: Node) -> int:
        if type := node.child_by_field_name("type"):
            self._declare_local(node, self.visit(type))
            return UNKNOWN
        return self.visit_children(node)

    def on_catch_formal_parameter(self, node: Node) -> int:
        types = [self.visit_each(part) for part in parts_of(node) if part.type == "catch_type"]
        name = self.text(node.child_by_field_name("name"))
        self.locals.declare(name, self.common(types[0] if types else ()))
        return UNKNOWN

    def on_enhanced_for_statement(self, node: Node) -> int:
        mark = self.locals.mark()
        items = self.visit(node.child_by_field_name("value"))
        type = self.with_dimensions(self.visit(node.child_by_field_name("type")), node)
        name = self.text(node.child_by_field_name("name"))
        self.locals.declare(name, type or self.element_of(items))
        self.visit(node.child_by_field_name("body"))
        self.locals.undo(mark)
        return UNKNOWN

    def on_switch_expression(self, node: Node) -> int:
        wanted, mark = self.wanted_of(node), self.locals.mark()
        subject = self.visit(node.child_by_field_name("condition"))
        results = []
        for case in parts_of(node.child_by_field_name("body")):
            start, bound = self.locals.mark(), False
            for part in parts_of(case):
                if part.type == "switch_label":
                    self._read_label(part, subject)
                    bound = self.locals.mark() > start
                elif case.type == "switch_rule":
                    results.append(self.visit_as(part, wanted))
                else:
                    self.visit(part)
            if bound:  # A pattern's variables end with their case, and others with the `switch`.
                self.locals.undo(start)
        self.locals.undo(mark)
        return self.common(results)

    def _read_label(self, label: Node, subject: int) -> None:
        for part in parts_of(label):
            if part.type == "identifier" and self.locals.get(self.text(part)) is None:
                named = self.add((v.LABEL, self.text(part), subject, self.scope))
                self.use(f.REFERENCES, named, line_of(part))
            else:
                self.visit(part)
                self.assume(part, True)


def _junction(node: Node) -> bool | None:
    operator = node.child_by_field_name("operator")
    return _JUNCTIONS.get(operator.type) if operator else None


def _leaves(statement: Node | None) -> bool:
    if statement is None:
        return False
    if statement.type == "block":
        return any(map(_leaves, parts_of(statement)[-1:]))
    if statement.type == "if_statement":
        return all(_leaves(statement.child_by_field_name(branch)) for branch in _BRANCHING[1:])
    return statement.type in _JUMPS
