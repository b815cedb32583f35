"""Scala types, expressions and patterns to facts."""

from typing import ClassVar

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.nominal import vocabulary as v
from ingest.languages.nominal.calls import TESTS, Argument, Wanted
from ingest.languages.nominal.walker import CONSTRUCTOR, NominalWalker
from ingest.languages.syntax import child_of, parts_of
from ingest.walker import line_of


class ExpressionWalker(NominalWalker):
    lambda_types = ("lambda_expression", "case_block", "colon_argument")
    literal_classes: ClassVar = {
        "integer_literal": "Int",
        "floating_point_literal": "Double",
        "boolean_literal": "Boolean",
    }

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._placeholder: Wanted = UNKNOWN
        """The type of the argument being read, which a `_` in it makes a lambda."""
        self._placeholders = 0

    # Types.

    def named_type(self, node: Node | None) -> tuple[int, list[int]]:
        if node is None:
            return UNKNOWN, []
        if node.type == "generic_type":
            return self.named_type(node.children[0])[0], self.visit_each(node.children[-1])
        if not node.child_count:
            return self.type_name(self.text(node)), []
        if node.type != "stable_type_identifier":
            return UNKNOWN, []
        *path, name = self.compact_text(node).split(".")
        return self.dotted(self.path_value(path), name), []

    def path_value(self, names: list[str]) -> int:
        """A package, object or value that is named by a dotted path."""
        if not names:
            return UNKNOWN
        value = self.locals.get(names[0], self.name(names[0]))
        for name in names[1:]:
            value = self.dotted(value, name, v.DOTTED)
        return value

    on_type_identifier = on_generic_type = on_stable_type_identifier = NominalWalker.mentioned_type

    def on_compound_type(self, node: Node) -> int:
        return self.intersection(self.visit_each(node))

    def on_infix_type(self, node: Node) -> int:
        sides = [self.visit(node.child_by_field_name(side)) for side in ("left", "right")]
        is_both = self.text(node.child_by_field_name("operator")) == "&"
        return self.intersection(sides) if is_both else UNKNOWN

    def on_function_type(self, node: Node) -> int:
        listed = node.child_by_field_name("parameter_types")
        result = self.visit(node.child_by_field_name("return_type"))
        return self.add((f.SIGNATURE, "", result, *self.visit_each(listed or node)))

    def on_tuple_type(self, node: Node) -> int:
        items = self.visit_each(node)
        return items[0] if len(items) == 1 else self.add((f.TUPLE, "", *items))

    on_tuple_expression = on_tuple_type
    on_lazy_parameter_type = on_repeated_parameter_type = on_upper_bound = NominalWalker.last_part

    # Literals and names.

    on_integer_literal = on_floating_point_literal = on_boolean_literal = NominalWalker.literal

    def on_string(self, node: Node) -> int:
        return self.string(self.text(node).strip('"'))

    def on_interpolated_string_expression(self, node: Node) -> int:
        self.visit(node.children[-1])
        is_text = self.text(node.children[0]) in ("s", "f", "raw")
        return self.library_instance("String") if is_text else UNKNOWN

    def on_identifier(self, node: Node) -> int:
        name = self.text(node)
        if name in ("this", "super"):
            return self.this if name == "this" else self.parent_of(self.this)
        return self.read_name(node)

    def on_field_expression(self, node: Node) -> int:
        receiver, name = node.children[0], node.children[-1]
        spelled = self.text(name)
        if spelled == "this":
            return self.outer_this(self.text(receiver))
        value = self.visit(receiver)
        if spelled[:1] == "_" and spelled[1:].isdecimal():
            return self.add((f.ITEM, str(int(spelled[1:]) - 1), value, UNKNOWN))
        return self.read_member(value, name)

    def on_wildcard(self, node: Node) -> int:
        self._placeholders += 1
        expected, self._placeholder = self._placeholder, UNKNOWN
        return self.parameter(self.written(expected), 0)

    on_parenthesized_expression = on_prefix_expression = NominalWalker.last_part
    on_ascription_expression = NominalWalker.last_part
    on_if_expression = NominalWalker.conditional
    on_try_expression = NominalWalker.first_part
    on_return_expression = NominalWalker.give_back

    # Calls.

    def arguments_in(self, listed: Node | None) -> list[Argument]:
        if listed is None:
            return []
        if listed.type not in ("arguments", "tuple_expression"):
            return [("", listed)]
        return [
            (self.text(one.children[0]), one.children[-1])
            if one.type == "assignment_expression"
            else ("", one)
            for one in parts_of(listed)
        ]

    def argument(self, node: Node, expected: Wanted) -> int:
        if node.type == "wildcard":
            return self.on_wildcard(node)
        outer = self._placeholder, self._placeholders
        self._placeholder, self._placeholders = expected, 0
        value = self.visit_as(node, expected)
        is_lambda = self._placeholders > 0
        self._placeholder, self._placeholders = outer
        return self.add((f.SIGNATURE, "", value)) if is_lambda else value

    def on_call_expression(self, node: Node) -> int:
        wanted, function = self.wanted_of(node), node.children[0]
        arguments = self.arguments_in(node.child_by_field_name("arguments"))
        shape, types = self.shape(arguments), []
        if function.type == "generic_function":
            function, types = function.children[0], self.visit_each(function.children[-1])
        name = function.children[-1] if function.type == "field_expression" else function
        spelled = self.text(name) if name.type.endswith("identifier") else ""
        if name is not function:
            callee = self.callee_of(self.visit(function.children[0]), spelled, shape)
        elif spelled == "this":
            callee, spelled = self.delegated_constructor(), ""
        elif spelled:
            callee = self.callee_named(spelled, shape)
        else:
            callee = self.visit(function)  # Mostly a further list of arguments.
            return self.call(callee, *self.arguments(callee, arguments, UNKNOWN))
        callee = self.specialized(callee, types)
        return self.invoke(callee, spelled, arguments, line_of(name), wanted)

    def on_generic_function(self, node: Node) -> int:
        function, types = node.children[0], self.visit_each(node.children[-1])
        value = self.visit(function)
        if self.text(function).endswith(".asInstanceOf"):
            return self.first(*types)
        operator, _, *operands = self.expressions[value]
        if operator != v.READ:
            return value
        return self.add((v.READ, "", self.specialized(operands[0], types)))

    def on_infix_expression(self, node: Node) -> int:
        receiver, operator = self.visit(node.children[0]), node.child_by_field_name("operator")
        name, right = self.text(operator), node.children[-1]
        if name in TESTS or name.endswith(":"):
            other = self.visit(right)
            return self.library_instance("Boolean") if name in TESTS else other
        arguments = self.arguments_in(right)
        callee = self.callee_of(receiver, name, self.shape(arguments))
        call = self.invoke(callee, name, arguments, line_of(operator or node))
        return receiver if self.expressions[receiver][0] == f.STRING and name == "+" else call

    def on_postfix_expression(self, node: Node) -> int:
        value, name = self.visit(node.children[0]), node.children[-1]
        return UNKNOWN if self.text(name) == "_" else self.read_member(value, name)

    def _construct(self, type: Node, listed: Node | None) -> int:
        named, arguments = self.named_type(type)
        callee, name = self.specialized(named, arguments), self.simple_type_name(type)
        call = self.invoke(callee, name, self.arguments_in(listed), line_of(type))
        return self.constructed(call, named)

    def on_instance_expression(self, node: Node) -> int:
        body = child_of(node, "template_body")
        types = [one for one in parts_of(node) if one.type not in ("arguments", "template_body")]
        if types and types[0].type == "compound_type":
            types = parts_of(types[0])
        made = [self._construct(one, child_of(node, "arguments")) for one in types[:1]]
        made += [self.visit(one) for one in types[1:]]
        return self.read_anonymous(body, made) if body else self.intersection(made)

    def on_annotation(self, node: Node) -> int:
        name = node.child_by_field_name("name") or node
        written = self.arguments_in(node.child_by_field_name("arguments"))
        arguments = self.arguments(UNKNOWN, written, UNKNOWN)
        return self.annotation(self.named_type(name)[0], self.text(name), arguments, node)

    # Blocks and lambdas.

    def on_block(self, node: Node) -> int:
        wanted, statements = self.wanted_of(node), parts_of(node)
        if statements and statements[0].type == "lambda_expression":
            return self._lambda(statements[0], statements[1:], wanted)
        if not any(one.type == "function_definition" for one in statements):
            return self.sequence(statements, wanted)
        with self.hoisting():
            return self.sequence(statements, wanted)

    on_indented_block = on_block

    def on_lambda_expression(self, node: Node) -> int:
        return self._lambda(node, [], self.wanted_of(node))

    def on_colon_argument(self, node: Node) -> int:
        if child_of(node, "=>"):
            return self.on_lambda_expression(node)
        return self.last_part(node)

    def _lambda(self, node: Node, continued: list[Node], wanted: Wanted) -> int:
        """In braces, the grammar ends a lambda after one statement; `continued` is the rest."""
        expected, mark = self.written(wanted), self.locals.mark()
        listed, *body = parts_of(node) or [node]
        bindings = parts_of(listed) if listed.type == "bindings" else [listed]
        for position, one in enumerate(bindings):
            type = self.visit(one.child_by_field_name("type")) or self.parameter(expected, position)
            self.locals.declare(self.text(one.child_by_field_name("name") or one), type)
        result = self.sequence(body + continued, UNKNOWN)
        self.locals.undo(mark)
        return self.add((f.SIGNATURE, "", result))

    def on_case_block(self, node: Node) -> int:
        subject = self.parameter(self.written(self.wanted_of(node)), 0)
        return self.add((f.SIGNATURE, "", self._cases(node, subject)))

    on_indented_cases = on_case_block

    def on_match_expression(self, node: Node) -> int:
        return self._cases(node.children[-1], self.visit(node.child_by_field_name("value")))

    def _cases(self, node: Node, subject: int) -> int:
        results = []
        for clause in parts_of(node):
            mark = self.locals.mark()
            pattern, rest = self.head_and_rest(clause)
            self.bind(pattern, subject)
            results.append(self.sequence(rest, UNKNOWN))
            self.locals.undo(mark)
        return self.common(results)

    def on_for_expression(self, node: Node) -> int:
        mark, source = self.locals.mark(), UNKNOWN
        for step in parts_of(child_of(node, "enumerators")):
            pattern, rest = self.head_and_rest(step)
            value = self.visit(rest[0] if rest else pattern)
            if child_of(step, "<-"):
                source, value = source or value, self._item_of(value)
            if rest:
                self.bind(pattern, value)
            self.sequence(rest[1:], UNKNOWN)
        result = self.visit(node.children[-1])
        self.locals.undo(mark)
        return self.call_method(source, "map", self.add((f.SIGNATURE, "", result)))

    def _item_of(self, source: int) -> int:
        mapping = self.call_method(source, "map", UNKNOWN)
        return mapping and self.parameter(self.add((f.EXPECTED, "0", mapping)), 0)

    # Patterns.

    def bind(self, pattern: Node | None, value: int) -> None:
        if pattern is None:
            return
        kind, parts = pattern.type, parts_of(pattern)
        if kind == "identifier" and not self.text(pattern)[:1].isupper():
            self.locals.declare(self.text(pattern), value)
        elif kind == "typed_pattern" and parts:
            self.bind(parts[0], self.visit(parts[-1]))
        elif kind == "case_class_pattern" and parts:
            self._bind_fields(parts[0], parts[1:], value)
        elif kind == "tuple_pattern":
            for position, part in enumerate(parts):
                self.bind(part, self.add((f.ITEM, str(position), value, UNKNOWN)))
        elif kind in ("identifier", "stable_identifier"):
            named = self.path_value(self.compact_text(pattern).split("."))
            self.use(f.REFERENCES, named, line_of(pattern))
        else:
            for part in parts:
                self.bind(part, value if kind == "capture_pattern" else UNKNOWN)

    def _bind_fields(self, type: Node, fields: list[Node], value: int) -> None:
        named = self.use(f.REFERENCES, self.named_type(type)[0], line_of(type))
        constructor = self.member(self.instance(named), CONSTRUCTOR, f.CALLEE_MEMBER)
        wraps = self.text(type) in ("Some", "Success", "Right")
        for position, field in enumerate(fields):
            held = self._item_of(value) if wraps else self.parameter(constructor, position)
            self.bind(field, held)
