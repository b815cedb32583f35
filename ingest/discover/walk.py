"""Listing folders under the ignore rules.

Every walk starts at the root and is pruned to the folders of interest, so that a folder listed
alone meets exactly the rules that it meets in a full walk.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from ingest.catalog import classify
from ingest.discover import git, scopes
from ingest.discover.rules import RULE_FILES, Rules, UnreadableRules
from ingest.discover.scopes import ENVIRONMENT_MARKERS, NEVER_LISTED
from ingest.discover.tracked import hidden_but_tracked
from ingest.listing import UNSETTLED, Listing, Tracked, Tree, is_text, stamp_at, stamp_of

_MARKERS = frozenset({".git", *RULE_FILES, *ENVIRONMENT_MARKERS})

Fresh = dict[str, Listing | None]


def relist(base: str, known: Tree, stale: set[str], repositories: set[str], fresh: Fresh) -> None:
    """Put into `fresh` the `stale` folders, all that their changes reach, and `repositories`."""
    walk = _Walk(base, known, fresh)
    walk.list_again(stale)
    if any(_rules_may_differ(known.get(folder), fresh[folder]) for folder in fresh):
        repositories = {folder for folder, listing in known.items() if listing.tracked}
    for folder in repositories | walk.new_repositories:
        listing = walk.listing(folder)
        if listing and listing.tracked:
            fresh[folder] = replace(listing, tracked=walk.tracked_in(folder))


class _Walk:
    def __init__(self, base: str, known: Tree, fresh: Fresh) -> None:
        self._base = base
        self._known = known
        self._fresh = fresh
        self._start = scopes.at_root(os.path.abspath(base))
        self._rules: dict[str, Rules] = {}
        self.new_repositories: set[str] = set()

    def listing(self, folder: str) -> Listing | None:
        return self._fresh.get(folder, self._known.get(folder))

    def list_again(self, stale: set[str]) -> None:
        on_the_way = _with_ancestors(stale)
        waiting = [("", False)]
        while waiting:
            folder, in_full = waiting.pop()
            listing = before = self._known.get(folder)
            if listing is None or in_full or folder in stale:
                listing = self._fresh[folder] = self._list(folder, before)
                in_full = in_full or _rules_may_differ(before, listing)
                for name in set(before.folders if before else ()).difference(listing.folders):
                    self._fresh.update(dict.fromkeys(self._known_under(f"{folder}{name}/")))
            for name in listing.folders:
                inner = f"{folder}{name}/"
                if in_full or inner in on_the_way or inner not in self._known:
                    waiting.append((inner, in_full))

    def tracked_in(self, repository: str) -> Tracked:
        def is_listed(path: str) -> bool:
            folder, slash, name = path.rpartition("/")
            listing = self.listing(repository + folder + slash)
            return listing is not None and name in listing.files

        place = self._base + repository
        checkout = place if repository else self._start.checkout
        return hidden_but_tracked(place, checkout, self._rules_in(repository), is_listed)

    def _list(self, folder: str, before: Listing | None) -> Listing:
        place = self._base + folder
        listing = Listing(stamp_at(place))
        try:
            entries = {entry.name: entry for entry in os.scandir(place)}
        except OSError as failure:
            listing.unreadable[""] = f"the folder cannot be read: {failure.strerror}"
            return listing
        markers = _MARKERS.intersection(entries)
        state = git.git_folder(place) if ".git" in markers else None
        if folder and markers and self._is_foreign(markers, state):
            listing.rules = {name: stamp_at(place + name) for name in sorted(markers)}
            return listing

        is_repository = bool(state) or not folder
        rules, witnesses = self._inherited(folder, is_repository)
        rule_files = [name for name in RULE_FILES if name in markers]
        listing.rules = {name: stamp_at(place + name) for name in rule_files} | witnesses
        for name in rule_files:
            try:
                rules = rules.with_file(place, name)
            except UnreadableRules as reason:
                listing.unreadable[name] = str(reason)
        self._rules[folder] = rules
        if is_repository:
            listing.tracked = before.tracked if before else None
            if listing.tracked is None:
                listing.tracked = Tracked({}, [])
                self.new_repositories.add(folder)

        for name in sorted(entries):
            with suppress(OSError):  # It went while the folder was being listed.
                _add(listing, entries[name], rules)
        return listing

    def _rules_in(self, folder: str) -> Rules:
        """The rules of a folder that is listed, whether by this walk or an earlier one."""
        if folder not in self._rules:
            for step in ["", *sorted(_with_ancestors([folder]))]:
                if step not in self._rules and (listing := self.listing(step)):
                    inherited, _ = self._inherited(step, listing.tracked is not None)
                    files = [name for name in RULE_FILES if name in listing.rules]
                    self._rules[step] = scopes.with_files(inherited, self._base + step, files)
        return self._rules[folder]

    def _inherited(self, folder: str, is_repository: bool) -> tuple[Rules, dict[str, int]]:
        """What holds in a folder before its own rule files, and any files elsewhere behind that."""
        if not folder:
            return self._start.rules, self._start.witnesses
        outer = self._rules_in(folder[: folder.rfind("/", 0, -1) + 1])
        if not is_repository:
            return outer.inside(self._base + folder[:-1]), {}
        start = scopes.at_repository(outer, self._base + folder)
        return start.rules, start.witnesses

    def _is_foreign(self, markers: frozenset[str], state: str | None) -> bool:
        """Whether a folder is a virtual environment, or a second checkout of the project."""
        if not markers.isdisjoint(ENVIRONMENT_MARKERS):
            return True
        if state is None or (common := git.common_folder(state)) == state:
            return False
        return self._start.checkout is not None or common.startswith(self._base)

    def _known_under(self, top: str) -> Iterator[str]:
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            yield folder
            waiting += [f"{folder}{name}/" for name in self._known[folder].folders]


def _add(listing: Listing, entry: os.DirEntry[str], rules: Rules) -> None:
    name = entry.name
    if name in NEVER_LISTED:
        return
    is_folder = entry.is_dir(follow_symlinks=False)
    kind = classify(name) if entry.is_file(follow_symlinks=False) else None
    if not (is_folder or kind) or rules.hide(entry.path, is_folder):
        return
    if not is_text(name):
        spelled = os.fsencode(name).decode(errors="backslashreplace")
        listing.unreadable[spelled] = "its name is not UTF-8"
    elif is_folder:
        listing.folders.append(name)
    elif kind == "unsupported":
        extension = os.path.splitext(name)[1] or name
        listing.unsupported[extension] = listing.unsupported.get(extension, 0) + 1
    else:
        listing.files[name] = stamp_of(os.lstat(entry.path))


def _rules_may_differ(before: Listing | None, after: Listing | None) -> bool:
    old, new = (listing.rules if listing else {} for listing in (before, after))
    return old != new or UNSETTLED in new.values()


def _with_ancestors(paths: Iterable[str]) -> set[str]:
    """Every folder on the way to the paths, including those of them that are folders."""
    return {path[: at + 1] for path in paths for at, mark in enumerate(path) if mark == "/"}
