"""A hash of each symbol's body that ignores its name, its layout and its comments.

The hash covers the tokens on the symbol's lines and where syntax nodes end among them, so that
dedenting a statement counts as a change. What formatters add or remove does not count: parentheses
around an expression, trailing commas, semicolons, and the kind of quotes. It parses, so like
`extract` it belongs in a worker process.
"""

import re
from bisect import bisect_left, bisect_right

from tree_sitter import Node
from xxhash import xxh3_64_hexdigest

from ingest import catalog
from ingest.extract import extract, parse
from ingest.nodes import nodes_of

_COMMENT_OR_TOKEN = re.compile(rb'//[^\n]*|/\*.*?(?:\*/|\Z)|("[^"\n]*"|\w+|\S)', re.DOTALL)
_CLOSING = (b")", b"]", b"}", b">")

Fingerprint = tuple[str, int]
"""The hash, and how many tokens it covers."""


def fingerprints(path: str, data: bytes) -> dict[str, Fingerprint]:
    """By id, for the file and for each node that has lines of its own."""
    extraction = extract(path, data)
    if not extraction.facts or not extraction.language:
        return {}
    tree, source = parse(path, data)
    tokens = _Tokens(source, catalog.language(extraction.language).docstrings_in)
    tokens.read(tree.root_node)
    found = {path: tokens.fingerprint([(1, source.count(b"\n") + 1)], b"")}
    for node_id, _, props in nodes_of(extraction.facts):
        if "line" in props and "end_line" in props and node_id != path:
            spans = [(int(props.get("start_line", props["line"])), int(props["end_line"]))]
            for first, last in re.findall(r"(\d+)-(\d+)", props.get("also_at", "")):
                spans.append((int(first), int(last)))
            found[node_id] = tokens.fingerprint(spans, props["name"].encode())
    return found


class _Tokens:
    def __init__(self, source: bytes, docstrings_in: tuple[str, ...]) -> None:
        self._source = source
        self._docstrings_in = docstrings_in
        self._position = 0
        self._texts: list[bytes] = []
        self._lines: list[int] = []
        self._endings: list[int] = []
        """For each token, how many syntax nodes end with it."""

    def read(self, root: Node) -> None:
        # A stack, because source can nest deeper than Python may recurse.
        pending: list[tuple[Node, str, bool]] = [(root, "", False)]
        while pending:
            node, parent, leaving = pending.pop()
            if leaving:
                self._add_gap(node.end_byte, node.end_point.row, node.type)
                if self._endings and node.type != "parenthesized_expression":
                    self._endings[-1] += 1
                continue
            self._add_gap(node.start_byte, node.start_point.row, parent)
            if self._is_layout(node, parent):
                self._position = node.end_byte
            elif node.child_count:
                pending.append((node, parent, True))
                pending += ((child, node.type, False) for child in reversed(node.children))
            else:
                text = self._source[node.start_byte : node.end_byte]
                # Formatters wrap the prose between tags.
                text = b" ".join(text.split()) if node.type == "jsx_text" else text
                self._add(text, node.start_point.row)
                self._position = node.end_byte

    def fingerprint(self, spans: list[tuple[int, int]], name: bytes) -> Fingerprint:
        """Each span is a first and a last line."""
        texts: list[bytes] = []
        endings: list[int] = []
        for first_line, last_line in spans:
            first, end = bisect_left(self._lines, first_line), bisect_right(self._lines, last_line)
            texts += (b"" if text == name else text for text in self._texts[first:end])
            # What ends with the last token depends on where the symbol stands, not on what it is.
            endings += self._endings[first:end][:-1]
        return xxh3_64_hexdigest(b"\0".join([*texts, repr(endings).encode()])), len(texts)

    def _is_layout(self, node: Node, parent: str) -> bool:
        kind = node.type
        if kind == ";" or "comment" in kind or (node.is_extra and not node.is_error):
            return True
        if kind in ("(", ")"):
            return parent == "parenthesized_expression"
        if parent not in self._docstrings_in:
            return False
        statement = node.children if kind == "expression_statement" else [node]
        return [part.type for part in statement] == ["string"]

    def _add_gap(self, end: int, end_row: int, inside: str) -> None:
        """Text in no leaf: part of a string, or what a language hid from its grammar."""
        if end <= self._position:
            return
        gap, self._position = self._source[self._position : end], end
        if "string" in inside:
            self._add(gap, end_row)
        elif not gap.isspace():
            row, counted = end_row - gap.count(b"\n"), 0
            for match in _COMMENT_OR_TOKEN.finditer(gap):
                row, counted = row + gap.count(b"\n", counted, match.start()), match.start()
                self._add(match[1] or b"", row)

    def _add(self, text: bytes, row: int) -> None:
        if text in _CLOSING and self._texts[-1:] == [b","]:
            del self._texts[-1], self._lines[-1], self._endings[-1]
        if text:
            self._texts.append(b'"' if text == b"'" else text)
            self._lines.append(row + 1)
            self._endings.append(0)
