"""The files that an overview is about."""

import posixpath
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from relatix.errors import UsageError
from relatix.graph import GraphView
from relatix.queries.names import match_name
from relatix.store.index_layout import FileSummary


class Scope(NamedTuple):
    path: str
    """A folder or a file; empty for the whole project."""
    files: list[str]
    """Product code, or tests where there is nothing else."""
    tests: list[str]
    summaries: dict[str, FileSummary]
    """Of every file of the project."""

    def is_test(self, file: str) -> bool:
        return self.summaries[file].props["test"] == "true"

    def imports(self) -> dict[str, list[str]]:
        return {file: self.summaries[file].targets("imports") for file in self.files}


def scope_of(view: GraphView, root: Path | None, given: str | None) -> Scope:
    """`given` is a folder, a file, a service, or the end of a folder's path."""
    summaries = view.index.summaries() if view.index else {}
    path = _folder(view, root, given or "", summaries)
    whole = Scope(path, [file for file in summaries if holds(path, file)], [], summaries)
    product = [file for file in whole.files if not whole.is_test(file)]
    tests = list(filter(whole.is_test, whole.files))
    return whole._replace(files=product, tests=tests) if product else whole


def holds(folder: str, path: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def _folder(view: GraphView, root: Path | None, given: str, files: Collection[str]) -> str:
    service = view.node(given) if given.startswith("service:") else None
    path = posixpath.normpath(service.props.get("path", given) if service else given or ".")
    if root and holds(root.as_posix(), path):
        path = posixpath.relpath(path, root.as_posix())
    path = path.removesuffix("/*")
    if path in (".", "*"):
        return ""
    if any(holds(path, file) for file in files):
        return path
    ending = f"/{path}/"
    found = {file[: file.index(ending) + len(path) + 1] for file in files if ending in file}
    found = found or {node.id for node in match_name(view, path[:4096]) if node.type == "file"}
    if len(found) == 1:
        return found.pop()
    remedy = f"Give one of: {', '.join(sorted(found)[:10])}" if found else "Give a folder or a file"
    problem = "is ambiguous" if found else "holds no indexed file"
    raise UsageError(f"path {given[:200]!r} {problem}. {remedy}, relative to the root.")
