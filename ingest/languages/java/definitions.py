"""Java packages, classes and members to facts."""

from functools import partial

from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.java.expressions import ExpressionWalker
from ingest.languages.nominal.calls import Parameter
from ingest.languages.nominal.walker import CONSTRUCTOR, Written
from ingest.languages.syntax import child_of, parts_of
from ingest.walker import line_of

_KINDS = {
    "class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
    "record_declaration": "record",
    "annotation_type_declaration": "annotation",
}
_BASE_LISTS = ("superclass", "super_interfaces", "extends_interfaces")
_GENERATED_BY = {
    "get": {"Data", "Getter", "Value"},
    "is": {"Data", "Getter", "Value"},
    "set": {"Data", "Setter"},
}


class JavaWalker(ExpressionWalker):
    implicit_imports = ("java.lang",)
    top_types = ("Object",)
    _uses_lombok = False

    on_program = on_class_body = on_interface_body = ExpressionWalker.members
    on_enum_body = on_enum_body_declarations = on_annotation_type_body = ExpressionWalker.members
    on_module_declaration = ExpressionWalker.skip

    def on_package_declaration(self, node: Node) -> int:
        for name in parts_of(node)[-1:]:
            self.enter_package(self.compact_text(name))
            self.open_file_scope()
        return UNKNOWN

    def on_import_declaration(self, node: Node) -> int:
        dotted = ".".join(map(self.compact_text, parts_of(node)))
        is_static = any(child.type == "static" for child in node.children)
        meanings = f.ANY_MEANING if is_static else f.AS_VALUE | f.AS_TYPE
        self._uses_lombok |= dotted.startswith("lombok.")
        self.import_name(dotted, node, meanings=meanings)
        return UNKNOWN

    def _written(self, node: Node) -> Written:
        first = node.child(0)
        annotations, keywords, header = [], set(), None
        if first is not None and first.type == "modifiers":
            for modifier in first.children:
                if not modifier.is_named:
                    keywords.add(modifier.type)
                    header = header or modifier
                elif not modifier.is_extra:
                    annotations.append(modifier)
                    if self.source.startswith(b"@Override", modifier.start_byte):
                        keywords.add("override")
            header = header or node.child(1)
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        return Written(node, name or node, body, header, self.take_doc(), annotations, keywords)

    def type_parameters_of(self, node: Node) -> dict[str, list[Node]]:
        return {
            self.text(child_of(one, "type_identifier")): parts_of(child_of(one, "type_bound"))
            for one in parts_of(node.child_by_field_name("type_parameters"))
        }

    # Classes.

    def on_class_declaration(self, node: Node) -> int:
        written = self._written(node)
        kind = _KINDS[node.type]
        declaration = self.declare_class(written, kind)
        with self.inside(declaration):
            self.read_header(declaration, written)
            for clause in node.named_children:
                if clause.type in _BASE_LISTS:
                    listed = parts_of(child_of(clause, "type_list") or clause)
                    declaration.bases += tuple(map(self.base_type, listed))
            with self.class_body(declaration):
                if kind == "enum":
                    self.make_enum(declaration)
                elif kind == "record":
                    self._read_components(node.child_by_field_name("parameters"))
                self.visit(written.body)
        return UNKNOWN

    on_interface_declaration = on_enum_declaration = on_class_declaration
    on_record_declaration = on_annotation_type_declaration = on_class_declaration

    def _read_components(self, listed: Node | None) -> None:
        components = self.parameters(listed)
        mark = self.locals.mark()
        self.declare_parameters(self.declare_implicit(CONSTRUCTOR, UNKNOWN), components)
        self.locals.undo(mark)
        for node, component in zip(parts_of(listed), components, strict=False):
            self.later(partial(self._declare_component, node, component))

    def _declare_component(self, node: Node, component: Parameter) -> None:
        type = self.held_by(component)
        has_accessor = f"{self.container}.{component.name}" in self.symbols
        name = node.child_by_field_name("name") or node.children[-1]
        field = self.declare_field(Written(node, name), type)
        self.declare_implicit(field.name, type, "" if has_accessor else field.symbol)

    def on_object_creation_expression(self, node: Node) -> int:
        wanted = self.wanted_of(node)
        type, first, last = node.child_by_field_name("type"), node.children[0], node.children[-1]
        name = self.simple_type_name(type)
        named, arguments = self.named_type(type)
        if first.is_named:
            named = self.member(self.visit(first), name, f.TYPE_MEMBER)
        callee = self.specialized(named, arguments)
        made = self.invoke(callee, name, self.arguments_of(node), line_of(type or node), wanted)
        if last.type != "class_body":
            return self.constructed(made, named)
        return self.read_anonymous(last, [self.instance(named, *arguments)])

    def on_enum_constant(self, node: Node) -> int:
        self.later(partial(self._read_constant, self._written(node)))
        return UNKNOWN

    def _read_constant(self, written: Written) -> None:
        constant = self.read_enum_constant(written, self.arguments_of(written.node))
        constant.decorators = self.decorators_of(written)

    # Members.

    def on_field_declaration(self, node: Node) -> int:
        written = self._written(node)
        type = self.visit(node.child_by_field_name("type"))
        decorators = self.decorators_of(written)
        for declarator in node.children_by_field_name("declarator"):
            name = declarator.child_by_field_name("name") or declarator
            own = written._replace(name=name, body=declarator.child_by_field_name("value"))
            held = self.with_dimensions(type, declarator)
            self.hide_local(self.text(name))
            self.later(partial(self._read_field, own, held, decorators))
        return UNKNOWN

    on_constant_declaration = on_field_declaration

    def _read_field(self, written: Written, type: int, decorators: tuple[int, ...]) -> None:
        field = self.declare_field(written, type, decorators)
        self.initialize(field, written.body)
        if self._uses_lombok and self.classes:
            self._declare_generated_accessors(field)

    def _declare_generated_accessors(self, field: Declaration) -> None:
        """A call of one that Lombok writes leads to its field."""
        decorators = self.classes[-1][0].decorators + field.decorators
        annotations = {self.expressions[decorator][1] for decorator in decorators}
        for prefix, generators in _GENERATED_BY.items():
            name = prefix + field.name[:1].upper() + field.name[1:]
            if annotations & generators and f"{self.container}.{name}" not in self.symbols:
                is_setter = prefix == "set"
                result = self.this if is_setter else field.value
                accessor = self.declare_implicit(name, result, field.symbol)
                accessor.parameters = (field.value,) if is_setter else ()

    def on_method_declaration(self, node: Node) -> int:
        written = self._written(node)
        is_constructor = node.type.endswith("constructor_declaration")
        flags = f.PRIVATE if "static" in written.keywords else 0
        if written.body is None and not written.keywords & {"default", "private", "static"}:
            flags = f.ABSTRACT
        method = self.declare_function(written, CONSTRUCTOR if is_constructor else "", flags)
        with self.inside(method):
            self.read_header(method, written)
            self.declare_parameters(method, self.parameters(node.child_by_field_name("parameters")))
            result = self.with_dimensions(self.visit(node.child_by_field_name("type")), node)
            self.result = method.value = result
            for part in node.named_children[-2:]:
                if part.type == "throws":
                    self.visit_children(part)
            self.visit(written.body)
        return UNKNOWN

    on_constructor_declaration = on_compact_constructor_declaration = on_method_declaration
    on_annotation_type_element_declaration = on_method_declaration
