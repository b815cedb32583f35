"""Where control enters the code: declared commands, `main` functions, scripts and routes."""

import json
import posixpath
import tomllib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from relatix.graph import GraphView
from relatix.queries.links import file_of
from relatix.queries.names import match_name
from relatix.queries.overview.scope import Scope, holds
from relatix.queries.project_files import read_inside
from relatix.queries.wording import counted

_LISTED_ROUTES = 12


class EntryPoint(msgspec.Struct):
    id: str
    kind: str
    """`command NAME`, `main`, `script`, `route`, or for a file `N routes`."""


def entry_points(view: GraphView, root: Path | None, scope: Scope) -> list[EntryPoint]:
    """The surest first."""
    index, files = view.index, set(scope.files)
    if not index or not root:
        return []
    mains = [*index.ids_named("main"), *index.ids_named("Main"), *index.ids_named("__main__.py")]
    candidates = [
        *_declared_commands(view, root),
        *((node_id, "main") for node_id in mains if _is_main(view, node_id)),
        *((node_id, "route") for node_id in index.ids_of_type("route")),
        *((file, "script") for file in scope.files if _is_script(view, scope, file)),
    ]
    found: dict[str, EntryPoint] = {}
    started = set()
    for node_id, kind in candidates:
        file = file_of(node_id)
        if file in files and not (kind == "script" and file in started):
            found.setdefault(node_id, EntryPoint(node_id, kind))
            started.add(file)
    return _with_routes_counted(list(found.values()))


def _is_main(view: GraphView, node_id: str) -> bool:
    """A file, a top-level function, or a static method."""
    node = view.require(node_id)
    at_top = node.type == "function" and "." not in node_id.rpartition("::")[2]
    if node.props.get("name") == "Main" and node.props.get("language") != "csharp":
        return False
    return at_top or node.type == "file" or "static " in node.props.get("signature", "")


def _with_routes_counted(entries: list[EntryPoint]) -> list[EntryPoint]:
    """Many routes are summed up by file. Zooming in on the file lists them."""
    files = Counter(file_of(entry.id) for entry in entries if entry.kind == "route")
    if files.total() <= _LISTED_ROUTES or len(files) == 1:
        return entries
    summed = (EntryPoint(file, counted(count, "route")) for file, count in files.most_common())
    return [*(entry for entry in entries if entry.kind != "route"), *summed]


def _is_script(view: GraphView, scope: Scope, file: str) -> bool:
    """It says that it is to be run, and nothing imports it."""
    return "script" in scope.summaries[file].props and not view.adjacent(file, "in", "imports")


def _declared_commands(view: GraphView, root: Path) -> Iterator[tuple[str, str]]:
    for path in view.index.manifests() if view.index else ():
        folder, name = posixpath.split(path)
        if name == "pyproject.toml":
            for command, target in _table(_manifest(root, path), "project", "scripts").items():
                nodes = match_name(view, str(target).replace(":", "."))
                yield from ((n.id, f"command {command}") for n in nodes if holds(folder, n.id))
        elif name == "package.json":
            package = _table(_manifest(root, path))
            # A lone path is a command named after the package.
            lone = {str(package.get("name", "")).rpartition("/")[2]: package.get("bin")}
            for command, target in (_table(package, "bin") or lone).items():
                if isinstance(target, str):
                    yield posixpath.normpath(posixpath.join(folder, target)), f"command {command}"


def _manifest(root: Path, path: str) -> object:
    """None if it is malformed, which `status` reports."""
    parse = tomllib.loads if path.endswith(".toml") else json.loads
    try:
        return parse((read_inside(root, path) or b"").decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return None


def _table(value: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}
