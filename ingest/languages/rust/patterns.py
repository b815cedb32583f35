"""Binds the variables of patterns."""

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.rust import names
from ingest.languages.rust.type_syntax import TypeWalker

_WRAPPERS = ("ref_pattern", "mut_pattern", "reference_pattern", "captured_pattern")
_REST = "remaining_field_pattern"


class PatternWalker(TypeWalker):
    def projected(self, value: int, name: str) -> int:
        return self.add((names.PROJECTED, name, value)) if value else UNKNOWN

    def same(self, *values: int) -> int:
        return self._combine(names.SAME, values)

    def bind(self, pattern: Node | None, value: int) -> None:
        if pattern is None:
            return
        kind = pattern.type
        if kind == "identifier" or kind == "self":
            name = self.word(pattern)
            if not name[:1].isupper():
                self.locals.declare(name, value)
            elif name != "None":
                self.refer_to(self.name(name), pattern)
        elif kind == "tuple_struct_pattern":
            shape = self._shape(pattern)
            for position, part in self._positions(pattern.children[2:]):
                self.bind(part, self._payload(position, shape, value))
        elif kind == "tuple_pattern":
            parts = self._positions(pattern.children[1:])
            is_grouping = len(parts) == 1 and pattern.child_count == 3
            for position, part in parts:
                item = self.add((names.FIELD, position, value)) if value else UNKNOWN
                self.bind(part, value if is_grouping else item)
        elif kind == "struct_pattern":
            self._bind_fields(pattern, value)
        elif kind == "scoped_identifier":
            self.refer_to(self.value_path(pattern), pattern)
        elif kind == "slice_pattern":
            for part in pattern.named_children:
                is_rest = part.type == "captured_pattern" and part.children[-1].type == _REST
                self.bind(part, value if is_rest else self.projected(value, "Item"))
        elif kind == "or_pattern":
            for part in reversed(pattern.named_children):
                self.bind(part, value)
        elif kind in _WRAPPERS:
            for part in pattern.named_children:
                self.bind(part, value)

    def _shape(self, pattern: Node) -> int:
        return self.named_shape(pattern.child_by_field_name("type"))

    def named_shape(self, path: Node | None) -> int:
        """A struct or variant, with a reference to it unless it is one of the commonest."""
        shape = self.value_path(path)
        if path is not None and self.expressions[shape][1] not in ("Some", "Ok", "Err"):
            self.refer_to(shape, path)
        return shape

    def _payload(self, field: str, shape: int, value: int) -> int:
        return self.add((names.PAYLOAD, field, shape, value))

    def _positions(self, tokens: list[Node]) -> list[tuple[str, Node]]:
        """The parts of a tuple pattern. Those after `..` have no known position."""
        parts = []
        position, counting = 0, True
        for token in tokens:
            if token.type == ",":
                position += 1
            elif token.type == _REST:
                counting = False
            elif token.is_named and not token.is_extra:
                parts.append((str(position) if counting else "", token))
        return parts

    def _bind_fields(self, pattern: Node, value: int) -> None:
        shape = self._shape(pattern)
        for field in pattern.named_children:
            if field.type == "field_pattern":
                name = self.word(field.child_by_field_name("name"))
                held = self.use(
                    f.REFERENCES, self._payload(name, shape, value), field.start_point[0] + 1
                )
                if inner := field.child_by_field_name("pattern"):
                    self.bind(inner, held)
                else:
                    self.locals.declare(name, held)
