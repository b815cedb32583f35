"""Functions, lambdas and function types to facts."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.typescript import jsdoc
from ingest.languages.typescript.scopes import Binding, Place, joined
from ingest.languages.typescript.variables import VariableWalker, pattern_names
from ingest.languages.typescript.vocabulary import (
    CONSTRUCTOR,
    THIS_OF,
    THIS_PARAMETER,
    VALUE,
)
from ingest.walker import line_of

_TYPED_PARAMETERS = ("required_parameter", "optional_parameter")
_DEFAULT = re.compile(rb"=[^>]")
_FIELD_MODIFIERS = ("accessibility_modifier", "readonly", "override_modifier")


class FunctionWalker(VariableWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.constructors: dict[int, tuple[str, str]] = {}
        """For the `this` of a function that `new` may call, that function's space and name."""
        self._overloaded: set[tuple[str, str, int]] = set()

    def on_function_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if name is None:
            return self.on_function_expression(node)
        binding = self.binding(node, name)
        space, spelled = binding.space, binding.name
        if self.home is None and self.locals.get(spelled) != self.slot(space, spelled):
            self.show_locally(space, spelled)
        self.define_function(node, binding)
        return UNKNOWN

    on_generator_function_declaration = on_function_signature = on_function_declaration

    def on_function_expression(self, node: Node) -> int:
        expected = self.expected.pop(node.id, UNKNOWN)
        binding = self.bindings.pop(node.id, None)
        own_name = node.child_by_field_name("name")
        if binding is None:
            if own_name is None:
                return self._lambda(node, expected)
            binding = self.binding_of_expression(node, own_name)
            self.use(f.REFERENCES, self.slot(binding.space, binding.name), line_of(node))
        mark = self.locals.mark()
        value = self.slot(binding.space, binding.name)
        if own_name is not None:
            self.named_locals.add(value)
            self.declare_local(self.text(own_name), value)
        self.define_function(node, binding, expected)
        self.locals.undo(mark)
        return value

    on_arrow_function = on_generator_function = on_function_expression

    def binding_of_expression(self, node: Node, name_node: Node) -> Binding:
        """In `const Page = memo(function Page() {})`, the two are one symbol."""
        space, name = self.new_space(), self.text(name_node)
        if self.adopter == joined(self.prefix, name):
            self.symbol_of[space, name] = self.adopter
        return Binding(space, name, name_node, node, self.prefix)

    def _lambda(self, node: Node, expected: int) -> int:
        declaration = Declaration("", "", f.FUNCTION)
        outer = self.owner, self.prefix
        if self.adopter:
            self.owner = self.prefix = self.adopter
        this = self._contextual_this(node, expected)
        self.read_function(node, declaration, expected, this, self.tags_before(node))
        self.owner, self.prefix = outer
        return self.add((f.SIGNATURE, "", declaration.value, *declaration.parameters))

    def _contextual_this(self, node: Node, expected: int) -> int:
        if given := self.given_this.pop(node.id, UNKNOWN):
            return given
        has_own = expected and node.type != "arrow_function"
        return self.add((THIS_OF, "", expected)) if has_own else UNKNOWN

    def on_function_type(self, node: Node) -> int:
        declaration = Declaration("", "", f.FUNCTION)
        self.read_signature(node, declaration)
        return self.add((f.SIGNATURE, "", declaration.value, *declaration.parameters))

    on_constructor_type = on_function_type

    def read_signature(self, node: Node, declaration: Declaration) -> None:
        """That of a function with no body. These share their type variables, to save space."""
        mark = self.locals.mark()
        declaration.type_parameters = self.type_parameters(node, "")
        self._parameters(node, declaration, UNKNOWN, {}, binds=False)
        written = node.child_by_field_name("return_type") or node.child_by_field_name("type")
        declaration.value = self.visit(written)
        self.locals.undo(mark)

    def define_function(
        self,
        node: Node,
        binding: Binding,
        expected: int = UNKNOWN,
        decorators: tuple[Node, ...] = (),
    ) -> Declaration:
        space, name = binding.space, binding.name
        body = node.child_by_field_name("body")
        tags = self.tags_before(binding.outer or binding.whole)
        symbol = self.define_bound(binding, body)
        if name == "constructor" and binding.type == "method":
            name = CONSTRUCTOR
        declaration = Declaration(space, name, f.FUNCTION, symbol, UNKNOWN, binding.flags, VALUE)
        key = (space, name, binding.flags & f.STATIC)
        if body is None:
            self._overloaded.add(key)
        # Callers see the overloads, never the signature of their implementation.
        if body is None or key not in self._overloaded:
            self.declare(declaration)
        this = binding.this or self._contextual_this(node, expected)
        is_plain = binding.type == "function" and node.type != "arrow_function"
        if is_plain and not self.typed and name.lstrip("_$")[:1].isupper():
            this = self._constructed(space, name, symbol)
        outer = self.owner, self.prefix
        self.owner = self.prefix = symbol
        if decorators:
            declaration.decorators = tuple(filter(None, map(self.on_decorator, decorators)))
        if body is None and name != CONSTRUCTOR:
            self.read_signature(node, declaration)
        else:
            self.read_function(node, declaration, expected, this, tags)
        self.owner, self.prefix = outer
        return declaration

    def _constructed(self, space: str, name: str, symbol: str) -> int:
        this = self.self_type(self.instance(self.slot(space, name)))
        self.places[this] = Place(joined(space, name), symbol, this)
        self.constructors[this] = (space, name)
        return this

    def read_function(
        self, node: Node, declaration: Declaration, expected: int, this: int, tags: list[jsdoc.Tag]
    ) -> None:
        mark = self.locals.mark()
        place = self.home, self.block, self.label, self.adopter, self.in_function, self.left
        function = self.this, self.generics, self.returned, self.yielded, self.result_type
        self.home, self.block, self.label, self.adopter, self.in_function = None, "", "", "", True
        self.returned, self.yielded = [], []
        if node.type != "arrow_function":
            self.this = this
        declarer = declaration.symbol or f"{self.prefix}<{mark}>"
        documented: dict[str, int] = {}
        result = UNKNOWN
        if tags:
            declaration.type_parameters = jsdoc.declare_templates(self, tags, declarer)
            documented = jsdoc.parameter_types(self, tags)
            result = jsdoc.find_type(self, tags, "returns")
            expected = jsdoc.find_type(self, tags, "type") or expected
            self.this = jsdoc.find_type(self, tags, "this") or self.this
        elif self.typed:
            declaration.type_parameters = self.type_parameters(node, declarer)
        self.generics += declaration.type_parameters
        self._parameters(node, declaration, expected, documented, binds=True)
        outer_vars, self.vars = self.vars, dict.fromkeys(declaration.parameter_names, UNKNOWN)
        parameter_count, first_use = len(self.vars), len(self.uses)
        if self.typed:
            result = self.visit(node.child_by_field_name("return_type"))
        body = node.child_by_field_name("body")
        self.result_type = UNKNOWN
        if body is not None and (result or expected) and self.holds_function(body):
            self.result_type = self.awaited(result or self.call(expected))
        if body is not None and body.type == "statement_block":
            self.read_statements(body.named_children)
        else:
            self.returned.append(self.visit_expecting(body, self.result_type))
        if not (result and self.typed):
            result = self.first(result, self._inferred_result(node))
        declaration.value = result
        self.home, self.block, self.label, self.adopter, self.in_function, self.left = place
        self.this, self.generics, self.returned, self.yielded, self.result_type = function
        self.locals.undo(mark)
        if len(self.vars) > parameter_count:
            self.end_vars(first_use)
        self.vars = outer_vars

    def _inferred_result(self, node: Node) -> int:
        if self.yielded:
            return self.library_instance("Generator", self.union(self.yielded))
        returned = self.union(self.returned)
        start = node.start_byte
        if self.source.find(b"async", start, start + 40) >= 0 and any(
            child.type == "async" for child in node.children
        ):
            return self.library_instance("Promise", self.awaited(returned))
        return returned

    def _parameters(
        self,
        node: Node,
        declaration: Declaration,
        expected: int,
        documented: dict[str, int],
        binds: bool,
    ) -> None:
        written = node.child_by_field_name("parameters")
        if written is not None:
            parameters = written.named_children
            if binds and _DEFAULT.search(self.source, written.start_byte, written.end_byte):
                for later in pattern_names(written):  # A default sees all the parameters.
                    self.bind_local(later, UNKNOWN)
        else:
            parameters = node.children_by_field_name("parameter")
        names: list[str] = []
        types: list[int] = []
        receivers: list[int] = []
        for parameter in parameters:
            if parameter.is_extra:
                self.visit(parameter)
                continue
            pattern, type, default = self._parameter_parts(parameter, declaration)
            kind = pattern.type
            if kind == "this":
                if binds:
                    self.this = type or self.this
                elif type and not declaration.name:
                    receivers.append(self.add((THIS_PARAMETER, "", type)))
                continue
            name = self.text(pattern) if kind == "identifier" else ""
            if documented:
                type = self._documented(documented, name or self.text(pattern), len(names))
            elif not self.typed:
                type = self.documented_type(parameter)
            value = type
            if kind == "rest_pattern":
                declaration.flags |= f.VARIADIC
                if self.typed:
                    type = self.indexed(type)
                else:
                    value = self.library_instance("Array", type)
            elif default is None and parameter.type != "optional_parameter":
                declaration.required = len(names) + 1
            if expected and not value and kind != "rest_pattern":
                value = self.add((f.PARAMETER, str(len(names)), expected))
                type = value if declaration.symbol else UNKNOWN
            if default is not None and not (type and self.typed):
                value = self.with_default(value, default)
            elif default is not None:
                self.visit_expecting(default, type)
            if binds and name:
                self.declare_local(name, value, type)
                if declaration.name == CONSTRUCTOR and pattern.start_byte > parameter.start_byte:
                    self._parameter_field(parameter, pattern, declaration.space, value)
            elif binds:
                self.destructure(pattern, value, self.bind_local)
            names.append(name)
            types.append(type)
        self.guarded = names[0] if names else "this"
        declaration.parameters, declaration.parameter_names = (*types, *receivers), tuple(names)

    def _parameter_parts(
        self, parameter: Node, declaration: Declaration
    ) -> tuple[Node, int, Node | None]:
        """Its pattern, its annotated type and its default."""
        kind = parameter.type
        if kind in _TYPED_PARAMETERS:
            pattern = parameter.child_by_field_name("pattern") or parameter
            if pattern.start_byte > parameter.start_byte:
                for decorator in parameter.children_by_field_name("decorator"):
                    self.on_decorator(decorator)
            type = self.visit(parameter.child_by_field_name("type"))
            return pattern, type, parameter.child_by_field_name("value")
        if kind == "assignment_pattern":
            pattern = parameter.child_by_field_name("left") or parameter
            return pattern, UNKNOWN, parameter.child_by_field_name("right")
        return parameter, UNKNOWN, None

    def _documented(self, documented: dict[str, int], written: str, position: int) -> int:
        """A pattern has no name, so it takes the tag at its position."""
        if written[:1] in ("{", "[") and position < len(documented):
            return list(documented.values())[position]
        return documented.get(written.lstrip("."), UNKNOWN)

    def _parameter_field(self, parameter: Node, pattern: Node, space: str, type: int) -> None:
        if any(child.type in _FIELD_MODIFIERS for child in parameter.children):
            name, parent = self.text(pattern), self.prefix.rpartition(".")[0]
            symbol = self.define_bound(Binding(space, name, pattern, parameter, parent, "variable"))
            self.declare_variable(space, name, type, symbol, f.DECLARED)
