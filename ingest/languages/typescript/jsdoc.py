"""The types that JSDoc comments give to JavaScript."""

import re

from msgspec import Struct

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.typescript.scopes import TYPE_PREFIX, ScopeWalker
from ingest.languages.typescript.vocabulary import (
    BY_NAME,
    DEFAULT,
    EXPORTED,
    INDEXED,
    TYPE_OF,
    WHOLE_MODULE,
)

PRIMITIVES = {"string": "String", "number": "Number", "boolean": "Boolean"}

_TAG = re.compile(
    r"@(?<![^\s*]@)(param|arg|argument|returns?|type|typedef|callback|property|prop|template|this"
    r"|extends|augments|implements|import)\b\s*"
)
_MARGIN = re.compile(r"\n[^\S\n]*\*(?!/)")
_NAME = re.compile(r"\s*\[?([\w$.]+(?:\s*,\s*[A-Z]\w*\b(?=\s*(?:,|$|\*/|@)))*)", re.MULTILINE)
_IMPORT = re.compile(r"([^@]*?)\bfrom\s*['\"]([^'\"]+)")
_IMPORTED = re.compile(r"[{}]|(\*|[\w$]+)(?:\s+as\s+([\w$]+))?")
_TOKEN = re.compile(r"[\w$]+|'[^']*'|\"[^\"]*\"|=>|\.\.\.|\.?<|\S")
_SAYS_NOTHING = frozenset(
    {"any", "unknown", "void", "null", "undefined", "never", "object", "Object", "Function"}
)
_SYNONYMS = {
    "arg": "param",
    "argument": "param",
    "return": "returns",
    "prop": "property",
    "augments": "extends",
}
_MAX_TOKENS = 400


class Tag(Struct, frozen=True, gc=False):
    kind: str
    type: str
    name: str
    line: int


def tags_in(comment: str, line: int) -> list[Tag]:
    first = _TAG.search(comment)
    if first is None:
        return []
    line += comment.count("\n", 0, first.start())
    text = _MARGIN.sub("\n", comment[first.start() :])
    tags = []
    for match in _TAG.finditer(text):
        kind, start = _SYNONYMS.get(match[1], match[1]), match.end()
        own_line = line + text.count("\n", 0, start)
        if kind != "import":
            end = _after_braces(text, start) if text.startswith("{", start) else start
            name = _NAME.match(text, end)
            tags.append(Tag(kind, text[start + 1 : end - 1], name[1] if name else "", own_line))
        elif imported := _IMPORT.match(text, start):
            tags.append(Tag(kind, imported[2], imported[1], own_line))
    return tags


def _after_braces(text: str, start: int) -> int:
    """Where the brace at `start` is closed; `start` if it never is."""
    depth, end = 0, start
    while (closer := text.find("}", end)) >= 0:
        depth, end = depth + text.count("{", end, closer) - 1, closer + 1
        if not depth:
            return end
    return start


def type_of(walker: ScopeWalker, tag: Tag) -> int:
    if primitive := PRIMITIVES.get(tag.type):
        return walker.library_instance(primitive)
    return _TypeReader(walker, tag).union() if tag.type else UNKNOWN


def find_type(walker: ScopeWalker, tags: list[Tag], kind: str) -> int:
    for tag in tags:
        if tag.kind == kind:
            return type_of(walker, tag)
    return UNKNOWN


def declare_templates(walker: ScopeWalker, tags: list[Tag], declarer: str) -> tuple[int, ...]:
    variables = []
    for tag in tags:
        for name in re.findall(r"[\w$]+", tag.name) if tag.kind == "template" else ():
            variables.append(walker.type_variable(name, declarer, type_of(walker, tag)))
            walker.locals.declare(TYPE_PREFIX + name, variables[-1])
    return tuple(variables)


def parameter_types(walker: ScopeWalker, tags: list[Tag]) -> dict[str, int]:
    """By name. `@param {T} options.key` makes `options` an object with that key."""
    types: dict[str, int] = {}
    keys: dict[str, list[tuple[str, int]]] = {}
    for tag in tags:
        if tag.kind == "param":
            name, _, key = tag.name.partition(".")
            if not key:
                types[name] = type_of(walker, tag)
            elif name in types:
                keys.setdefault(name, []).append((key, type_of(walker, tag)))
    for name, members in keys.items():
        types[name] = types[name] or walker.record(members)
    return types


def declare_types(walker: ScopeWalker, tags: list[Tag]) -> None:
    """Those of `@typedef`, `@callback` and `@import`."""
    starts = [at for at, tag in enumerate(tags) if tag.kind in ("typedef", "callback", "import")]
    for start, end in zip(starts, [*starts[1:], len(tags)], strict=False):
        tag, details = tags[start], tags[start + 1 : end]
        if tag.kind == "import":
            _declare_imports(walker, tag)
            continue
        mark = walker.locals.mark()
        variables = declare_templates(walker, tags, tag.name)
        members = [(t.name, type_of(walker, t)) for t in details if t.kind == "property"]
        if tag.kind == "callback":
            parameters = parameter_types(walker, details).values()
            result = find_type(walker, details, "returns")
            value = walker.add((f.SIGNATURE, "", result, *parameters))
        else:
            value = walker.record(members, variables) if members else type_of(walker, tag)
        walker.locals.undo(mark)
        declaration = Declaration("", tag.name, f.TYPE_ALIAS, "", value, EXPORTED, f.AS_TYPE)
        declaration.type_parameters = variables
        operator, _, *operands = walker.expressions[value]
        if operator == f.INSTANCE and len(operands) == 1 and tag.type.startswith("import("):
            # Another name for the type, which may be generic.
            declaration.kind, declaration.value = f.ALIAS, operands[0]
        walker.declare(declaration)


def _declare_imports(walker: ScopeWalker, tag: Tag) -> None:
    module = walker.use(f.IMPORTS, walker.add((f.IMPORT, tag.type)), tag.line)
    in_braces = False
    for match in _IMPORTED.finditer(tag.name):
        if match[1] is None:
            in_braces = match[0] == "{"
            continue
        export = match[1] if in_braces else WHOLE_MODULE if match[1] == "*" else DEFAULT
        walker.declare_alias("", match[2] or match[1], walker.member(module, export))


class _TypeReader:
    """Reads both Closure's and TypeScript's spelling of a type, and gives up quietly."""

    def __init__(self, walker: ScopeWalker, tag: Tag) -> None:
        self._walker = walker
        self._line = tag.line
        self._tokens: list[str] = _TOKEN.findall(tag.type)[:_MAX_TOKENS][::-1]

    def _take(self, *wanted: str) -> bool:
        if self._tokens and self._tokens[-1] in wanted:
            self._tokens.pop()
            return True
        return False

    def _next(self) -> str:
        return self._tokens.pop() if self._tokens else ""

    def union(self) -> int:
        self._take("|")
        members = [self._intersection()]
        while self._take("|"):
            members.append(self._intersection())
        return self._walker.union(members)

    def _intersection(self) -> int:
        members = [self._postfix()]
        while self._take("&"):
            members.append(self._postfix())
        return self._walker.intersection(members)

    def _postfix(self) -> int:
        walker = self._walker
        while self._take("?", "!", "...", "readonly"):
            pass
        type = self._primary()
        while self._take("["):
            key = "" if self._take("]") else self._next()
            if not key:
                type = walker.library_instance("Array", type)
            elif not self._take("]"):
                return UNKNOWN
            elif key[0] in "'\"":
                type = walker.member(type, key[1:-1])
            else:
                type = walker.add((INDEXED, "", type))
        self._take("=", "?", "!")
        if self._take("is"):
            return walker.add((f.GUARD, "", self.union()))
        return type

    def _list(self, closer: str) -> list[tuple[str, int]]:
        """Types up to a closing bracket, each with the name before its colon, if any."""
        items = []
        while self._tokens and not self._take(closer):
            name = ""
            self._take("...", "readonly")
            ahead = self._tokens[-1:-4:-1]
            if closer == "}" and ahead[:1] == ["["]:
                name = BY_NAME
                while self._next() not in ("]", ""):
                    pass
                self._take(":")
            elif ahead[1:2] == [":"] or ahead[1:] == ["?", ":"]:
                name = self._next().strip("'\"")
                self._take("?")
                self._take(":")
            items.append((name, self.union()))
            if not self._take(",", ";") and self._tokens[-1:] != [closer]:
                self._tokens.clear()
        return items

    def _primary(self) -> int:
        walker = self._walker
        if self._tokens and self._tokens[-1] in (",", ">", ")", "]", "}"):
            return UNKNOWN
        token = self._next()
        if token == "{":
            return walker.record(self._list("}"))
        if token == "[":
            return walker.add((f.TUPLE, "", *[type for _, type in self._list("]")]))
        if token == "(" or (token == "function" and self._take("(")):
            types = [type for name, type in self._list(")") if name not in ("this", "new")]
            if self._take("=>" if token == "(" else ":"):
                return walker.add((f.SIGNATURE, "", self.union(), *types))
            if token == "(":
                return walker.union(types)
            return walker.add((f.SIGNATURE, "", UNKNOWN, *types))
        if token == "typeof":
            return walker.add((TYPE_OF, "", self._qualified(self._next(), False)))
        if token in PRIMITIVES:
            return walker.library_instance(PRIMITIVES[token])
        if token == "this":
            return walker.this_type
        return self._named(token) if token[:1].isalpha() or token[:1] in ("_", "$") else UNKNOWN

    def _named(self, token: str) -> int:
        walker = self._walker
        named = UNKNOWN if token in _SAYS_NOTHING else self._qualified(token, True)
        arguments = [type for _, type in self._list(">")] if self._take("<", ".<") else []
        if token in ("Object", "object") and arguments:
            return walker.library_instance("Record", UNKNOWN, arguments[-1])
        if token == "ReturnType" and arguments:
            return walker.call(arguments[0])
        if token == "InstanceType" and arguments:
            return walker.instance(arguments[0])
        if walker.expressions[named][0] == f.TYPE_VARIABLE:
            return named
        return walker.instance(walker.use(f.REFERENCES, named, self._line), *arguments)

    def _qualified(self, first: str, as_type: bool) -> int:
        walker = self._walker
        if first == "import" and self._take("("):
            named = walker.add((f.IMPORT, self._next()[1:-1]))
            self._take(")")
            if self._tokens[-1:] != ["."]:
                return walker.member(named, WHOLE_MODULE)
        elif as_type and self._tokens[-1:] != ["."]:
            return walker.lookup_type(first)
        else:
            named = walker.lookup(first)
        while self._take("."):
            name = self._next()
            is_type = as_type and self._tokens[-1:] != ["."]
            named = walker.member(named, name, f.TYPE_MEMBER if is_type else f.MEMBER)
        return named
