"""Names, calls, control flow, and the types in `---@` annotations."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.lua import tables
from ingest.languages.scripting.walker import ScriptWalker
from ingest.languages.syntax import parts_of
from ingest.walker import line_of

_TYPE = re.compile(
    r"\s*\|?\s*(?:table<[^,<>]*,\s*([\w.]+)>|([A-Za-z_][\w.]*)(?![\w.(<])(\[\])?)\??"
)
_PLAIN_TYPES = frozenset(
    ("any", "boolean", "function", "integer", "nil", "number", "table", "unknown", "userdata")
)


class ExpressionWalker(ScriptWalker):
    comment_mark = b"--"
    exits = frozenset(("return_statement", "break_statement", "goto_statement"))
    blocks = frozenset(("block",))

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.variables: dict[int, Declaration] = {}
        """The declarations that expressions name, where this file has them."""
        self.spaces: dict[int, str] = {}
        """The spaces of the tables that expressions are known to be."""
        self.indexes: dict[str, str] = {}
        """For the space of a metatable, that of its `__index`."""

    def table(self, space: str, base: int = UNKNOWN) -> int:
        made = self.add((tables.TABLE, space, base))
        self.spaces[made] = space
        return made

    def annotated(self, text: str) -> int:
        """The type at the start of an annotation's text."""
        options = []
        while found := _TYPE.match(text):
            name, text = found[1] or found[2], text[found.end() :].lstrip()
            if name not in _PLAIN_TYPES:
                type = self.add((tables.ANNOTATED, name))
                options.append(self._list_of(name, type) if found[1] or found[3] else type)
            if not text.startswith("|"):
                break
        return self.union(options)

    def _list_of(self, name: str, element: int) -> int:
        space = f"<list of {name}>"
        if self.add((tables.TABLE, space, UNKNOWN)) not in self.spaces:
            self.declare(Declaration(space, tables.ELEMENT, f.VARIABLE, value=element))
        return self.table(space)

    # Names.

    def place(self, node: Node | None) -> int:
        """What a name or a field is, with no reference to it."""
        kind = node.type if node else ""
        if node is not None and kind == "identifier":
            name = self.text(node)
            held = self.locals.get(name)
            return self.add((tables.GLOBAL, name)) if held is None else held
        if node is None or not kind.endswith("index_expression"):
            return self.visit(node)
        holder, key = self.place(node.child_by_field_name("table")), self.key_of(node)
        if not key:
            self.visit(node.child_by_field_name("field"))
        if key and self.expressions[holder][:2] == (tables.GLOBAL, "_G"):
            return self.add((tables.GLOBAL, key))
        return self.member(holder, key or tables.ELEMENT)

    def key_of(self, node: Node) -> str:
        key = node.child_by_field_name("field") or node.child_by_field_name("method")
        return self.literal(key) if node.type == "bracket_index_expression" else self.text(key)

    def literal(self, node: Node | None) -> str:
        is_string = node is not None and node.type == "string"
        return self.text(node.child_by_field_name("content")) if node and is_string else ""

    def on_identifier(self, node: Node) -> int:
        value = self.place(node)
        if value in self.variables or self.expressions[value][0] == tables.GLOBAL:
            self.use(f.REFERENCES, value, line_of(node))
        return value

    def on_dot_index_expression(self, node: Node) -> int:
        return self.use(f.REFERENCES, self.place(node), line_of(node))

    on_bracket_index_expression = on_dot_index_expression

    def on_string(self, node: Node) -> int:
        return self.string(self.literal(node))

    on_parenthesized_expression = ScriptWalker.last_value
    on_goto_statement = on_label_statement = on_attribute = ScriptWalker.skip

    def on_binary_expression(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        values = self.visit(left), self.visit(right)
        operator = self.source[left.end_byte : right.start_byte].strip() if left and right else b""
        if operator == b"or":
            return self.union(values)
        return values[1] if operator == b"and" else UNKNOWN

    def rebind(self, node: Node | None, held: int, value: int) -> None:
        """Make a variable hold its table in a fuller form, also for the code above."""
        if variable := self.variables.get(held):
            variable.value = value
            if variable.kind == f.ALIAS:
                variable.kind = f.VARIABLE
        elif self.locals.get(self.text(node)) is not None:
            self.locals.assign(self.text(node), value)

    def _content_of(self, held: int) -> int:
        variable = self.variables.get(held)
        return variable.value if variable else held

    # Calls.

    def on_function_call(self, node: Node) -> int:
        written = node.child_by_field_name("name")
        arguments = parts_of(node.child_by_field_name("arguments"))
        callee = self.place(written)
        operator, built_in = self.expressions[self._content_of(callee)][:2]
        if operator != tables.GLOBAL or not arguments:
            built_in = ""
        elif special := self._built_in(built_in, arguments):
            return special
        name = ""
        if written is not None:
            name = self.text(written) if written.type == "identifier" else self.key_of(written)
        values = [self.visit(argument) for argument in arguments]
        line = written.end_point[0] + 1 if written else line_of(node)
        call = self.use_call(self.member(callee, "", tables.CALLED), name, values, line)
        if built_in in ("pairs", "ipairs"):
            return self.add((f.TUPLE, "", UNKNOWN, self.member(values[0], tables.ELEMENT)))
        return values[0] if built_in == "assert" else call

    def _built_in(self, name: str, arguments: list[Node]) -> int:
        if name == "setmetatable" and len(arguments) == 2:
            return self._set_metatable(arguments[0], self.visit(arguments[0]), arguments[1])
        is_protected = name == "pcall" and self.text(arguments[0]) == "require"
        specifier = self.literal(arguments[-1])
        if specifier and (is_protected or name in ("require", "dofile")):
            module = self.add((tables.EXPORTS, "", self.load(specifier, line_of(arguments[0]))))
            return self.add((f.TUPLE, "", UNKNOWN, module)) if is_protected else module
        return UNKNOWN

    def _set_metatable(self, written: Node, held: int, metatable_node: Node) -> int:
        metatable = self.visit(metatable_node)
        linked = self.add((tables.WITH_METATABLE, "", self._content_of(held), metatable))
        if space := self.spaces.get(held):
            self.spaces[linked] = space
        if self.in_function:
            if held in self.variables:
                return held
            space = self.spaces.setdefault(linked, self.fresh_space())
            if held not in self.spaces:
                linked = self.table(space, linked)
            if holder := self.class_space(metatable):
                self.declare(
                    Declaration(holder, tables.OBJECTS, f.VARIABLE, value=self.table(space))
                )
        self.rebind(written, held, linked)
        return held if held in self.variables else linked

    def class_space(self, metatable: int) -> str:
        """The space of the table whose methods a metatable gives."""
        space = self.spaces.get(metatable, "")
        return self.indexes.get(space, space)

    # Statements.

    def on_block(self, node: Node) -> int:
        mark = self.locals.mark()
        self.visit_children(node)
        self.locals.leave(mark)
        return UNKNOWN

    def on_repeat_statement(self, node: Node) -> int:
        mark = self.locals.mark()
        for part in node.named_children:
            if part.type == "block":
                self.visit_children(part)  # The condition sees its variables.
            else:
                self.visit(part)
        self.locals.leave(mark)
        return UNKNOWN

    def on_if_statement(self, node: Node) -> int:
        return self.if_chain([node, *node.children_by_field_name("alternative")], "consequence")

    def on_for_statement(self, node: Node) -> int:
        names, *sources = parts_of(node.child_by_field_name("clause")) or [node]
        if names is node:
            return self.visit_children(node)
        given = [
            self.last_value(s) if s.type == "expression_list" else self.visit(s) for s in sources
        ]
        mark = self.locals.mark()
        for position, name in enumerate(parts_of(names) or [names]):
            held = self.item(given[0], position) if given else UNKNOWN
            self.locals.declare(self.text(name), held)
        self.visit(node.child_by_field_name("body"))
        self.locals.leave(mark)
        return UNKNOWN

    def item(self, values: int, position: int) -> int:
        """One of the several results of a built-in function."""
        operator, _, *items = self.expressions[values]
        return items[position] if operator == f.TUPLE and position < len(items) else UNKNOWN
