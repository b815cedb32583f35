"""Scala packages, imports, classes, objects and their members to facts."""

from msgspec.structs import replace
from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration, Symbol
from ingest.languages.nominal import vocabulary as v
from ingest.languages.nominal.calls import Parameter
from ingest.languages.nominal.walker import CONSTRUCTOR, Written
from ingest.languages.scala.expressions import ExpressionWalker
from ingest.languages.syntax import child_of, parts_of
from ingest.walker import line_of

_NAMES = ("identifier", "operator_identifier")


class ScalaWalker(ExpressionWalker):
    implicit_imports = ("java.lang",)
    top_types = ("Any", "AnyRef")
    class_meanings = f.AS_TYPE | f.AS_CALLEE

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._extended: tuple[str, int, Node] | None = None
        """Within an extension: the space that shows it, and its receiver's type and node."""

    on_compilation_unit = on_template_body = on_enum_body = ExpressionWalker.members
    on_with_template_body = on_enum_case_definitions = ExpressionWalker.members

    def stays_apart(self, earlier: Symbol, type: str) -> bool:
        return earlier.type != type  # A class and its companion are one node.

    # Packages and imports.

    def on_package_clause(self, node: Node) -> int:
        outer = self.package, self.home, self.scope
        self.enter_package(self.compact_text(node.child_by_field_name("name")))
        self.scope = self.enclose(self.package_named(self.package), self.scope)
        if body := node.child_by_field_name("body"):
            self.visit(body)
            self.package, self.home, self.scope = outer
        return UNKNOWN

    on_package_object = on_package_clause

    def on_import_declaration(self, node: Node) -> int:
        paths: list[list[Node]] = [[]]
        for child in node.children:
            if child.type == ",":
                paths.append([])
            elif child.is_named and not child.is_extra:
                paths[-1].append(child)
        for *path, last in filter(None, paths):
            names = [name for name in map(self.text, path) if name != "_root_"]
            self._import(names, parts_of(last) if last.type == "namespace_selectors" else [last])
        return UNKNOWN

    def _import(self, path: list[str], selectors: list[Node]) -> None:
        """A path starts from any package or value in scope."""
        holder = self.add((v.HOLDER, "", self.path_value(path), self.scope))
        space = "" if self.in_library else self.fresh_space()
        for selector in selectors:
            alias = self.text(selector.child_by_field_name("alias"))
            name = self.text(selector.child_by_field_name("name") or selector)
            if selector.type == "namespace_wildcard":
                name = f.WILDCARD
                self.scope = self.enclose(holder, self.scope)
            elif alias != "_":
                self.declare_import(space, holder, name, alias)
            imported = self.add((v.IMPORTED, ".".join([*path, name]), holder))
            self.use(f.IMPORTS, imported, line_of(selector))
        if self.declarations and self.declarations[-1].space == space:
            self.scope = self.enclose(self.space(space), self.scope)

    # Classes and objects.

    def _written(self, node: Node, name: Node | None = None) -> Written:
        annotations = [child for child in node.children if child.type == "annotation"]
        header = next((child for child in node.children if child.type != "annotation"), None)
        name = name or node.child_by_field_name("name") or header or node
        body = node.child_by_field_name("body") or node.child_by_field_name("value")
        keywords = set(self.text(child_of(node, "modifiers")).split())
        return Written(node, name, body, header, self.take_doc(), annotations, keywords)

    def type_parameters_of(self, node: Node) -> dict[str, list[Node]]:
        variables: dict[str, list[Node]] = {}
        bounds: list[Node] = []
        for one in parts_of(child_of(node, "type_parameters")):
            for part in parts_of(one) if one.type.endswith("variant_type_parameter") else [one]:
                if part.type in ("identifier", "wildcard"):
                    bounds = variables[self.text(part)] = []
                elif part.type == "upper_bound":
                    bounds.append(part)
        return variables

    def on_class_definition(self, node: Node) -> int:
        written = self._written(node)
        is_case = node.type.endswith("_case")
        kind = "class" if is_case else node.type.partition("_")[0]
        name = self.name_of(written)
        declaration = self.declare_class(written, kind, f"{name}$" if kind == "object" else name)
        if kind == "object":
            declaration.body += "$"
            self.declare_object(name, declaration)
        elif kind == "enum":
            declaration.meanings = f.ANY_MEANING
        implied = (self.this,) if is_case else ()
        outer = self._extended
        with self.inside(declaration):
            self.read_header(declaration, written)
            lists = self._parameter_lists(node)
            with self.class_body(declaration):
                self._read_class_parameters(node, lists, is_case or bool(child_of(node, "case")))
                declaration.bases = self._bases(node) or implied
                self._extended = None
                if "implicit" in written.keywords and lists and lists[0]:
                    wrapped = lists[0][0].type
                    # Which types it takes may rest on the implicit parameters that follow.
                    if len(lists) == 1 or wrapped not in declaration.type_parameters:
                        self._extended = declaration.space, wrapped, written.name
                self.visit(written.body)
        self._extended = outer
        return UNKNOWN

    on_object_definition = on_trait_definition = on_class_definition
    on_enum_definition = on_full_enum_case = on_class_definition

    def _read_class_parameters(
        self, node: Node, lists: list[list[Parameter]], is_case: bool
    ) -> None:
        mark = self.locals.mark()
        first = lists[0] if lists else []
        self.declare_parameters(self.declare_implicit(CONSTRUCTOR, UNKNOWN), first)
        if is_case:
            self.declare_copy(first)
        self.locals.undo(mark)
        nodes = [
            one
            for listed in node.children_by_field_name("class_parameters")
            for one in self._listed(listed)
        ]
        for one, parameter in zip(nodes, [one for listed in lists for one in listed], strict=False):
            type = self.held_by(parameter)
            self.hide_local(parameter.name)
            if is_case or child_of(one, "val", "var"):
                self.declare_field(self._written(one), type)
            else:
                self.declare_hidden_field(parameter.name, type)

    def _bases(self, node: Node) -> tuple[int, ...]:
        """The last trait mixed in is searched first."""
        clause = node.child_by_field_name("extend")
        types = [one for one in parts_of(clause) if one.type != "arguments"]
        with self.around_class():
            named = [self.named_type(one) for one in types]
        if types and (listed := child_of(clause, "arguments")):
            self.invoke(named[0][0], "", self.arguments_in(listed), line_of(listed))
        return tuple([self.instance(base, *arguments) for base, arguments in reversed(named)])

    def on_self_type(self, node: Node) -> int:
        name, *types = parts_of(node) or [node]
        self.this = self.intersection([self.this, *map(self.visit, types)])
        self.scope = self.enclose(self.this, self.scope)
        self.locals.declare(self.text(name), self.this)
        return UNKNOWN

    def on_simple_enum_case(self, node: Node) -> int:
        self.declare_field(self._written(node), self.this)
        self.visit(node.child_by_field_name("extend"))
        return UNKNOWN

    def on_type_definition(self, node: Node) -> int:
        written = self._written(node)
        alias = self.declare_alias(written)
        alias.meanings = f.AS_TYPE
        with self.inside(alias):
            self.read_header(alias, written)
            alias.value = self.visit(
                node.child_by_field_name("type") or child_of(node, "upper_bound")
            )
        return UNKNOWN

    # Members.

    def _listed(self, parameters: Node) -> list[Node]:
        return [one for one in parameters.named_children if one.type.endswith("parameter")]

    def _parameter_lists(self, node: Node) -> list[list[Parameter]]:
        lists = []
        for listed in node.children:
            if listed.type in ("parameters", "class_parameters"):
                is_implicit = child_of(listed, "implicit", "using") is not None
                lists.append([self._parameter(one, is_implicit) for one in self._listed(listed)])
        return lists

    def _parameter(self, node: Node, is_implicit: bool) -> Parameter:
        written = node.child_by_field_name("type")
        default = node.child_by_field_name("default_value")
        name, type = self.text(node.child_by_field_name("name")), self.visit(written)
        self.visit_as(default, type)
        repeats = written is not None and written.type == "repeated_parameter_type"
        return Parameter(name, type, is_implicit or default is not None, repeats)

    def on_function_definition(self, node: Node) -> int:
        written = self._written(node)
        name = CONSTRUCTOR if self.name_of(written) == "this" else ""
        function = self.declare_function(written, name, 0 if written.body else f.ABSTRACT)
        extended, self._extended = self._extended, None
        with self.inside(function):
            self.read_header(function, written)
            first, *further = self._parameter_lists(node) or [[]]
            self.declare_parameters(function, first)
            if "override" in written.keywords:
                function.required = 0  # Its defaults are those of the method that it overrides.
            for parameter in (one for listed in further for one in listed):
                self.locals.declare(parameter.name, parameter.type)
            self.result = self.visit(node.child_by_field_name("return_type"))
            inferred = self.visit_as(written.body, self.result)
            function.value = self._curried(self.result or inferred, further)
        self._extended = extended
        if extended is not None:
            extension = replace(function, space=extended[0])
            self.make_extension(self.declare(extension), *extended[1:])
        return UNKNOWN

    on_function_declaration = on_function_definition

    def _curried(self, result: int, lists: list[list[Parameter]]) -> int:
        for listed in reversed(lists):
            if not all(one.is_optional for one in listed) or not listed:
                result = self.add((f.SIGNATURE, "", result, *[one.type for one in listed]))
        return result

    def on_extension_definition(self, node: Node) -> int:
        outer, mark = self._extended, self.locals.mark()
        self.read_header(Declaration("", "", f.EXTENSION, self.container), Written(node, node))
        for receiver in next(iter(self._parameter_lists(node)), [])[:1]:
            self.locals.declare(receiver.name, receiver.type)
            self._extended = self.home, receiver.type, child_of(node, "parameters") or node
        for member in node.children_by_field_name("body"):
            self.visit(member)
        self.locals.undo(mark)
        self._extended = outer
        return UNKNOWN

    def on_val_definition(self, node: Node) -> int:
        target = node.child_by_field_name("pattern") or node.child_by_field_name("name")
        written = self._written(node, target)
        type = self.visit(node.child_by_field_name("type"))
        is_named = target is not None and target.type in _NAMES
        if is_named and not self.in_function:
            self.hide_local(self.text(target))
            field = self.declare_field(written, type)
            self.initialize(field, written.body)
            return UNKNOWN
        value = self.visit_as(written.body, type)
        if is_named:
            self.locals.declare(self.text(target), type or value)
        else:
            self.bind(target, type or value)
        return UNKNOWN

    on_var_definition = on_val_declaration = on_var_declaration = on_val_definition
