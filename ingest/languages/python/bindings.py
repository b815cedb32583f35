"""Python's assignments and imports to facts."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.python.expressions import ExpressionWalker
from ingest.languages.python.operators import ASSIGNED, STAR
from ingest.locals import Outcome
from ingest.walker import line_of

_PATTERNS = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"})
_DELETED = "<deleted>"
_DELETED_GROUPS = ("expression_list", "tuple", "list", "parenthesized_expression")
_TYPE_DECLARER = re.compile(rb"(?:\w++\.)*+(TypeVar|NewType)\(")
_TYPE_EXPRESSION = re.compile(
    r"(\w+\.)*(_?[A-Z]\w*[a-z]\w*|list|dict|set|tuple|type|str|int)\s*(\[(?!['\"][a-z])|\|)"
)


class BindingWalker(ExpressionWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.fields_space = ""
        """The class to which an assignment to an attribute of the receiver adds."""
        self.annotated: dict[str, int] = {}
        self.globals: set[str] = set()
        self.imports: dict[str, Declaration] = {}
        self._statement: Node | None = None
        self.module_names: dict[str, list[Declaration]] = {}
        self.assigned: set[str] = set()
        """The names that the current function binds, and that are local all through it."""
        self.deleted: set[tuple[str, str]] = set()
        """The space and name of what `del` has removed from the module or a class."""
        self._deleted_space = self.space(_DELETED)  # An operand must come before its uses.
        self.column = 0
        """That of the statements that the module or class body always runs."""

    def settle_closures(self, values: Outcome, start_byte: int = 0) -> None:
        """Fix what some names are to the functions that were defined from a byte on."""
        raise NotImplementedError

    # Binding names.

    def declare_name(self, declaration: Declaration) -> Declaration:
        """In a function or a class body, the name is a local too."""
        if not self.container:
            return self._declare_in_module(declaration)
        self.deleted.discard((self.container, declaration.name))
        value = self.declared(declaration)
        self.named_locals.add(value)
        self.assign_local(declaration.name, value)
        return self.declare(declaration)

    def _declare_in_module(self, declaration: Declaration) -> Declaration:
        name = declaration.name
        self.module_names.setdefault(name, []).append(declaration)
        if ("", name) in self.deleted:
            self.deleted.remove(("", name))
            self.locals.assign(name, self.module_name(name))
        return self.declare(declaration)

    def assign_local(self, name: str, value: int) -> None:
        if self.in_function:
            self.assigned.add(name)
        self.locals.assign(name, value)

    def bind(
        self, target: Node, value: int, declare: bool = False, annotation: int = UNKNOWN
    ) -> None:
        kind = target.type
        if kind == "identifier":
            name = self.text(target)
            if declare:
                self.locals.declare(name, value)
            elif self.in_function and name not in self.globals:
                self._bind_local(name, value, annotation)
            else:
                self._bind_variable(name, target, value, annotation)
        elif kind == "attribute":
            self._bind_attribute(target, value, annotation)
        elif kind in _PATTERNS:
            self._bind_items(target, value, declare)
        elif kind in ("as_pattern_target", "parenthesized_expression") and target.named_children:
            self.bind(target.named_children[0], value, declare)
        else:
            self.visit(target)

    def rebind(self, name: str, node: Node, *, defines: bool = False) -> None:
        """An unconditional binding in the module replaces the earlier ones that nothing read.

        So `view = cached(view)` keeps both, and so do overloads and annotations.
        """
        if name not in self.module_names or node.start_point[1]:
            return
        is_read = (f.NAME, name, self.scope) in self.positions
        kept = []
        for earlier in self.module_names[name]:
            is_needed = is_read or earlier.decorators or earlier.flags & f.DECLARED
            if is_needed and not (defines and earlier.kind == f.ALIAS):
                kept.append(earlier)
            else:
                self.declarations.remove(earlier)
                self.imports.pop(name, None)
        self.module_names[name] = kept

    def _bind_local(self, name: str, value: int, annotation: int) -> None:
        if annotation:
            self.annotated[name] = annotation
        declared = self.annotated.get(name)
        if declared:
            value = self.add((ASSIGNED, "", declared, value)) if value else declared
        self.assign_local(name, value)

    def _bind_variable(self, name: str, target: Node, value: int, annotation: int) -> None:
        if self.in_function:
            self.declare(Declaration("", name, f.VARIABLE, "", value))
            return
        symbol = self.define(name, "variable", self.container, self._statement or target, target)
        if annotation:
            declared = Declaration(self.container, name, f.VARIABLE, symbol, annotation, f.DECLARED)
            self.declare_name(declared)
        if value or not annotation:
            self.declare_name(Declaration(self.container, name, f.VARIABLE, symbol, value))

    def _bind_attribute(self, target: Node, value: int, annotation: int) -> None:
        subject, *_, attribute = target.named_children
        receiver = self.visit(subject)
        name = self.text(attribute)
        member = self.use(f.REFERENCES, self.member(receiver, name), line_of(attribute))
        if receiver and receiver == self.receiver:
            flags = f.FIELD | f.DECLARED if annotation else f.FIELD
            field = Declaration(self.fields_space, name, f.VARIABLE, "", annotation or value, flags)
            self.declare(field)
        if member and (value or member in self.locals.values):
            self.locals.narrow(member, self.add((ASSIGNED, "", member, value)))

    def _bind_items(self, pattern: Node, value: int, declare: bool) -> None:
        targets = [child for child in pattern.named_children if not child.is_extra]
        element = self.element(value)
        past_star = False
        for position, target in enumerate(targets):
            if target.type in ("list_splat_pattern", "list_splat"):
                past_star = True
                for rest in target.named_children:
                    self.bind(rest, self.library_instance("list", element), declare)
                continue
            position -= len(targets) if past_star else 0
            self.bind(target, self.item(value, position, element), declare)

    def on_assignment(self, node: Node) -> int:
        target, sign, *rest = node.children
        written = annotation = None
        if len(rest) == 1 and sign.type == "=":
            written = rest[0]
        else:
            written, annotation = map(node.child_by_field_name, ("right", "type"))
        if self.in_function or target.type != "identifier":
            value = self.visit(written)
            self.bind(target, value, False, self.annotation(annotation) if annotation else UNKNOWN)
            return value
        if written is not None and self.define_special(node, target, written, annotation):
            return self.lookup(self.text(target))
        value = self.visit(written)
        if written is not None:
            self.rebind(self.text(target), node)
        self._statement = node
        self.bind(target, value, False, self.annotation(annotation))
        self._statement = None
        return value

    def define_special(
        self, node: Node, target: Node, value: Node, annotation: Node | None
    ) -> bool:
        """Assignments that define a type variable or a type."""
        name = self.text(target)
        declarer = _TYPE_DECLARER.match(self.source, value.start_byte)
        callee = declarer[1].decode() if declarer and value.type == "call" else ""
        arguments = value.named_children[-1].named_children[1:] if callee else []
        if callee == "TypeVar":
            self.visit(value)
            bounds = [a for a in arguments if self.text(a.child_by_field_name("name")) == "bound"]
            bound = self.annotation(bounds[0].named_children[-1]) if bounds else UNKNOWN
            symbol = self.define(name, "variable", self.container, node, target)
            variable = self.type_variable(name, "", bound)
            self.declare_name(Declaration(self.container, name, f.VARIABLE, symbol, variable))
        elif callee == "NewType" and arguments:
            self.define_type_alias(node, target, arguments[0])
        elif self.text(annotation).endswith("TypeAlias") or (
            value.type in ("subscript", "binary_operator")
            and annotation is None
            and not name.isupper()
            and name.lstrip("_")[:1].isupper()
            and _TYPE_EXPRESSION.match(self.text(value)[:80])
        ):
            self.define_type_alias(node, target, value)
        else:
            return False
        return True

    def define_type_alias(self, node: Node, target: Node, value: Node) -> None:
        name = self.text(target).partition("[")[0]
        symbol = self.define(name, "class", self.container, node, target, kind="type alias")
        outer, self.owner = self.owner, symbol
        first_use = len(self.uses)
        alias = Declaration(self.container, name, f.TYPE_ALIAS, symbol, self.annotation(value))
        # The calls in `Annotated[...]` mark the type as decorators mark a function.
        alias.decorators = tuple([use[2] for use in self.uses[first_use:] if use[1] == f.CALLS])
        self.owner = outer
        self.declare_name(alias)

    def on_type_alias_statement(self, node: Node) -> int:
        self.define_type_alias(node, node.named_children[0], node.named_children[-1])
        return UNKNOWN

    def on_augmented_assignment(self, node: Node) -> int:
        target = node.named_children[0]
        earlier, *added = self.visit_each(node)
        if target.type == "identifier" and added:
            if not self.in_function:
                self._bind_variable(self.text(target), target, added[0], UNKNOWN)
            elif not earlier:
                self.assign_local(self.text(target), UNKNOWN)
        return UNKNOWN

    def on_global_statement(self, node: Node) -> int:
        for name in map(self.text, node.named_children):
            self.globals.add(name)
            if name in self.locals.values:  # That of an enclosing function.
                self.locals.declare(name, self.module_name(name))
        return UNKNOWN

    def on_delete_statement(self, node: Node) -> int:
        for target in node.named_children:
            self._delete(target, is_unconditional=node.start_point[1] == self.column)
        return UNKNOWN

    def _delete(self, target: Node, is_unconditional: bool) -> None:
        if target.type in _DELETED_GROUPS:
            for item in target.named_children:
                self._delete(item, is_unconditional)
            return
        self.visit(target)
        written = self.text(target)
        if is_unconditional and not self.in_function:
            space, _, name = f"{self.container}.{written}".lstrip(".").rpartition(".")
            self.deleted.add((space, name))
        key = written if target.type == "identifier" else self.subject(target)
        if isinstance(key, int):
            self.locals.assign(key, key)
        elif key and self.container and not self.in_function:
            self.locals.assign(key, self.module_name(key))
        elif key and (self.in_function or is_unconditional):
            held = self.locals.get(key)
            # The functions defined so far may well have run already.
            self.settle_closures({key: self.module_name(key) if held is None else held})
            self.locals.assign(key, UNKNOWN)

    def hide_deleted(self) -> None:
        """Move them to a space that only the code which ran before `del` looks into."""
        for one in self.declarations if self.deleted else ():
            if (one.space, one.name) in self.deleted and (one.symbol or one.kind == f.ALIAS):
                named = [self.declared(one)] + ([] if one.space else [self.name(one.name)])
                one.space, one.name = _DELETED, f"{one.space}.{one.name}".lstrip(".")
                for position in named:
                    self.expressions[position] = (f.MEMBER, one.name, self._deleted_space)

    # Imports.

    def on_import_statement(self, node: Node) -> int:
        for child in node.children_by_field_name("name"):
            dotted, alias = self._imported(child)
            module = self.use(f.IMPORTS, self.add((f.IMPORT, dotted)), line_of(child))
            top = dotted.partition(".")[0]
            self._bind_import(alias or top, module if alias else self.add((f.IMPORT, top)))
        return UNKNOWN

    def on_import_from_statement(self, node: Node) -> int:
        specifier = "".join(self.text(node.child_by_field_name("module_name")).split())
        module = self.use(f.IMPORTS, self.add((f.IMPORT, specifier)), line_of(node))
        if node.named_children[-1].type == "wildcard_import":
            # The latest one is asked first, since it overwrites the names of the others.
            star = self.add((STAR, "", module))
            self.declarations.insert(0, Declaration("", f.WILDCARD, f.ALIAS, value=star))
        for child in node.children_by_field_name("name"):
            name, alias = self._imported(child)
            value = self.use(f.IMPORTS_IF_MODULE, self.member(module, name), line_of(child))
            self.rebind(alias or name, node)
            self._bind_import(alias or name, value)
        return UNKNOWN

    def on_future_import_statement(self, node: Node) -> int:
        return self.use(f.IMPORTS, self.add((f.IMPORT, "__future__")), line_of(node))

    def _imported(self, node: Node) -> tuple[str, str]:
        if node.type == "aliased_import":
            return self.text(node.named_children[0]), self.text(node.named_children[-1])
        return self.text(node), ""

    def _bind_import(self, name: str, value: int) -> None:
        if self.in_function and name not in self.globals:
            self.named_locals.add(value)
            self.assign_local(name, value)
        elif self.container and not self.in_function:
            self.declare_name(Declaration(self.container, name, f.ALIAS, value=value))
        else:
            self.imports[name] = self._declare_in_module(
                Declaration("", name, f.ALIAS, value=value)
            )
