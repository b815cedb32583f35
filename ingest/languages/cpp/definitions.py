"""What C++ adds to C's declarations: namespaces, classes, methods and templates."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.c.definitions import Declarator
from ingest.languages.c.directives import VALUE
from ingest.languages.c.expressions import first_child
from ingest.languages.c.names import GLOBAL, NAMESPACE, OVERLOADABLE, name_share
from ingest.languages.cpp import names
from ingest.languages.cpp.expressions import CppExpressionWalker
from ingest.languages.cpp.qualifiers import QualifierKinds
from ingest.languages.cpp.spelling import spelling

_IS_PURE = re.compile(rb"=\s*0\s*;$").search
_METHOD_FLAGS = {
    "const": names.CONST,
    "final": names.VIRTUAL,
    "override": names.VIRTUAL | names.OVERRIDE,
}
_FIXTURE = re.compile(r"\w*TEST_[FP]\s*\(\s*(\w+)|TYPED_TEST\w*\s*\(\s*(\w+)").match


class CppWalker(CppExpressionWalker):
    type_meanings = f.ANY_MEANING

    def walk(self, root: Node) -> None:
        self._template: tuple[int, ...] = ()
        """The parameters of the template that is being declared."""
        self._qualifier_kinds = QualifierKinds(self.prepared.text)
        self._is_anonymous = False
        self._namesakes: dict[tuple[str, bool], dict[str, str]] = {}
        """For a top-level name and whether it is a type's, its symbol in each namespace."""
        super().walk(root)

    # Namespaces.

    def on_namespace_definition(self, node: Node) -> int:
        outer = self.namespace, self.scope, self._is_anonymous
        written = self.text(node.child_by_field_name("name"))
        self._is_anonymous = self._is_anonymous or not written
        # What an inline namespace holds is also in the one around it.
        is_inline = self.prepared.text.startswith(b"inline", node.start_byte)
        for name in () if is_inline else re.findall(r"\w+", written):
            self._qualifier_kinds.namespaces.add(name)
            self.namespace += f"{name}::"
            self.shares.add(name_share(self.namespace, ""))
            self.scope = self.enclose(self.add((NAMESPACE, self.namespace)), self.scope)
        if body := node.child_by_field_name("body"):
            self.visit_in_turn(body)
        self.namespace, self.scope, self._is_anonymous = outer
        return UNKNOWN

    def linkage(self, node: Node) -> int:
        return super().linkage(node) | (f.PRIVATE if self._is_anonymous else 0)

    def on_using_declaration(self, node: Node) -> int:
        written = node.named_children[-1] if node.named_child_count else None
        name = self.simple_name(written)
        if any(word.type == "namespace" for word in node.children):
            self._qualifier_kinds.namespaces.update(re.findall(r"\w+", self.text(written)))
            used = self.named(written, f.TYPE_NAME)
            if self.is_header and not self.in_function:
                self.publish(Declaration(self.namespace, f.WILDCARD, f.ALIAS, value=used))
            self.scope = self.enclose(used, self.scope)
        elif self.record is None:
            self._alias(name, self.named(written, f.NAME))
        return UNKNOWN

    def on_namespace_alias_definition(self, node: Node) -> int:
        name, _, written = self.text(node).removeprefix("namespace").partition("=")
        first, *rest = (part.strip(" \t\n;") for part in written.split("::"))
        target = self.name(first, f.TYPE_NAME) if first else self.add((NAMESPACE, GLOBAL))
        for part in rest:
            target = self.member(target, part, f.TYPE_MEMBER)
        self._alias(name.strip(), target)
        return UNKNOWN

    def _alias(self, name: str, target: int) -> None:
        if self.in_function:
            space = self.fresh_space(self.owner)
            self.declare(Declaration(space, name, f.ALIAS, value=target))
            self.scope = self.enclose(self.space(space), self.scope)
        else:
            self.publish(Declaration(self.namespace, name, f.ALIAS, value=target))

    def define_at(
        self,
        text: str,
        type: str,
        parent: str,
        node: Node,
        name: Node,
        kind: str = "",
        *,
        unrelated: bool = False,
    ) -> str:
        """Ids leave namespaces out, so a namesake in another one is told apart."""
        if parent or unrelated:
            return super().define_at(text, type, parent, node, name, kind, unrelated=unrelated)
        by_namespace = self._namesakes.setdefault((text, type == "class"), {})
        own = by_namespace.get(self.namespace)
        follows_specialization = type == "class" and text in self.symbols
        unrelated = own is None and (bool(by_namespace) or follows_specialization)
        symbol = super().define_at(own or text, type, "", node, name, kind, unrelated=unrelated)
        self.symbols[symbol].name = text
        return by_namespace.setdefault(self.namespace, symbol)

    def _define_qualified(
        self, text: str, type: str, qualifiers: list[str], node: Node, name: Node, kind: str = ""
    ) -> str:
        """Define `a::B::text` under `B`, as if it stood in namespace `a`."""
        outer = self.namespace
        count = self._qualifier_kinds.count_namespaces(qualifiers, outer)
        self.namespace = _space_in(outer, qualifiers[:count])
        if classes := qualifiers[count:]:
            classes[0] = self._namesakes.get((classes[0], True), {}).get(self.namespace, classes[0])
            type = "method" if type == "function" else type
        is_specialization = type == "class" and self.text(name).endswith(">")
        symbol = self.define_at(
            text, type, ".".join(classes), node, name, kind, unrelated=is_specialization
        )
        self.namespace = outer
        return symbol

    # Templates.

    def on_template_declaration(self, node: Node) -> int:
        mark, outer = self.locals.mark(), self._template
        listed = node.child_by_field_name("parameters")
        declarer = self.fresh_space(f"{self.path}:{self.owner}<>")
        variables = []
        for parameter in listed.named_children if listed else ():
            name = parameter.child_by_field_name("name") or first_child(parameter)
            name = parameter.child_by_field_name("declarator") or name
            variables.append(self.type_variable(self.text(name), declarer))
            self.locals.declare(f"type {self.text(name)}", variables[-1])
            self.locals.declare(self.text(name), UNKNOWN)
        self._template = tuple(variables)
        for declared in node.named_children[1:]:
            self.visit(declared)
        self._template = outer
        self.locals.undo(mark)
        return UNKNOWN

    def _take_template(self) -> tuple[int, ...]:
        taken, self._template = self._template, ()
        return taken

    on_template_instantiation = on_concept_definition = CppExpressionWalker.skip

    # Functions.

    def declarator(self, node: Node | None, value: int) -> Declarator:
        declared = super().declarator(node, value)
        name = declared.name
        while name is not None and name.type == "qualified_identifier":
            name = name.child_by_field_name("name")
        if name is not None and name.type == "operator_cast":
            rest = super().declarator(name.child_by_field_name("declarator"), UNKNOWN)
            return declared._replace(function=rest.function)
        return declared

    def function(self, node: Node, name: Node) -> None:
        text, qualifiers = self.simple_name(name), _qualifiers(name)
        function = Declaration(self.namespace, text, f.FUNCTION, flags=OVERLOADABLE, meanings=VALUE)
        outer, mark = self.scope, self.locals.mark()
        if self.record is not None:
            self._member(node, name, function)
        elif qualifiers:
            self._out_of_line(node, name, function, qualifiers)
        else:
            function.symbol = self.define_at(text, "function", "", node, name)
            function.flags |= self.linkage(node)
            self.publish(function)
        self.returned = UNKNOWN
        self.function_body(node, function)
        if self.is_deduced(node):
            function.value = function.value or self.returned
        if self.record is None and (qualifiers or not self.is_header):
            function.required = 0  # Default arguments stand in the prototype.
        if self.record is None and qualifiers:
            self._publish_in_namespace(function, text, qualifiers)
        self.scope = outer
        self.locals.undo(mark)

    def _member(self, node: Node, name: Node, method: Declaration) -> None:
        assert self.record is not None
        owner, has_body = self.record.symbol, node.child_by_field_name("body") is not None
        if owner and (has_body or _IS_PURE(self.prepared.text, *node.byte_range)):
            method.symbol = self.define_at(method.name, "method", owner, node, name)
        if names.member_key(self.record.body, "") == f"{method.name}::":
            method.name = names.CONSTRUCTOR
        method.space = self.record.body
        method.flags = names.VIRTUAL if self.has_word(node, b"virtual") else 0
        self.declare(method)

    def _out_of_line(
        self, node: Node, name: Node, function: Declaration, qualifiers: list[Node]
    ) -> None:
        texts = [self.simple_name(qualifier) for qualifier in qualifiers]
        owner = self._enter(qualifiers)
        function.symbol = self._define_qualified(function.name, "function", texts, node, name)
        member = names.CONSTRUCTOR if function.name == texts[-1] else function.name
        function.space, function.name = names.OUT_OF_LINE, names.member_key(texts[-1], member)
        function.bases = (owner,)
        self.locals.declare("this", self.pointer_to(owner))
        self.declare(function)

    def _publish_in_namespace(self, member: Declaration, name: str, qualifiers: list[Node]) -> None:
        """Only other files prove whether `a` is a class, so `a::f` is offered in both ways."""
        texts = [self.simple_name(qualifier) for qualifier in qualifiers]
        space = _space_in(self.namespace, texts)
        self.publish(replace(member, space=space, name=name, bases=()))

    def _enter(self, qualifiers: list[Node]) -> int:
        """Put each qualifier's members in scope, and return an instance of the last."""
        scope, named, first_use = self.scope, None, len(self.uses)
        for qualifier in qualifiers:
            named = self.named(qualifier, f.TYPE_NAME, named)
            scope = self.enclose(self.first(self.instance(named), named), scope)
        del self.uses[first_use:]
        self.scope = scope
        return self.instance(named or UNKNOWN)

    def signature(self, node: Node, function: Declaration) -> None:
        function.type_parameters = self._take_template()
        base = self.visit(node.child_by_field_name("type"))
        declared = self.declarator(node.child_by_field_name("declarator"), base)
        if declared.function is None:
            return
        parameters = self.parameters(declared.function)
        for name, value, parameter in parameters:
            self.locals.declare(name, value)
            self.visit(parameter.child_by_field_name("default_value"))
        function.parameters = tuple([value for _, value, _ in parameters])
        function.required = sum(one.type == "parameter_declaration" for _, _, one in parameters)
        function.value = self.trailing_result(declared.function) or declared.value
        if "..." in self.text(declared.function.child_by_field_name("parameters")):
            function.flags |= f.VARIADIC
        if function.space != self.namespace:
            # A method's parameters have no names to call them by, so the field holds their types.
            spelled = [self._spelled(name, parameter) for name, _, parameter in parameters]
            function.parameter_names = tuple(spelled)
            for word in declared.function.named_children[2:]:
                function.flags |= _METHOD_FLAGS.get(self.text(word), 0)

    def _spelled(self, name: str, parameter: Node) -> str:
        declarator = parameter.child_by_field_name("declarator")
        split = declarator.start_byte if declarator else parameter.end_byte
        text = self.prepared.text
        specifiers = text[parameter.start_byte : split].partition(b"=")[0]
        marks = text[split : (declarator or parameter).end_byte]
        return spelling(specifiers.decode(errors="replace"), marks.decode(errors="replace"), name)

    def function_parts(self, node: Node) -> None:
        for part in node.named_children:
            if part.type in ("field_initializer_list", "try_statement"):
                self.visit_children(part)
        super().function_parts(node)

    def macro_function(self, node: Node, written: str) -> None:
        """The body of a test with a fixture is a method of a class derived from that."""
        outer, mark = self.scope, self.locals.mark()
        if fixture := _FIXTURE(written):
            itself = self.instance(self.name(fixture[1] or fixture[2], f.TYPE_NAME))
            self.scope = self.enclose(itself, self.scope)
            self.locals.declare("this", self.pointer_to(itself))
        super().macro_function(node, written)
        self.scope = outer
        self.locals.undo(mark)

    def prototype(self, node: Node, declared: Declarator) -> None:
        if self.record is None or declared.name is None:
            super().prototype(node, declared)
            return
        method = Declaration("", self.simple_name(declared.name), f.FUNCTION, meanings=VALUE)
        self._member(node, declared.name, method)
        mark, outer, first_use = self.locals.mark(), self.owner, len(self.uses)
        self.owner = method.symbol or outer
        self.signature(node, method)
        if not method.symbol:
            del self.uses[first_use:]
        self.owner = outer
        self.locals.undo(mark)

    def on_friend_declaration(self, node: Node) -> int:
        outer, self.record = self.record, None
        for friend in node.named_children:
            if friend.type == "function_definition":
                self.visit(friend)
        self.record = outer
        return UNKNOWN

    # Variables.

    def variable(self, node: Node, declarator: Node, name: Node, declared: Declarator) -> None:
        if name.type != "qualified_identifier":
            super().variable(node, declarator, name, declared)
            return
        outer = self.scope
        self._enter(_qualifiers(name))
        self.given_value(node, declarator, declared)
        self.scope = outer

    def field(self, node: Node, name: Node, field: Declaration, is_callable: bool) -> None:
        """Every member is a node, and hides a name outside its class even if it has no type."""
        assert self.record is not None
        field.space = self.record.body
        if self.record.symbol:
            field.symbol = self.define_at(field.name, "variable", self.record.symbol, node, name)
        self.declare(field)

    # Types.

    def on_alias_declaration(self, node: Node) -> int:
        value = self.visit(node.child_by_field_name("type"))
        if name := node.child_by_field_name("name"):
            self.type_alias(node, name, value)
        return UNKNOWN

    def place_type(self, declaration: Declaration, node: Node, name: Node, kind: str) -> None:
        declaration.type_parameters = self._take_template()
        text = declaration.name = self.simple_name(name)
        qualifiers = [self.simple_name(qualifier) for qualifier in _qualifiers(name)]
        is_specialization = self.text(name).endswith(">")
        if self.record is not None:
            declaration.space = self.record.body
            if parent := self.record.symbol:
                declaration.symbol = self.define_at(
                    text, "class", parent, node, name, kind, unrelated=is_specialization
                )
        elif qualifiers or is_specialization:
            declaration.symbol = self._define_qualified(text, "class", qualifiers, node, name, kind)
            declaration.space = self.fresh_space("<nested>")
        else:
            super().place_type(declaration, node, name, kind)
            return
        if is_specialization:
            # It has members of its own, and no name leads to it.
            declaration.space = self.fresh_space("<specialization>")
        elif self.record is None:
            itself = self.declared(declaration, f.TYPE_MEMBER)
            key = names.member_key(qualifiers[-1], text)
            self.declare(Declaration(names.OUT_OF_LINE, key, f.ALIAS, value=itself))
        self.declare(declaration)

    def record_type(self, node: Node, name: Node | None, whole: Node) -> int:
        is_ahead = node.child_by_field_name("body") is None and self.ends_declaration(node)
        if not is_ahead:
            return super().record_type(node, name, whole)
        if self.record is not None and name is not None:
            text = self.simple_name(name)
            key = names.member_key(self.record.body, text)
            elsewhere = self.member(self.space(names.OUT_OF_LINE), key, f.TYPE_MEMBER)
            self.declare(Declaration(self.record.body, text, f.ALIAS, value=elsewhere))
        return UNKNOWN

    on_class_specifier = CppExpressionWalker.on_struct_specifier

    def record_body(self, node: Node, body: Node, itself: int) -> None:
        record, name = self.record, node.child_by_field_name("name")
        assert record is not None
        if name is not None:
            self._enter(_qualifiers(name))
        for part in node.named_children:
            if part.type == "base_class_clause":
                record.bases = tuple(filter(None, self.visit_each(part)))
        if record.type_parameters:
            itself = self.instance(self.declared(record, f.TYPE_MEMBER), *record.type_parameters)
        mark = self.locals.mark()
        self.locals.declare("this", self.pointer_to(itself))
        self.scope = self.enclose(itself, self.scope)
        super().record_body(node, body, itself)
        self.locals.undo(mark)


def _space_in(outer: str, namespaces: list[str]) -> str:
    return outer + "".join(f"{name}::" for name in namespaces)


def _qualifiers(name: Node | None) -> list[Node]:
    found = []
    while name is not None and name.type == "qualified_identifier":
        found.append(name.child_by_field_name("scope"))
        name = name.child_by_field_name("name")
    return [qualifier for qualifier in found if qualifier is not None]
