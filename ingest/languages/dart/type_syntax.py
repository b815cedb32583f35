"""Walks types. The grammar lists their tokens side by side in whatever holds them."""

from collections.abc import Sequence

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.syntax import child_of
from ingest.walker import Walker, line_of

_WHOLE_TYPES = ("function_type", "void_type", "record_type")
_PARAMETER_GROUPS = (
    "optional_parameter_types",
    "optional_positional_parameter_types",
    "named_parameter_types",
)


class TypeWalker(Walker):
    """Type variables are kept among the locals, with `<` before their names."""

    def types_among(self, tokens: Sequence[Node]) -> list[int]:
        types: list[int] = []
        named, previous = UNKNOWN, ""
        for token in tokens:
            kind = token.type
            if kind == "type_identifier":
                name = self.text(token)
                if previous == "." and types:
                    types.pop()
                    named = self.member(named, name, f.TYPE_MEMBER)
                else:
                    named = self.name(name, f.TYPE_NAME)
                variable = UNKNOWN if name == "dynamic" else self.locals.get(f"<{name}")
                if variable is None:
                    self.use(f.REFERENCES, named, line_of(token))
                types.append(self.instance(named) if variable is None else variable)
            elif kind == "type_arguments" and previous == "type_identifier":
                types[-1] = self.instance(named, *self.types_among(token.children))
            elif kind in _WHOLE_TYPES:
                types.append(self.visit(token))
            previous = kind
        return types

    def type_in(self, node: Node | None) -> int:
        return next(iter(self.types_among(node.children)), UNKNOWN) if node else UNKNOWN

    def on_function_type(self, node: Node) -> int:
        listed = child_of(node, "parameter_type_list")
        return self.add((f.SIGNATURE, "", self.type_in(node), *self._parameter_types(listed)))

    def _parameter_types(self, node: Node | None) -> list[int]:
        types = []
        for parameter in node.named_children if node else ():
            if parameter.type in _PARAMETER_GROUPS:
                types += self._parameter_types(parameter)
            elif not parameter.is_extra:
                types.append(self.type_in(child_of(parameter, "typed_identifier") or parameter))
        return types

    def on_record_type(self, node: Node) -> int:
        return self.add((f.TUPLE, "", *map(self.type_in, node.named_children)))

    def bind_generics(self, node: Node, declarer: str) -> tuple[int, ...]:
        listed = child_of(node, "type_parameters")
        variables = []
        for parameter in listed.named_children if listed else ():
            name = self.text(child_of(parameter, "type_identifier"))
            self.locals.declare(f"<{name}", self.type_variable(name, declarer))
            bound = self.type_in(child_of(parameter, "type_bound"))
            variables.append(self.type_variable(name, declarer, bound))
            self.locals.declare(f"<{name}", variables[-1])
        return tuple(variables)
