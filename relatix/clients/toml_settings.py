"""Edits to one server in a TOML file that keep its comments and layout."""

from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable


class TomlSettings:
    """Raises ValueError for text that the client could not read either."""

    def __init__(self, text: str, table: str) -> None:
        self._table = table
        self._newline = "\r\n" if "\r\n" in text else "\n"
        try:
            self._document: Any = tomlkit.parse(text.replace("\r\n", "\n"))
        except (TOMLKitError, RecursionError) as error:
            raise ValueError(str(error)) from error
        self.servers()

    def servers(self) -> dict[str, Any]:
        servers = self._document.unwrap().get(self._table, {})
        if not isinstance(servers, dict):
            raise ValueError(f'"{self._table}" is not a table')
        return servers

    def put(self, name: str, entry: dict[str, Any]) -> None:
        servers = self._document.get(self._table, {})
        if isinstance(servers.get(name), dict):
            servers[name].update(entry)
        elif name in servers or isinstance(servers, InlineTable):
            servers[name] = entry
        else:  # At the very end, where it cannot part a comment from the table below it.
            addition = tomlkit.dumps({self._table: {name: entry}})
            text = f"{tomlkit.dumps(self._document).rstrip()}\n\n{addition}"
            self._document = tomlkit.parse(text.lstrip())

    def remove(self, name: str) -> None:
        # A comment that precedes the next table is parsed as the end of this one.
        server = self._document[self._table][name]
        if isinstance(server, dict) and not isinstance(server, InlineTable):
            server.clear()
            if tomlkit.dumps(server).strip():
                self._document = tomlkit.parse(self._without_heading(name))
                return
        del self._document[self._table][name]
        if not self._document[self._table]:
            del self._document[self._table]

    def text(self) -> str:
        """The file's new text, which is empty if it holds nothing any more."""
        text = tomlkit.dumps(self._document).rstrip("\n")
        return (text + "\n").replace("\n", self._newline) if text.strip() else ""

    def _without_heading(self, name: str) -> str:
        heading = f"[{self._table}.{name}]"
        lines = tomlkit.dumps(self._document).splitlines(keepends=True)
        return "".join(line for line in lines if not line.lstrip().startswith(heading))
