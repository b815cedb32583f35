"""The files that git tracks although a rule or a folder's name hides them. They are indexed."""

import os
from collections.abc import Callable
from typing import NamedTuple

from ingest.catalog import classify
from ingest.discover import git
from ingest.discover.rules import OWN_RULES, RULE_FILES, Rules
from ingest.discover.scopes import (
    ENVIRONMENT_MARKERS,
    LISTED_ONLY_IF_TRACKED,
    NEVER_LISTED,
    with_files,
)
from ingest.listing import Tracked, is_text, stamp_at


class _Folder(NamedTuple):
    rules: Rules
    hidden: bool


def hidden_but_tracked(
    place: str, checkout: str | None, rules: Rules, is_listed: Callable[[str], bool]
) -> Tracked:
    """`rules` hold in the folder `place`, to which the paths are relative."""
    state = git.git_folder(checkout) if checkout else None
    if state is None:
        return Tracked({}, [])
    git_index = os.path.join(state, "index")
    witnesses = {git_index: stamp_at(git_index)}
    folders: dict[str, _Folder | None] = {"": _Folder(rules, hidden=False)}

    def enter(outer: _Folder, folder: str) -> _Folder | None:
        """`None` if nothing in the folder is indexed, tracked or not."""
        path, name = place + folder[:-1], folder[:-1].rpartition("/")[2]
        if name in NEVER_LISTED or outer.rules.hide_even_if_tracked(path, is_folder=True):
            return None
        if not (outer.hidden or name == LISTED_ONLY_IF_TRACKED or outer.rules.hide(path, True)):
            return _Folder(with_files(outer.rules, path + "/", RULE_FILES), hidden=False)
        witnesses[folder + OWN_RULES] = stamp_at(f"{path}/{OWN_RULES}")
        if any(os.path.exists(f"{path}/{marker}") for marker in ENVIRONMENT_MARKERS):
            return None
        return _Folder(with_files(outer.rules, path + "/", [OWN_RULES]), hidden=True)

    def folder_of(file: str) -> _Folder | None:
        found, end = folders[""], 0
        while found and (end := file.find("/", end) + 1):
            if file[:end] not in folders:
                folders[file[:end]] = enter(found, file[:end])
            found = folders[file[:end]]
        return found

    files = []
    for file in git.tracked_files(place):
        if is_listed(file) or classify(file) not in ("source", "manifest") or not is_text(file):
            continue
        folder, path = folder_of(file), place + file
        if folder is None or folder.rules.hide_even_if_tracked(path, is_folder=False):
            continue
        if folder.hidden or folder.rules.hide(path, is_folder=False):
            witnesses[file] = stamp_at(path)
            if os.path.isfile(path) and os.path.realpath(path) == os.path.normpath(path):
                files.append(file)
    return Tracked(witnesses, sorted(set(files)))
