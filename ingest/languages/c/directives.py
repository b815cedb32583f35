"""Includes and macros, and the calls in text that the grammar never saw or did not understand."""

import re
from bisect import bisect_right
from collections.abc import Container

from tree_sitter import Language as Grammar

from ingest import facts as f
from ingest.budgets import MAX_SIGNATURE_LENGTH
from ingest.facts import UNKNOWN, Declaration, Symbol
from ingest.languages.c import names
from ingest.languages.c.masking import mask
from ingest.languages.c.preparing import prepare
from ingest.walker import Walker, summary

VALUE = f.AS_VALUE | f.AS_CALLEE

_KEYWORD_NAMES = (
    "alignas alignof asm auto bool break case catch char const constexpr continue decltype default "
    "defined do double else enum extern false float for goto if inline int long noexcept nullptr "
    "operator register return short signed sizeof static static_assert struct switch this true "
    "typedef typeid typeof union unsigned void volatile while _Alignof _Generic _Pragma "
    "_Static_assert __alignof__ __asm __asm__ __attribute__ __declspec __extension__ __typeof "
    "__typeof__ __volatile__"
)
KEYWORDS = frozenset(_KEYWORD_NAMES.split())

_INCLUDE = re.compile(rb'#\s*include\w*\s*(?:([<"][^>"\n]+)[>"])?')
_DEFINE = re.compile(rb"#\s*define\s+(\w+)(?:\(([^)]*)\)|[ \t]+([A-Za-z_]\w*)\s*(?:/[/*].*)?$)")
_WORD = re.compile(
    r"((?:\.|->|::|#|\b(?:struct|union|enum)\b)\s*+)?\b([A-Za-z_]\w*+)(?!\s*(?:##|::))(\s*\()?"
)
_DECLARES = re.compile(r"\b(?!return|else|do|case|throw|new)\w+\s+$")
_COMMENT_MARKS = re.compile(r"^[ \t]*[/*!]+<?|\*+/$|[-=*]{4,}", re.MULTILINE)


class DirectiveWalker(Walker):
    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.prepared = prepare(source)
        self.is_header = names.is_header(path)
        self.scope = self.enclose(self.add((names.NAMESPACE, names.GLOBAL)), UNKNOWN)
        self.shares.add(names.file_share(path))
        self._counted = (0, 1)

    def publish(self, declaration: Declaration) -> Declaration:
        """Declare a name in a namespace, where other files find it if they can use it."""
        space, name = declaration.space, declaration.name
        is_own = declaration.kind == f.ALIAS or declaration.flags & (f.PRIVATE | names.MACRO)
        if self.is_header or (declaration.kind in (f.FUNCTION, f.VARIABLE) and not is_own):
            self.shares.add(names.name_share(space, name))
        elif declaration.kind == f.CLASS:
            self.shares.add(names.type_share(space, name))
        return self.declare(declaration)

    def usual(self, position: int) -> int:
        return 0 if self.prepared.masked.is_optional(position) else names.USUAL

    def line_at(self, position: int) -> int:
        """Counts from the position asked last, so ask in order."""
        last, line = self._counted
        count = self.source.count
        line += count(b"\n", last, position) - count(b"\n", position, last)
        self._counted = (position, line)
        return line

    def doc_before(self, position: int) -> str:
        comments = self.prepared.masked.comments
        index = bisect_right(comments, (position, 0))
        if not index:
            return ""
        start, end = comments[index - 1]
        if position - end > MAX_SIGNATURE_LENGTH:
            return ""
        between = self.source[end:position]
        trails = self.source[self.source.rfind(b"\n", 0, start) + 1 : start].strip()
        if trails or b"\n\n" in between or re.search(rb"[;{}#]", between):
            return ""
        return summary(
            _COMMENT_MARKS.sub("", self.source[start:end][:1000].decode(errors="ignore"))
        )

    def read_directives(self) -> None:
        specifiers = []
        for position, written in self.prepared.masked.directives:
            if define := _DEFINE.match(written):
                self._macro(position, written, define)
            elif include := _INCLUDE.match(written):
                specifiers.append((include[1] or b"").decode(errors="replace"))
                if include[1]:
                    self.use(
                        f.IMPORTS, self.add((f.IMPORT, specifiers[-1])), self.line_at(position)
                    )
        self.declare(Declaration("", names.INCLUDES, f.VARIABLE, parameter_names=tuple(specifiers)))

    def _macro(self, position: int, written: bytes, define: re.Match[bytes]) -> None:
        name = define[1].decode()
        if define[2] is None:
            # Of macros without parameters, only another name for a function matters.
            target = define[3].decode()
            if target != name and not target.isupper() and target not in KEYWORDS:
                value = self.name(target)
                self.publish(Declaration(names.GLOBAL, name, f.ALIAS, "", value, meanings=VALUE))
            return
        line = self.line_at(position)
        end_line = line + written.count(b"\n")
        if earlier := self.symbols.get(name):
            earlier.also_at += f"{',' if earlier.also_at else ''}{line}-{end_line}"
        else:
            signature = summary(define[0].replace(b"\\\n", b"").decode(errors="replace"))
            doc = self.doc_before(position)
            self.symbols[name] = Symbol(
                name, "function", name, "", line, line, end_line, signature, doc, "macro"
            )
        flags = names.MACRO | f.VARIADIC | self.usual(position)
        self.publish(Declaration(names.GLOBAL, name, f.FUNCTION, name, UNKNOWN, flags, VALUE))
        body = written[define.end() :]
        if b'"' in body or b"/" in body:
            body = bytes(mask(body.replace(b"#", b"\0")).text).replace(b"\0", b"#")
        parameters = {name, *re.findall(r"\w+", define[2].decode(errors="replace"))}
        self.owner = name
        self.scan(body, line + define[0].count(b"\n"), parameters, in_macro=True)
        self.owner = ""

    def scan(
        self, code: bytes, line: int, skipped: Container[str] = (), in_macro: bool = False
    ) -> None:
        """Record the plain calls and names in code without a tree.

        A macro's body is bound where it is expanded, so here its calls are only references.
        """
        text, last = code.decode(errors="replace"), 0
        for match in _WORD.finditer(text):
            prefix, name, called = match.groups()
            if prefix or name in KEYWORDS or name in skipped or self.locals.get(name) is not None:
                continue
            line += text.count("\n", last, match.start(2))
            last = match.start(2)
            if not called:
                if not in_macro and not name.isupper():
                    self.use(f.REFERENCES, self.name(name), line)
            elif not _DECLARES.search(text, max(0, last - 40), last):
                callee = self.name(name, f.CALLEE_NAME)
                if in_macro:
                    self.use(f.REFERENCES, callee, line)
                else:
                    self.scanned_call(callee, name, line)

    def scanned_call(self, callee: int, name: str, line: int) -> None:
        """A call whose arguments are not known."""
        self.use_call(callee, name, (), line)
