"""Walks expressions. The grammar lists `a.b(c)` as `a`, `.b` and `(c)`, side by side."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.dart import names
from ingest.languages.dart.type_syntax import TypeWalker
from ingest.languages.syntax import child_of, parts_of
from ingest.walker import Walker, line_of

_SELECTING = (
    "unconditional_assignable_selector",
    "conditional_assignable_selector",
    "cascade_selector",
)
_NAMING = (names.BARE, names.SELECT)


class Parameter(NamedTuple):
    name: str
    type: int


class ExpressionWalker(TypeWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.this = UNKNOWN
        self.returned: list[int] = []
        self.tests: dict[int, tuple[str, int, bool]] = {}
        """For each `is` or `is!` of a variable: its name, what it is promoted to, and when."""

    def values(self, nodes: Sequence[Node], start: int | None = None) -> list[int]:
        """The expressions in a row of nodes. `start` is what a leading selector applies to."""
        values = [] if start is None else [start]
        name: Node | None = None  # The last name, which is a call or a reference by what follows.
        for position, node in enumerate(nodes):
            if not node.is_named or (node.is_extra and not node.is_error):
                continue
            if node.type == "function_expression" and self._is_one_closure(nodes[position:]):
                self._refer(values[-1] if name else UNKNOWN, name)
                return [*values, self.closure(nodes[position:], UNKNOWN)]
            if node.type == "selector" and node.named_child_count:
                node = node.named_children[0]
            kind = node.type
            if kind == "argument_part" and values:
                types = child_of(node, "type_arguments")
                values[-1] = self.invoke(values[-1], name, node.children[-1], types)
                name = None
                continue
            if kind == "selector" or (kind == "type_arguments" and name):
                continue
            self._refer(values[-1] if name else UNKNOWN, name)
            name = node if kind == "identifier" else None
            if kind in _SELECTING and values:
                name = child_of(node, "identifier")
                values[-1] = self._selected(values[-1], name, node)
            elif kind == "cascade_section" and values:
                self.values(node.children, values[-1])
            else:
                values.append(self._bare(node) if name else self.visit(node))
        self._refer(values[-1] if name else UNKNOWN, name)
        return values

    def value(self, nodes: Sequence[Node]) -> int:
        values = self.values(nodes)
        return values[-1] if values else UNKNOWN

    def visit_children(self, node: Node) -> int:
        self.values(node.named_children)
        return UNKNOWN

    def _refer(self, value: int, name: Node | None) -> None:
        operator, written, *_ = self.expressions[value]
        if name is not None and operator in _NAMING and written == self.text(name):
            self.use(f.REFERENCES, value, line_of(name))

    def _bare(self, node: Node) -> int:
        name = self.text(node)
        local = self.locals.get(name)
        return self.add((names.BARE, name, self.scope, self.this)) if local is None else local

    def select(self, receiver: int, name: str) -> int:
        return self.add((names.SELECT, name, receiver, self.scope)) if receiver else UNKNOWN

    def _selected(self, receiver: int, name: Node | None, selector: Node) -> int:
        if name is not None:
            return self.select(receiver, self.text(name))
        self.visit_children(selector)
        return self.call(self.select(receiver, "[]"))

    # Calls.

    def invoke(self, callee: int, name: Node | None, given: Node, types: Node | None = None) -> int:
        called = self.text(name)
        operator, _, *operands = self.expressions[callee]
        owner = self.expressions[operands[0]] if operator == names.SELECT else (UNKNOWN, "")
        if types is not None:
            callee = self.add((f.SPECIALIZE, "", callee, *self.types_among(types.children)))
        if _is_type_name(called) or _is_type_name(owner[1]) or owner[0] == f.SPECIALIZE:
            callee = self.add((names.INVOKED, "", callee))
        written = parts_of(given)
        labels = [self.text(child_of(one, "label")).rstrip(": ") for one in written]
        parts = [
            one.named_children[bool(label) :] for one, label in zip(written, labels, strict=True)
        ]
        waiting = [self._is_one_closure(part) for part in parts]
        arguments = [
            self._argument(label, UNKNOWN if waits else self.value(part))
            for label, part, waits in zip(labels, parts, waiting, strict=True)
        ]
        for position, label in enumerate(labels):
            if waiting[position]:
                call = self.call(callee, *arguments)
                expected = self.add((f.EXPECTED, label or str(position), call))
                arguments[position] = self._argument(label, self.closure(parts[position], expected))
        return self.use_call(callee, called, arguments, line_of(name or given))

    def _argument(self, label: str, value: int) -> int:
        return self.add((f.KEYWORD, label, value)) if label else value

    def constructor_in(self, tokens: Sequence[Node]) -> tuple[int, Node | None]:
        """What `prefix.Type<T>.name` names, and its last word."""
        callee, name = UNKNOWN, None
        for token in tokens:
            if token.type in ("type_identifier", "identifier"):
                callee = self.select(callee, self.text(token)) if name else self._bare(token)
                name = token
            elif token.type == "type_arguments":
                callee = self.add((f.SPECIALIZE, "", callee, *self.types_among(token.children)))
        return callee, name

    def on_new_expression(self, node: Node) -> int:
        callee, name = self.constructor_in(node.children)
        given = child_of(node, "arguments")
        return self.invoke(callee, name, given) if given else UNKNOWN

    on_const_object_expression = on_constructor_invocation = on_new_expression

    def _is_one_closure(self, row: Sequence[Node]) -> bool:
        """The grammar may end `() => a.b<T>()` after `a`, and put the selectors beside it."""
        if not row or row[0].type != "function_expression":
            return False
        is_arrow = self.source[row[0].end_byte - 1] != ord("}")
        return all(is_arrow and node.type == "selector" for node in row[1:])

    def parameters(self, listed: Node | None) -> Iterator[Parameter]:
        for child in listed.named_children if listed else ():
            if child.type == "optional_formal_parameters":
                yield from self.parameters(child)
                self.values([n for n in child.named_children if n.type != "formal_parameter"])
            elif child.type == "formal_parameter":
                field = child_of(child, "constructor_param", "super_formal_parameter")
                name = self.text(child_of(field or child, "identifier"))
                declared = self.type_in(field or child)
                if inner := child_of(child, "formal_parameter_list"):
                    types = [parameter.type for parameter in self.parameters(inner)]
                    declared = self.add((f.SIGNATURE, "", declared, *types))
                if field and not declared:
                    declared = self.select(self.this, name)
                yield Parameter(name, declared)

    def closure(self, row: Sequence[Node], expected: int) -> int:
        node, *selectors = row
        mark, outer = self.locals.mark(), self.returned
        self.returned = []
        parameters = self.parameters(node.child_by_field_name("parameters"))
        for position, (name, declared) in enumerate(parameters):
            given = self.add((f.PARAMETER, str(position), expected)) if expected else UNKNOWN
            self.locals.declare(name, declared or given)
        body = node.child_by_field_name("body")
        result = self.first(
            self.value(body.named_children + selectors) if body else UNKNOWN, *self.returned
        )
        if body is not None and self.source.startswith(b"async", body.start_byte):
            result = self.library_instance("Future", self.add((names.AWAITED, "", result)))
        self.locals.undo(mark)
        self.returned = outer
        return self.add((f.SIGNATURE, "", result))

    def on_function_expression(self, node: Node) -> int:
        return self.closure([node], UNKNOWN)

    # Other expressions.

    def on_identifier(self, node: Node) -> int:
        return self.value([node])

    def on_this(self, node: Node) -> int:
        return self.this

    def on_super(self, node: Node) -> int:
        return self.add((f.SUPER, "", self.this))

    on_label = on_comment = on_documentation_comment = Walker.skip
    on_break_statement = on_continue_statement = Walker.skip

    def on_annotation(self, node: Node) -> int:
        written = node.child_by_field_name("name")
        callee, name = self.constructor_in((written.children or [written]) if written else ())
        if given := child_of(node, "arguments"):
            return self.invoke(callee, name, given)
        self._refer(callee, name)
        return UNKNOWN

    def on_decimal_integer_literal(self, node: Node) -> int:
        return self.library_instance("int")

    def on_decimal_floating_point_literal(self, node: Node) -> int:
        return self.library_instance("double")

    def on_string_literal(self, node: Node) -> int:
        content, values, position = "", [], node.start_byte
        for part in node.named_children:
            if part.type == "template_substitution":
                content += self.source[position : part.start_byte].decode(errors="replace") + "{}"
                position = part.end_byte
                values.append(self.on_parenthesized_expression(part))
        content += self.source[position : node.end_byte].decode(errors="replace")
        return self.string(content.removeprefix("r").strip("'\""), *values)

    def on_identifier_dollar_escaped(self, node: Node) -> int:
        value = self._bare(node)
        self._refer(value, node)
        return value

    def on_parenthesized_expression(self, node: Node) -> int:
        return self.value(node.named_children)

    on_unary_expression = on_postfix_expression = on_parenthesized_expression
    on_type_cast_expression = on_parenthesized_expression
    on_assignable_expression = on_parenthesized_expression

    def on_await_expression(self, node: Node) -> int:
        return self.add((names.AWAITED, "", self.value(node.named_children)))

    def on_type_cast(self, node: Node) -> int:
        return self.type_in(node)

    def on_if_null_expression(self, node: Node) -> int:
        return self.first(*self.values(node.named_children))

    def on_record_literal(self, node: Node) -> int:
        items = [self.value(field.named_children) for field in node.named_children]
        return self.add((f.TUPLE, "", *items))

    def on_list_literal(self, node: Node) -> int:
        written = child_of(node, "type_arguments")
        types = self.types_among(written.children) if written else []
        items = self.values([n for n in node.named_children if n.type != "const_builtin"])
        if node.type == "list_literal":
            return self.library_instance("List", *(types or items[:1]))
        return self.library_instance("Set" if len(types) == 1 else "Map", *types)

    on_set_or_map_literal = on_list_literal


def _is_type_name(name: str) -> bool:
    return name.lstrip("_$")[:1].isupper()
