"""Ignore rules: what a rule file says, and which file has the last word on a path.

Dulwich reads the syntax, and RE2 tries all of a file's patterns in one pass that no pattern can
make slow. The libraries that walk a tree themselves take only UTF-8 rules, and hang on a pipe.
"""

import os
import stat
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from typing import NamedTuple

import re2  # type: ignore[import-untyped]
from dulwich.ignore import read_ignore_patterns, translate
from dulwich.wildmatch import MalformedPattern

from ingest.budgets import MAX_RULE_FILE_BYTES
from ingest.text import decode

OWN_RULES = ".relatixignore"
RULE_FILES = (".gitignore", OWN_RULES)

# RE2 gives up on an expression of a million parts, so a long file becomes several.
_LONGEST_PATTERN = 4096
_EXPRESSION_BYTES = 400_000
_MATCHER_BYTES = 256 * 1024 * 1024


class UnreadableRules(Exception):
    """Its text is the reason."""


class _Pattern(NamedTuple):
    expression: bytes
    hides: bool
    folders_only: bool


class _Matcher:
    def __init__(self, patterns: list[_Pattern]) -> None:
        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1  # Git matches bytes.
        options.max_mem = _MATCHER_BYTES
        options.log_errors = False
        self._set = re2.Set.FullMatchSet(options)
        self._patterns = []
        for pattern in patterns:
            with suppress(re2.error):  # It has no way to write a class that holds nothing, `[/]`.
                self._set.Add(pattern.expression)
                self._patterns.append(pattern)
        self._set.Compile()

    def verdict(self, path: bytes, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches hides the path."""
        matching: list[int] = self._set.Match(path) or []
        for at in sorted(matching, reverse=True):
            if is_folder or not self._patterns[at].folders_only:
                return self._patterns[at].hides
        return None


_Layers = tuple[tuple[int, _Matcher], ...]
"""The strongest first, each with the length of the path of the folder that it speaks for."""


class Rules(NamedTuple):
    """All that holds in one folder. Paths are absolute."""

    own: _Layers = ()
    git: _Layers = ()
    to_submodules: frozenset[str] = frozenset()
    """Submodules and the folders on the way to them, which git's rules cannot hide."""
    hidden: bool = False
    """Whether the folder itself is hidden, so that only what git tracks in it counts."""

    def with_file(self, folder: str, file: str) -> "Rules":
        """Add a rule file of the folder, by name, or one from elsewhere, by its absolute path."""
        # Git follows a link to a user's excludes, but not one in the tree.
        data = _read(os.path.join(folder, file), follow_links=os.path.isabs(file))
        start = len(os.fsencode(os.path.join(folder, "")))
        layers = tuple((start, matcher) for matcher in _matchers(data)) if data else ()
        if file == OWN_RULES:
            return self._replace(own=layers + self.own)
        return self._replace(git=layers + self.git)

    def inside(self, folder: str) -> "Rules":
        """What holds in a folder of this one, before its own rule files."""
        return self._replace(hidden=True) if self._hide_untracked(folder, True) else self

    def hide(self, path: str, is_folder: bool) -> bool:
        if path in self.to_submodules:
            return self.hide_even_if_tracked(path, is_folder)
        return self._hide_untracked(path, is_folder)

    def hide_even_if_tracked(self, path: str, is_folder: bool) -> bool:
        return _hide(self.own, path, is_folder)

    def _hide_untracked(self, path: str, is_folder: bool) -> bool:
        if self.hidden or path.endswith("/node_modules"):
            return True
        return _hide(self.own + self.git, path, is_folder)


def _hide(layers: _Layers, path: str, is_folder: bool) -> bool:
    for start, matcher in layers:
        verdict = matcher.verdict(os.fsencode(path)[start:], is_folder)
        if verdict is not None:
            return verdict
    return False


@lru_cache(maxsize=64)
def _matchers(data: bytes) -> list[_Matcher]:
    """The last one first."""
    groups: defaultdict[int, list[_Pattern]] = defaultdict(list)
    size = 0
    for pattern in _patterns(data):
        size += len(pattern.expression)
        groups[size // _EXPRESSION_BYTES].append(pattern)
    return [_Matcher(group) for group in reversed(groups.values())]


def _patterns(data: bytes) -> Iterator[_Pattern]:
    for line in read_ignore_patterns(BytesIO(decode(data).encode())):
        glob = line.removeprefix(b"!").removesuffix(b"/")
        if 0 < len(glob) <= _LONGEST_PATTERN:
            with suppress(MalformedPattern):  # As in git, it matches nothing.
                expression = translate(glob).removesuffix(rb"\Z")
                yield _Pattern(expression, not line.startswith(b"!"), line.endswith(b"/"))


def _read(path: str, *, follow_links: bool) -> bytes:
    try:
        status = os.stat(path, follow_symlinks=follow_links)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableRules("it is not a regular file")
        if status.st_size > MAX_RULE_FILE_BYTES:
            raise UnreadableRules(f"it is larger than {MAX_RULE_FILE_BYTES / 2**20:g} MiB")
        with open(path, "rb") as file:
            return file.read(MAX_RULE_FILE_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as failure:
        raise UnreadableRules(f"it cannot be read: {failure.strerror}") from None
