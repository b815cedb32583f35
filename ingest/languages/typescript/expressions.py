"""Names, properties, operators and literals to facts."""

import re
from bisect import bisect_left

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import MEMBER, NAME, REFERENCES, STRING, UNKNOWN
from ingest.languages.typescript.annotations import AnnotationWalker
from ingest.languages.typescript.scopes import Binding
from ingest.languages.typescript.vocabulary import AWAITED, CONSTANT, ELEMENT, KEYED, WHOLE_MODULE
from ingest.walker import Walker, line_of

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
WRAPPERS = frozenset(
    {
        "parenthesized_expression",
        "as_expression",
        "satisfies_expression",
        "non_null_expression",
        "type_assertion",
    }
)

_CLOSURE_MARKS = [
    re.compile(pattern)
    for pattern in (
        rb"=>",
        rb"function\b",
        rb"class\b",
        # A method's parameters.
        rb"\((?:(?<=[\w\]>]\()(?<!\bif\()(?<!\bfor\()(?<!\bwhile\()"
        rb"|(?<=\w \()(?<!\bif \()(?<!\bfor \()(?<!\bwhile \())"
        rb"[^()]*+(?:\([^()]*+\)[^()]*+)?\)\s*[{:]",
    )
]
_SPECIAL_PROPERTIES = frozenset({"prototype", "constructor", "exports"})
_MAX_TUPLE_ITEMS = 8


def inner_of(wrapper: Node) -> Node | None:
    children = [child for child in wrapper.named_children if not child.is_extra]
    if not children:
        return None
    return children[-1] if wrapper.type == "type_assertion" else children[0]


def unwrapped(node: Node) -> Node:
    """An expression without the brackets and casts that leave its value alone."""
    while node.type in WRAPPERS and (inner := inner_of(node)) is not None:
        node = inner
    return node


class ExpressionWalker(AnnotationWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._closures = sorted(
            [m.start() for mark in _CLOSURE_MARKS for m in mark.finditer(source)]
        )
        self._closures.append(len(source) + 1)
        self.yielded: list[int] = []
        self.expected: dict[int, int] = {}
        """The type that the context gives to the expression with a node id."""
        self.bindings: dict[int, Binding] = {}
        """The name that the context gives to the function or class with a node id."""

    on_number = on_true = on_false = on_null = on_undefined = Walker.skip
    on_jsx_text = on_jsx_closing_element = on_property_identifier = Walker.skip

    def visit_expecting(self, node: Node | None, expected: int) -> int:
        if node is None:
            return UNKNOWN
        if expected:
            self.expected[node.id] = expected
        return self.handlers[node.kind_id](self, node)

    def holds_function(self, node: Node) -> bool:
        """Whether it may, and so has any use for an expected type."""
        return self.next_closure(node.start_byte) < node.end_byte

    def next_closure(self, start: int) -> int:
        """The first byte from `start` on that may belong to a function or class."""
        return self._closures[bisect_left(self._closures, start)]

    def own_exports(self) -> int:
        return self.add((MEMBER, WHOLE_MODULE, self.add((f.IMPORT, ""))))

    # Names.

    def on_identifier(self, node: Node) -> int:
        name = self.source[node.start_byte : node.end_byte].decode()
        value = self.locals.get(name)
        if value is None:
            if name == "exports":
                return self.own_exports()
            value = self.add((NAME, name, self.scope))
        elif value in self.named_locals:
            self.used_early.add(value)
        else:
            return value
        self.uses.append((self.owner, REFERENCES, value, node.start_point[0] + 1))
        return value

    on_shorthand_property_identifier = on_identifier

    def on_this(self, node: Node) -> int:
        return self.locals.get(self.this) or self.this

    def on_meta_property(self, node: Node) -> int:
        is_import = self.source.startswith(b"import", node.start_byte)
        return self.add((f.EXTERNAL, "import.meta")) if is_import else UNKNOWN

    def on_super(self, node: Node) -> int:
        return self.add((f.SUPER, "", self.this)) if self.this else UNKNOWN

    def on_member_expression(self, node: Node) -> int:
        children = node.named_children
        subject, property = children[0], children[-1]
        receiver = self.handlers[subject.kind_id](self, subject)
        name = self.source[property.start_byte : property.end_byte].decode()
        if name in _SPECIAL_PROPERTIES and (special := self._special(subject, receiver, name)):
            return special
        if not receiver:
            return UNKNOWN
        value = self.add((MEMBER, name, receiver))
        self.uses.append((self.owner, REFERENCES, value, property.start_point[0] + 1))
        return self.locals.get(value) or value

    on_nested_identifier = on_member_expression

    def _special(self, subject: Node, receiver: int, name: str) -> int:
        if name == "prototype":
            return self.instance(receiver)
        if name == "constructor":
            return self.add((f.CLASS_OF, "", receiver)) if receiver else UNKNOWN
        return self.own_exports() if self.text(subject) == "module" else UNKNOWN

    def on_subscript_expression(self, node: Node) -> int:
        children = node.named_children
        receiver, index = self.visit(children[0]), children[-1]
        kind = index.type
        if kind == "string":
            member = self.member(receiver, self.key_of(index))
            return self.use(REFERENCES, member, line_of(index))
        self.visit(index)
        if receiver and (name := self.computed_name(index)):
            return self.use(REFERENCES, self.add((KEYED, name, receiver)), line_of(index))
        if kind == "number" and (digits := self.text(index)).isdecimal() and len(digits) < 2:
            return self.item(receiver, int(digits), self.indexed(receiver))
        return self.indexed(receiver)

    def computed_name(self, index: Node) -> str:
        """The name of the member that a symbol or a module's constant stands for."""
        text = self.text(index) if index.type in ("identifier", "member_expression") else ""
        is_constant = text and self.locals.get(text.partition(".")[0]) is None
        return f"[{text}]" if is_constant and not text.startswith("this.") else ""

    # Wrappers.

    def on_parenthesized_expression(self, node: Node) -> int:
        cast = self.documented_type(node)
        value = UNKNOWN
        for child in node.named_children:
            if child.is_extra or child.type == "type_annotation":
                self.visit(child)
            else:
                value = self._cast(node, child, cast)
        return value

    def _visit_wrapped(self, wrapper: Node, inner: Node | None, type: int) -> int:
        if inner is not None and (binding := self.bindings.pop(wrapper.id, None)):
            self.bindings[inner.id] = binding
        return self.visit_expecting(inner, type or self.expected.pop(wrapper.id, UNKNOWN))

    def on_non_null_expression(self, node: Node) -> int:
        return self._visit_wrapped(node, inner_of(node), UNKNOWN)

    def on_as_expression(self, node: Node) -> int:
        children = node.named_children
        type = self.visit(children[-1]) if len(children) > 1 else UNKNOWN
        return self._cast(node, children[0], type)

    def _cast(self, node: Node, inner: Node | None, type: int) -> int:
        """A cast changes an object's type, but not which function or class a name stands for."""
        is_definition = node.id in self.bindings
        value = self._visit_wrapped(node, inner, type)
        if is_definition or not type:
            return value
        is_named = self.expressions[value][0] in (NAME, MEMBER, CONSTANT)
        return self.add((CONSTANT, "", type, value)) if is_named or not self.typed else type

    def on_satisfies_expression(self, node: Node) -> int:
        return self._visit_wrapped(node, inner_of(node), self.visit_last(node))

    def on_type_assertion(self, node: Node) -> int:
        type = self.union(self.visit_each(node.named_children[0]))
        return self._cast(node, inner_of(node), type)

    def on_instantiation_expression(self, node: Node) -> int:
        children = node.named_children
        return self.specialized(self.visit(children[0]), children[-1])

    def specialized(self, callee: int, type_arguments: Node) -> int:
        types = self.visit_each(type_arguments)
        return self.add((f.SPECIALIZE, "", callee, *types)) if callee and any(types) else callee

    def on_jsx_expression(self, node: Node) -> int:
        return self._visit_wrapped(node, inner_of(node), UNKNOWN)

    def on_sequence_expression(self, node: Node) -> int:
        return (self.visit_each(node) or [UNKNOWN])[-1]

    # Operators.

    def awaited(self, value: int) -> int:
        return self.add((AWAITED, "", value)) if value else UNKNOWN

    def element(self, iterable: int) -> int:
        return self.add((ELEMENT, "", iterable)) if iterable else UNKNOWN

    def on_await_expression(self, node: Node) -> int:
        return self.awaited(self.visit_last(node))

    def on_yield_expression(self, node: Node) -> int:
        value = self.visit_last(node)
        delegates = node.child_count > 2 and node.children[1].type == "*"
        self.yielded.append(self.element(value) if delegates else value)
        return UNKNOWN

    def on_spread_element(self, node: Node) -> int:
        return self.element(self.visit_last(node))

    def concatenated(self, left: int, right: int) -> int:
        parts = self.expressions[left], self.expressions[right]
        if parts[0][0] != STRING and parts[1][0] != STRING:
            return UNKNOWN
        content = ""
        interpolated: list[int] = []
        for position, part in zip((left, right), parts, strict=True):
            content += part[1] if part[0] == STRING else "{}"
            interpolated += part[2:] if part[0] == STRING else [position]
        return self.string(content, *interpolated)

    # Literals.

    def on_string(self, node: Node) -> int:
        return self.string(
            self.source[node.start_byte + 1 : node.end_byte - 1].decode("utf-8", "replace")
        )

    def on_regex(self, node: Node) -> int:
        return self.library_instance("RegExp")

    def on_template_string(self, node: Node) -> int:
        content, interpolated = [], []
        for part in node.named_children:
            if part.type == "template_substitution":
                content.append("{}")
                interpolated.append(self.on_sequence_expression(part))
            else:
                content.append(self.text(part))
        return self.string("".join(content), *interpolated)

    def on_array(self, node: Node) -> int:
        expected = self.expected.pop(node.id, UNKNOWN)
        each = self.element(expected) if expected and self.holds_function(node) else UNKNOWN
        items, spreads = [], False
        for child in node.named_children:
            value = self.visit_expecting(child, each)
            if not child.is_extra:
                items.append(value)
                spreads = spreads or child.type == "spread_element"
        if spreads or len(items) > _MAX_TUPLE_ITEMS or not any(items):
            kinds = [self.string("") if self.expressions[i][0] == STRING else i for i in items]
            return self.add((f.COLLECTION, "Array", *filter(None, dict.fromkeys(kinds))))
        return self.add((f.TUPLE, "", *items))
