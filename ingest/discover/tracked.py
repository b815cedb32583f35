"""The files that git tracks although a rule or a folder's name hides them. They are indexed."""

import os
from collections.abc import Callable

from ingest.catalog import classify
from ingest.discover import git
from ingest.discover.rules import OWN_RULES, RULE_FILES, Rules
from ingest.discover.scopes import ENVIRONMENT_MARKERS, NEVER_LISTED, with_files
from ingest.listing import ABSENT, Tracked, is_text, stamp_at


def hidden_but_tracked(
    place: str, checkout: str | None, rules: Rules, is_listed: Callable[[str], bool]
) -> Tracked:
    """`rules` hold in the folder `place`, to which the paths are relative."""
    state = git.git_folder(checkout) if checkout else None
    if state is None:
        return Tracked({}, [])
    git_index = os.path.join(state, "index")
    witnesses = {git_index: stamp_at(git_index)}
    folders: dict[str, Rules | None] = {"": rules}

    def enter(outer: Rules, folder: str) -> Rules | None:
        """`None` if nothing in the folder is indexed, tracked or not."""
        path = place + folder[:-1]
        if os.path.basename(path) in NEVER_LISTED or outer.hide_even_if_tracked(path, True):
            return None
        inner = outer.inside(path)
        markers = {folder + name: stamp_at(f"{path}/{name}") for name in ENVIRONMENT_MARKERS}
        if inner.hidden:  # Elsewhere, the folder's own listing keeps these.
            witnesses[folder + OWN_RULES] = stamp_at(f"{path}/{OWN_RULES}")
            witnesses.update(markers)
        if set(markers.values()) != {ABSENT}:
            return None
        return with_files(inner, path, RULE_FILES)

    def rules_for(file: str) -> Rules | None:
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
        around, path = rules_for(file), place + file
        if around and around.hide(path, False) and not around.hide_even_if_tracked(path, False):
            witnesses[file] = stamp_at(path)
            if os.path.isfile(path) and os.path.realpath(path) == os.path.normpath(path):
                files.append(file)
    return Tracked(witnesses, sorted(set(files)))
