"""Walks types and generic parameters."""

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.walker import Walker, line_of

SELF_TYPE = "<Self"
"""Type variables are kept among the locals, with `<` before their names."""


def is_type(node: Node) -> bool:
    return node.type.endswith("_type") or node.type == "metatype"


class TypeWalker(Walker):
    def word(self, node: Node | None) -> str:
        return self.text(node).strip("`")

    def types_in(self, node: Node) -> list[int]:
        return [self.visit(child) for child in node.named_children if is_type(child)]

    def on_type_annotation(self, node: Node) -> int:
        types = self.types_in(node)
        return types[-1] if types else UNKNOWN

    # An optional is read as what it wraps.
    on_optional_type = on_opaque_type = on_existential_type = on_type_annotation
    on_tuple_type_item = on_inheritance_specifier = on_type_annotation

    def on_user_type(self, node: Node) -> int:
        named = made = UNKNOWN
        for position, part in enumerate(node.named_children):
            name = self.word(part)
            if part.type == "type_arguments":
                arguments = self.types_in(part)
                is_optional = self.expressions[named][1] == "Optional" and arguments
                made = arguments[0] if is_optional else self.instance(named, *arguments)
                continue
            if position == 0 and (variable := self.locals.get(f"<{name}")) is not None:
                named, made = self.add((f.CLASS_OF, "", variable)), variable
            elif position and name == "Type":
                made = self.add((f.CLASS_OF, "", made))
            else:
                named = self.member(named, name, f.TYPE_MEMBER) or self.name(name, f.TYPE_NAME)
                made = self.instance(self.use(f.REFERENCES, named, line_of(part)))
        return made

    def on_metatype(self, node: Node) -> int:
        return self.add((f.CLASS_OF, "", self.on_type_annotation(node)))

    def on_array_type(self, node: Node) -> int:
        return self.library_instance("Array", *self.types_in(node))

    def on_dictionary_type(self, node: Node) -> int:
        return self.library_instance("Dictionary", *self.types_in(node))

    def on_protocol_composition_type(self, node: Node) -> int:
        return self.intersection(self.types_in(node))

    def on_tuple_type(self, node: Node) -> int:
        return self.tuple_of(self.visit_each(node))

    def tuple_of(self, items: list[int]) -> int:
        return items[0] if len(items) == 1 else self.add((f.TUPLE, "", *items))

    def on_function_type(self, node: Node) -> int:
        written = node.child_by_field_name("params")
        is_list = written is not None and written.type == "tuple_type"
        parameters = self.visit_each(written) if written and is_list else [self.visit(written)]
        return self.add((f.SIGNATURE, "", self.visit(node.named_children[-1]), *parameters))

    def bind_generics(self, children: list[Node], declarer: str) -> tuple[int, ...]:
        """Declares the type variables among a declaration's children, with their bounds."""
        own = []
        for child in children:
            if child.type == "type_parameters":
                for parameter in child.named_children:
                    if parameter.type == "type_parameter" and parameter.named_child_count:
                        name = self.word(parameter.named_children[0])
                        own.append(f"<{name}")
                        self.locals.declare(own[-1], self.type_variable(name, declarer))
                        self._constrain(own[-1], self.on_type_annotation(parameter))
            elif child.type == "type_constraints":
                for constraint in (c for one in child.named_children for c in one.named_children):
                    subject = self.word(constraint.child_by_field_name("constrained_type"))
                    self._constrain(f"<{subject}", self.on_type_annotation(constraint))
        return tuple(self.locals.values[key] for key in own)

    def _constrain(self, key: str, bound: int) -> None:
        operator, name, *earlier = self.expressions[self.locals.get(key, UNKNOWN)]
        if operator == f.TYPE_VARIABLE:
            bound = self.intersection([*earlier, bound])
            self.locals.declare(key, self.add((operator, name, bound)))
