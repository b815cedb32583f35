"""Which file an `#include` names, and which headers a file reaches, with no build to ask."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ingest.budgets import MAX_REACHED_HEADERS
from ingest.languages.c import names
from ingest.languages.paths import beside, shared_folders
from ingest.resolve.engine import Engine
from ingest.resolve.files import SourceFile
from ingest.resolve.values import External, Space, Value

_STANDARD_NAMES = (
    "assert complex ctype dirent dlfcn elf endian err errno error fcntl features fenv float getopt "
    "glob inttypes io limits link locale malloc math memory netdb paths poll process pthread regex "
    "sched search semaphore setjmp signal stdarg stdatomic stdbool stddef stdint stdio stdlib "
    "string strings syslog termios threads time unistd wchar wctype windows"
)
_STANDARD = frozenset(f"{name}.h" for name in _STANDARD_NAMES.split())
_INCLUDE_FOLDER = re.compile(r"(?:^|(?<=/))(?:include|inc)/")


class Reach(NamedTuple):
    headers: frozenset[str]
    is_complete: bool
    """False if the file may see more: past the budget, or through an include that is in doubt."""


class InDoubt(Value, frozen=True):
    """An include that several of the project's files could answer."""


def find_module(engine: Engine, file: SourceFile, specifier: str) -> Value:
    """The specifier starts with its `"` or `<`."""
    path = _locate(engine, file.path, specifier)
    included = engine.file(path) if path else None
    if included is not None:
        return Space(included, names.GLOBAL)
    return InDoubt() if path is None else External(specifier[1:])


def _locate(engine: Engine, includer: str, specifier: str) -> str | None:
    """Empty for a file outside the project, and None if several could be meant."""
    is_quoted, written = specifier.startswith('"'), specifier[1:]
    ending = posixpath.normpath(written)
    while ending.startswith("../"):
        ending = ending[3:]
    paths = engine.remember(("c ending", ending), _ending_in, engine, ending) or ()
    if is_quoted and (neighbor := beside(includer, written)) in paths:
        return neighbor
    is_system = not is_quoted and (written in _STANDARD or written.startswith("sys/"))

    def depth_of_root(path: str) -> int:
        root = path[: -len(ending)]
        if is_system and not root.endswith("include/"):
            return -1
        home = _INCLUDE_FOLDER.split(root)[0] if root.endswith(("include/", "inc/")) else root
        return len(home) if includer.startswith(home) else -1

    paths = [path for path in paths if path != includer]
    found = best(paths, depth_of_root)
    if not found and not is_system:
        found = best(paths, lambda path: shared_folders(includer, path))
    return None if len(found) > 1 else found[0] if found else ""


def _ending_in(engine: Engine, ending: str) -> list[str]:
    paths = engine.providers(names.file_share(ending))
    return [path for path in paths if path == ending or path.endswith(f"/{ending}")]


def best(paths: Sequence[str], rank: Callable[[str], int]) -> list[str]:
    """Those of the highest rank, unless it is negative."""
    ranks = [rank(path) for path in paths]
    top = max([0, *ranks])
    return [path for path, own in zip(paths, ranks, strict=True) if own == top]


def home_of(header: str) -> str:
    """The folder whose files a header is meant for: that above its `include`, or its own."""
    found = _INCLUDE_FOLDER.search(header)
    return header[: found.start() if found else header.rfind("/") + 1]


def reach(engine: Engine, file: SourceFile) -> Reach:
    return engine.remember(("c reach", file), _reach, engine, file) or Reach(frozenset(), False)


def _reach(engine: Engine, file: SourceFile) -> Reach:
    # A header also sees whatever its includers have put before it.
    is_complete = not names.is_header(file.path)
    seen = {file.path}
    pending = [file.path]
    for path in pending:
        if len(seen) > MAX_REACHED_HEADERS:
            return Reach(frozenset(seen), False)
        for other in included_by(engine, path):
            if other is None:
                is_complete = False
            elif other not in seen:
                seen.add(other)
                pending.append(other)
    return Reach(frozenset(seen), is_complete)


def included_by(engine: Engine, path: str) -> list[str | None]:
    return engine.remember(("c includes", path), _included_by, engine, path) or []


def _included_by(engine: Engine, path: str) -> list[str | None]:
    file = engine.file(path)
    if file is None:
        return []
    found = [
        _locate(engine, path, specifier) if specifier else None
        for entity in engine.declared(file, "", names.INCLUDES)
        for specifier in entity.declarations[0].parameter_names
    ]
    return [other for other in found if other != ""]
