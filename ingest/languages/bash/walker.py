"""A shell script's functions, variables, commands and `source` lines."""

import re

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.budgets import MAX_STRING_LENGTH
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.bash import sourcing
from ingest.languages.bash.sourcing import COMPUTED
from ingest.languages.scripting.walker import ScriptWalker, prose
from ingest.languages.syntax import parts_of
from ingest.walker import line_of

_NAME = re.compile(r"[\w:.+@-]+")
_DIRECTIVE = re.compile(r"shellcheck .*source=(?:SCRIPTDIR/)?(?!/dev/null)(\S+)")
_VARIABLE = re.compile(r"\$\{?(\w+)(?::?\?[^}]*)?\}?")


class BashWalker(ScriptWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.shares.add(sourcing.folder_share(path))
        self._texts: dict[str, str] = {"HOME": "~"}
        """What each variable was last set to, for the paths that are built from it."""

    def on_function_definition(self, node: Node) -> int:
        name_node, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        name = self.text(name_node)
        if name_node is None or not name:
            return self.visit_children(node)
        doc = prose(self.comment_above(node))
        symbol = self.define(name, "function", self.owner, node, name_node, body=body, doc=doc)
        space = sourcing.NESTED if self.in_function else sourcing.FUNCTIONS
        self.declare(Declaration(space, name, f.FUNCTION, symbol))
        if self.in_function:
            own = self.declare(Declaration(self.owner, name, f.FUNCTION, symbol))
            self.locals.declare(f"{name}()", self.declared(own))
        texts = dict(self._texts)
        with self.function_body(symbol):
            self.visit(body)
        self._texts = texts
        return UNKNOWN

    def on_declaration_command(self, node: Node) -> int:
        words = [self.text(child) for child in node.children if child.type != "variable_assignment"]
        is_local = (
            self.in_function
            and words[0] in ("local", "declare", "typeset")
            and not any(word.startswith("-") and "g" in word for word in words)
        )
        for child in parts_of(node):
            is_assignment = child.type == "variable_assignment"
            if is_assignment:
                self._assign(child, node)
            elif child.type != "variable_name":
                self.visit(child)
            if is_local:
                name = child.child_by_field_name("name") if is_assignment else child
                self.locals.declare(self.text(name), UNKNOWN)
        return UNKNOWN

    def on_variable_assignment(self, node: Node) -> int:
        self._assign(node, node)
        return UNKNOWN

    def _assign(self, node: Node, statement: Node) -> None:
        name_node, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        self.visit(value)
        if name_node is None or name_node.type != "variable_name":
            self.visit(name_node)
            return
        name = self.text(name_node)
        self._texts[name] = self._spell(value)
        if not self.in_function and name and self.symbols.get(name) is None:
            doc = prose(self.comment_above(statement))
            symbol = self.define(name, "variable", "", statement, name_node, body=value, doc=doc)
            self.declare(Declaration(sourcing.VARIABLES, name, f.VARIABLE, symbol))

    def on_for_statement(self, node: Node) -> int:
        name = self.text(node.child_by_field_name("variable"))
        values = node.children_by_field_name("value")
        for value in values:
            self.visit(value)
        self._texts[name] = self._spell(values[0]) if len(values) == 1 else COMPUTED
        mark = self.locals.mark()
        self.locals.declare(name, UNKNOWN)
        self.visit(node.child_by_field_name("body"))
        self.locals.leave(mark)
        return UNKNOWN

    def on_variable_name(self, node: Node) -> int:
        name = self.text(node)
        if self.locals.get(name) is None and not name.isdecimal():
            self.use(f.REFERENCES, self.add((sourcing.PARAMETER, name)), line_of(node))
        return UNKNOWN

    def on_command(self, node: Node) -> int:
        for child in node.named_children:
            # An assignment before a command holds for that command alone.
            is_prefix = child.type == "variable_assignment"
            self.visit(child.child_by_field_name("value") if is_prefix else child)
        name_node = node.child_by_field_name("name")
        if name_node is None:
            return UNKNOWN
        name, line = self._spell(name_node), line_of(name_node)
        arguments = node.children_by_field_name("argument")
        if name in ("source", ".") and arguments:
            self._source(node, self._spell(arguments[0]))
        elif _NAME.fullmatch(name) and "$" not in self.text(name_node):
            self._call(name, line)
            self._follow_argument(name, arguments, line)
        return UNKNOWN

    def _call(self, name: str, line: int) -> None:
        self.use_call(self._command(name), name, (), line)

    def _command(self, name: str) -> int:
        return self.locals.get(f"{name}()") or self.add((sourcing.COMMAND, name))

    def _follow_argument(self, name: str, arguments: list[Node], line: int) -> None:
        """The builtins that take the name of a function."""
        if name not in ("trap", "time", "eval", "complete") or not arguments:
            return
        words = [self.text(argument).strip("'\"") for argument in arguments]
        if name == "complete":
            words = words[words.index("-F") + 1 :] if "-F" in words else []
        named = words[0].replace(";", " ").split()[:1] if words else []
        if named and _NAME.fullmatch(named[0]):
            if name in ("time", "eval"):
                self._call(named[0], line)
            else:
                self.use(f.REFERENCES, self._command(named[0]), line)

    def _source(self, node: Node, written: str) -> None:
        if directive := _DIRECTIVE.search("\n".join(self.comment_above(node))):
            written = directive[1]
        _, computed, path = written.rpartition(COMPUTED)
        if computed:
            path = path[1:] if path.startswith("/") else ""
        if path:
            self.shares.add(sourcing.sourcing_share(path))
            self.load(path, line_of(node))

    def _spell(self, node: Node | None) -> str:
        """A word as the shell would expand it, as far as this file tells."""
        kind = node.type if node else ""
        if node is None or node.end_byte - node.start_byte > MAX_STRING_LENGTH:
            return COMPUTED
        if kind in ("word", "string_content", "number", "raw_string"):
            return self.text(node).strip("'")
        if kind in ("string", "concatenation", "command_name"):
            spelled = "".join(map(self._spell, node.named_children))
            return spelled if len(spelled) <= MAX_STRING_LENGTH else COMPUTED
        variable = _VARIABLE.fullmatch(self.text(node))
        return self._texts.get(variable[1], COMPUTED) if variable else COMPUTED
