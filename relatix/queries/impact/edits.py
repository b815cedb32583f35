"""Tell which symbols of a file changed, by comparing the lines that each has to itself."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from relatix.graph import Node
from relatix.queries.spans import spans_in

How = Literal["named", "modified", "added", "deleted", "renamed"]

_WORD = re.compile(r"\w+")
_COMMENT = re.compile(r"\s*(#(?![\[a-z])|//|/\*|\*(\s|/|$))")
# An import, or one line of a list of imported names. Neither does anything by itself.
_DECLARATION = re.compile(
    r"""\s*((import|from|use|pub use|using|package|\#include|export \{|export \*)(\W|$).*
    |(const|let|var)\s.*=\s*require\(.*
    |[\w\s,;{}"'./-]*\)?;?)""",
    re.VERBOSE,
)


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
        for owner, line in zip(owners, lines, strict=True):
            if nodes and line.strip() and not _COMMENT.match(line):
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
        old, new = before.own[path], after.own[path]
        old_code, new_code = (
            [x for x in top if not _DECLARATION.fullmatch(x)] for top in (old, new)
        )
        if old_code != new_code:
            yield Edit(path, "modified")
        rebound = _rebound_names(set(old), set(new))
    for node_id in (before.own.keys() & after.own.keys()) - {path}:
        own = after.own[node_id]
        if own != before.own[node_id] or not rebound.isdisjoint(_WORD.findall(" ".join(own))):
            yield Edit(node_id, "modified")


def _rebound_names(old: set[str], new: set[str]) -> set[str]:
    """The words of the imports that were taken away, unless a new import only adds to one."""
    came = [set(_WORD.findall(line)) for line in new - old]
    rebound: set[str] = set()
    for line in filter(_DECLARATION.fullmatch, old - new):
        words = set(_WORD.findall(line))
        narrowed = [other for other in came if other <= words]
        if not any(words <= other for other in came):
            rebound |= words.difference(*narrowed)
    return rebound - {"import", "from", "as", "use", "const", "let", "var", "type", "export"}
