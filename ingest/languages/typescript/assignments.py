"""Assignments to facts: JavaScript defines fields, methods, bases and exports with them."""

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.typescript.expressions import unwrapped
from ingest.languages.typescript.objects import ObjectWalker
from ingest.languages.typescript.scopes import TARGET_PREFIX, Binding, Place, joined
from ingest.languages.typescript.variables import DEFINITIONS
from ingest.languages.typescript.vocabulary import (
    ASSIGNED,
    CONSTRUCTOR,
    DEFAULT,
    EXPORTS,
    EXTENSIONS,
    OBJECT,
    TYPE_OF,
    VALUE,
    WHOLE_MODULE,
)
from ingest.walker import line_of

Holder = tuple[str, str]
"""The space and name of a declaration that assignments add to."""

_COLLECTIONS = ("Map", "WeakMap", "Set")
_EXPORTED_AS_ALIAS = (
    "identifier",
    "member_expression",
    "assignment_expression",
    "unary_expression",
)
_KEEPING_OPERATORS = ("||=", "??=", "&&=")


class AssignmentWalker(ObjectWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._extended: dict[Holder, bool] = {}
        """Whether each is used as a constructor."""
        self._inherited: dict[Holder, list[int]] = {}
        self._empty_collections: dict[Holder, str] = {}
        self._assigned_objects: set[Holder] = set()
        self._assigned_fields: list[Declaration] = []

    # Places.

    def note_variable(self, space: str, name: str, value: int) -> None:
        """`var proto = Shape.prototype` is another way to that prototype; likewise for exports."""
        if kind := self._empty_kind(value):
            self._empty_collections[space, name] = kind
        if not space and (self._prototype_holder(value) or self._is_exports(value)):
            place = self._place_of(value)
            if place is not None:
                self.places[self.name(name)] = place

    def _holder(self, value: int) -> Holder | None:
        operator, name, *operands = self.expressions[value]
        if operator == f.NAME:
            return "", name
        if operator == f.MEMBER and self.expressions[operands[0]][0] == f.SPACE:
            return self.expressions[operands[0]][1], name
        if operator == f.MEMBER and operands[0] and (outer := self._holder(operands[0])):
            key = (joined(*outer), name)
            return key if key in self.symbol_of or key in self._assigned_objects else None
        if operator == f.MEMBER and self._is_exports(operands[0]):
            return EXPORTS, name
        return None

    def _prototype_holder(self, value: int) -> Holder | None:
        expression = self.expressions[value]
        return self._holder(expression[2]) if expression[0] == f.INSTANCE else None

    def _is_exports(self, value: int) -> bool:
        expression = self.expressions[value]
        return expression[1] == WHOLE_MODULE and value == self.own_exports()

    def _place_of(self, receiver: int) -> Place | None:
        if place := self.places.get(receiver):
            return place
        if self._is_exports(receiver):
            return Place(EXPORTS, "", receiver)
        holder = self._prototype_holder(receiver)
        is_prototype = holder is not None
        holder = holder or self._holder(receiver)
        if holder is None:
            return None
        self._extended[holder] = self._extended.get(holder, False) or is_prototype
        space, name = holder
        is_local = "<" in space
        parent = self.symbol_of.get(holder) or joined(self.prefix if is_local else space, name)
        if is_prototype:
            this = self.self_type(receiver)
            place = self.places[this] = Place(joined(*holder), parent, this)
            return place
        return Place(joined(*holder), parent, receiver, f.STATIC)

    def _local_place(self, subject: Node, receiver: int) -> Place:
        """A place for the properties of a local object, which from now on has them."""
        name = self.text(subject) if subject.type == "identifier" else ""
        space = self.new_space()
        place = Place(space, joined(self.prefix, name), receiver)
        if name and self.expressions[receiver][0] in (OBJECT, f.CALL):
            extended = self.intersection((receiver, self.space(space)))
            place = self.places[extended] = Place(space, place.parent, extended)
            self.locals.assign(name, extended)
        return place

    # Assignments.

    def on_assignment_expression(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None:
            return self.visit_children(node)
        left = unwrapped(left)
        kind = left.type
        if kind == "identifier":
            return self._assign_name(node, left, right)
        if kind == "member_expression":
            return self._assign_property(node, left, self.text(left.named_children[-1]), right)
        if kind == "subscript_expression":
            return self._assign_item(node, left, right)
        value = self.visit(right)
        self.destructure(left, value, self.assign_to)
        return value

    def _assign_item(self, node: Node, left: Node, right: Node) -> int:
        subject, index = left.named_children[0], left.named_children[-1]
        if index.type == "string":
            return self._assign_property(node, left, self.key_of(index), right)
        self.visit(index)
        is_own = subject.type == "this" or self.source.endswith(b".prototype", 0, subject.end_byte)
        if is_own and (name := self.computed_name(index)):
            return self._assign_property(node, left, name, right)
        receiver = self.visit(subject)
        if right.type == "function_expression":
            self.given_this[right.id] = receiver
        value = self.visit_expecting(right, self.indexed(receiver) if self.typed else UNKNOWN)
        self.grow(subject, receiver, [value])
        return value

    def grow(self, subject: Node, collection: int, items: list[int]) -> None:
        """A collection that starts empty takes the type of what is put in it."""
        if not collection or not any(items):
            return
        operator, name, *operands = self.expressions[collection]
        place = self.places.get(operands[0]) if operator == f.MEMBER else None
        holder = (place.space, name) if place else ("", name) if operator == f.NAME else None
        kind = self._empty_collections.get(holder) if holder else self._empty_kind(collection)
        if not kind:
            return
        item = self.add((TYPE_OF, "", self.union(items)))
        grown = self.library_instance(kind, *([UNKNOWN, item] if "Map" in kind else [item]))
        if holder:
            self.declare_variable(*holder, grown, "", (place.flags if place else 0) | f.FIELD)
        elif subject.type == "identifier":
            self.locals.assign(self.text(subject), grown)

    def _empty_kind(self, value: int) -> str:
        operator, name, *operands = self.expressions[value]
        if operator == f.CALL and len(operands) == 1 and name in _COLLECTIONS:
            return str(name)
        return "Array" if operator == f.COLLECTION and not operands else ""

    def on_augmented_assignment_expression(self, node: Node) -> int:
        operator = node.child_by_field_name("operator")
        if operator is None or operator.type not in _KEEPING_OPERATORS:
            return self.visit_children(node)
        left = node.named_children[0]
        earlier = self.visit(left)
        value = self.union((earlier, self.visit_expecting(node.named_children[-1], earlier)))
        self.assign_to(left, value)
        return value

    def assign_to(self, target: Node, value: int) -> None:
        kind = target.type
        if kind == "identifier" or kind == "shorthand_property_identifier_pattern":
            self._set_name(target, value)
        elif kind != "member_expression":
            self.visit(target)
        elif self.text(target) == "module.exports":
            self.declare_alias(EXPORTS, WHOLE_MODULE, value)
        else:
            children = target.named_children
            receiver = self.visit(children[0])
            self._set_property(receiver, target, self.text(children[-1]), value, UNKNOWN)

    def _assign_name(self, node: Node, left: Node, right: Node) -> int:
        name = self.text(left)
        held, target = self.locals.get(name), self.locals.get(TARGET_PREFIX + name, UNKNOWN)
        if unwrapped(right).type not in DEFINITIONS or (held is None and name == "exports"):
            value = self.visit_expecting(right, target)
            self._set_name(left, value)
            return value
        holder = self._holder(target) if target in self.slots else None
        space = "" if held is None else holder[0] if holder else self.new_space()
        parent = self.prefix if held is not None else ""
        self.bindings[right.id] = Binding(space, name, left, node, parent)
        value = self.visit_expecting(right, UNKNOWN if holder else target)
        if held is not None:
            self.named_locals.add(value)
            self.locals.assign(name, value)
        return value

    def _set_name(self, left: Node, value: int) -> None:
        name = self.text(left)
        held, target = self.locals.get(name), self.locals.get(TARGET_PREFIX + name, UNKNOWN)
        if held is None:
            if ("", name) in self.symbol_of:
                self.use(f.REFERENCES, self.name(name), line_of(left))
                self.declare_variable("", name, value, "", f.FIELD if self.in_function else 0)
            return
        if target in self.slots:
            if value and (holder := self._holder(target)):
                self.declare_variable(*holder, value, "", f.FIELD)
        elif target:
            value = self.add((ASSIGNED, "", target, value))
        elif self.typed and held:
            # In TypeScript a variable keeps the type that it started with.
            value = self.first(value, self.add((TYPE_OF, "", self.without_narrowing(held))))
        self.locals.assign(name, value)

    def _assign_property(self, node: Node, left: Node, name: str, right: Node) -> int:
        subject = left.named_children[0]
        if name == "exports" and self.text(subject) == "module":
            return self.export_value(WHOLE_MODULE, node, right)
        receiver = self.visit(subject)
        if name == "prototype":
            return self._assign_prototype(receiver, right)
        kind = unwrapped(right).type
        if kind in DEFINITIONS and name:
            return self._define_property(node, left, receiver, name, right)
        if kind not in _EXPORTED_AS_ALIAS and self._is_exports(receiver):
            binding = Binding(EXPORTS, name, left.named_children[-1], node, "", "variable")
            self.define_variable(binding, None, right, constant=False)
            return self.slot(EXPORTS, name)
        type = self.documented_type(node)
        is_path = not self.in_function and left.type == "member_expression" and self._is_path(left)
        outer = self.label
        self.label = self.text(left).replace(".prototype", "") if is_path else name
        expected = self.member(receiver, name) if self.typed and kind == "object" else type
        value = self.visit_expecting(right, expected)
        self.label = outer
        self._set_property(receiver, left, name, value, type)
        return value

    def _define_property(
        self, node: Node, left: Node, receiver: int, name: str, right: Node
    ) -> int:
        """An assigned function or class."""
        subject, key = left.named_children[0], left.named_children[-1]
        expected = UNKNOWN
        if self.typed:
            expected = self.use(f.REFERENCES, self.member(receiver, name), line_of(key))
        place = self._place_of(receiver) or self._local_place(subject, receiver)
        is_method = self.expressions[place.this][0] == f.TYPE_VARIABLE or receiver in self.places
        if self.typed and is_method:
            return self.visit_expecting(right, expected)
        if receiver in self.constructors:
            self._extended[self.constructors[receiver]] = True
        role = "method" if is_method and place.space != EXPORTS else "function"
        self.bindings[right.id] = Binding(
            place.space, name, key, node, place.parent, role, place.flags, place.this
        )
        value = self.visit_expecting(right, expected)
        return self.use(f.REFERENCES, value, line_of(key)) if self.in_function else value

    def _set_property(self, receiver: int, left: Node, name: str, value: int, type: int) -> None:
        subject, key = left.named_children[0], left.named_children[-1]
        member = self.use(f.REFERENCES, self.member(receiver, name), line_of(key))
        if self.locals.get(member):
            self.locals.assign(member, member)
        if not receiver or name == "constructor":
            return
        if self._is_exports(receiver):
            if value:
                self.declare_alias(EXPORTS, name, value)
            return
        place = self.places.get(receiver)
        if place is None and value and (not self.in_function or receiver in self.named_locals):
            place = self._place_of(receiver)
        elif place is None and value and self.expressions[receiver][0] == OBJECT:
            place = self._local_place(subject, receiver)
        if place is None:
            return
        if receiver in self.constructors:
            self._extended[self.constructors[receiver]] = True
        is_of_class = self.expressions[place.this][0] in (f.TYPE_VARIABLE, f.CLASS_OF)
        may_change = (self.in_function and is_of_class) or place.this == self.this
        flags = place.flags | (f.FIELD if may_change else 0) | (f.DECLARED if type else 0)
        declaration = Declaration(
            place.space, name, f.VARIABLE, "", self.first(type, value), flags, VALUE
        )
        if not self.typed and (kind := self._empty_kind(declaration.value)):
            self._empty_collections[place.space, name] = kind
        if value and not self.in_function:
            self._assigned_objects.add((place.space, name))
        if self.typed and may_change:
            self._assigned_fields.append(declaration)
        else:
            self.declare(declaration)

    def export_value(self, export: str, statement: Node, written: Node) -> int:
        """`export default ...` and `module.exports = ...`."""
        inner = unwrapped(written)
        if inner.type in DEFINITIONS:
            name_node = inner.child_by_field_name("name")
            name = self.text(name_node) or DEFAULT
            space = self.new_space() if name_node is None or ("", name) in self.symbol_of else ""
            self.bindings[written.id] = Binding(
                space, name, name_node or inner, inner, "", outer=statement
            )
        value = self.visit_expecting(written, self.documented_type(statement))
        self.declare_alias(EXPORTS, export, value)
        return value

    # Prototypes.

    def _assign_prototype(self, constructor: int, right: Node) -> int:
        prototype = self.instance(constructor)
        inner = unwrapped(right)
        literals = [inner]
        if (
            inner.type == "call_expression"
            and self.text(inner.named_children[0]) == "Object.assign"
        ):
            literals = inner.named_children[-1].named_children
        self._give_place(prototype, literals)
        value = self.visit(right)
        if inner.type != "object":
            self._inherit(prototype, value)
        return prototype

    def _give_place(self, receiver: int, literals: list[Node]) -> None:
        """The members of these object literals become those of the receiver."""
        for literal in literals:
            if literal.type == "object" and (place := self._place_of(receiver)):
                self.given_places[literal.id] = place

    def _inherit(self, prototype: int, base: int) -> None:
        if base and (holder := self._prototype_holder(prototype)):
            self._extended[holder] = True
            self._inherited.setdefault(holder, []).append(base)

    def read_prototype_call(self, name: str, arguments: list[Node]) -> None:
        if len(arguments) < 2 or not self._is_path(arguments[0]):
            return
        # The call reads its arguments again.
        count = len(self.uses)
        target = self.visit(arguments[0])
        others = [self.visit(argument) for argument in arguments[1:] if self._is_path(argument)]
        del self.uses[count:]
        if name == "inherits":
            target, others = self.instance(target), [self.instance(other) for other in others]
        elif name == "assign" and (self._prototype_holder(target) or self._is_exports(target)):
            self._give_place(target, arguments[1:])
        for other in others:
            self._inherit(target, other)

    def _is_path(self, node: Node) -> bool:
        while node.type == "member_expression":
            node = node.named_children[0]
        return node.type == "identifier"

    # Once the whole file is read.

    def settle_assignments(self) -> None:
        for field in self._assigned_fields:
            if self.annotated_fields.get((field.space, field.name)) is False:
                self.declare(field)
        missing = dict(self._extended)
        for declaration in list(self.declarations) if missing else ():
            holder = (declaration.space, declaration.name)
            if holder in self._extended and declaration.kind != f.ALIAS:
                missing.pop(holder, None)
                self._extend(declaration, self._extended[holder])
        for holder in missing:
            value = self.instance(self.slot(*holder))
            self.declare(
                Declaration(EXTENSIONS, holder[1], f.EXTENSION, "", value, body=joined(*holder))
            )

    def _extend(self, declaration: Declaration, constructs: bool) -> None:
        holder = (declaration.space, declaration.name)
        body = joined(*holder)
        if declaration.kind == f.VARIABLE and not declaration.flags & f.FIELD:
            parts = (declaration.value, self.space(body))
            declaration.value = self.intersection(parts if self.typed else parts[::-1])
        elif declaration.kind == f.FUNCTION:
            declaration.body = body
            if constructs and self.expressions[declaration.value][0] != OBJECT:
                self._make_class(declaration)
        if declaration.kind == f.CLASS:
            declaration.bases += tuple(self._inherited.get(holder, ()))

    def _make_class(self, function: Declaration) -> None:
        constructor = Declaration(
            function.body, CONSTRUCTOR, f.FUNCTION, function.symbol, meanings=VALUE
        )
        constructor.parameters = function.parameters
        constructor.parameter_names = function.parameter_names
        self.declare(constructor)
        function.kind, function.meanings, function.value = f.CLASS, f.ANY_MEANING, UNKNOWN
        symbol = self.symbols[function.symbol]
        symbol.type = symbol.kind = "class"
