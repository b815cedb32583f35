"""Blocks, variable declarations and patterns to facts."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.hoisting import disown_uses
from ingest.languages.typescript.branches import BranchWalker
from ingest.languages.typescript.expressions import FUNCTIONS, unwrapped
from ingest.languages.typescript.scopes import TARGET_PREFIX, TYPE_PREFIX, Binding, joined
from ingest.languages.typescript.vocabulary import ASSIGNED, CONSTANT, LITERAL, TYPE_OF
from ingest.walker import line_of

Bind = Callable[[Node, int], None]

DEFINITIONS = FUNCTIONS | {"class"}

_HOISTED = frozenset({"function_declaration", "generator_function_declaration"})
_CLASSES = frozenset({"class_declaration", "abstract_class_declaration", "enum_declaration"})
_TYPES = frozenset({"interface_declaration", "type_alias_declaration"})
_DECLARATIONS = frozenset({"lexical_declaration", "variable_declaration"})
_KEYWORDS = {ord("v"): "var", ord("c"): "const"}
"""By a declaration's first byte."""
_NAMES = frozenset({"identifier", "shorthand_property_identifier_pattern"})
_STRICT = re.compile(rb"""use strict["']|^(?:import|export)\b""", re.MULTILINE)
_WRAPPER = re.compile(rb"([A-Z][\w$]*\.)*[\w$]+\s*[(<]")


def pattern_names(pattern: Node | None) -> Iterator[Node]:
    if pattern is None:
        return
    kind = pattern.type
    if kind in _NAMES:
        yield pattern
    elif kind == "pair_pattern":
        yield from pattern_names(pattern.child_by_field_name("value"))
    elif kind.endswith("_parameter"):
        yield from pattern_names(pattern.child_by_field_name("pattern"))
    elif kind.endswith("assignment_pattern"):
        yield from pattern_names(pattern.child_by_field_name("left"))
    else:
        for child in pattern.named_children:
            yield from pattern_names(child)


class VariableWalker(BranchWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.slots: set[int] = set()
        """Those of locals that start empty, and hold whatever any closure assigns."""
        self.vars: dict[str, int] = {}
        """The function's parameters and `var`s, each with the outer local that a `var` hides."""

    def assign_to(self, target: Node, value: int) -> None:
        raise NotImplementedError

    def note_variable(self, space: str, name: str, value: int) -> None:
        raise NotImplementedError

    # Blocks.

    def on_statement_block(self, node: Node) -> int:
        mark = self.locals.mark()
        outer = self.home, self.block
        self.home, self.block = None, ""
        self.read_statements(node.named_children)
        self.home, self.block = outer
        self.locals.leave(mark)
        return UNKNOWN

    def read_statements(self, statements: list[Node]) -> None:
        if statements and self.home is None:
            closure = self.next_closure(statements[0].start_byte)
            if self.typed or closure < statements[-1].end_byte:
                self._hoist(statements, closure)
        handlers = self.handlers
        for statement in statements:
            handlers[statement.kind_id](self, statement)

    def share_among_cases(self, cases: list[Node]) -> None:
        """The cases of a `switch` are one block."""
        statements = [statement for case in cases for statement in case.named_children]
        self._hoist([one for one in statements if one.type != "variable_declaration"], 0)

    @cached_property
    def _is_sloppy(self) -> bool:
        return not (self.typed or self.path.endswith(".mjs") or _STRICT.search(self.source))

    def _hoist(self, statements: list[Node], first_closure: int) -> None:
        """A closure sees the names that its block declares after it."""
        for statement in statements:
            kind = statement.type
            if kind in _DECLARATIONS and statement.end_byte > first_closure:
                for declarator in statement.named_children:
                    for name in map(
                        self.text, pattern_names(declarator.child_by_field_name("name"))
                    ):
                        if kind == "lexical_declaration":
                            self.show_locally(self.current_space(), name)
                        elif self.in_function and name not in self.vars:
                            self._hoist_var(name)
            elif kind in _HOISTED and self.in_function and not self.this_type and self._is_sloppy:
                # Outside strict code, a function outlives its block as a `var` does.
                self._hoist_var(self.text(statement.child_by_field_name("name")))
            elif kind in _HOISTED or kind in _CLASSES or kind in _TYPES:
                spelled = self.text(statement.child_by_field_name("name"))
                space = self.current_space()
                if kind not in _TYPES:
                    self.show_locally(space, spelled)
                if kind not in _HOISTED:
                    named = self.add((f.TYPE_MEMBER, spelled, self.space(space)))
                    self.locals.declare(TYPE_PREFIX + spelled, named)

    def _hoist_var(self, name: str) -> None:
        early = self.slot(self.current_space(), name)
        self.named_locals.add(early)
        self._set_var(name, early)

    def on_for_statement(self, node: Node) -> int:
        mark = self.locals.mark()
        outer, self.home = self.home, None
        self.visit(node.child_by_field_name("initializer"))
        _, if_true, _ = self.test(node.child_by_field_name("condition"))
        self.loop(node.child_by_field_name("body"), if_true)
        self.loop(node.child_by_field_name("increment"), [])
        self.home = outer
        self.locals.leave(mark)
        return UNKNOWN

    def on_for_in_statement(self, node: Node) -> int:
        iterable = self.visit(node.child_by_field_name("right"))
        words = [child.type for child in node.children]
        item = self.element(iterable) if "of" in words else self.library_instance("String")
        mark = self.locals.mark()
        bind = self.bind_local if "let" in words or "const" in words else self.assign_to
        if "var" in words:
            bind = self._bind_var
        if "await" in words:
            item = self.awaited(item)
        self.destructure(node.child_by_field_name("left"), item, bind)
        self.loop(node.child_by_field_name("body"), [])
        self.locals.leave(mark)
        return UNKNOWN

    def on_catch_clause(self, node: Node) -> int:
        mark = self.locals.mark()
        self.destructure(node.child_by_field_name("parameter"), UNKNOWN, self.bind_local)
        self.visit(node.child_by_field_name("body"))
        self.locals.leave(mark)
        return UNKNOWN

    # Patterns.

    def bind_local(self, name: Node, value: int) -> None:
        self.declare_local(self.text(name), value)

    def _bind_var(self, name: Node, value: int) -> None:
        self._set_var(self.text(name), value)

    def _set_var(self, name: str, value: int, target: int = UNKNOWN) -> None:
        """A `var` outlives its block, and hides an outer local on every path, so off the trail."""
        if name not in self.vars:
            self.vars[name] = outer = self.locals.get(name, UNKNOWN)
            if outer:
                self.locals.values[name] = UNKNOWN
        self.locals.assign(name, value)
        if target or name in self.targets:
            self.targets.add(name)
            self.locals.assign(TARGET_PREFIX + name, target)

    def end_vars(self, first_use: int) -> None:
        """Call after undoing a function's locals."""
        for name, outer in self.vars.items():
            if outer and self.locals.get(name) == UNKNOWN:
                self.locals.values[name] = outer
        disown_uses(self, self.vars, first_use)

    def with_default(self, value: int, default: Node | None) -> int:
        """A default gives a type, but does not prove which function is passed."""
        given = self.visit_expecting(default, value)
        return self.first(value, self.add((TYPE_OF, "", given))) if given else value

    def destructure(self, pattern: Node | None, value: int, bind: Bind) -> None:
        if pattern is None:
            return
        kind = pattern.type
        if kind == "object_pattern":
            for part in pattern.named_children:
                self._destructure_property(part, value, bind)
        elif kind == "array_pattern":
            position = 0
            for part in pattern.children:
                if part.type == ",":
                    position += 1
                elif part.type == "rest_pattern":
                    rest = self.library_instance("Array", self.element(value))
                    self.destructure(part, rest, bind)
                elif part.is_named and not part.is_extra:
                    self.destructure(part, self.item(value, position, self.element(value)), bind)
        elif kind == "assignment_pattern" or kind == "object_assignment_pattern":
            value = self.with_default(value, pattern.child_by_field_name("right"))
            self.destructure(pattern.child_by_field_name("left"), value, bind)
        elif kind == "rest_pattern":
            for inner in pattern.named_children[-1:]:
                self.destructure(inner, value, bind)
        else:
            bind(pattern, value)

    def _destructure_property(self, part: Node, source: int, bind: Bind) -> None:
        kind = part.type
        if kind == "rest_pattern":
            self.destructure(part, source, bind)
        elif not part.is_extra:
            key = part.named_children[0] if part.named_child_count else part
            if key.type == "computed_property_name":
                self.visit(key)
            value = self.member(source, self.key_of(key))
            if source in self.required:
                self.required.add(value)
            else:
                self.use(f.REFERENCES, value, line_of(key))
            self.destructure(part.child_by_field_name("value") or part, value, bind)

    # Declarations.

    def on_lexical_declaration(self, node: Node) -> int:
        keyword = _KEYWORDS.get(self.source[node.start_byte], "let")
        outer = self.home
        if keyword == "var" and not self.in_function and outer is None:
            self.home = ""
        statement: Node | None = self.wrappers.get(node.start_byte, node)
        for declarator in node.named_children:
            if declarator.type == "variable_declarator":
                self._declarator(declarator, statement or declarator, keyword)
                statement = None
            else:
                self.visit(declarator)
        self.home = outer
        return UNKNOWN

    on_variable_declaration = on_lexical_declaration

    def _declarator(self, node: Node, statement: Node, keyword: str) -> None:
        pattern = node.child_by_field_name("name") or node
        written = node.child_by_field_name("value")
        annotation = node.child_by_field_name("type") if self.typed else None
        # In `var app = module.exports = {}`, the variable is what is defined and exported.
        targets = []
        while (
            written is not None
            and written.type == "assignment_expression"
            and pattern.type == "identifier"
            and ".prototype." not in self.text(written.named_children[0])
        ):
            targets.append(written.named_children[0])
            written = written.child_by_field_name("right")
        if pattern.type != "identifier":
            type = self.visit(annotation) or self.documented_type(statement)
            value = self.visit_expecting(written, type)
            self.destructure(pattern, type or value, self._binder(node, statement, keyword))
        elif written is not None and unwrapped(written).type in DEFINITIONS:
            binding = self.binding(node, pattern, "function", statement)
            if self.home is None:
                self._set_local(binding.name, self.slot(binding.space, binding.name), keyword)
                self.named_locals.add(self.slot(binding.space, binding.name))
            self.visit_definition(written, binding, annotation)
        elif self.home is None:
            type = self.visit(annotation) or self.documented_type(statement)
            self._local(pattern, written, type, keyword)
        else:
            binding = self.binding(node, pattern, "variable", statement)
            self.define_variable(binding, annotation, written, keyword == "const")
        for target in targets:
            self.assign_to(target, self.lookup(self.text(pattern)))

    def visit_definition(self, node: Node, binding: Binding, annotation: Node | None = None) -> int:
        """Read a function or class under the name that its context gives."""
        self.bindings[node.id] = binding
        count = len(self.uses)
        type = self.visit(annotation)
        end = len(self.uses)
        value = self.visit_expecting(node, type)
        self._credit(count, end, self.symbol_of.get((binding.space, binding.name), self.owner))
        return value

    def _credit(self, start: int, end: int, symbol: str) -> None:
        """Make a range of references the symbol's own."""
        uses, owner = self.uses, self.owner
        for index in range(start, end):
            use = uses[index]
            if use[1] == f.REFERENCES and use[0] == owner:
                uses[index] = (symbol, f.REFERENCES, use[2], use[3])

    def _local(self, pattern: Node, written: Node | None, type: int, keyword: str) -> None:
        name = self.source[pattern.start_byte : pattern.end_byte].decode()
        outer, self.label = self.label, name
        value = self.visit_expecting(written, type)
        self.label = outer
        target = type
        if type:
            value = self.add((ASSIGNED, "", type, value)) if value else type
        elif keyword != "const" and (written is None or written.type in ("null", "undefined")):
            value = target = self.slot(self.current_space(), name)
            self.slots.add(value)
        elif value in self.required:
            self.named_locals.add(value)
        self._set_local(name, value, keyword, target)

    def _set_local(self, name: str, value: int, keyword: str, target: int = UNKNOWN) -> None:
        hoisted = self.locals.get(name)
        if (
            self.block
            and hoisted in self.used_early
            and hoisted == self.slot(self.block, name) != value
        ):
            self.declare_variable(self.block, name, value)
        if value in self.slots:
            self.named_locals.discard(value)
        if keyword == "var":
            self._set_var(name, value, target)
        else:
            self.declare_local(name, value, target)

    def _binder(self, declarator: Node, statement: Node, keyword: str) -> Bind:
        def bind(name_node: Node, value: int) -> None:
            name = self.text(name_node)
            if self.home is None:
                if value in self.required:
                    self.named_locals.add(value)
                self._set_local(name, value, keyword)
            elif self._is_import(value):
                self.declare_alias(self.home, name, value)
            else:
                binding = self.binding(declarator, name_node, "variable", statement)
                self.declare_variable(self.home, name, value, self.define_bound(binding))

        return bind

    def _is_import(self, value: int) -> bool:
        while value not in self.required and self.expressions[value][0] == f.MEMBER:
            value = self.expressions[value][2]
        return value in self.required

    def define_variable(
        self, binding: Binding, annotation: Node | None, written: Node | None, constant: bool
    ) -> Declaration:
        """A variable that gets a node: one of a module, a namespace or a class."""
        space, name = binding.space, binding.name
        if (
            written is not None
            and self.source.startswith(b"require(", written.start_byte)
            and self._only_imports(written)
        ):
            return self.declare_alias(space, name, self.visit(written), binding.flags)
        symbol = self.define_bound(binding, written if self.is_long(written) else None)
        count = len(self.uses)
        type = self.visit(annotation) or self.documented_type(binding.outer or binding.whole)
        outer = self.label, self.adopter
        self.label = joined(binding.parent, name).removeprefix(f"{self.prefix}.")
        self.adopter = symbol if written is not None and self._wraps_function(written) else ""
        value = self.visit_expecting(written, type)
        self.label, self.adopter = outer
        self._credit(count, len(self.uses), symbol)
        flags = binding.flags
        if constant and self.typed and not type and written and written.type == "string":
            type = self.add((LITERAL, self.key_of(written)))
        if type:
            flags |= f.DECLARED
            if constant and self.expressions[value][0] in (f.NAME, f.MEMBER, f.STRING):
                value = self.add((CONSTANT, "", type, value))
            else:
                value = type if self.typed else self.first(type, value)
        self.note_variable(space, name, value)
        return self.declare_variable(space, name, value, symbol, flags)

    def is_long(self, written: Node | None) -> bool:
        return written is not None and written.start_point[0] != written.end_point[0]

    def _only_imports(self, written: Node) -> bool:
        while written.type == "member_expression":
            written = written.named_children[0]
        return written.type == "call_expression" and written.named_children[0].type == "identifier"

    def _wraps_function(self, written: Node) -> bool:
        """`memo(() => ...)` or `(() => ...)()`, but not `items.map(() => ...)`."""
        written = unwrapped(written)
        if written.type != "call_expression":
            return False
        if unwrapped(written.named_children[0]).type in FUNCTIONS:
            return True
        if not _WRAPPER.match(self.source, written.start_byte):
            return False
        return any(
            argument.type in FUNCTIONS or self._wraps_function(argument)
            for argument in written.named_children[-1].named_children
        )
