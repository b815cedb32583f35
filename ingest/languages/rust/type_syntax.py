"""Walks paths, types and generic parameters."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.rust import names
from ingest.walker import Walker, line_of

SELF_TYPE = "<Self"
"""Type variables are kept among the locals, with this mark before their names."""

_SCOPED = ("scoped_identifier", "scoped_type_identifier")
_GENERIC = ("generic_type", "generic_type_with_turbofish")
_NO_TYPES = ("lifetime", "removed_trait_bound", "use_bounds")


class TypeWalker(Walker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.module = ""
        """The space of the module being read: empty for the file's, else as `outer.inner`."""

    def word(self, node: Node | None) -> str:
        return self.text(node).removeprefix("r#")

    def refer_to(self, expression: int, node: Node) -> int:
        return self.use(f.REFERENCES, expression, line_of(node))

    # Paths.

    def module_named(self, name: str, inside: int | None = None) -> int:
        """One segment of a path through modules. `inside` is what comes before it."""
        if inside is None:
            if name == "crate" or name == "$crate":
                return self.add((f.IMPORT, names.OWN_CRATE))
            if name != "self":
                return self.add((names.PATH_START, name, self.scope))
            inside = self.space(self.module)
        if name == "self":
            return inside
        return self.member(inside, name, f.TYPE_MEMBER)

    def qualifier(self, node: Node | None) -> tuple[int, bool]:
        """What stands before a `::`, and whether it is a type rather than a module."""
        if node is None:
            return UNKNOWN, False
        kind = node.type
        if kind in _GENERIC or kind == "bracketed_type" or kind == "primitive_type":
            return self.visit(node), True
        name = self.word(node.child_by_field_name("name") if kind in _SCOPED else node)
        if name[:1].isupper():
            return self.type_path(node), True
        if kind not in _SCOPED:
            return self.module_named(name), False
        if (path := node.child_by_field_name("path")) is None:
            return self.add((f.IMPORT, names.OTHER_CRATE + name)), False
        return self.module_named(name, self.qualifier(path)[0]), False

    def type_path(self, node: Node | None, *arguments: int) -> int:
        """An instance of the type that a path names."""
        if node is None:
            return UNKNOWN
        if node.type in _SCOPED:
            name = self.word(node.child_by_field_name("name"))
            owner, is_type = self.qualifier(node.child_by_field_name("path"))
            if is_type:
                return self.add((names.PROJECTION, name, owner))
            named = self.member(owner or self.module_named("crate"), name, f.TYPE_MEMBER)
        else:
            name = self.word(node)
            variable = self.locals.get(f"<{name}")
            if variable is not None or name == "_":
                return variable or UNKNOWN
            named = self.name(name, f.TYPE_NAME)
        return self.instance(self.refer_to(named, node), *arguments)

    def value_path(self, node: Node | None, first_argument: int = UNKNOWN) -> int:
        """The function, constant, struct or variant that a path names."""
        if node is None:
            return UNKNOWN
        if node.type in _GENERIC:
            return self.value_path(node.child_by_field_name("type"))
        if node.type not in _SCOPED:
            name = self.word(node)
            if name == "Self":
                return self.add((f.CLASS_OF, "", self.locals.get(SELF_TYPE, UNKNOWN)))
            return self.name(name, f.TYPE_NAME if node.type == "type_identifier" else f.NAME)
        name = self.word(node.child_by_field_name("name"))
        path = node.child_by_field_name("path")
        if path is None:
            return self.member(self.module_named("crate"), name)
        owner, is_type = self.qualifier(path)
        if not is_type and node.type == "scoped_type_identifier":
            return self.member(owner, name, f.TYPE_MEMBER)
        trait = UNKNOWN
        if path.type == "bracketed_type" and path.named_child_count:
            trait = self.visit(path.named_children[0].child_by_field_name("alias"))
        return self.add((names.ASSOCIATED, name, owner, self.scope, first_argument, trait))

    # Types.

    def on_type_identifier(self, node: Node) -> int:
        return self.type_path(node)

    on_scoped_type_identifier = on_type_identifier

    def on_primitive_type(self, node: Node) -> int:
        return self.library_instance(self.text(node))

    def on_generic_type(self, node: Node) -> int:
        arguments = self.types_in(node.child_by_field_name("type_arguments"))
        return self.type_path(node.child_by_field_name("type"), *arguments)

    on_generic_type_with_turbofish = on_generic_type

    def types_in(self, node: Node | None) -> list[int]:
        if node is None:
            return []
        return [
            self.visit(child)
            for child in node.named_children
            if child.type not in _NO_TYPES and not child.is_extra
        ]

    def on_type_binding(self, node: Node) -> int:
        name = self.word(node.child_by_field_name("name"))
        return self.add((names.CONSTRAINT, name, self.visit(node.child_by_field_name("type"))))

    def on_reference_type(self, node: Node) -> int:
        return self.visit(node.child_by_field_name("type"))

    on_higher_ranked_trait_bound = on_qualified_type = on_reference_type

    def on_pointer_type(self, node: Node) -> int:
        return self.library_instance("Pointer", self.on_reference_type(node))

    def on_dynamic_type(self, node: Node) -> int:
        return self.visit(node.child_by_field_name("trait"))

    on_abstract_type = on_dynamic_type

    def on_bracketed_type(self, node: Node) -> int:
        return next(iter(self.types_in(node)), UNKNOWN)

    def on_bounded_type(self, node: Node) -> int:
        return self.all_of(self.types_in(node))

    on_trait_bounds = on_bounded_type

    def all_of(self, bounds: list[int]) -> int:
        """Of `Fn(A) + Send`, only the signature matters."""
        callable_ = [bound for bound in bounds if self.expressions[bound][0] == f.SIGNATURE]
        return callable_[0] if callable_ else self.intersection(bounds)

    def on_array_type(self, node: Node) -> int:
        self.visit(node.child_by_field_name("length"))
        return self.library_instance("Slice", self.visit(node.child_by_field_name("element")))

    def on_tuple_type(self, node: Node) -> int:
        items = self.types_in(node)
        is_grouping = len(items) == 1 and node.children[-2].type != ","
        return items[0] if is_grouping else self.add((f.TUPLE, "", *items))

    def on_unit_type(self, node: Node) -> int:
        return self.add((f.TUPLE, ""))

    def on_function_type(self, node: Node) -> int:
        parameters = self.types_in(node.child_by_field_name("parameters"))
        result = self.visit(node.child_by_field_name("return_type"))
        return self.add((f.SIGNATURE, "", result, *parameters))

    on_parameter = on_reference_type
    on_lifetime = on_label = Walker.skip

    # Generic parameters.

    def bind_generics(self, item: Node, declarer: str, of_function: bool = False) -> list[int]:
        """Declares an item's type variables with their bounds, and adds its `where` to others."""
        parameters = item.child_by_field_name("type_parameters")
        written: list[tuple[Node | None, Node]] = []
        own = []
        for parameter in parameters.named_children if parameters else ():
            if parameter.type in ("type_parameter", "const_parameter"):
                name = parameter.child_by_field_name("name")
                own.append(f"<{self.word(name)}")
                self.locals.declare(own[-1], self.type_variable(self.word(name), declarer))
                if bounds := parameter.child_by_field_name("bounds"):
                    written.append((name, bounds))
        for predicate in self.where_predicates(item):
            if bounds := predicate.child_by_field_name("bounds"):
                written.append((predicate.child_by_field_name("left"), bounds))
        written.sort(key=lambda pair: _intricacy(self.text(pair[1])))
        for subject, bounds in written:
            self._add_bound(subject, self.visit(bounds))
        variables = [self.locals.values[key] for key in own]
        for key, variable in zip(own, variables, strict=True):
            bound = self.expressions[variable][2]
            if of_function and self.expressions[bound][0] == f.SIGNATURE:
                self.locals.declare(key, bound)
        return variables

    def where_predicates(self, item: Node) -> list[Node]:
        clauses = [child for child in item.children[-3:] if child.type == "where_clause"]
        return clauses[0].named_children if clauses else []

    def _add_bound(self, subject: Node | None, bound: int) -> None:
        if subject is not None and subject.type == "scoped_type_identifier":
            name = self.word(subject.child_by_field_name("name"))
            bound = self.add((names.CONSTRAINT, name, self.type_variable(name, "", bound)))
            subject = subject.child_by_field_name("path")
        key = f"<{self.word(subject)}"
        operator, name, *earlier = self.expressions[self.locals.get(key, UNKNOWN)]
        if operator == f.TYPE_VARIABLE:
            self.locals.declare(key, self.add((operator, name, self.all_of([*earlier, bound]))))


def _intricacy(bounds: str) -> int:
    """Bounds that mention other variables are read last, to see those with their own bounds."""
    return bounds.count("<") + 2 * bounds.count("(")
