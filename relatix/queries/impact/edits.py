"""Tell which symbols of a file changed, by comparing the lines that each has to itself."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from relatix.graph import Node
from relatix.queries.spans import spans_in

How = Literal["named", "modified", "added", "deleted", "renamed"]

_WORD = re.compile(r"\w+")
_HASH_COMMENTS = (".py", ".pyi", ".rb", ".sh", ".bash")
_IMPORT = re.compile(
    r"""\s*(import|from|use|pub\ use|using|\#include|export\ \{|export\ \*)(\s|"|<|$)
    |\s*(const|let|var)\s.*=\s*require\([^()]*\);?$""",
    re.VERBOSE,
)
_IMPORT_WORDS = {"import", "from", "as", "use", "pub", "const", "let", "var", "type", "export"}


class Edit(NamedTuple):
    id: str
    how: How
    now: str = ""
    """The new id of a renamed or moved symbol."""


class Version:
    """One state of a file: the lines of each symbol, less those of the symbols inside it."""

    def __init__(self, path: str, nodes: list[Node], text: str) -> None:
        lines = text.split("\n")
        owners = [path] * len(lines)
        self.own: dict[str, list[str]] = {path: []} if nodes else {}
        self._shared: dict[str, list[str]] = defaultdict(list)
        for span in spans_in(nodes):
            self.own[span.id] = []
            owners[span.start - 1 : span.end] = [span.id] * len(lines[span.start - 1 : span.end])
            # A line can hold several symbols, and each of them changes with it.
            self._shared[span.id] = [line.rstrip() for line in lines[span.start - 1 : span.start]]
        for owner, line in zip(owners, _without_comment_lines(path, lines), strict=True):
            if nodes and line.strip():
                self.own[owner].append(line.rstrip())
        self.own = {key: own or self._shared.get(key, []) for key, own in self.own.items()}

    def shape(self, node_id: str) -> str:
        """A symbol's text without its name or indentation, which a rename or a move keeps."""
        name = re.escape(node_id.rpartition("::")[2].rpartition(".")[2])
        return re.sub(rf"\b{name}\b", "", "\n".join(map(str.strip, self.own[node_id])))


def edits_between(versions: dict[str, tuple[Version, Version]]) -> list[Edit]:
    """The edits that turn each file's first version into its second."""
    edits: list[Edit] = []
    gone: dict[str, list[str]] = defaultdict(list)
    new: dict[str, list[str]] = defaultdict(list)
    for path, (before, after) in versions.items():
        edits += _modified(path, before, after)
        for node_id in before.own.keys() - after.own.keys():
            gone[before.shape(node_id)].append(node_id)
        for node_id in after.own.keys() - before.own.keys():
            new[after.shape(node_id)].append(node_id)
    for shape, ids in gone.items():
        if shape and len(ids) == 1 == len(new[shape]):
            edits.append(Edit(ids[0], "renamed", new.pop(shape)[0]))
        else:
            edits += (Edit(node_id, "deleted") for node_id in ids)
    edits += (Edit(node_id, "added") for ids in new.values() for node_id in ids)
    return sorted(edits)


def _modified(path: str, before: Version, after: Version) -> Iterator[Edit]:
    rebound: set[str] = set()
    if path in before.own and path in after.own:
        old_imports, old_code = _imports_and_code(before.own[path])
        new_imports, new_code = _imports_and_code(after.own[path])
        rebound = _rebound_names(old_imports, new_imports)
        if old_code != new_code or _mentions(new_code, rebound):
            yield Edit(path, "modified")
    for node_id in (before.own.keys() & after.own.keys()) - {path}:
        if after.own[node_id] != before.own[node_id] or _mentions(after.own[node_id], rebound):
            yield Edit(node_id, "modified")


def _mentions(lines: list[str], names: set[str]) -> bool:
    return bool(names) and not names.isdisjoint(_WORD.findall(" ".join(lines)))


def _imports_and_code(lines: list[str]) -> tuple[list[set[str]], list[str]]:
    """The words of each import statement, which does nothing by itself, and the other lines."""
    imports: list[set[str]] = []
    code, open_brackets = [], 0
    for line in lines:
        if open_brackets <= 0:
            if not _IMPORT.match(line):
                code.append(line)
                continue
            imports.append(set())
            open_brackets = 0
        imports[-1].update(_WORD.findall(line))
        open_brackets += sum(map(line.count, "({")) - sum(map(line.count, ")}"))
    return imports, code


def _rebound_names(old: list[set[str]], new: list[set[str]]) -> set[str]:
    """The words of the imports that were taken away, unless a new import only adds to one."""
    rebound: set[str] = set()
    for words in old:
        if not any(words <= other for other in new):
            rebound |= words.difference(*(other for other in new if other <= words))
    return rebound - _IMPORT_WORDS


def _without_comment_lines(path: str, lines: list[str]) -> Iterator[str]:
    """Only a comment that starts its line counts: one further on may be inside a string."""
    hashes, in_block = path.endswith(_HASH_COMMENTS), False
    for line in lines:
        start = line.lstrip()
        if not hashes and (in_block or start.startswith("/*")):
            _, closed, rest = start.partition("*/")
            in_block = not closed
            yield rest
        else:
            yield "" if start.startswith("#" if hashes else "//") else line
