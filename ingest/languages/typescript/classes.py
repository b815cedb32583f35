"""Classes, interfaces, enums, type aliases and object types to facts."""

from msgspec.structs import replace
from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.typescript import jsdoc
from ingest.languages.typescript.expressions import unwrapped
from ingest.languages.typescript.functions import FunctionWalker
from ingest.languages.typescript.scopes import TYPE_PREFIX, Binding, Place, joined
from ingest.languages.typescript.variables import DEFINITIONS
from ingest.languages.typescript.vocabulary import (
    BY_NAME,
    BY_NUMBER,
    CALL_MEMBER,
    CONSTRUCTED,
    LITERAL,
    MIXIN,
    SPREAD,
    VALUE,
)
from ingest.walker import line_of

_METHODS = frozenset({"method_definition", "method_signature", "abstract_method_signature"})
_FIELDS = frozenset({"public_field_definition", "field_definition", "property_signature"})
_SIGNATURES = frozenset({"call_signature", "construct_signature"})
_MODIFIER_FLAGS = {b"static": f.STATIC, b"private": f.PRIVATE, b"abstract": f.ABSTRACT}


class ClassWalker(FunctionWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.annotated_fields: dict[tuple[str, str], bool] = {}
        """For each field that a class body declares, whether it has an annotation."""

    # Classes and interfaces.

    def on_class_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if name is None:
            return self.on_class(node)
        self._class(node, self.binding(node, name, "class"), "class")
        return UNKNOWN

    on_abstract_class_declaration = on_class_declaration

    def on_class(self, node: Node) -> int:
        binding = self.bindings.pop(node.id, None)
        name = node.child_by_field_name("name")
        if binding is None and name is not None:
            binding = self.binding_of_expression(node, name)
        elif binding is None:
            binding = Binding(self.new_space(), "class", node, node, self.prefix)
        mark = self.locals.mark()
        value = self.slot(binding.space, binding.name)
        if name is not None:
            self.named_locals.add(value)
            self.declare_local(self.text(name), value)
            self.locals.declare(TYPE_PREFIX + self.text(name), value)
        self._class(node, replace(binding, type="class"), "class")
        self.locals.undo(mark)
        return value

    def on_interface_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name") or node
        self._class(node, self.binding(node, name, "class"), "interface")
        return UNKNOWN

    def _class(self, node: Node, binding: Binding, kind: str) -> None:
        space, name = binding.space, binding.name
        body = node.child_by_field_name("value" if kind == "type" else "body")
        tags = self.tags_before(binding.outer or binding.whole)
        symbol = self.define_bound(binding, body, kind)
        declaration = Declaration(space, name, f.CLASS, symbol, UNKNOWN, binding.flags)
        declaration.body = joined(space, name)
        if kind != "class":
            declaration.flags, declaration.meanings = f.INTERFACE, f.AS_TYPE
        self.declare(declaration)
        mark = self.locals.mark()
        names = self.owner, self.prefix, self.label, self.adopter
        types = self.this, self.this_type, self.base, self.generics
        self.owner = self.prefix = symbol
        self.label = self.adopter = ""
        written = node.children_by_field_name("decorator")
        if binding.outer is not None and kind == "class":
            written = binding.outer.children_by_field_name("decorator") + written
        declaration.decorators = tuple(filter(None, map(self.on_decorator, written)))
        variables = self.type_parameters(node, symbol) + jsdoc.declare_templates(self, tags, symbol)
        declaration.type_parameters = variables
        self.generics += variables
        named = self.declared(declaration, f.TYPE_MEMBER)
        self.this_type = self.self_type(self.instance(named, *variables))
        self.base = UNKNOWN
        declaration.bases = tuple(filter(None, self._bases(node, declaration, tags)))
        if body is not None:
            self._members(body, declaration.body, kind == "class")
        self.owner, self.prefix, self.label, self.adopter = names
        self.this, self.this_type, self.base, self.generics = types
        self.locals.undo(mark)

    def _bases(self, node: Node, declaration: Declaration, tags: list[jsdoc.Tag]) -> list[int]:
        bases = []
        for child in node.named_children:
            if child.type == "extends_type_clause":
                bases += self._base_types(child)
            elif child.type == "class_heritage":
                for clause in child.named_children if self.typed else [child]:
                    if clause.type == "implements_clause":
                        bases += self._base_types(clause)
                    elif not clause.is_extra:
                        bases.append(self._superclass(clause, declaration))
        for tag in tags:
            if tag.kind == "implements":
                bases.append(jsdoc.type_of(self, tag))
            elif tag.kind == "extends" and bases:
                bases[0] = self.first(jsdoc.type_of(self, tag), bases[0])
        return bases

    def _base_types(self, clause: Node) -> list[int]:
        """With no `references` edge to them, since `inherits` says more."""
        count = len(self.uses)
        bases = self.visit_each(clause)
        named = [self.expressions[base][2:3] for base in bases]
        self.uses[count:] = [use for use in self.uses[count:] if (use[2],) not in named]
        return bases

    def _superclass(self, clause: Node, declaration: Declaration) -> int:
        parts = [part for part in clause.named_children if not part.is_extra]
        if not parts:
            return UNKNOWN
        self.base = self.callee(parts[0])[0]
        arguments = self.visit_each(parts[1]) if len(parts) > 1 else []
        if self.in_function and self.locals.get(self.text(parts[0])) == self.base:
            is_parameter = self.base not in self.named_locals
            declaration.flags |= MIXIN if is_parameter else 0
        if not self.base:
            return UNKNOWN
        constructed = self.add((CONSTRUCTED, "", self.base))
        if not arguments:
            return constructed
        return self.first(self.instance(self.base, *arguments), constructed)

    def _members(self, body: Node, space: str, is_class: bool) -> None:
        instance = self.this_type
        static = self.add((f.CLASS_OF, "", instance))
        self.places[instance] = Place(space, self.prefix, instance)
        self.places[static] = Place(space, self.prefix, static, f.STATIC)
        decorators: list[Node] = []
        for member in body.named_children:
            kind = member.type
            if kind == "decorator":
                decorators.append(member)
            elif kind in _METHODS or kind in _FIELDS:
                self._member(member, space, decorators, instance, static)
                decorators = []
            elif kind in _SIGNATURES:
                self._call_signature(member, space)
            elif kind == "index_signature":
                key, type = self._index_signature(member)
                self.declare_variable(space, key, type, "", f.DECLARED)
            else:
                self.this = static if is_class else UNKNOWN
                self.visit(member)

    def _member(
        self, node: Node, space: str, decorators: list[Node], instance: int, static: int
    ) -> None:
        name_node = node.child_by_field_name("name") or node.child_by_field_name("property")
        name = self.key_of(name_node)
        if name_node is None or not name:
            self.visit_unnamed(node, name_node, instance)
            return
        if name[0] == "[":
            self.visit(name_node)
        flags, words = 0, []
        if name_node.start_byte > node.start_byte:
            own = node.children_by_field_name("decorator")
            start = own[-1].end_byte if own else node.start_byte
            words = self.source[start : name_node.start_byte].split()
            flags = sum({_MODIFIER_FLAGS.get(word, 0) for word in words})
            decorators = decorators + own
        flags |= f.PRIVATE if name[0] == "#" else 0
        this = static if flags & f.STATIC else instance
        first = decorators[0] if decorators and decorators[0].start_byte < node.start_byte else None
        binding = Binding(space, name, name_node, node, self.prefix, "method", flags, this)
        if node.type in _METHODS:
            self.define_method(node, binding, words, decorators, UNKNOWN, first)
            return
        self.this = this
        annotation, written = node.child_by_field_name("type"), node.child_by_field_name("value")
        count = len(self.declarations)
        if written is not None and unwrapped(written).type in DEFINITIONS:
            self.visit_definition(written, binding, annotation)
            declaration = next(d for d in self.declarations[count:] if d.space == space)
        else:
            binding = replace(binding, type="variable")
            declaration = self.define_variable(binding, annotation, written, b"readonly" in words)
            self.annotated_fields[space, name] = annotation is not None
        declaration.decorators = tuple(filter(None, map(self.on_decorator, decorators)))

    def visit_unnamed(self, node: Node, key: Node | None, this: int) -> None:
        self.visit(key)
        if node.type in _METHODS:
            self.read_function(node, Declaration("", "", f.FUNCTION), UNKNOWN, this, [])
        else:
            self.visit(node.child_by_field_name("type"))
            self.visit(node.child_by_field_name("value"))

    def define_method(
        self,
        node: Node,
        binding: Binding,
        words: list[bytes],
        decorators: list[Node],
        expected: int,
        first_decorator: Node | None = None,
    ) -> None:
        declaration = self.define_function(node, binding, expected, tuple(decorators))
        if first_decorator is not None:
            symbol = self.symbols[declaration.symbol]
            symbol.start_line = min(symbol.start_line, line_of(first_decorator))
            symbol.doc = symbol.doc or self.doc_before(first_decorator)
        if b"get" in words or b"set" in words:
            declaration.kind = f.VARIABLE
            if b"set" in words:
                declaration.value = UNKNOWN
            elif tags := self.tags_before(node):
                documented = jsdoc.find_type(self, tags, "type")
                declaration.value = self.first(documented, declaration.value)

    def _call_signature(self, node: Node, space: str) -> None:
        declaration = Declaration(space, CALL_MEMBER, f.FUNCTION, meanings=VALUE)
        self.read_signature(node, self.declare(declaration))

    def _index_signature(self, node: Node) -> tuple[str, int]:
        mark = self.locals.mark()
        clause = node.named_children[0] if node.named_child_count else node
        source = UNKNOWN
        if clause.type == "mapped_type_clause":
            keys = clause.child_by_field_name("type")
            if keys is not None and keys.type == "index_type_query":
                source = self.visit_last(keys)
            else:
                self.visit(keys)
            name = self.text(clause.child_by_field_name("name"))
            self.locals.declare(TYPE_PREFIX + name, UNKNOWN)
        type = self.visit(node.child_by_field_name("type"))
        self.locals.undo(mark)
        if source and type == self.indexed(source):
            return SPREAD, source
        is_number = self.text(node.child_by_field_name("index_type")) == "number"
        return BY_NUMBER if is_number else BY_NAME, type

    # Other types.

    def on_type_alias_declaration(self, node: Node) -> int:
        binding = self.binding(node, node.child_by_field_name("name") or node, "class")
        written = node.child_by_field_name("value")
        if written is not None and written.type == "object_type" and not self._is_mapped(written):
            self._class(node, binding, "type")
            return UNKNOWN
        symbol = self.define_bound(binding, written if self.is_long(written) else None, "type")
        declaration = Declaration(
            binding.space, binding.name, f.TYPE_ALIAS, symbol, meanings=f.AS_TYPE
        )
        mark, outer = self.locals.mark(), (self.owner, self.prefix)
        self.owner = self.prefix = symbol
        declaration.type_parameters = self.type_parameters(node, symbol)
        declaration.value = self.visit(written)
        self.owner, self.prefix = outer
        self.locals.undo(mark)
        self.declare(declaration)
        return UNKNOWN

    def _is_mapped(self, object_type: Node) -> bool:
        members = object_type.named_children
        return any(
            m.type == "index_signature" and not m.child_by_field_name("name") for m in members
        )

    def on_object_type(self, node: Node) -> int:
        members: list[tuple[str, int]] = []
        space, is_callable, count = "", False, len(self.mentioned)
        for member in node.named_children:
            kind = member.type
            name_node = member.child_by_field_name("name")
            if kind == "property_signature":
                members.append(
                    (self.key_of(name_node), self.visit(member.child_by_field_name("type")))
                )
            elif kind == "index_signature":
                members.append(self._index_signature(member))
            elif kind in _SIGNATURES:
                space, is_callable = space or self.new_space(), True
                self._call_signature(member, space)
            elif kind == "method_signature" and name_node and (name := self.key_of(name_node)):
                space = space or self.new_space()
                binding = Binding(space, name, name_node, member, self.prefix, "method")
                words = self.source[member.start_byte : name_node.start_byte].split()
                self.define_method(member, binding, words, [], UNKNOWN)
                members.append((name, self.slot(space, name)))
            else:
                self.visit(member)
        if len(members) == 1 and members[0][0] == SPREAD:
            return members[0][1]
        variables = tuple(filter(None, dict.fromkeys(self.mentioned[count:])))
        record = self.record(members, variables) if members else UNKNOWN
        return self.intersection((self.slot(space, CALL_MEMBER), record)) if is_callable else record

    def on_enum_declaration(self, node: Node) -> int:
        binding = self.binding(node, node.child_by_field_name("name") or node, "class")
        body = node.child_by_field_name("body")
        symbol = self.define_bound(binding, body, "enum")
        space = joined(binding.space, binding.name)
        self.declare(Declaration(binding.space, binding.name, f.CLASS, symbol, body=space))
        outer, self.owner = self.owner, symbol
        for member in body.named_children if body else ():
            if member.is_extra:
                self.visit(member)
                continue
            name_node = member.child_by_field_name("name") or member
            name = self.key_of(name_node)
            own = self.define_bound(Binding(space, name, name_node, member, symbol, "variable"))
            self.visit(member.child_by_field_name("value"))
            tag = self.add((LITERAL, f"{symbol}.{name}"))
            self.declare_variable(space, name, tag, own, f.STATIC)
            self.declare(Declaration(space, name, f.TYPE_ALIAS, own, tag, f.STATIC, f.AS_TYPE))
        self.owner = outer
        return UNKNOWN
