"""Where a walk stands: its scopes, the symbols that it defines, and their comments."""

import re

from msgspec import Struct
from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.typescript.vocabulary import OBJECT, VALUE, VARIABLES
from ingest.walker import Walker

TYPE_PREFIX = ":"
"""Starts the key of a local type, since types and values have separate names."""
TARGET_PREFIX = "="
"""Starts the key of what assignments to a local go by: its annotation, or its slot."""

_MAX_COMMENTS = 40
_ONE_LINE_BREAK = re.compile(rb"[ \t]*\n?[ \t]*")
_BLANK = re.compile(rb"\s*")
_BLOCK_TAG = re.compile(r"@(?<!\S@)[a-z]+\b")
_MEMBER_DOC = re.compile(r" /\*\* .*?(\*/|$)")
_TOOL_COMMENT = re.compile(r"(eslint|prettier|biome|tslint|istanbul)[- :]|#?__PURE__|<reference")


class Binding(Struct, frozen=True):
    """The name that a function or class is about to get."""

    space: str
    name: str
    name_node: Node
    whole: Node
    """The syntax that binds it, where its signature starts."""
    parent: str
    type: str = "function"
    flags: int = 0
    this: int = UNKNOWN
    outer: Node | None = None
    """`whole` with its decorators and keywords; the doc comment lies before it."""


class Place(Struct, frozen=True):
    """Where the properties that are assigned to an object are declared."""

    space: str
    parent: str
    this: int
    flags: int = 0


def joined(parent: str, name: str) -> str:
    return f"{parent}.{name}" if parent and name else parent or name


class ScopeWalker(Walker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.typed = grammar.id_for_node_kind("type_annotation", True) is not None
        self.prefix = ""
        """What the ids of symbols defined here start with."""
        self.label = ""
        """The variable and keys that an object literal here adds to those ids."""
        self.adopter = ""
        """The variable that stands for a lambda here, as in `const page = memo(() => ...)`."""
        self.home: str | None = ""
        """The space of the module or namespace; None inside a function or block."""
        self.block = ""
        """The space of the innermost block, once it needs one."""
        self.in_function = False
        self.this = UNKNOWN
        self.this_type = UNKNOWN
        self.generics: tuple[int, ...] = ()
        self.named_locals: set[int] = set()
        """Definitions and imports held by locals: using one is a reference."""
        self.used_early: set[int] = set()
        """Those of them that were used, perhaps by a closure above their declaration."""
        self.places: dict[int, Place] = {}
        self.wrappers: dict[int, Node] = {}
        """The `export` or `declare` statement around the declaration that starts at a byte."""
        self.symbol_of: dict[tuple[str, str], str] = {}
        self.comments: list[Node] = []
        self.targets: set[str] = set()
        """The names that have had a local under TARGET_PREFIX."""
        self._space_counts: dict[str, int] = {}

    # Names.

    def lookup(self, name: str) -> int:
        local = self.locals.get(name)
        if local is None:
            return self.add((f.NAME, name, self.scope))
        if local in self.named_locals:
            self.used_early.add(local)
        return local

    def lookup_type(self, name: str) -> int:
        local = self.locals.get(TYPE_PREFIX + name)
        if local is not None:
            return local
        held = self.locals.get(name)
        if held in self.named_locals and not self.typed:
            return held or UNKNOWN
        return self.add((f.TYPE_NAME, name, self.scope))

    def declare_local(self, name: str, value: int, target: int = UNKNOWN) -> None:
        self.locals.declare(name, value)
        if target or name in self.targets:
            self.targets.add(name)
            self.locals.declare(TARGET_PREFIX + name, target)

    def new_space(self) -> str:
        count = self._space_counts[self.prefix] = self._space_counts.get(self.prefix, 0) + 1
        return f"{self.prefix}<{count}>"

    def current_space(self) -> str:
        if self.home is not None:
            return self.home
        self.block = self.block or self.new_space()
        return self.block

    def slot(self, space: str, name: str) -> int:
        return self.add((f.MEMBER, name, self.add((f.SPACE, space))))

    def show_locally(self, space: str, name: str) -> int:
        """Let a name in the current block stand for what a space declares under it."""
        value = self.slot(space, name)
        self.named_locals.add(value)
        self.declare_local(name, value)
        return value

    def declare_variable(
        self, space: str, name: str, value: int, symbol: str = "", flags: int = 0
    ) -> Declaration:
        return self.declare(Declaration(space, name, f.VARIABLE, symbol, value, flags, VALUE))

    def declare_alias(self, space: str, name: str, target: int, flags: int = 0) -> Declaration:
        return self.declare(Declaration(space, name, f.ALIAS, "", target, flags))

    def record(self, members: list[tuple[str, int]], variables: tuple[int, ...] = ()) -> int:
        keys = ",".join([key.replace(",", ";") for key, _ in members])
        mentioned = self.add((VARIABLES, "", *variables))
        return self.add((OBJECT, keys, mentioned, *[value for _, value in members]))

    def key_of(self, node: Node | None) -> str:
        """The name of a property; empty if it is computed from more than a name."""
        if node is None:
            return ""
        text = self.source[node.start_byte : node.end_byte].decode(errors="replace")
        first = text[:1]
        if first == "[":
            inner = text[1:-1].strip()
            if inner.replace(".", "_").replace("$", "_").isidentifier():
                return f"[{inner}]"
            if node.named_child_count and node.named_children[0].type == "string":
                return inner[1:-1]
            return ""
        return text[1:-1] if first in ("'", '"') else text

    # Symbols.

    def binding(
        self, node: Node, name_node: Node, type: str = "function", statement: Node | None = None
    ) -> Binding:
        """That of a declaration, which may be one of several in a statement."""
        outer = statement or self.wrappers.get(node.start_byte)
        space, name = self.current_space(), self.text(name_node)
        return Binding(space, name, name_node, node, self.prefix, type, outer=outer)

    def define_bound(self, binding: Binding, body: Node | None = None, kind: str = "") -> str:
        key = (binding.space, binding.name)
        earlier = self.symbol_of.get(key)
        if earlier and earlier != joined(binding.parent, binding.name):
            return earlier
        outer = binding.outer or binding.whole
        symbol = self.symbol_of[key] = self.define(
            binding.name or "unnamed",
            binding.type,
            binding.parent,
            binding.whole,
            binding.name_node,
            body=body,
            doc=self.doc_before(outer),
            kind=kind,
            outer=outer,
            unrelated=earlier is None,
        )
        defined = self.symbols[symbol]
        defined.signature = _MEMBER_DOC.sub("", defined.signature).removesuffix(" =>").rstrip(" :{")
        return symbol

    def attach_orphans(self) -> None:
        """A symbol in a namespace or a local object belongs to the nearest symbol around it."""
        for symbol in self.symbols.values():
            while symbol.parent and symbol.parent not in self.symbols:
                symbol.parent = symbol.parent.rpartition(".")[0]

    # Comments.

    def on_comment(self, node: Node) -> int:
        self.comments.append(node)
        return UNKNOWN

    def comments_before(self, node: Node) -> list[Node]:
        """The block comment, or the run of line comments, that leads up to a node."""
        found: list[Node] = []
        source, start = self.source, node.start_byte
        for comment in self.comments[:-_MAX_COMMENTS:-1]:
            begin = comment.start_byte
            if begin > start:
                continue
            if source.startswith(b"/**", begin):
                return [comment] if _BLANK.fullmatch(source, comment.end_byte, start) else found
            starts_line = _BLANK.fullmatch(source, begin - comment.start_point[1], begin)
            if not (starts_line and _ONE_LINE_BREAK.fullmatch(source, comment.end_byte, start)):
                break
            found.insert(0, comment)
            start = begin
        return found

    def doc_before(self, node: Node) -> str:
        if not self.comments or not (comments := self.comments_before(node)):
            return ""
        doc = self.doc_from(*comments)
        if tag := _BLOCK_TAG.search(doc):
            doc = doc[: tag.start()].rstrip()
        return "" if _TOOL_COMMENT.match(doc) else doc
