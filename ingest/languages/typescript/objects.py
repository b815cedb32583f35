"""Object literals to facts."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.typescript.classes import ClassWalker
from ingest.languages.typescript.expressions import unwrapped
from ingest.languages.typescript.scopes import Binding, Place, joined
from ingest.languages.typescript.variables import DEFINITIONS
from ingest.languages.typescript.vocabulary import SPREAD
from ingest.walker import line_of

_ITSELF = "<this>"


class ObjectWalker(ClassWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.given_places: dict[int, Place] = {}
        """Where the literal with a node id declares its members, as in `A.prototype = {...}`."""

    def on_object(self, node: Node) -> int:
        expected = self.expected.pop(node.id, UNKNOWN)
        place = self.given_places.pop(node.id, None)
        is_given = place is not None
        label = self.label
        members: list[tuple[str, int]] = []
        for member in node.named_children:
            kind = member.type
            if kind == "shorthand_property_identifier":
                members.append((self.text(member), self.on_identifier(member)))
                continue
            if kind == "spread_element":
                members.append((SPREAD, self.visit_last(member)))
                continue
            if kind != "pair" and kind != "method_definition":
                self.visit(member)
                continue
            key_node = member.child_by_field_name("key" if kind == "pair" else "name")
            key = self.key_of(key_node)
            if key_node is None or not key:
                self.visit_unnamed(member, key_node, UNKNOWN)
                continue
            if key[0] == "[":
                self.visit(key_node)
            written = member.child_by_field_name("value")
            wants_type = expected and self.holds_function(member)
            wanted = self.member(expected, key) if wants_type else UNKNOWN
            if written is not None and unwrapped(written).type not in DEFINITIONS:
                self.label = joined(label, key)
                members.append((key, self.visit_expecting(written, wanted)))
                self.label = label
                continue
            place = place or self.literal_place()
            binding = Binding(
                place.space, key, key_node, member, place.parent, "method", place.flags, place.this
            )
            if written is None:
                words = self.source[member.start_byte : key_node.start_byte].split()
                self.define_method(member, binding, words, [], wanted)
            else:
                self.bindings[written.id] = binding
                self.visit_expecting(written, wanted)
            members.append((key, self.slot(place.space, key)))
            if not is_given and (self.in_function or not label):
                self.use(f.REFERENCES, members[-1][1], line_of(member))
        if place is None:
            return self.record(members, self.generics)
        if is_given:
            return self._fill_place(members, place)
        return self._object_with_methods(members, place, expected)

    def literal_place(self) -> Place:
        space = self.new_space()
        this = self.slot(space, _ITSELF)
        place = self.places[this] = Place(space, joined(self.prefix, self.label), this)
        return place

    def _fill_place(self, members: list[tuple[str, int]], place: Place) -> int:
        for key, value in members:
            is_defined = (place.space, key) in self.symbol_of
            if value and not is_defined and key not in (SPREAD, "constructor"):
                self.declare_variable(place.space, key, value, "", place.flags)
        return self.record(members)

    def _object_with_methods(
        self, members: list[tuple[str, int]], place: Place, expected: int
    ) -> int:
        # The space also has the properties that its methods assign.
        value = self.record([(SPREAD, self.space(place.space)), *members], self.generics)
        self.declare_variable(place.space, _ITSELF, self.intersection((value, expected)))
        self.places[value] = place
        if expected:
            self.declare(
                Declaration(place.space, "<class>", f.CLASS, bases=(expected,), body=place.space)
            )
        return value
