"""Install and uninstall. Each reads and checks every file before it writes the first."""

import re
import shlex
import shutil
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count, pairwise
from pathlib import Path
from typing import Any

from relatix.clients import files
from relatix.clients.catalog import CLIENTS, DEFAULT_CLIENT, Client
from relatix.clients.instructions import BEGIN, with_instructions, without_instructions
from relatix.clients.json_settings import JsonSettings
from relatix.clients.launch import relatix_command
from relatix.clients.toml_settings import TomlSettings

SERVER_NAME = "relatix"


@dataclass(frozen=True)
class Edit:
    file: files.TextFile
    summary: str


def install(root: Path, clients: list[Client], *, instructions: bool) -> list[Edit]:
    """One edit for each file that was looked at, changed or not."""
    edits = [_add_server(root, client) for client in clients]
    if instructions:
        for file in _instruction_files(root, clients):
            with files.refusing(file.path):
                file.text = with_instructions(file.text)
            done = "updated the" if BEGIN in file.original else "added"
            summary = f"{done} instructions" if file.changed else "already has the instructions"
            edits.append(Edit(file, summary))
    for edit in edits:
        if edit.file.changed:
            edit.file.save()
    return edits


def uninstall(root: Path, clients: list[Client]) -> list[Edit]:
    """Undoes `install` for these clients, or with none for every client."""
    set_up = [client for client in CLIENTS.values() if _mentions(client.settings_path(root))]
    removals = clients or list(dict.fromkeys([CLIENTS[DEFAULT_CLIENT], *set_up]))
    edits = [_remove_server(root, client) for client in removals]

    in_use = {kept.instructions_file for kept in set_up if kept.file and kept not in removals}
    unused = [
        client
        for client in clients or CLIENTS.values()
        if client.instructions_file not in in_use
        and _mentions(root / client.instructions_file, BEGIN)
    ]
    for file in _instruction_files(root, unused):
        with files.refusing(file.path):
            file.text = without_instructions(file.text)
        edits.append(Edit(file, "removed the instructions"))

    edits = [edit for edit in edits if edit.file.changed]
    for edit in edits:
        edit.file.save()
        if edit.file.path.parent.parent == root:
            with suppress(OSError):  # The folder stays if it holds anything else.
                edit.file.path.parent.rmdir()
    return edits


def _add_server(root: Path, client: Client) -> Edit:
    file = _settings_file(root, client)
    with files.refusing(file.path):
        settings = _parse(file.text, client)
        servers = settings.servers()
        name = _server_name(servers, root, client)
        previous = servers.get(name)
        if _can_start(previous, root):
            return Edit(file, f'already has the server "{name}"')
        command = [*relatix_command(portable=bool(client.file)), "serve"]
        # A server started anywhere inside a repository finds its top, in every clone.
        if client.root_variable or not client.file or not (root / ".git").exists():
            command += ["--root", client.root_variable or str(root)]
        command += _own_options(previous)
        entry = {"type": "stdio"} if client.names_transport else {}
        entry = entry | (previous if isinstance(previous, dict) else {})
        server = entry | {"command": command[0], "args": command[1:]}
        settings.put(name, server)
        _accept(file, settings.text(), client, servers | {name: server})
    done = "repaired" if name in servers else "added"
    return Edit(file, f'{done} the server "{name}": {shlex.join(command)}')


def _remove_server(root: Path, client: Client) -> Edit:
    file = _settings_file(root, client)
    with files.refusing(file.path):
        settings = _parse(file.text, client)
        servers = settings.servers()
        name = _server_name(servers, root, client)
        if name in servers:
            settings.remove(name)
            del servers[name]
            _accept(file, settings.text(), client, servers)
    return Edit(file, f'removed the server "{name}"')


def _accept(file: files.TextFile, text: str, client: Client, expected: dict[str, Any]) -> None:
    if _parse(text, client).servers() != expected:
        raise ValueError("its servers are repeated or laid out in a way that is unsafe to edit")
    file.text = text


def _server_name(servers: dict[str, Any], root: Path, client: Client) -> str:
    """One file for all projects has an entry for each, told apart by the root that it names."""
    if client.file:
        return SERVER_NAME
    for name, server in servers.items():
        if name.startswith(SERVER_NAME) and str(root) in _arguments(server):
            return name
    long_name = f"{SERVER_NAME}-{re.sub('[^A-Za-z0-9]+', '-', root.name)[:20]}"
    names = chain([SERVER_NAME, long_name], (f"{long_name}-{number}" for number in count(2)))
    return next(name for name in names if name not in servers)


def _can_start(server: Any, root: Path) -> bool:
    """An entry that works may be the user's own choice of launcher or transport, so it stays."""
    if not isinstance(server, dict):
        return False
    arguments = _arguments(server)
    roots = [value for option, value in pairwise(arguments) if option == "--root"]
    moved = any(Path(named).is_absolute() and Path(named) != root for named in roots)
    runs = "serve" in arguments and shutil.which(str(server.get("command"))) and not moved
    return bool(runs) or "url" in server


def _own_options(server: Any) -> list[str]:
    """What the user added after `serve`, such as `--read-only`."""
    arguments = _arguments(server)
    options = arguments[arguments.index("serve") + 1 :] if "serve" in arguments else []
    if "--root" in options:
        place = options.index("--root")
        del options[place : place + 2]
    return options


def _arguments(server: Any) -> list[str]:
    arguments = server.get("args") if isinstance(server, dict) else None
    return list(map(str, arguments)) if isinstance(arguments, list) else []


def _settings_file(root: Path, client: Client) -> files.TextFile:
    return files.read(client.settings_path(root), within=root if client.file else None)


def _parse(text: str, client: Client) -> JsonSettings | TomlSettings:
    if client.syntax == "toml":
        return TomlSettings(text, client.table)
    return JsonSettings(text, client.table, comments=client.syntax == "jsonc")


def _instruction_files(root: Path, clients: list[Client]) -> list[files.TextFile]:
    """Each file once: CLAUDE.md is often a link to AGENTS.md."""
    found = (files.read(root / client.instructions_file, within=root) for client in clients)
    return list({file.path.resolve(): file for file in found}.values())


def _mentions(path: Path, word: str = SERVER_NAME) -> bool:
    return path.is_file() and word.encode() in path.read_bytes()
