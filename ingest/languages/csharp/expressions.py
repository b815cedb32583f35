"""C# types, expressions and statements to facts.

`Result` and `Result<T>` are unrelated, so a generic type is looked up as "Result`1".
"""

from itertools import pairwise
from typing import ClassVar

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.nominal import vocabulary as v
from ingest.languages.nominal.calls import Argument, Parameter, Wanted
from ingest.languages.nominal.walker import NominalWalker
from ingest.languages.syntax import child_of, parts_of
from ingest.walker import line_of

_CLASSES = {
    "bool": "Boolean",
    "char": "Char",
    "decimal": "Double",
    "double": "Double",
    "float": "Double",
    "long": "Int64",
    "ulong": "Int64",
    "object": "Object",
    "void": "Object",
    "string": "String",
}
_NAMED_TYPES = ("identifier", "generic_name", "qualified_name", "alias_qualified_name")


class ExpressionWalker(NominalWalker):
    lambda_types = ("lambda_expression", "anonymous_method_expression")
    literal_classes: ClassVar = {
        "boolean_literal": "Boolean",
        "character_literal": "Char",
        "integer_literal": "Int32",
        "real_literal": "Double",
    }
    array_class = "Array`1"

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._subject = UNKNOWN
        """What stands before `?.`, or what a pattern is matched with."""

    # Types.

    def _name_and_arguments(self, node: Node | None) -> tuple[str, list[int]]:
        if node is None or node.type != "generic_name":
            return self.text(node), []
        listed = node.children[-1]
        arguments = [self.type_of(one) for one in parts_of(listed)]
        return self.text(node.children[0]), arguments or [UNKNOWN] * (listed.child_count - 1)

    def named_type(self, node: Node | None, suffix: str = "") -> tuple[int, list[int]]:
        if node is None:
            return UNKNOWN, []
        if node.type == "alias_qualified_name":
            return self.named_type(node.child_by_field_name("name"), suffix)
        is_qualified = node.type == "qualified_name"
        last = node.child_by_field_name("name") if is_qualified else node
        name, arguments = self._name_and_arguments(last)
        name = generic_name(name + suffix, len(arguments))
        if not is_qualified:
            return self.type_name(name), arguments
        qualifier = self.named_type(node.child_by_field_name("qualifier"))[0]
        return self.dotted(qualifier, name), arguments

    def type_of(self, node: Node | None) -> int:
        if node is None or node.type not in _NAMED_TYPES:
            return self.visit(node)
        named, arguments = self.named_type(node)
        if arguments and self.expressions[named][1] == "Expression`1":
            return arguments[0]  # An expression tree is written as the delegate that it holds.
        return self.mention(named, node, arguments)

    def type_in(self, node: Node) -> int:
        return self.type_of(node.child_by_field_name("type"))

    on_nullable_type = on_ref_type = on_scoped_type = on_tuple_element = type_in
    on_default_expression = on_type_pattern = on_type_parameter_constraint = type_in
    on_qualified_name = on_alias_qualified_name = type_of

    def on_predefined_type(self, node: Node) -> int:
        return self.library_instance(_CLASSES.get(self.text(node), "Int32"))

    def on_array_type(self, node: Node) -> int:
        self.visit(node.child_by_field_name("rank"))
        return self.array_of(self.type_in(node))

    def on_tuple_type(self, node: Node) -> int:
        return self.add((f.TUPLE, "", *self.visit_each(node)))

    on_tuple_expression = on_tuple_type

    # Literals, names and operators.

    on_integer_literal = on_real_literal = NominalWalker.literal
    on_character_literal = on_boolean_literal = NominalWalker.literal

    def on_string_literal(self, node: Node) -> int:
        return self.string(self.text(node).lstrip("@").strip('"'))

    on_verbatim_string_literal = on_raw_string_literal = on_string_literal

    def on_interpolated_string_expression(self, node: Node) -> int:
        return self.template(parts_of(node)[1:], ("interpolation",))

    def on_typeof_expression(self, node: Node) -> int:
        self.type_in(node)
        return self.add((f.EXTERNAL, "Type"))

    on_array_creation_expression = NominalWalker.first_part

    def on_implicit_array_creation_expression(self, node: Node) -> int:
        listed = child_of(node, "initializer_expression")
        return self.array_of(self.common(self.visit_each(listed) if listed else ()))

    on_parenthesized_expression = on_arrow_expression_clause = NominalWalker.last_part
    on_prefix_unary_expression = on_postfix_unary_expression = NominalWalker.last_part

    def on_argument(self, node: Node) -> int:
        """Its name, or a statement's label, refers to nothing."""
        return self.visit_as(node.children[-1], self.wanted_of(node))

    on_labeled_statement = on_argument

    def on_identifier(self, node: Node) -> int:
        name = self.text(node)
        held = self.locals.get(name)
        if held is not None:
            return held
        return self.use(f.REFERENCES, self.add((v.BARE, name, self.scope)), line_of(node))

    def on_generic_name(self, node: Node) -> int:
        named, arguments = self.named_type(node)
        return self.specialized(self.use(f.REFERENCES, named, line_of(node)), arguments)

    def _receiver(self, access: Node) -> int:
        node = access.child_by_field_name("expression")
        if node is None:
            return self._subject
        if node.type == "base":
            bases = self.classes[-1][0].bases if self.classes else ()
            return bases[0] if bases else UNKNOWN
        return self.this if node.type == "this" else self.visit(node)

    def visit_as(self, node: Node | None, wanted: Wanted) -> int:
        return self.this if node and node.type == "this" else super().visit_as(node, wanted)

    def on_member_access_expression(self, node: Node) -> int:
        receiver, name = self._receiver(node), node.child_by_field_name("name")
        if name is None or not receiver:
            return UNKNOWN
        spelled, arguments = self._name_and_arguments(name)
        member = self.add((v.SELECTED, generic_name(spelled, len(arguments)), receiver, self.scope))
        return self.use(f.REFERENCES, member, line_of(name))

    on_member_binding_expression = on_member_access_expression

    def on_conditional_access_expression(self, node: Node) -> int:
        self._subject = self.visit_as(node.children[0], UNKNOWN)
        return self.visit(node.children[-1])

    def on_element_access_expression(self, node: Node) -> int:
        receiver = self._receiver(node)
        indexes = self.visit_each(node.child_by_field_name("subscript") or node)
        return self.call_method(receiver, "this[]", *indexes)

    on_element_binding_expression = on_element_access_expression

    def on_await_expression(self, node: Node) -> int:
        return self.member(self.last_part(node), "Result")

    on_binary_expression = NominalWalker.binary

    def on_cast_expression(self, node: Node) -> int:
        type = self.type_in(node)
        self.visit_as(node.child_by_field_name("value"), type)
        return type

    def on_as_expression(self, node: Node) -> int:
        self.visit(node.child_by_field_name("left"))
        return self.type_of(node.child_by_field_name("right"))

    on_conditional_expression = NominalWalker.conditional

    def on_assignment_expression(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is not None and left.type in ("declaration_expression", "tuple_expression"):
            self.bind(left, self.visit(right))
            return UNKNOWN
        target = self.visit(left)
        self.visit_as(right, target)
        return target

    def on_with_expression(self, node: Node) -> int:
        first, changes = self.head_and_rest(node)
        record = self.visit(first)
        for change in changes:
            self._set_member(record, change)
        return record

    def on_anonymous_object_creation_expression(self, node: Node) -> int:
        for child, following in pairwise(node.children):
            if child.is_named and following.type != "=":
                self.visit(child)
        return UNKNOWN

    # Calls.

    def arguments_in(self, listed: Node | None) -> list[Argument]:
        return [
            (self.text(one.child_by_field_name("name")), one.children[-1])
            for one in parts_of(listed)
            if one.child_count
        ]

    def on_invocation_expression(self, node: Node) -> int:
        wanted, function = self.wanted_of(node), node.children[0]
        arguments = self.arguments_in(node.child_by_field_name("arguments"))
        is_member = function.type in ("member_access_expression", "member_binding_expression")
        if not is_member and function.type not in ("identifier", "generic_name"):
            callee = self.visit(function)
            return self.call(callee, *self.arguments(callee, arguments, UNKNOWN))
        receiver = self._receiver(function) if is_member else UNKNOWN
        written = (is_member and function.child_by_field_name("name")) or function
        name, types = self._name_and_arguments(written)
        if is_member:
            callee = self.callee_of(receiver, name, self.shape(arguments))
        elif name == "nameof":
            self.arguments(UNKNOWN, arguments, UNKNOWN)
            return self.library_instance("String")
        else:
            callee = self.callee_named(name, self.shape(arguments))
        callee = self.specialized(callee, types)
        return self.invoke(callee, name, arguments, line_of(written), wanted)

    def on_object_creation_expression(self, node: Node) -> int:
        type = node.child_by_field_name("type")
        named, arguments = self.named_type(type)
        return self._create(node, self.specialized(named, arguments), self.simple_type_name(type))

    def on_implicit_object_creation_expression(self, node: Node) -> int:
        # As an argument, its type would rest on a choice of overload that it takes no part in.
        wanted = self.wanted_of(node)
        is_written = isinstance(wanted, int) and wanted
        return self._create(node, self.add((f.CLASS_OF, "", wanted)) if is_written else UNKNOWN, "")

    def _create(self, node: Node, named: int, name: str) -> int:
        arguments = self.arguments_in(child_of(node, "argument_list"))
        self.invoke(named, name, arguments, line_of(node))
        made = self.instance(named)
        for item in parts_of(child_of(node, "initializer_expression")):
            if item.type == "assignment_expression":
                self._set_member(made, item)
            else:
                self.arguments(self.member(made, "Add", f.CALLEE_MEMBER), [("", item)], UNKNOWN)
        return made

    def _set_member(self, receiver: int, assignment: Node) -> None:
        name, *rest = assignment.children or [assignment]
        target = self.field(receiver, name) if name.type == "identifier" else self.visit(name)
        self.visit_as(rest[-1] if rest else None, target)

    def on_attribute(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        named = self.first(self.named_type(name, "Attribute")[0], self.named_type(name)[0])
        arguments = self.arguments_in(child_of(node, "attribute_argument_list"))
        return self.invoke(named, self.simple_type_name(name), arguments, line_of(node))

    def on_lambda_expression(self, node: Node) -> int:
        expected = self.written(self.wanted_of(node))
        listed = node.child_by_field_name("parameters")
        is_single = listed is not None and listed.type == "implicit_parameter"
        named = [Parameter(self.text(listed))] if is_single else self.parameters(listed)
        made = self.closure(named, node.children[-1], expected)
        if not self.source.startswith(b"async ", node.start_byte):
            return made
        task = self.library_instance("Task`1", self.expressions[made][2])
        return self.add((f.SIGNATURE, "", task, *self.expressions[made][3:]))

    on_anonymous_method_expression = on_lambda_expression

    def parameters(self, listed: Node | None) -> list[Parameter]:
        found = []
        for node in parts_of(listed):
            if node.type == "parameter":
                type, name = self.type_in(node), self.text(node.child_by_field_name("name"))
                self.visit(child_of(node, "attribute_list"))
                self.visit_as(self.after(node, "="), type)
                found.append(Parameter(name, type, child_of(node, "=") is not None))
        if listed is not None and (name_node := listed.child_by_field_name("name")):
            item = self.element_of(self.type_in(listed))
            found.append(Parameter(self.text(name_node), item, repeats=True))
        return found

    # Variables and patterns.

    def element_of(self, items: int) -> int:
        return self.member(self.call_method(items, "GetEnumerator"), "Current")

    def bind(self, target: Node | None, value: int) -> None:
        if target is None:
            return
        if target.type == "identifier":
            self.locals.declare(self.text(target), value)
        elif target.type in ("declaration_expression", "declaration_pattern"):
            self.bind(target.children[-1], self.type_in(target) or value)
        elif target.type == "argument" and (inner := child_of(target, "declaration_expression")):
            self.bind(inner, value)
        elif target.type.startswith(("tuple", "parenthesized")):
            for position, part in enumerate(parts_of(target)):
                pair = self.member(value, "Value" if position else "Key")
                self.bind(part, self.add((f.ITEM, str(position), value, pair)))
        else:
            self.visit(target)

    def on_declaration_expression(self, node: Node) -> int:
        """`out var found` takes the type of its parameter."""
        self.bind(node, self.written(self.wanted_of(node)))
        return UNKNOWN

    def on_variable_declaration(self, node: Node) -> int:
        type = self.type_in(node)
        for declarator in node.named_children[1:]:
            if declarator.type == "variable_declarator":
                value = self.visit_as(self.initializer(declarator), type)
                self.bind(declarator.children[0], type or value)
        return UNKNOWN

    def initializer(self, declarator: Node) -> Node | None:
        return declarator.children[-1] if declarator.child_count > 2 else None

    def on_is_pattern_expression(self, node: Node) -> int:
        self._subject = self.visit(node.child_by_field_name("expression"))
        self.visit(node.child_by_field_name("pattern"))
        return self.library_instance("Boolean")

    def on_declaration_pattern(self, node: Node) -> int:
        self.bind(node, self._subject)
        return UNKNOWN

    def on_list_pattern(self, node: Node) -> int:
        item = self.element_of(self._subject)
        for pattern in parts_of(node):
            self._subject = item
            self.visit(pattern)
        return UNKNOWN

    def on_recursive_pattern(self, node: Node) -> int:
        matched = self.type_in(node) or self._subject
        for property in parts_of(child_of(node, "property_pattern_clause")):
            name, *rest = property.children or [property]
            self._subject = self.field(matched, name) if name.type == "identifier" else UNKNOWN
            self.visit(rest[-1] if rest else None)
        self._subject = UNKNOWN
        self.visit(child_of(node, "positional_pattern_clause"))
        self.bind(node.child_by_field_name("name"), matched)
        return UNKNOWN

    def on_switch_expression(self, node: Node) -> int:
        wanted, results = self.wanted_of(node), []
        subject = self.visit_as(node.children[0], UNKNOWN)
        for arm in node.children:
            if arm.type == "switch_expression_arm":
                self._subject = subject
                results.append(self.sequence(parts_of(arm), wanted))
        return self.common(results)

    # Statements.

    on_for_statement = on_using_statement = on_catch_clause = NominalWalker.block
    on_return_statement = NominalWalker.give_back
    on_goto_statement = NominalWalker.skip

    def on_switch_statement(self, node: Node) -> int:
        self.visit(node.child_by_field_name("value"))
        self._subject = UNKNOWN
        return self.visit(node.child_by_field_name("body"))

    def on_catch_declaration(self, node: Node) -> int:
        self.bind(node.child_by_field_name("name"), self.type_in(node))
        return UNKNOWN

    def on_foreach_statement(self, node: Node) -> int:
        mark = self.locals.mark()
        items = self.visit_as(node.child_by_field_name("right"), UNKNOWN)
        self.bind(node.child_by_field_name("left"), self.type_in(node) or self.element_of(items))
        self.visit(node.child_by_field_name("body"))
        self.locals.undo(mark)
        return UNKNOWN

    def on_query_expression(self, node: Node) -> int:
        mark = self.locals.mark()
        for clause in parts_of(node):
            self.bind(clause, UNKNOWN)  # A name among the clauses follows `into`.
        self.locals.undo(mark)
        return UNKNOWN

    def on_from_clause(self, node: Node) -> int:
        source, parts = self.after(node, "in"), parts_of(node)
        item = self.element_of(self.visit(source))
        self.bind(node.child_by_field_name("name"), self.type_in(node) or item)
        for key in parts[parts.index(source) + 1 :] if source else ():
            self.visit(key)
        return UNKNOWN

    on_join_clause = on_from_clause

    def on_join_into_clause(self, node: Node) -> int:
        self.bind(node.child_by_field_name("name"), UNKNOWN)
        return UNKNOWN

    def on_let_clause(self, node: Node) -> int:
        self.bind(child_of(node, "identifier"), self.visit(self.after(node, "=")))
        return UNKNOWN


def generic_name(name: str, arity: int) -> str:
    return f"{name}`{arity}" if arity else name
