"""Types, as PHP writes them and as docblocks do."""

import re
from collections.abc import Iterator

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN
from ingest.languages.php import names
from ingest.languages.scripting.walker import ScriptWalker, prose
from ingest.walker import line_of

_MAX_DOCBLOCK_BYTES = 20_000
_TAG = re.compile(r"(?:^|\n)@(?:phpstan-|psalm-)?([\w-]+)[ \t]*((?:.|\n(?!@))*)")
_MARGIN = re.compile(r"^[ \t]*/?\*+[ \t]*", re.MULTILINE)
_TOKEN = re.compile(r"""\s*(\$?[\w\\-]+|\[\]|\.\.\.|::|'[^']*'|"[^"]*"|\S)""")
_WORDS = re.compile(
    r"bool(ean)?|callable|double|false|float|int(eger)?|mixed|never|null|numeric|object|resource"
    r"|scalar|string|true|void|.*-.*|[^a-z_\\].*"
)
_ARRAYS = re.compile(r"(non-empty-)?(array|list)|iterable")
_KEYED = re.compile(
    r"arrayaccess|arrayiterator|arrayobject|generator|iterator(aggregate)?|traversable"
)
_CLOSERS = {"<": ">", "(": ")", "{": "}"}


class Docblock:
    def __init__(self, comment: str = "") -> None:
        text = _MARGIN.sub("", comment.removesuffix("*/"))
        self.summary = prose(text.split("\n"))
        self._tags: list[tuple[str, str]] = _TAG.findall(text) if "@" in text else []

    def tagged(self, *tags: str) -> Iterator[str]:
        return (text for tag, text in self._tags if tag in tags)


class _Tokens:
    def __init__(self, text: str) -> None:
        self.text, self.end = text, 0
        self.next = ""
        self.take()

    def take(self) -> str:
        taken, self.taken_to = self.next, self.end
        match = _TOKEN.match(self.text, self.end)
        self.next, self.end = (match[1], match.end()) if match else ("", self.end)
        return taken

    def skip(self, token: str) -> bool:
        return self.next == token and bool(self.take())

    def touches(self, token: str) -> bool:
        """Whether the token is next with no space before it, and so is not prose."""
        return self.next == token and self.end - len(token) == self.taken_to


class TypeWalker(ScriptWalker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.names = names.Names()
        self.templates: dict[str, int] = {}
        self.instance_here = self.this = self.parent = UNKNOWN

    def docblock(self, node: Node) -> Docblock:
        end = node.start_byte
        while end and self.source[end - 1] in b" \t\n":
            end -= 1
        if self.source.endswith(b"*/", 0, end):
            start = self.source.rfind(b"/**", max(0, end - _MAX_DOCBLOCK_BYTES), end)
            if start >= 0 and self.source.find(b"*/", start + 2) == end - 2:
                return Docblock(self.source[start:end].decode(errors="replace"))
        return Docblock()

    def global_named(self, operator: int, written: str) -> int:
        *nearer, last = self.names.candidates(operator, written)
        found = self.add((operator, last))
        return self.add((operator, nearer[0], found)) if nearer else found

    def class_named(self, written: str) -> int:
        relative = self._relative(written.lower())
        if relative is None:
            return self.global_named(names.CLASS, written)
        return relative and self.add((f.CLASS_OF, "", relative))

    def _relative(self, word: str) -> int | None:
        if word in ("static", "$this"):
            return self.this
        return self.instance_here if word == "self" else self.parent if word == "parent" else None

    def array_of(self, element: int) -> int:
        return self.library_instance(names.ARRAY, element)

    def element_of(self, items: int) -> int:
        inner = self.call_method(items, "getiterator")
        return self.first(self.call_method(items, "current"), self.call_method(inner, "current"))

    def on_named_type(self, node: Node) -> int:
        written = self.text(node)
        relative = self._relative(written.lower())
        if relative is not None:
            return relative
        return self.instance(self.use(f.REFERENCES, self.class_named(written), line_of(node)))

    def on_union_type(self, node: Node) -> int:
        return self.union(self.visit_each(node))

    on_optional_type = on_type_list = on_disjunctive_normal_form_type = on_union_type

    def on_intersection_type(self, node: Node) -> int:
        return self.intersection(self.visit_each(node))

    # Docblocks.

    def declare_templates(self, doc: Docblock, declarer: str) -> tuple[int, ...]:
        declared: dict[str, int] = {}
        for text in doc.tagged("template", "template-covariant", "template-contravariant"):
            tokens = _Tokens(text)
            name = tokens.take()
            bound = self._type(tokens) if tokens.take() in ("of", "as") else UNKNOWN
            declared[name] = self.type_variable(name, declarer, bound)
            self.templates = {**self.templates, **declared}
        return tuple(declared.values())

    def documented(self, doc: Docblock, *tags: str) -> dict[str, int]:
        """The types that tags give, by the variable that follows each; "" where none does."""
        found: dict[str, int] = {}
        for text in doc.tagged(*tags):
            type, rest = self.read_type(text)
            name = re.match(r"[\s&.]*(\$\w+)", rest)
            key = name[1] if name else ""
            found[key] = type or found.get(key, UNKNOWN)
        return found

    def read_type(self, text: str) -> tuple[int, str]:
        """The type at the start of a text, and the rest."""
        tokens = _Tokens(text)
        return self._type(tokens), text[tokens.taken_to :]

    def _type(self, tokens: _Tokens) -> int:
        options: list[int] = []
        while not options or tokens.skip("|"):
            parts = [self._single(tokens)]
            while tokens.touches("&") and tokens.take():
                parts.append(self._single(tokens))
            options.append(self.intersection(parts))
        return self.union(options)

    def _single(self, tokens: _Tokens) -> int:
        tokens.skip("?")
        if tokens.next == "(":
            inner = self._list(tokens)
            type = inner[0] if len(inner) == 1 else UNKNOWN
        elif tokens.next.startswith("$") and tokens.next != "$this":
            return UNKNOWN
        else:
            type = self._applied(tokens.take(), tokens)
        while tokens.skip("[]"):
            type = self.array_of(type)
        return type

    def _list(self, tokens: _Tokens) -> list[int]:
        """The types between brackets; whatever else stands beside one is passed over."""
        closer = _CLOSERS[tokens.take()]
        items = []
        while tokens.next and not tokens.skip(closer):
            items.append(self._type(tokens))
            while tokens.next not in ("", ",", closer):
                if tokens.next in _CLOSERS:
                    self._list(tokens)
                elif tokens.take() == "is":
                    items[-1] = UNKNOWN
            tokens.skip(",")
        return items

    def _applied(self, written: str, tokens: _Tokens) -> int:
        word = written.lower()
        if tokens.touches("{"):
            self._list(tokens)
            return UNKNOWN
        if tokens.touches("(") and word.lstrip("\\") in ("callable", "closure"):
            parameters = self._list(tokens)
            result = self._single(tokens) if tokens.skip(":") else UNKNOWN
            return self.add((f.SIGNATURE, "", result, *parameters))
        if tokens.skip("::"):
            tokens.take()
            return UNKNOWN
        arguments = self._list(tokens) if tokens.touches("<") else []
        if _ARRAYS.fullmatch(word):
            return self.array_of(arguments[-1]) if arguments else UNKNOWN
        if word == "class-string" and arguments and arguments[0]:
            return self.add((f.CLASS_OF, "", arguments[0]))
        known = self.templates.get(written, self._relative(word))
        if known is not None:
            return known
        if not word or _WORDS.fullmatch(word):
            return UNKNOWN
        named = self.class_named(written)
        if len(arguments) > 1 and _KEYED.fullmatch(self.expressions[named][1].lower()):
            arguments = arguments[1:2]
        return self.instance(named, *arguments)
