"""Assignments, which are all the definitions that Lua has."""

import re
from typing import NamedTuple

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.language import Language
from ingest.languages.lua import tables
from ingest.languages.lua.expressions import ExpressionWalker
from ingest.languages.scripting.walker import prose
from ingest.languages.syntax import parts_of

_CLASS = re.compile(r"@class\s+(?:\(\w+\)\s*)?([\w.]+)\s*(?::(.*))?")
_FIELD = re.compile(r"@field\s+(?:(?:public|private|protected|package)\s+)?(\w+)\??\s(.*)")
_PARAMETER = re.compile(r"@param\s+(\w+)\??\s(.*)")
_ANNOTATIONS = re.compile(rb"(?:[ \t]*--.*\n)+(?P<code>[ \t]*\S)?")
_DOTTED = re.compile(r"[\w.]+")
_LOCALS = "<locals "
_ALIASING = (f.MEMBER, tables.GLOBAL, tables.EXPORTS)


class Target(NamedTuple):
    """Where an assignment puts its value."""

    space: str
    name: str
    node: Node
    statement: Node
    parent: str | None
    """The symbol that a node for it goes under; `None` if only a function gets one."""
    expression: int = UNKNOWN
    holder: int = UNKNOWN


class LuaWalker(ExpressionWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._table_symbols: dict[str, str] = {}
        self._prototypes: dict[str, int] = {}
        """For the space of a named table, the expression that names it."""
        self._copies: dict[int, list[Declaration]] = {}
        """For a field or a global, the module's variables that were set to it."""
        self._local_counts: dict[str, int] = {}
        self._last_held = UNKNOWN
        """The last value written, whose further results go to the names that have none."""
        self._is_test = Language().is_test(path)
        self._initialized = ""
        """The module's variable whose value is being read."""

    # Statements.

    def on_variable_declaration(self, node: Node) -> int:
        for part in parts_of(node):
            self._assign_all(part, node, is_local=True)
        return UNKNOWN

    def on_assignment_statement(self, node: Node) -> int:
        self._assign_all(node, node, is_local=False)
        return UNKNOWN

    def _assign_all(self, node: Node, statement: Node, is_local: bool) -> None:
        lists = parts_of(node) if node.type == "assignment_statement" else [node]
        names = lists[0].children_by_field_name("name") if lists else []
        values = parts_of(lists[-1]) if len(lists) > 1 else []
        assigned = []
        for position, name in enumerate(names):
            target = self._new_local(name, statement) if is_local else self._target(name, statement)
            if position < len(values):
                value = self._store(target, values[position])
            else:
                results = self._last_held if values else UNKNOWN
                value = self._hold(target, self.item(results, position - len(values) + 1), None)
            assigned.append((name, value))
        for extra in values[len(names) :]:
            self.visit(extra)
        for name, value in assigned:
            self._set_local(name, value, is_local)

    def _set_local(self, name: Node, value: int, is_new: bool) -> None:
        if is_new:
            self.locals.declare(self.text(name), value)
        elif name.type == "identifier" and self.locals.get(self.text(name)) is not None:
            self.locals.assign(self.text(name), value)

    def on_function_declaration(self, node: Node) -> int:
        name = node.child_by_field_name("name")
        if name is None:
            return self.visit_children(node)
        is_local = node.children[0].type == "local"
        target = self._new_local(name, node) if is_local else self._target(name, node)
        function = self._declare_function(target, node)
        self._set_local(name, target.expression or self.declared(function), is_local)
        self._read_function(node, function, target)
        return UNKNOWN

    def on_return_statement(self, node: Node) -> int:
        values = [value for part in parts_of(node) for value in parts_of(part)]
        if values and not self.in_function:
            self._export(values.pop(0), node)
        self.returned += [self.visit(value) for value in values][:1]
        return UNKNOWN

    def _export(self, value: Node, statement: Node) -> None:
        if value.type == "function_definition":
            # It goes by the name under which it is required.
            *_, folder, name = f"/{self.path}".removesuffix(".lua").split("/")
            name = folder if name == "init" and folder else name
            exported = self._store(Target("<module>", name, value, statement, ""), value)
        elif value.type == "table_constructor":
            exported = self._read_table(value, "<module>", "")
        else:
            exported = self.visit(value)
        self.declare(Declaration("", tables.RETURNED, f.ALIAS, value=exported))

    # Targets.

    def _new_local(self, name: Node, statement: Node) -> Target:
        written = self.text(name)
        if self.in_function:
            return Target("", written, name, statement, None)
        count = self._local_counts[written] = self._local_counts.get(written, 0) + 1
        space = f"{_LOCALS}{count}>"
        return Target(space, written, name, statement, "", self.member(self.space(space), written))

    def _target(self, node: Node, statement: Node) -> Target:
        if node.type != "identifier":
            table = node.child_by_field_name("table")
            if self.text(table) != "_G" or not self.key_of(node):
                return self._field_target(node, table, statement)
        name = self.text(node) if node.type == "identifier" else self.key_of(node)
        named = self.place(node)
        if (variable := self.variables.get(named)) and variable.name == name:
            return Target(variable.space, name, node, statement, "", named)
        is_patch = name in tables.STANDARD or (self.in_function and self._is_test)
        if self.expressions[named][:2] != (tables.GLOBAL, name) or is_patch:
            return Target("", name, node, statement, None)
        return Target(tables.GLOBALS, name, node, statement, "", named)

    def _field_target(self, node: Node, table: Node | None, statement: Node) -> Target:
        holder, key = self.place(table), self.key_of(node)
        if not key:
            self.visit(node.child_by_field_name("field"))
        space = self._space_of(table, holder)
        holder = self.place(table) if table and table.type == "identifier" else holder
        parent = self._table_symbols.get(space)
        if not key or (self.in_function and holder not in self.variables):
            parent = None
        at = node.child_by_field_name("field") or node.child_by_field_name("method") or node
        name = key or tables.ELEMENT
        return Target(space, name, at, statement, parent, self.member(holder, name), holder)

    def _space_of(self, node: Node | None, held: int) -> str:
        """The space for the fields that are put in a value, made if it has none yet."""
        if held in self.spaces:
            return self.spaces[held]
        variable = self.variables.get(held)
        # What a function puts in another file's global is a patch, which may never be applied.
        path = "" if self.in_function and variable is None else self._global_path(held)
        written = self.text(node) if _DOTTED.fullmatch(self.text(node)) else ""
        space = tables.GLOBAL_TABLE + path if path else self.fresh_space()
        if variable is not None and variable.kind != f.FUNCTION:
            self.rebind(node, held, self.table(space, variable.value))
            self._name_table(space, held, variable.symbol or written or variable.name)
        elif path:
            self._name_table(space, held, path)
        else:
            self.rebind(node, held if variable is None else UNKNOWN, self.table(space, held))
            if written and not self.in_function:
                self._name_table(space, held, written)
        return space

    def _global_path(self, held: int) -> str:
        operator, name, *operands = self.expressions[held]
        outer = self._global_path(operands[0]) if operator == f.MEMBER else ""
        return name if operator == tables.GLOBAL else outer and f"{outer}.{name}"

    def _name_table(self, space: str, named: int, symbol: str) -> None:
        if named:
            self.spaces[named] = space
        self._prototypes[space], self._table_symbols[space] = named, symbol
        if symbol and symbol in self.symbols and named in self.variables:
            self.declare(Declaration(space, tables.NODE, f.VARIABLE, symbol, named))

    # Values.

    def _store(self, target: Target, value: Node) -> int:
        """Returns what a local of the target's name now stands for."""
        if value.type == "function_definition" and target.name != tables.ELEMENT:
            function = self._declare_function(target, value)
            self._read_function(value, function, target)
            return target.expression or self.declared(function)
        literal = self._table_in(value)
        if literal is None or target.parent is None or target.expression in self.spaces:
            outer = self._initialized
            if target.parent is not None and not self.in_function:
                self._initialized = ".".join(filter(None, (target.parent, target.name)))
            held = self.visit(value)
            self._initialized = outer
            return self._hold(target, held, value)
        variable = self._declare_variable(target, value)
        path = self._global_path(target.expression)
        space = tables.GLOBAL_TABLE + path if path else f"table {variable.symbol} in {target.space}"
        self._name_table(space, target.expression, variable.symbol)
        variable.value = self._read_table(literal, space, variable.symbol)
        if value.type == "function_call":
            metatable = self.visit(parts_of(value.child_by_field_name("arguments"))[1])
            variable.value = self.add((tables.WITH_METATABLE, "", variable.value, metatable))
        self._annotate(target, variable)
        return target.expression

    def _table_in(self, value: Node) -> Node | None:
        """The table in `{}`, `Name or {}` and `setmetatable({}, meta)`."""
        inner: Node | None = value
        if value.type == "binary_expression":
            left, inner = value.child_by_field_name("left"), value.child_by_field_name("right")
            if left is None or not left.type.endswith(("identifier", "index_expression")):
                return None
        elif self.text(value.child_by_field_name("name")) == "setmetatable":
            arguments = parts_of(value.child_by_field_name("arguments"))
            inner = arguments[0] if len(arguments) == 2 else None
        return inner if inner is not None and inner.type == "table_constructor" else None

    def _hold(self, target: Target, value: int, written: Node | None) -> int:
        if written is not None:
            self._last_held = value
        if not target.space:
            return self._annotated_type(target) or value
        if target.name == "__index":
            self._make_class(self.spaces.get(value, ""))
            self.indexes[target.space] = self.spaces.get(value, "")
            value = self.self_type(value) if value == target.holder else value
        is_alias = self.expressions[value][0] in _ALIASING and not self.in_function
        if is_alias or target.parent is None or self.in_function or target.name == "__index":
            type = self._annotated_type(target)
            kind = f.ALIAS if is_alias and not type else f.VARIABLE
            if type or value or not self.in_function:
                variable = Declaration(target.space, target.name, kind, value=type or value)
                variable.flags = f.DECLARED if type else 0
                self.declare(variable)
                if is_alias:
                    self._copies.setdefault(value, []).append(variable)
                if target.expression and not self.in_function:
                    self.variables.setdefault(target.expression, variable)
        else:
            variable = self._declare_variable(target, written)
            variable.value = value
            self._annotate(target, variable)
        return target.expression

    def _declare_variable(self, target: Target, value: Node | None) -> Declaration:
        doc = prose(self.comment_above(target.statement))
        parent, statement = target.parent or "", target.statement
        symbol = self.define(
            target.name, "variable", parent, statement, target.node, body=value, doc=doc
        )
        variable = self.declare(Declaration(target.space, target.name, f.VARIABLE, symbol))
        if target.expression:
            self.variables[target.expression] = variable
        return variable

    def _make_class(self, space: str) -> None:
        symbol = self.symbols.get(self._table_symbols.get(space, ""))
        if symbol is not None and symbol.type == "variable":
            symbol.type, symbol.kind = "class", "table"

    def on_table_constructor(self, node: Node) -> int:
        return self._read_table(node, self.fresh_space(), None)

    def _read_table(self, node: Node, space: str, symbol: str | None) -> int:
        table = self.table(space)
        for field in parts_of(node):
            key, value = field.child_by_field_name("name"), field.child_by_field_name("value")
            is_computed = key is not None and field.start_byte != key.start_byte
            name = self.literal(key) if is_computed else self.text(key)
            if key is None or value is None or not name:
                self.visit(key)
                self.visit(value or field)
                continue
            named = self.member(self._prototypes.get(space, table), name)
            # Plain data gets no nodes: a table of settings can have thousands of keys.
            parent = symbol if self._holds_function(value) else None
            self._store(Target(space, name, key, field, parent, named, table), value)
        return table

    def _holds_function(self, value: Node) -> bool:
        return self.source.find(b"function", value.start_byte, value.end_byte) >= 0

    # Functions.

    def _parameter_names(self, node: Node) -> list[str]:
        names = [self.text(one) for one in parts_of(node.child_by_field_name("parameters"))]
        return ["self", *names] if _has_colon(node) else names

    def _declare_function(self, target: Target, node: Node) -> Declaration:
        is_method = bool(target.holder) and self._parameter_names(node)[:1] == ["self"]
        if is_method:
            self._make_class(target.space)
        if target.expression and not target.space.startswith(_LOCALS):
            self._forget_copies(target.expression)
        is_local = target.parent is None or target.space.startswith(_LOCALS)
        # It joins an earlier definition of the same variable, unless that one's id is numbered.
        earlier = self.variables.get(target.expression)
        symbol = self.define(
            target.name,
            "method" if is_method else "function",
            self.owner or self._initialized if target.parent is None else target.parent,
            target.statement,
            target.node,
            body=node.child_by_field_name("body") or node.children[-1],
            doc=prose(self.comment_above(target.statement)),
            unrelated=is_local and (earlier is None or "#" in earlier.symbol),
        )
        space = target.space or self.fresh_space()
        function = Declaration(space, target.name, f.FUNCTION, symbol)
        if target.expression:
            self.variables[target.expression] = function
        return self.declare(function)

    def _forget_copies(self, replaced: int) -> None:
        """After `local old = t.f`, a new `t.f` is not what `old` holds."""
        for name in [name for name, held in self.locals.values.items() if held == replaced]:
            self.locals.assign(name, UNKNOWN)
        for variable in self._copies.pop(replaced, ()):
            variable.value = UNKNOWN

    def on_function_definition(self, node: Node) -> int:
        function = Declaration("", "", f.FUNCTION)
        self._read_function(node, function, Target("", "", node, node, None))
        return self.add((f.SIGNATURE, "", function.value))

    def _read_function(self, node: Node, function: Declaration, target: Target) -> None:
        comment = self.comment_above(target.statement)
        types = {m[1]: self.annotated(m[2]) for m in map(_PARAMETER.match, comment) if m}
        results = [self.annotated(line[7:]) for line in comment if line.startswith("@return")]
        names = self._parameter_names(node)
        # A callback that is put in a function's options runs on some other object.
        is_callback = self.in_function and target.statement.type != "field" and not _has_colon(node)
        takes_self = names[:1] == ["self"] and not is_callback
        with self.function_body(function.symbol) as returned:
            for name in names:
                self.locals.declare(name, types.get(name, UNKNOWN))
            if target.holder and names and (takes_self or target.name == "__call"):
                self.locals.declare(names[0], self._self_in(target))
            self.visit(node.child_by_field_name("body"))
            function.value = self.first(*results[:1], self.union(returned))

    def _self_in(self, target: Target) -> int:
        """A metatable's functions run on the objects of its `__index`."""
        space = self.class_space(target.holder) or target.space
        this = self.self_type(self._prototypes.get(space) or target.holder)
        self.spaces[this] = space
        return this

    # Annotations.

    def _annotated_type(self, target: Target) -> int:
        comment = self.comment_above(target.statement)
        return self.union(self.annotated(line[5:]) for line in comment if line.startswith("@type"))

    def _annotate(self, target: Target, variable: Declaration) -> None:
        comment = self.comment_above(target.statement)
        starts = [position for position, line in enumerate(comment) if _CLASS.match(line)]
        if starts and target.expression:
            space = self._space_of(None, target.expression)
            self._make_class(space)
            if parent := self._declare_type(comment[starts[-1] :], space, target.expression):
                variable.value = self.table(space, self.union((variable.value, parent)))
        elif type := self._annotated_type(target):
            variable.value = self.table(self._space_of(None, target.expression), type)

    def on_comment(self, node: Node) -> int:
        """A `@class` that describes no variable."""
        if self.source.find(b"@class", node.start_byte, node.start_byte + 12) < 0:
            return UNKNOWN
        block = _ANNOTATIONS.match(self.source, node.start_byte)
        if block is None:
            return UNKNOWN
        lines = [line.lstrip("- \t") for line in block[0].decode(errors="replace").split("\n")]
        ends = [n for n, line in enumerate(lines) if n and line.startswith("@class")]
        is_function = any(line.startswith(("@param", "@return")) for line in lines)
        if ends or is_function or not block["code"]:
            self._declare_type(lines[: ends[0]] if ends else lines, self.fresh_space(), UNKNOWN)
        return UNKNOWN

    def _declare_type(self, lines: list[str], space: str, variable: int) -> int:
        """Declare a `@class` and its fields, and return its parent."""
        header = _CLASS.match(lines[0])
        if header is None:
            return UNKNOWN
        parent = self.annotated(header[2] or "")
        value = variable or self.table(space, parent)
        self.declare(Declaration(tables.TYPES, header[1], f.VARIABLE, value=value))
        for field in filter(None, map(_FIELD.match, lines)):
            if type := self.annotated(field[2]):
                self.declare(Declaration(space, field[1], f.VARIABLE, "", type, f.DECLARED))
        return parent


def _has_colon(function: Node) -> bool:
    name = function.child_by_field_name("name")
    return name is not None and name.type == "method_index_expression"
