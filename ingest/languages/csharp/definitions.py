"""C# namespaces, classes and members to facts."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.csharp.expressions import ExpressionWalker, generic_name
from ingest.languages.nominal import vocabulary as v
from ingest.languages.nominal.walker import CONSTRUCTOR, Written
from ingest.languages.syntax import child_of, parts_of
from ingest.walker import line_of, summary

PARTIAL_CLASSES = "@net partial"
_GLOBAL_USINGS = "@net usings"
_XML_TAG = re.compile(r'<(?:\w+ (?:cref|name|langword)="([^"]*)" ?/|[^>]*)>')


class CSharpWalker(ExpressionWalker):
    platform = "@net:"
    top_types = ("Object",)
    class_meanings = f.AS_VALUE | f.AS_TYPE

    on_declaration_list = on_enum_member_declaration_list = ExpressionWalker.members
    on_compilation_unit = ExpressionWalker.members
    on_preproc_if = on_preproc_else = on_preproc_elif = ExpressionWalker.members

    def take_doc(self) -> str:
        return summary(_XML_TAG.sub(r"\1", super().take_doc().partition("</summary>")[0]))

    # Namespaces.

    def open_file_scope(self) -> None:
        self.scope = self.enclose(self.space(""), UNKNOWN)
        if not self.in_library:
            self.scope = self.enclose(self.space(_GLOBAL_USINGS), self.scope)
            self.scope = self.enclose(self.package_named(""), self.scope)

    def on_using_directive(self, node: Node) -> int:
        target, alias = (parts_of(node) or [node])[-1], node.child_by_field_name("name")
        is_global = child_of(node, "global") is not None
        if target is node:
            return UNKNOWN
        if alias is not None and child_of(node, "="):
            # Looked up before the alias is visible, since it may bear its target's name.
            named = self.specialized(*self.named_type(target))
            self.use(f.IMPORTS_IF_MODULE, named, line_of(node))
            space = _GLOBAL_USINGS if is_global else self.fresh_space()
            self.declare(Declaration(space, self.text(alias), f.ALIAS, "", named))
            self.scope = self.enclose(self.space(space), self.scope)
            return UNKNOWN
        dotted = self.compact_text(target).removeprefix("global::")
        if child_of(node, "static"):
            holder = self.named_type(target)[0]
            dotted = dotted.rpartition(".")[0]
        elif self.package:
            holder = self.add((v.HOLDER, "", self.add((f.EXTERNAL, dotted)), self.scope))
        else:
            holder = self.package_named(dotted)
        self.use(f.IMPORTS, self.add((v.IMPORTED, f"{dotted}.*", holder)), line_of(node))
        if is_global:
            self.declare(Declaration(_GLOBAL_USINGS, f.WILDCARD, f.ALIAS, "", holder))
        self._show_last(holder)
        return UNKNOWN

    def _show_last(self, holder: int) -> None:
        """What is used hides nothing in the namespace that uses it."""
        _, _, innermost, outer = self.expressions[self.scope]
        self.scope = self.enclose(innermost, self.enclose(holder, outer))

    def on_namespace_declaration(self, node: Node) -> int:
        outer = self.package, self.home, self.scope
        self.on_file_scoped_namespace_declaration(node)
        self.package, self.home, self.scope = outer
        return UNKNOWN

    def on_file_scoped_namespace_declaration(self, node: Node) -> int:
        name, contents = self.head_and_rest(node)
        for segment in self.compact_text(name).split("."):
            self.enter_package(segment)
            self.scope = self.enclose(self.package_named(self.package), self.scope)
        for content in contents:
            self.visit(content)
        return UNKNOWN

    def on_global_statement(self, node: Node) -> int:
        self.in_function = True
        self.visit_children(node)
        self.in_function = False
        return UNKNOWN

    # Classes.

    def _written(self, node: Node) -> Written:
        attributes, keywords, header, body = [], set(), None, None
        for child in node.children:
            kind = child.type
            if kind == "attribute_list":
                attributes += [one for one in child.named_children if one.type == "attribute"]
                continue
            header = header or child
            if kind == "modifier":
                keywords.add(self.text(child))
            elif kind in ("accessor_list", "arrow_expression_clause"):
                body = body or child
        name = node.child_by_field_name("name") or header or node
        body = body or node.child_by_field_name("body")
        return Written(node, name, body, header, self.take_doc(), attributes, keywords)

    def type_parameters_of(self, node: Node) -> dict[str, list[Node]]:
        bounds: dict[str, list[Node]] = {
            self.text(one.child_by_field_name("name")): []
            for one in parts_of(child_of(node, "type_parameter_list"))
        }
        for clause in node.named_children if bounds else ():
            if clause.type == "type_parameter_constraints_clause" and (parts := parts_of(clause)):
                bounds.get(self.text(parts[0]), []).extend(parts[1:])
        return bounds

    def on_class_declaration(self, node: Node) -> int:
        written = self._written(node)
        kind = node.type.partition("_")[0]
        name = generic_name(self.name_of(written), len(self.type_parameters_of(node)))
        declaration = self.declare_class(written, kind, name)
        with self.inside(declaration):
            self.read_header(declaration, written)
            bases = parts_of(child_of(node, "base_list")) if kind != "enum" else []
            declaration.bases = tuple(filter(None, map(self._base, bases)))
            whole = self._declare_part(declaration) if "partial" in written.keywords else UNKNOWN
            with self.class_body(declaration, whole):
                self._read_primary_parameters(node, kind)
                for base in bases:
                    self._call_base_constructor(base)
                self.visit(written.body)
        return UNKNOWN

    on_struct_declaration = on_interface_declaration = on_enum_declaration = on_class_declaration
    on_record_declaration = on_delegate_declaration = on_class_declaration

    def _base(self, node: Node) -> int:
        if node.type == "argument_list":
            return UNKNOWN
        return self.base_type(node.child_by_field_name("type") or node)

    def _call_base_constructor(self, base: Node) -> None:
        listed = base if base.type == "argument_list" else child_of(base, "argument_list")
        if listed is not None:
            callee = self.delegated_constructor(to_base=True)
            self.invoke(callee, "", self.arguments_in(listed), line_of(listed))

    def _declare_part(self, part: Declaration) -> int:
        """Each part of a partial class extends the one that stands for the whole."""
        part.flags |= v.PARTIAL
        holder = self.this if self.classes else self.package_named(self.package)
        whole = self.instance(self.member(holder, part.name, f.TYPE_MEMBER), *part.type_parameters)
        self.declare(replace(part, space=PARTIAL_CLASSES, kind=f.EXTENSION, symbol="", value=whole))
        return whole

    def _read_primary_parameters(self, node: Node, kind: str) -> None:
        listed = child_of(node, "parameter_list")
        if listed is None:
            return
        parameters, mark = self.parameters(listed), self.locals.mark()
        is_delegate = kind == "delegate"
        name, result = ("Invoke", self.type_in(node)) if is_delegate else (CONSTRUCTOR, UNKNOWN)
        self.declare_parameters(self.declare_implicit(name, result), parameters)
        if kind == "record":
            self.locals.undo(mark)
            for one, parameter in zip(parts_of(listed), parameters, strict=False):
                self.declare_field(Written(one, one, spelled=parameter.name), parameter.type)

    # Members.

    def on_enum_member_declaration(self, node: Node) -> int:
        written = self._written(node)
        self.initialize(self.declare_field(written, self.this), node.child_by_field_name("value"))
        return UNKNOWN

    def on_field_declaration(self, node: Node) -> int:
        written = self._written(node)
        listed = child_of(node, "variable_declaration")
        type = self.type_in(listed or node)
        decorators = self.decorators_of(written)
        for declarator in parts_of(listed)[1:]:
            name = declarator.child_by_field_name("name") or declarator
            own = written._replace(name=name, body=self.initializer(declarator))
            self.initialize(self.declare_field(own, type, decorators), own.body)
        return UNKNOWN

    on_event_field_declaration = on_field_declaration

    def on_property_declaration(self, node: Node) -> int:
        written = self._written(node)
        field = self.declare_field(written)
        with self.inside(field):
            self.read_header(field, written)
            field.value = self.result = self.type_in(node)
            self.locals.declare("value", field.value)
            self.visit_as(written.body, field.value)
            self.visit_as(self.after(node, "="), field.value)
        return UNKNOWN

    on_event_declaration = on_property_declaration

    def on_method_declaration(self, node: Node) -> int:
        written = self._written(node)
        written = written._replace(spelled=self._special_name(written))
        is_constructor = node.type == "constructor_declaration"
        name = CONSTRUCTOR if is_constructor and "static" not in written.keywords else ""
        flags = f.PRIVATE if written.keywords & {"static", "new"} else 0
        flags |= self.classes[-1][0].flags & f.INTERFACE if self.classes else 0
        method = self.declare_function(written, name, flags)
        with self.inside(method):
            self.read_header(method, written)
            listed = node.child_by_field_name("parameters")
            parameters = self.parameters(listed)
            self.declare_parameters(method, parameters)
            method.value = self.type_of(node.child_by_field_name("returns")) or self.type_in(node)
            self.result = (
                self.member(method.value, "Result") if "async" in written.keywords else method.value
            )
            first = child_of(listed, "parameter")
            if (
                first
                and "static" in written.keywords
                and self.text(child_of(first, "modifier")) == "this"
            ):
                self._declare_extension(method, first)
            self.visit(child_of(node, "constructor_initializer"))
            self.visit_as(written.body, self.result)
        return UNKNOWN

    on_constructor_declaration = on_destructor_declaration = on_method_declaration
    on_operator_declaration = on_conversion_operator_declaration = on_method_declaration
    on_indexer_declaration = on_local_function_statement = on_method_declaration

    def _special_name(self, written: Written) -> str:
        node = written.node
        if node.type == "indexer_declaration":
            return "this[]"
        if node.type == "destructor_declaration":
            return f"~{self.name_of(written)}"
        if node.type.endswith("operator_declaration"):
            return f"operator{self.text(node.child_by_field_name('operator'))}"
        return ""

    def _declare_extension(self, method: Declaration, receiver: Node) -> None:
        """It stays a static method too, and is seen wherever its namespace is."""
        extension = replace(
            method,
            space="" if self.in_library else self.platform + self.package,
            parameters=method.parameters[1:],
            parameter_names=method.parameter_names[1:],
            required=method.required - 1,
        )
        self.make_extension(extension, method.parameters[0], receiver)
        self.declare(extension)

    def on_constructor_initializer(self, node: Node) -> int:
        callee = self.delegated_constructor(to_base=child_of(node, "base") is not None)
        return self.invoke(callee, "", self.arguments_in(node.children[-1]), line_of(node))

    def on_block(self, node: Node) -> int:
        """A local function can be called above its definition."""
        if child_of(node, "local_function_statement") is None:
            return self.block(node)
        with self.hoisting():
            return self.block(node)
