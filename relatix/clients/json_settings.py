"""Edits to one member of a JSON file that leave its other bytes alone: order, layout, comments."""

import json
import re
from typing import Any

import pyjson5
from tree_sitter import Node
from tree_sitter_language_pack import get_parser

_INDENT = re.compile(r'^([ \t]+)"', re.MULTILINE)


class JsonSettings:
    """Raises ValueError for text that the client could not read either."""

    def __init__(self, text: str, table: str, *, comments: bool) -> None:
        self._table = table
        self._comments = comments
        self._source = (text if text.strip() else "{}\n").encode()
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._indent = found[1] if (found := _INDENT.search(text)) else "  "
        self.servers()

    def servers(self) -> dict[str, Any]:
        try:
            settings = (pyjson5.loads if self._comments else json.loads)(self._source.decode())
        except (ValueError, pyjson5.Json5Exception, RecursionError) as error:
            raise ValueError(f"it is not valid JSON ({error.args[0]})") from error
        if not isinstance(settings, dict):
            raise ValueError("its top level is not an object")
        servers = settings.get(self._table, {})
        if not isinstance(servers, dict):
            raise ValueError(f'"{self._table}" is not an object')
        return servers

    def put(self, name: str, entry: dict[str, Any]) -> None:
        top = self._top()
        if (table := _member(top, self._table)) is None:
            self._prepend(top, self._table, {name: entry}, depth=1)
        elif (member := _member(_value(table), name)) is None:
            self._prepend(_value(table), name, entry, depth=2)
        else:
            self._splice(*_span(_value(member)), self._format(entry, depth=2))

    def remove(self, name: str) -> None:
        """Removes the server, and the table too if nothing else is in it."""
        top = self._top()
        table = _member(top, self._table)
        if table and (member := _member(_value(table), name)):
            self._cut(table if _value(table).named_child_count == 1 else member)

    def text(self) -> str:
        """The file's new text, which is empty if it holds nothing any more."""
        return "" if b"".join(self._source.split()) == b"{}" else self._source.decode()

    def _top(self) -> Node:
        # JavaScript's grammar, unlike JSON's, takes the trailing commas that editors allow.
        program = get_parser("javascript").parse(b"(" + self._source + b"\n)").root_node
        if program.has_error:
            raise ValueError("its syntax is not understood")
        (top,) = (n for n in program.children[0].children[0].children if n.type == "object")
        return top

    def _prepend(self, parent: Node, name: str, value: dict[str, Any], depth: int) -> None:
        member = f"{self._line(depth)}{json.dumps(name)}: {self._format(value, depth)}"
        start, end = _span(parent)
        if not parent.named_child_count:
            self._splice(start, end, "{" + member + self._line(depth - 1) + "}")
        else:
            comma = "," if any(child.type == "pair" for child in parent.children) else ""
            self._splice(start + 1, start + 1, member + comma)

    def _cut(self, member: Node) -> None:
        assert member.parent
        tokens = [child for child in member.parent.children if child.type != "comment"]
        place = tokens.index(member)
        commas = [token for token in (tokens[place + 1], tokens[place - 1]) if token.type == ","]
        start, end = _span(member)
        # A line comment before the member needs its line end.
        if not (member.prev_sibling and member.prev_sibling.type == "comment"):
            start = len(self._source[:start].rstrip())
        for cut in sorted([(start, end), *map(_span, commas[:1])], reverse=True):
            self._splice(*cut, "")

    def _splice(self, start: int, end: int, text: str) -> None:
        self._source = self._source[:start] + text.encode() + self._source[end:]

    def _format(self, value: dict[str, Any], depth: int) -> str:
        return json.dumps(value, indent=self._indent).replace("\n", self._line(depth))

    def _line(self, depth: int) -> str:
        return self._newline + self._indent * depth


def _span(node: Node) -> tuple[int, int]:
    """The node's place in the file, which is parsed with one bracket before it."""
    return node.start_byte - 1, node.end_byte - 1


def _member(parent: Node, name: str) -> Node | None:
    """The last member of that name, as the last one wins when the file is read."""
    pairs = (child for child in reversed(parent.children) if child.type == "pair")
    return next((pair for pair in pairs if name in _key_as_object(pair)), None)


def _key_as_object(pair: Node) -> Any:
    return pyjson5.loads("{" + (pair.children[0].text or b"").decode() + ":0}")


def _value(pair: Node) -> Node:
    value = pair.child_by_field_name("value")
    assert value
    return value
