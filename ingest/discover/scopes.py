"""The ignore rules of each folder of a project, from its own files and all that lie above it."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ingest.discover import git
from ingest.discover.rules import RULE_FILES, Rules, UnreadableRules
from ingest.listing import stamp_at

NEVER_LISTED = frozenset({".git", ".hg", ".svn", ".relatix", "__pycache__"})
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
_SUBMODULES = ".gitmodules"


class Start(NamedTuple):
    """What holds at the root or at a nested repository, before its own rule files."""

    rules: Rules
    checkout: str | None
    witnesses: dict[str, int]
    """Stamps of the files outside the listed folders that went into it."""


def at_root(root: str) -> Start:
    checkout = git.enclosing_checkout(root)
    start = _within(checkout, root)
    for folder in Path(root).parents:
        if checkout is None or Path(checkout) in folder.parents:  # It may yet become a checkout.
            start.witnesses.update(_stamps(str(folder), [".git"]))
    return start


def _within(checkout: str | None, root: str) -> Start:
    """A checkout that ignores the root has no say in it."""
    if checkout is None:
        return _start(Rules(), root, None)
    rules, _, witnesses = _start(Rules(), checkout, checkout)
    folder = checkout
    for name in Path(root).relative_to(checkout).parts:
        witnesses |= _stamps(folder, RULE_FILES)
        rules = with_files(rules, folder, RULE_FILES)
        folder = os.path.join(folder, name)
        rules = rules.inside(folder)
        if rules.hidden:
            alone = _start(Rules(), root, None)
            return alone._replace(witnesses=alone.witnesses | witnesses)
    return Start(rules, checkout, witnesses)


def at_repository(outer: Rules, place: str) -> Start:
    """Git's rules stop at a nested repository, and Relatix's own go on."""
    return _start(Rules(own=outer.own), place, place)


def with_files(rules: Rules, folder: str, files: Iterable[str]) -> Rules:
    """Add those of the files that can be read."""
    for file in files:
        with suppress(UnreadableRules):
            rules = rules.with_file(folder, file)
    return rules


def _start(outer: Rules, top: str, checkout: str | None) -> Start:
    files, witnesses = git.exclude_files(checkout)
    rules = with_files(outer, top, files)
    if checkout:
        witnesses |= _stamps(checkout, [_SUBMODULES])
        paths = map(Path, git.submodules(os.path.join(checkout, _SUBMODULES)))
        steps = {
            Path(checkout, step).as_posix() for path in paths for step in (path, *path.parents)
        }
        rules = rules._replace(to_submodules=frozenset(steps))
    return Start(rules, checkout, witnesses)


def _stamps(folder: str, files: Iterable[str]) -> dict[str, int]:
    paths = (os.path.join(folder, file) for file in files)
    return {path: stamp_at(path) for path in paths}
