"""The base of each language's walk over a syntax tree."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest.budgets import MAX_DOC_LENGTH, MAX_SIGNATURE_LENGTH
from ingest.builder import FactsBuilder
from ingest.facts import UNKNOWN, Symbol

Handler = Callable[[Any, Node], int]

_ERROR_KIND = 0xFFFF
_COMMENT_MARKS = "/*#!-= \t"


class Walker(FactsBuilder):
    """A method `on_<node type>` handles that syntax and returns its expression, or UNKNOWN.

    Other nodes, ERROR among them, have their children visited. Never climb with `.parent` or
    `.prev_sibling`: both take time that grows with the tree.
    """

    __slots__ = ("_last_defined", "_repeats", "handlers", "source", "testing")

    recovers_in: tuple[str, ...] = ()
    """Node types inside which a syntax error loses nothing, so that it is not reported."""

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path)
        self.source = source
        walker: type = type(self)
        self.handlers = handler_table(walker, grammar, "on_", type(self).visit_children)
        self.testing = False
        """Marks the symbols defined meanwhile as tests, in a file that is not one."""
        self._last_defined: dict[str, Symbol] = {}
        self._repeats: dict[str, int] = {}

    def walk(self, root: Node) -> None:
        self.visit(root)

    def visit(self, node: Node | None) -> int:
        return self.handlers[node.kind_id](self, node) if node is not None else UNKNOWN

    def visit_children(self, node: Node) -> int:
        handlers = self.handlers
        for child in node.named_children:
            handlers[child.kind_id](self, child)
        return UNKNOWN

    def visit_in_turn(self, node: Node) -> int:
        """`visit_children` for a large node, such as a file: see `children_in_turn`."""
        handlers = self.handlers
        for child in children_in_turn(node):
            handlers[child.kind_id](self, child)
        return UNKNOWN

    def visit_each(self, node: Node) -> list[int]:
        """The expressions of a node's children, comments left out."""
        handlers = self.handlers
        found = []
        for child in node.named_children:
            if not child.is_extra or child.is_error:
                found.append(handlers[child.kind_id](self, child))
        return found

    def skip(self, node: Node) -> int:
        return UNKNOWN

    def text(self, node: Node | None) -> str:
        if node is None:
            return ""
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    def define(
        self,
        name: str,
        type: str,
        parent: str,
        node: Node,
        name_node: Node,
        *,
        body: Node | None = None,
        doc: str = "",
        kind: str = "",
        outer: Node | None = None,
        header: Node | None = None,
        unrelated: bool = False,
    ) -> str:
        """Make a node and return its symbol. The signature runs from `node` up to `body`.

        `outer` includes decorators; if `node` does, the signature starts at `header`. A second
        definition of a name joins the first, unless it is `unrelated`.
        """
        qualified = f"{parent}.{name}" if parent else name
        start_line = (outer or node).start_point[0] + 1
        end_point = node.end_point
        end_line = end_point[0] + 1 if end_point[1] else max(start_line, end_point[0])
        earlier = self.symbols.get(qualified)
        if earlier is not None and unrelated:
            count = self._repeats[qualified] = self._repeats.get(qualified, 1) + 1
            qualified, earlier = f"{qualified}#{count}", None
        if earlier is not None and (earlier.type != "variable" or type == "variable"):
            if self._last_defined.get(parent) is earlier and type != "variable":
                earlier.end_line = max(earlier.end_line, end_line)
            else:
                earlier.also_at += f"{',' if earlier.also_at else ''}{start_line}-{end_line}"
            earlier.doc = earlier.doc or doc
            return qualified
        start = (header or node).start_byte
        end = min((body.start_byte if body else node.end_byte), start + 1000)
        written = " ".join(self.source[start:end].decode("utf-8", "ignore").split())
        signature = written.replace("( ", "(").replace(", )", ")").replace(" )", ")")
        self._last_defined[parent] = self.symbols[qualified] = Symbol(
            qualified,
            type,
            name,
            parent,
            name_node.start_point[0] + 1,
            start_line,
            end_line,
            signature.rstrip(" :;={")[:MAX_SIGNATURE_LENGTH],
            doc,
            kind,
            self.testing,
        )
        return qualified

    def doc_from(self, *comments: Node) -> str:
        """The doc in the comments above a definition, without their marks."""
        text = "\n".join(map(self.text, comments))
        lines = [line.lstrip(_COMMENT_MARKS).removesuffix("*/") for line in text.split("\n")]
        return summary(" ".join(lines))


def children_in_turn(node: Node) -> Iterator[Node]:
    """A node's named children, each of which is freed after its turn.

    A node keeps the list that `named_children` gave, and so all that was visited below it.
    Keeping a whole file's nodes costs more in cache misses than making them does.
    """
    cursor = node.walk()
    more = cursor.goto_first_child()
    while more:
        child = cursor.node
        if child is not None and child.is_named:
            yield child
        more = cursor.goto_next_sibling()


def summary(text: str) -> str:
    return " ".join(text[: 2 * MAX_DOC_LENGTH].split())[:MAX_DOC_LENGTH]


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


@cache
def handler_table(walker: type, grammar: Grammar, prefix: str, default: Handler) -> list[Handler]:
    """For each `kind_id`, the walker's method named by `prefix` and the node's type."""
    table = [default] * (_ERROR_KIND + 1)
    for kind in range(grammar.node_kind_count):
        if grammar.node_kind_is_named(kind):
            table[kind] = getattr(walker, f"{prefix}{grammar.node_kind_for_id(kind)}", default)
    table[_ERROR_KIND] = getattr(walker, f"{prefix}error", default)
    return table
