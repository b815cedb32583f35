"""Parameter types as written, which tell overloads apart where resolved types do not."""

import re

_TOKEN = re.compile(r"\w+\s*::|\w+|[*&]|\[[^\]]*\]")
_NOISE = frozenset(("class", "enum", "register", "struct", "typename", "union"))
_DECORATION = frozenset(("const", "volatile", "*", "&"))
_SIZES = frozenset(("long", "short", "signed", "unsigned"))


def spelling(specifiers: str, declarator: str, name: str) -> str:
    """The same for all ways to write a parameter's type, typedefs aside."""
    words, marks = _tokens(specifiers), [token for token in _tokens(declarator) if token != name]
    # A caller cannot tell whether the parameter itself is constant.
    if marks[-1:] == ["const"]:
        marks.pop()
    elif not marks and "const" in words:
        words.remove("const")
    if _SIZES.intersection(words) and "char" not in words:
        words = [word for word in words if word not in ("int", "signed")] or ["int"]
    return " ".join(sorted(words) + marks)


def undecorated(spelled: str) -> list[str]:
    return [word for word in spelled.split() if word not in _DECORATION]


def _tokens(text: str) -> list[str]:
    return [
        "*" if token.startswith("[") else token
        for token in _TOKEN.findall(text)
        if token not in _NOISE and not token.endswith("::")
    ]
