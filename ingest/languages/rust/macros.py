"""Reads what is inside macros. The grammar gives only tokens there, so they are parsed again."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise

from tree_sitter import Language as Grammar
from tree_sitter import Node, Parser, Range

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.rust import names
from ingest.languages.rust.expressions import ExpressionWalker
from ingest.walker import line_of

_QUOTING = frozenset(("quote", "quote_spanned", "parse_quote", "stringify", "cfg", "Token"))
_MATCHING = frozenset(("matches", "assert_matches", "debug_assert_matches"))
_RESULT_PARTS = {"ready": "Ready", "try": "Tried"}
_PASSING = frozenset(("dbg", "pin"))
_SEPARATORS = (",", ";", "=>", ":")
_MAY_NAME_SOMETHING = re.compile(rb"[(.A-Z]|::")
_STRINGS = re.compile(rb'"(?:[^"\\]|\\.)*"', re.S)
_PLACEHOLDER = re.compile(r"(?<!\{)\{\w*(:[^{}]*)?\}")
_PARAMETER = re.compile(r"\$(\w+)\s*:\s*\w+")
_VARIABLE = re.compile(r"\$(\w+)")
_MAY_DEFINE = re.compile(
    r"\b(fn|struct|enum|union|trait|impl|type|mod|macro_rules)\b|=\s*(move )?\|"
)
_LINE_END = re.compile(r"(?:(?<!:)//.*)?\n")
_MAX_NESTING = 16
_MAX_EXPANSION = 4000


class MacroWalker(ExpressionWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self._parser = Parser(grammar)
        self._nesting = 0
        self._templates: dict[str, tuple[list[str], str]] = {}
        self.in_code = False
        """Whether the walk is among statements, rather than among a module's or impl's items."""
        self.static_wrapper = ""
        """The library class that the macro being read puts around each `static`."""

    def visit_statements(self, nodes: Iterable[Node]) -> int:
        raise NotImplementedError

    @contextmanager
    def _parsed(self, text: bytes, at: Node) -> Iterator[Node]:
        """A tree for text whose lines are counted from those of a node."""
        row = at.start_point[0]
        self._parser.included_ranges = [Range((row, 0), (row + len(text), 0), 0, len(text))]
        outer, self.source = self.source, text
        self._nesting += 1
        yield self._parser.parse(text).root_node
        self._nesting -= 1
        self.source = outer

    def _inside(self, tokens: Node) -> bytes:
        return self.source[tokens.start_byte + 1 : tokens.end_byte - 1]

    def on_macro_invocation(self, node: Node) -> int:
        path, tokens = node.child_by_field_name("macro"), node.children[-1]
        if path is None or tokens.type != "token_tree" or self._nesting > _MAX_NESTING:
            return UNKNOWN
        name = self.word(path.child_by_field_name("name") or path)
        is_outside = path.type == "scoped_identifier" and self.text(path).startswith("std::")
        macro = self.add((f.EXTERNAL, name) if is_outside else (names.MACRO, name, self.scope))
        self.use_call(macro, name, (), line_of(path))
        if name in _QUOTING:
            return UNKNOWN
        if name == "cfg_if":
            for branch in tokens.named_children:
                if self.source[branch.start_byte] == ord("{"):
                    self._read_statements(branch)
        elif name == "thread_local":
            self.static_wrapper = "LocalKey"
            self._read_statements(tokens)
            self.static_wrapper = ""
        elif name in _MATCHING:
            self._read_match(tokens)
        elif self.in_code and self.source[tokens.start_byte] != ord("{"):
            arguments = self._read_arguments(tokens, name)
            return self._value_of(name, tokens) or self._result(name, arguments)
        elif not self.in_code and (items := self._expansion(name, tokens)):
            self._expand(items, tokens)
        elif not self._read_statements(tokens):
            if self.in_code:
                self._read_pieces(tokens)
            elif self.source[tokens.start_byte] == ord("("):
                self._read_list(tokens)
        return UNKNOWN

    def _result(self, name: str, arguments: list[int]) -> int:
        first = arguments[0] if arguments else UNKNOWN
        if name == "vec":
            return self.library_instance("Vec", first)
        if name == "format":
            return self._formatted(first, arguments[1:])
        if name in _RESULT_PARTS:
            return self.projected(first, _RESULT_PARTS[name])
        return first if name in _PASSING else UNKNOWN

    def _formatted(self, template: int, arguments: list[int]) -> int:
        """A String, whose text stays readable for routes."""
        operator, text, *_ = self.expressions[template]
        if operator != f.STRING:
            return self.library_instance("String")
        parts, rest = [], iter(arguments)
        for placeholder in _PLACEHOLDER.finditer(text):
            name = placeholder[0][1:-1].partition(":")[0]
            parts.append(self.locals.get(name, self.name(name)) if name else next(rest, UNKNOWN))
        content = self.string(_PLACEHOLDER.sub("{}", text), *parts)
        return self.same(self.library_instance("String"), content)

    def _read_arguments(self, tokens: Node, name: str) -> list[int]:
        text = self._inside(tokens)
        gives_value = name in ("vec", "format") or name in _PASSING or name in _RESULT_PARTS
        if not gives_value and not _MAY_NAME_SOMETHING.search(_STRINGS.sub(b"", text)):
            return []
        values = self._read_list(tokens)
        if values is None and not self._read_statements(tokens):
            self._read_pieces(tokens)
        return values or []

    def _read_list(self, tokens: Node) -> list[int] | None:
        with self._parsed(b"[%s\n];" % self._inside(tokens), tokens) as root:
            return None if root.has_error else self.visit_each(root.children[0].children[0])

    def remember_template(self, name: str, rules: list[Node]) -> None:
        """A macro with one plain rule is expanded where this file uses it."""
        self._templates.pop(name, None)
        left, right = (self.text(rules[0].child_by_field_name(side)) for side in ("left", "right"))
        parameters = [_PARAMETER.fullmatch(one.strip()) for one in left[1:-1].split(",")]
        if (
            len(rules) == 1
            and len(right) <= _MAX_EXPANSION
            and (all(parameters) or not left[1:-1].strip())
        ):
            self._templates[name] = [one[1] for one in parameters if one], right[1:-1]

    def _expansion(self, name: str, tokens: Node) -> str:
        """On one line, so that all of it stands where the macro is used."""
        if name not in self._templates or _MAY_DEFINE.search(self.text(tokens)):
            return ""
        parameters, template = self._templates[name]
        marks = [token.start_byte for token in tokens.children if token.type == ","]
        pieces = pairwise([tokens.start_byte, *marks, tokens.end_byte - 1])
        written = (self.source[start + 1 : end].decode(errors="replace") for start, end in pieces)
        given = dict(zip(parameters, written, strict=False))
        text = _VARIABLE.sub(lambda found: given.get(found[1], found[1]), template)
        return _LINE_END.sub(" ", text) if len(text) <= _MAX_EXPANSION else ""

    def _expand(self, text: str, at: Node) -> int:
        templates, self._templates = self._templates, {}
        with self._parsed(text.encode(), at) as root:
            value = UNKNOWN if root.has_error else self.visit_statements(root.named_children)
        self._templates = templates
        return value

    def _value_of(self, name: str, tokens: Node) -> int:
        text, used = self._expansion(name, tokens), len(self.uses)
        if not text or _MAY_DEFINE.search(text):
            return UNKNOWN
        value = self._expand(f"{{{text}}}", tokens)
        del self.uses[used:]
        return value

    def _read_statements(self, tokens: Node) -> bool:
        """Whether the tokens are plain code. If not, only whole items among them are read."""
        text = self._inside(tokens)
        with self._parsed(text + b"\n;", tokens) as root:
            if not root.has_error:
                self.visit_statements(root.named_children)
            elif not self.in_code:
                self.visit_statements([n for n in root.named_children if n.type.endswith("_item")])
            return not root.has_error

    def _read_match(self, tokens: Node) -> None:
        commas = [token.start_byte for token in tokens.children if token.type == ","]
        if not commas:
            return
        subject = self.source[tokens.start_byte + 1 : commas[0]]
        pattern = self.source[commas[0] + 1 : [*commas, tokens.end_byte - 1][1]]
        with self._parsed(b"match (%s) {%s\n=> 0}" % (subject, pattern), tokens) as root:
            self.visit_children(root)

    def _read_pieces(self, tokens: Node) -> None:
        """For a macro with a syntax of its own: each run of tokens that is an expression."""
        if self._nesting > _MAX_NESTING:
            return
        run: list[Node] = []
        for token in tokens.children[1:]:
            is_last = token.end_byte == tokens.end_byte
            if token.type not in _SEPARATORS and not is_last:
                if run or token.is_named:
                    run.append(token)
                continue
            if any(one.type == "token_tree" for one in run):
                self._read_run(run)
            run = []

    def _read_run(self, run: list[Node]) -> None:
        with self._parsed(
            self.source[run[0].start_byte : run[-1].end_byte] + b"\n;", run[0]
        ) as root:
            if not root.has_error:
                self.visit_children(root)
                return
        # As in `Some(x) = receiver.next()`, or `field = %value.name()`.
        cut = next((i for i, token in enumerate(run[:-1]) if token.type in ("=", "%", "?")), None)
        self._nesting += 1
        if cut is not None and self._nesting <= _MAX_NESTING:
            self._read_run(run[cut + 1 :])
        else:
            for token in run:
                if token.type == "token_tree" and not self._read_statements(token):
                    self._read_pieces(token)
        self._nesting -= 1

    def keep_template_calls(self, template: Node) -> None:
        """What a macro's body calls depends on where it is used, unless `$crate` says."""
        pending = [template]
        for tree in pending:
            tokens = tree.children
            for position, token in enumerate(tokens):
                if token.child_count:
                    pending.append(token)
                if position > 1 and token.child_count and token.children[0].type == "(":
                    self._keep_template_call(tokens, position - 1)

    def _keep_template_call(self, tokens: list[Node], end: int) -> None:
        name = self.word(tokens[end])
        if tokens[end].type != "identifier" or not name.islower() or tokens[end - 1].type == "fn":
            return
        start = end
        while start > 1 and tokens[start - 1].type == "::":
            start -= 2
        callee = UNKNOWN
        if start < end and self.text(tokens[start]) == "$crate":
            owner = self.module_named("crate")
            for segment in tokens[start + 2 : end : 2]:
                owner = self.module_named(self.word(segment), owner)
            callee = self.add((names.ASSOCIATED, name, owner, self.scope, UNKNOWN, UNKNOWN))
        self.use_call(callee, name, (), line_of(tokens[end]))
