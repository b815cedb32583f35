"""Edits to one server in a TOML file that keep its comments and layout."""

import re
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable


class TomlSettings:
    """Raises ValueError for text that the client could not read either."""

    def __init__(self, text: str, table: str) -> None:
        self._table = table
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._document = _parse(text.replace("\r\n", "\n"))
        self.servers()

    def servers(self) -> dict[str, Any]:
        servers = self._document.unwrap().get(self._table, {})
        if not isinstance(servers, dict):
            raise ValueError(f'"{self._table}" is not a table')
        return servers

    def put(self, name: str, entry: dict[str, Any]) -> None:
        servers = self._document.get(self._table, {})
        if isinstance(servers.get(name), dict):
            server = servers[name]
            server.update({key: value for key, value in entry.items() if server.get(key) != value})
        elif name in servers or isinstance(servers, InlineTable):
            servers[name] = entry
        else:  # At the very end, where it cannot part a comment from the table below it.
            addition = tomlkit.dumps({self._table: {name: entry}})
            text = f"{tomlkit.dumps(self._document).rstrip()}\n\n{addition}"
            self._document = _parse(text.lstrip())

    def remove(self, name: str) -> None:
        # tomlkit would delete the comment above the next table too, as the end of this one.
        heading = rf"^\[{self._table}\.{re.escape(name)}[.\]].*\n?"
        body = r"(?:(?:\s*#.*\n)*\s*[^\s#\[].*\n?)*"
        text = re.sub(heading + body, "", tomlkit.dumps(self._document), flags=re.MULTILINE)
        self._document = _parse(text)
        if name not in self.servers():
            return
        del self._document[self._table][name]
        if not self._document[self._table]:
            del self._document[self._table]

    def text(self) -> str:
        """The file's new text, which is empty if it holds nothing any more."""
        text = tomlkit.dumps(self._document).rstrip("\n")
        return (text + "\n").replace("\n", self._newline) if text.strip() else ""


def _parse(text: str) -> Any:
    try:
        return tomlkit.parse(text)
    except (TOMLKitError, RecursionError) as error:
        raise ValueError(f"it is not valid TOML ({error})") from error
