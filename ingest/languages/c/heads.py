"""Takes the macros out of one declaration's head, the text before its `{` or `;`.

Nothing is expanded. A declaration has one type and one name, so other words are macros.
"""

import re
from enum import Enum
from typing import NamedTuple

from ingest.languages.c.masking import Masked, blank


def _nested(opening: bytes, closing: bytes, other: bytes, depth: int = 10) -> bytes:
    """A pattern for brackets around `other` and further such brackets."""
    inner = b"|" + _nested(opening, closing, other, depth - 1) if depth else b""
    return b"%b(?:%b%b)*+%b" % (opening, other, inner, closing)


PARENTHESES = _nested(rb"\(", rb"\)", rb"[^()]++")
_ANGLES = _nested(b"<", b">", rb"[^<>(;]++|%b" % _nested(rb"\(", rb"\)", rb"[^()]++", 3), 8)
_PART = (
    rb"(?:operator\b\s*(?:\(\s*\)|[^(]++)|~?[A-Za-z_\x80-\xff][\w\x80-\xff]*+(?:\s*%b)?)" % _ANGLES
)
_ITEM = re.compile(
    rb"(?P<word>(?:::)?%b(?:::\s*%b)*+)(?:\s*(?P<group>%b))?|%b|\[\[[^\[\]]*+\]\]|\[[^\[\]]*+\]|->|\S"
    % (_PART, _PART, PARENTHESES, PARENTHESES),
    re.DOTALL,
)
_LOOKS_LIKE_MACRO = re.compile(rb"_*[A-Z][A-Z\d_]+|__\w+|_[A-Z]\w*_").fullmatch
_LOOKS_LIKE_PARAMETERS = re.compile(
    rb"\(\s*(?:void\s*)?\)|\(\s*[A-Za-z_][\w:<>]*+[\s*&]+[\w*&)]"
).match
_IN_PARAMETERS = re.compile(
    rb"\b(?!const|struct|union|enum|volatile|register|class|typename)\w++\s++([A-Z_][A-Z\d_]++)\s*+\*"
)
_CONVENTION = re.compile(rb"\(\s*+(\w++)\s*+\*\s*+\w*+\s*+\)").match
_WRAPS_HEAD = re.compile(rb"\(\s*+\w++[\s*]++[\w\s*]++%b\s*+\)" % PARENTHESES).fullmatch
_STRUCTOR = re.compile(rb"~|\b(\w+)(?:<.*>)?::\1$|operator\s+\w", re.DOTALL).search

_RECORDS = frozenset((b"class", b"struct", b"union", b"enum"))
_TYPE_WORDS = b"auto bool char decltype double float int long short signed typeof unsigned void"
_TYPES = frozenset(_TYPE_WORDS.split())
_SPECIFIER_WORDS = (
    b"alignas const consteval constexpr constinit explicit extern final friend inline mutable "
    b"noexcept override register restrict static thread_local throw typedef typename virtual "
    b"volatile _Atomic _Noreturn _Thread_local"
)
_SPECIFIERS = frozenset(_SPECIFIER_WORDS.split())
_LABELS = frozenset((b"public", b"protected", b"private", b"signals", b"Q_SIGNALS"))
_OPENERS = frozenset((b"namespace", b"using", b"static_assert", b"_Static_assert", b"concept"))


class Opens(Enum):
    """What a `{` after the head begins."""

    NAMESPACE = 1
    RECORD = 2
    BODY = 3
    INITIALIZER = 4
    MACRO_BODY = 5
    ENUM = 6


class _Item(NamedTuple):
    """A word, perhaps with parentheses after it, or else a piece of punctuation."""

    word: bytes
    group: bytes
    written: bytes
    start: int
    end: int


class Head:
    def __init__(self, masked: Masked, start: int, end: int, record: bytes | None) -> None:
        """`record` is the name of the class or struct that it stands in."""
        self._masked = masked
        self._record = record
        self._items = [
            _Item(bytes(m["word"] or b""), bytes(m["group"] or b""), bytes(m[0]), *m.span())
            for m in _ITEM.finditer(masked.text, start, end)
        ]
        for index, item in enumerate(self._items[1:]):
            if item.word in _RECORDS | _OPENERS and self._items[index].word == b"struct":
                self._items[index + 1] = item._replace(word=b"tag")  # In C, `class` is a name.
        self.name = b""
        """Of the record that it opens."""
        self.start = start
        """Of the macro whose body it opens."""
        self.is_typedef = any(item.word == b"typedef" for item in self._items)

    def repair(self, has_body: bool) -> Opens:
        items = self._past_prefixes(self._items)
        if items and items[0].written == b"<":
            return Opens.BODY  # A template clause that is too intricate to find the end of.
        for index, item in enumerate(items):
            is_linkage = item.word == b"extern" and len(items) == index + 3
            is_linkage = is_linkage and items[-1].written == b'"'
            if item.word in _OPENERS or is_linkage:
                self._hide_macros(items[:index])
                if not is_linkage and not (item.word == b"namespace" and has_body):
                    return Opens.BODY
                self._hide([later for later in items[index + 2 :] if later.word])
                return Opens.NAMESPACE
            if item.written in (b"=", b":", b",", b"->") or item.word == b"requires":
                items, stop = items[:index], item.written
                break
        else:
            stop = b""
        if has_body and stop != b"=" and (opens := self._record_head(items)):
            return opens
        opens = self._declaration(items, has_body and not stop, is_whole=not stop)
        return Opens.INITIALIZER if stop == b"=" else opens

    def repair_after_record(self, is_typedef: bool) -> None:
        """The `__packed name` between a record's `}` and its `;`."""
        words = [item for item in self._items if item.word]
        extra = [item for item in words if item.word.startswith(b"__") or item.group]
        self._hide(extra[:-1] if is_typedef and extra == words else extra)

    def _past_prefixes(self, items: list[_Item]) -> list[_Item]:
        """Past the last access label or template clause, and the macros before it."""
        done = 0
        for index, item in enumerate(items):
            if item.word in _LABELS and self._record is not None:
                colon = next((i for i in items[index + 1 : index + 3] if i.written == b":"), None)
                if colon:
                    after = items.index(colon, index) + 1
                    self._hide(items[done:after])
                    done = after
            elif item.word.partition(b"<")[0].rstrip() == b"template":
                self._hide_macros(items[done:index])
                done = index + 1
            elif item.written in (b":", b"=") and index >= done:
                break
        self._hide([item for item in items[done:] if item.written.startswith(b"[[")])
        return [item for item in items[done:] if not item.written.startswith(b"[[")]

    def _record_head(self, items: list[_Item]) -> Opens | None:
        keywords = [index for index, item in enumerate(items) if item.word in _RECORDS]
        if not keywords:
            return None
        after = items[keywords[-1] + 1 :]
        plain = [item for item in after if not item.group and item.word != b"final"]
        if any(not item.word for item in after) or (plain and after[-1].group):
            return None
        names = [item for item in plain if not _LOOKS_LIKE_MACRO(item.word)] or plain
        self.name = names[-1].word.partition(b"<")[0].rpartition(b":")[2] if names else b""
        self._hide_macros(items[: keywords[0]])
        self._hide([item for item in after if item not in names[-1:]])
        return Opens.ENUM if items[keywords[0]].word == b"enum" else Opens.RECORD

    def _declaration(self, items: list[_Item], has_body: bool, is_whole: bool) -> Opens:
        name = self._function_name(items)
        if name is None:
            plain = [i for i, item in enumerate(items) if _is_significant(item) and not item.group]
            called = [item for item in items if _is_significant(item) and item.group]
            is_last = bool(called) and called[-1] is items[-1]
            if is_whole and is_last and (len(plain) < 2 or (has_body and _all_macros(items))):
                return self._invocation(items, has_body)
            if len(plain) < 2 and is_whole and _all_macros(items):
                self._hide(items)
            if len(plain) < 2 and not (plain and called):
                return Opens.BODY
            usual = [i for i in plain[1:] if not _LOOKS_LIKE_MACRO(items[i].word)]
            usual = [i for i in usual if items[i].word not in _TYPES and not _is_tag(items, i)]
            name = usual[-1] if usual else plain[-1]
            if self._unwrap_parameters(items[name + 1 : name + 2]):
                del items[name + 1]
        self._keep_one_type(items, name)
        self._clean_parameters(items, name)
        self._hide([item for item in items[name + 1 :] if _LOOKS_LIKE_MACRO(item.word)])
        return Opens.BODY

    def _function_name(self, items: list[_Item]) -> int | None:
        """The position of a function's name, or of parentheses that hold a declarator."""
        doubtful = found = None
        has_type = False
        for index, item in enumerate(items):
            if item.written.startswith(b"(") or _holds_declarator(items, index):
                return index if found is None else found
            if item.group and _is_significant(item) and item.word not in _TYPES:
                is_macro = _LOOKS_LIKE_MACRO(item.word)
                if self._is_structor(item.word) or (has_type and not is_macro):
                    found = index
                elif has_type and doubtful is None and _LOOKS_LIKE_PARAMETERS(item.group):
                    doubtful = index
            has_type = has_type or _is_significant(item)
        return doubtful if found is None else found

    def _is_structor(self, word: bytes) -> bool:
        return word == self._record or _STRUCTOR(word) is not None

    def _keep_one_type(self, items: list[_Item], position: int) -> None:
        before, name = items[:position], items[position]
        words = [(index, item) for index, item in enumerate(before) if _is_significant(item)]
        kept = [i for n, i in words if i.word in _TYPES or _is_tag(before, n)]
        is_typed = _holds_declarator(items, position)
        if not kept and words and not is_typed and not self._is_structor(name.word):
            plain = [item for _, item in words if not item.group]
            usual = [item for item in plain if not _LOOKS_LIKE_MACRO(item.word)]
            kept = (usual or [item for item in plain if item.word[:2] != b"__"] or plain)[-1:]
            if not kept:
                self._unwrap_type(words.pop()[1])
        self._hide([item for _, item in words if item not in kept])

    def _clean_parameters(self, items: list[_Item], name: int) -> None:
        """The macros in `(CALLBACK *name)(char FAR *text)`."""
        text, item = self._masked.text, items[name]
        found = list(_IN_PARAMETERS.finditer(text, item.start, items[-1].end))
        if not item.word or _holds_declarator(items, name):
            opening = item.end - len(item.group or item.written)
            found += filter(None, [_CONVENTION(text, opening)])
        for macro in found:
            blank(text, *macro.span(1))

    def _unwrap_type(self, item: _Item) -> None:
        """`PUBLIC(char *) name()` keeps its argument; `LIST_OF(a, b) name` keeps the macro."""
        if b"," in item.group or not item.group[1:].lstrip()[:1].isalpha():
            blank(self._masked.text, item.end - len(item.group), item.end)
        else:
            self._unwrap(item)

    def _unwrap(self, item: _Item) -> None:
        blank(self._masked.text, item.start, item.end - len(item.group) + 1)
        blank(self._masked.text, item.end - 1, item.end)

    def _unwrap_parameters(self, following: list[_Item]) -> bool:
        """`name PARAMETERS((int a))` is a function."""
        for item in following:
            if item.group.startswith(b"((") and b"attribute" not in item.word.lower():
                self._unwrap(item)
                return True
        return False

    def _invocation(self, items: list[_Item], has_body: bool) -> Opens:
        if has_body and _WRAPS_HEAD(items[-1].group):
            self._hide_macros(items[:-1])
            self._unwrap(items[-1])
            return Opens.BODY
        self._hide(items[:-1] if has_body else items)
        if not has_body:
            return Opens.BODY
        self.start = items[-1].start
        return Opens.MACRO_BODY

    def _hide_macros(self, items: list[_Item]) -> None:
        self._hide([item for item in items if item.word and item.word not in _SPECIFIERS])

    def _hide(self, items: list[_Item]) -> None:
        for item in items:
            if item.group and self._record is None and not item.word.startswith(b"__"):
                self._masked.set_aside.append((item.start, item.written))
            blank(self._masked.text, item.start, item.end)


def _is_significant(item: _Item) -> bool:
    """Whether it can be a type or a name."""
    word = item.word
    return bool(word) and word not in _SPECIFIERS and word not in _RECORDS


def _holds_declarator(items: list[_Item], index: int) -> bool:
    """Whether it is the `T (*name)` of `T (*name)(int)`."""
    following = items[index + 1].written[:1] if index + 1 < len(items) else b""
    return bool(items[index].group) and following in (b"(", b"[") and _is_significant(items[index])


def _is_tag(items: list[_Item], index: int) -> bool:
    return index > 0 and items[index - 1].word in _RECORDS


def _all_macros(items: list[_Item]) -> bool:
    return all(_LOOKS_LIKE_MACRO(item.word) for item in items)
