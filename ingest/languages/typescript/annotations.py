"""TypeScript's type syntax to facts. Each handler returns a value of the type."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import INSTANCE, REFERENCES, TYPE_VARIABLE, UNKNOWN
from ingest.languages.typescript import jsdoc
from ingest.languages.typescript.scopes import TYPE_PREFIX, ScopeWalker
from ingest.languages.typescript.vocabulary import (
    AWAITED,
    INDEXED,
    LITERAL,
    TYPE_OF,
    WHOLE_MODULE,
)
from ingest.walker import line_of

_MAX_LITERALS = 8
_MAX_GAP = 160
_GAP = re.compile(rb"(?:\s|//[^\n]*|/\*.*?\*/)*+")
_MAX_COMMENT_BYTES = 20_000
_DECLARES_TYPES = re.compile(rb"/\*\*(?:[^@]*+@)+?(?:typedef|callback|import)")
_COMPUTED_TYPES = frozenset({"ReturnType", "InstanceType", "Awaited", "Parameters"})


class AnnotationWalker(ScopeWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.mentioned: list[int] = []
        """The type variables met so far, from which an object type learns its own."""
        self.guarded = ""
        """The parameter that a type predicate has to name."""

    # JSDoc.

    def on_comment(self, node: Node) -> int:
        self.comments.append(node)
        if not self.typed and _DECLARES_TYPES.match(self.source, node.start_byte, node.end_byte):
            jsdoc.declare_types(self, jsdoc.tags_in(self.text(node), line_of(node)))
        return UNKNOWN

    def tags_before(self, node: Node) -> list[jsdoc.Tag]:
        """Found in the text, since a comment inside an expression is not always visited."""
        if self.typed:
            return []
        source, start = self.source, node.start_byte
        end = source.rfind(b"*/", max(0, start - _MAX_GAP), start)
        if end < 0 or not _GAP.fullmatch(source, end + 2, start):
            return []
        begin = source.rfind(b"/**", max(0, end - _MAX_COMMENT_BYTES), end)
        end = source.find(b"*/", begin)
        if begin < 0 or not _GAP.fullmatch(source, end + 2, start):
            return []
        text = source[begin:end].decode(errors="replace")
        if "@typedef" in text or "@callback" in text:
            return []
        return jsdoc.tags_in(text, line_of(node) - source.count(b"\n", begin, start))

    def documented_type(self, node: Node) -> int:
        tags = self.tags_before(node)
        return jsdoc.find_type(self, tags, "type") if tags else UNKNOWN

    # Names.

    def visit_last(self, node: Node) -> int:
        children = node.named_children
        return self.handlers[children[-1].kind_id](self, children[-1]) if children else UNKNOWN

    on_type_annotation = on_opting_type_annotation = on_omitting_type_annotation = visit_last
    on_adding_type_annotation = on_type_predicate_annotation = on_asserts_annotation = visit_last
    on_readonly_type = on_optional_type = on_constraint = on_default_type = visit_last
    on_flow_maybe_type = visit_last

    def on_asserts(self, node: Node) -> int:
        inner = node.named_children
        return self.visit(inner[-1]) if inner and inner[-1].type == "type_predicate" else UNKNOWN

    def on_parenthesized_type(self, node: Node) -> int:
        return self.union(self.visit_each(node))

    def on_type_identifier(self, node: Node) -> int:
        named = self.lookup_type(self.source[node.start_byte : node.end_byte].decode())
        if not named or self.expressions[named][0] == TYPE_VARIABLE:
            self.mentioned.append(named)
            return named
        self.uses.append((self.owner, REFERENCES, named, node.start_point[0] + 1))
        return self.add((INSTANCE, "", named))

    def on_nested_type_identifier(self, node: Node) -> int:
        return self.instance(self.use(REFERENCES, self.type_name(node), line_of(node)))

    def type_name(self, node: Node) -> int:
        name = self.source[node.start_byte : node.end_byte].decode()
        if "." not in name:
            return self.lookup_type(name)
        if name.startswith("import("):
            return self._imported(name, node, f.CALLEE_MEMBER, f.TYPE_MEMBER)
        first, *middle, last = "".join(name.split()).split(".")
        space = self.locals.get(first) or self.add((f.CALLEE_NAME, first, self.scope))
        for part in middle:
            space = self.add((f.CALLEE_MEMBER, part, space))
        return self.add((f.TYPE_MEMBER, last, space))

    def _imported(self, written: str, node: Node, qualifier: int, last: int) -> int:
        """`import("./shapes").Circle`, which `repairs` has made look like a plain name."""
        specifier, _, path = written.removeprefix("import(").partition(")")
        if len(specifier) < 3:
            return UNKNOWN
        named = self.use(f.IMPORTS, self.add((f.IMPORT, specifier[1:-1])), line_of(node))
        *middle, name = path.split(".")[1:] or [WHOLE_MODULE]
        for part in middle:
            named = self.member(named, part, qualifier)
        return self.member(named, name, last)

    def on_generic_type(self, node: Node) -> int:
        children = node.named_children
        named = self.type_name(children[0])
        arguments = self.visit_each(children[-1])
        expression = self.expressions[named]
        if expression[1] in _COMPUTED_TYPES and expression[0] == f.TYPE_NAME and arguments:
            return self._computed_type(expression[1], arguments[0])
        if not named:
            return UNKNOWN
        self.uses.append((self.owner, REFERENCES, named, node.start_point[0] + 1))
        return self.add((INSTANCE, "", named, *arguments))

    def _computed_type(self, name: str, argument: int) -> int:
        if name == "Awaited":
            return self.add((AWAITED, "", argument))
        if name == "Parameters":
            items = [self.add((f.PARAMETER, str(position), argument)) for position in range(4)]
            return self.add((f.TUPLE, "", *items))
        return self.call(argument)

    def on_predefined_type(self, node: Node) -> int:
        name = jsdoc.PRIMITIVES.get(self.source[node.start_byte : node.end_byte].decode())
        return self.library_instance(name) if name else UNKNOWN

    def on_literal_type(self, node: Node) -> int:
        text = self.text(node)
        if text[:1] in ("'", '"'):
            return self.add((LITERAL, text[1:-1]))
        return self.add((LITERAL, text)) if text in ("true", "false") else UNKNOWN

    def on_template_literal_type(self, node: Node) -> int:
        self.visit_children(node)
        return self.library_instance("String")

    def on_this_type(self, node: Node) -> int:
        return self.this_type

    def on_type_query(self, node: Node) -> int:
        written = self.text(node).removeprefix("typeof ")
        if written.startswith("import("):
            value = self._imported(written, node, f.MEMBER, f.MEMBER)
        else:
            value = self.visit_last(node)
        return self.add((TYPE_OF, "", value)) if value else UNKNOWN

    # Types made of others.

    def on_array_type(self, node: Node) -> int:
        return self.library_instance("Array", *self.visit_each(node)[:1])

    def on_union_type(self, node: Node) -> int:
        members = self._operands(node)
        literals = [member for member in members if self.expressions[member][0] == LITERAL]
        if len(literals) > _MAX_LITERALS:
            members = [self.library_instance("String"), *sorted(set(members) - set(literals))]
        return self.union(members)

    def on_intersection_type(self, node: Node) -> int:
        return self.intersection(self._operands(node))

    def _operands(self, node: Node) -> list[int]:
        """The members of `a | b | c`, which the grammar nests to the left."""
        kind, later = node.kind_id, []
        while node.kind_id == kind and (children := node.named_children):
            later += children[:0:-1]
            node = children[0]
        return [self.visit(member) for member in (node, *reversed(later))]

    def on_tuple_type(self, node: Node) -> int:
        items = self.visit_each(node)
        if self.source.find(b"...", node.start_byte, node.end_byte) >= 0:
            return self.library_instance("Array", self.union(items))
        return self.add((f.TUPLE, "", *items))

    def on_required_parameter(self, node: Node) -> int:
        """A named item of a tuple."""
        type = self.visit(node.child_by_field_name("type"))
        return self.indexed(type) if self.source.startswith(b"...", node.start_byte) else type

    on_optional_parameter = on_required_parameter

    def on_rest_type(self, node: Node) -> int:
        return self.indexed(self.visit_last(node))

    def indexed(self, value: int) -> int:
        return self.add((INDEXED, "", value)) if value else UNKNOWN

    def item(self, value: int, position: int, otherwise: int) -> int:
        return self.add((f.ITEM, str(position), value, otherwise)) if value else UNKNOWN

    def on_lookup_type(self, node: Node) -> int:
        subject, key, *_ = (*self.visit_each(node), UNKNOWN, UNKNOWN)
        if self.expressions[key][0] == LITERAL:
            member = self.member(subject, self.expressions[key][1])
            return self.add((TYPE_OF, "", member)) if member else UNKNOWN
        written = self.text(node.named_children[-1])
        if written.isdecimal() and len(written) < 4:
            return self.item(subject, int(written), self.indexed(subject))
        return self.indexed(subject)

    def on_conditional_type(self, node: Node) -> int:
        """Known only where one branch is, as in `T extends string ? Text : never`."""
        mark = self.locals.mark()
        branches = [branch for branch in self.visit_each(node)[2:] if branch]
        self.locals.undo(mark)
        if len(branches) == 1 and self.text(node.named_children[-1]) == "never":
            return branches[0]
        return UNKNOWN

    def on_infer_type(self, node: Node) -> int:
        name, *bound = node.named_children or [node]
        inferred = self.visit(bound[-1]) if bound else UNKNOWN
        self.locals.declare(TYPE_PREFIX + self.text(name), inferred)
        return UNKNOWN

    def on_type_predicate(self, node: Node) -> int:
        is_usable = self.text(node.child_by_field_name("name")) == self.guarded
        proven = self.visit(node.child_by_field_name("type"))
        return self.add((f.GUARD, "", proven)) if proven and is_usable else UNKNOWN

    def type_parameters(self, node: Node, declarer: str) -> tuple[int, ...]:
        """Declares them as locals. A default stands in for a missing bound."""
        written = node.child_by_field_name("type_parameters")
        if written is None:
            return ()
        variables = []
        for parameter in written.named_children:
            if parameter.is_extra or not (parts := parameter.named_children):
                continue
            name = self.source[parts[0].start_byte : parts[0].end_byte].decode()
            variable = self.add((TYPE_VARIABLE, f"{declarer}.{name}", UNKNOWN))
            self.locals.declare(TYPE_PREFIX + name, variable)
            if bounds := [bound for part in parts[1:] if (bound := self.visit(part))]:
                variable = self.type_variable(name, declarer, bounds[0])
                self.locals.declare(TYPE_PREFIX + name, variable)
            variables.append(variable)
        return tuple(variables)
