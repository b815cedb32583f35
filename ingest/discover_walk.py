"""Listing folders under the ignore rules.

Every walk starts at the root and is pruned to the folders of interest, so that a folder listed
alone meets exactly the rules that it meets in a full walk.
"""

import os
import stat
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import rignore
from msgspec.structs import replace

from ingest import discover_git as git
from ingest.catalog import classify
from ingest.listing import UNSETTLED, Listing, Tracked, Tree, stamp_at, stamp_of

OWN_RULES = ".relatixignore"
_RULE_FILES = (".gitignore", OWN_RULES)
_NEVER_LISTED = frozenset({".git", ".hg", ".svn", ".relatix", "__pycache__"})
_LISTED_ONLY_IF_TRACKED = "node_modules"
_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
_MARKERS = frozenset({".git", *_RULE_FILES, *_ENVIRONMENT_MARKERS})

Fresh = dict[str, Listing | None]


def relist(base: str, known: Tree, stale: set[str], repositories: set[str], fresh: Fresh) -> None:
    """Put into `fresh` the `stale` folders, all that their changes reach, and `repositories`."""
    walk = _Walk(base, known, stale, fresh)
    if stale:
        walk.run()
    if any(_rules_may_differ(known.get(folder), fresh[folder]) for folder in fresh):
        repositories = {folder for folder, listing in known.items() if listing.tracked}
    for folder in repositories | walk.new_repositories:
        listing = fresh.get(folder, known.get(folder))
        if listing and listing.tracked:
            fresh[folder] = replace(listing, tracked=walk.tracked_in(folder))


class _Walk:
    def __init__(self, base: str, known: Tree, stale: set[str], fresh: Fresh) -> None:
        self._base = base
        self._known = known
        self._stale = stale
        self._fresh = fresh
        self._root = os.path.abspath(base)
        self._checkout = git.enclosing_checkout(self._root)
        self._on_the_way = {"", *_with_ancestors(stale)}
        self._open: dict[str, Listing] = {}
        self._in_full: set[str] = set()
        self.new_repositories: set[str] = set()

    def run(self) -> None:
        if self._enter("", in_full=False):
            self._walk(self._visit, git_rules=True)
        for folder, listing in self._open.items():
            listing.folders.sort()
            self._fresh[folder] = listing
        for folder, listing in self._open.items():
            if folder in self._known:
                for name in set(self._known[folder].folders).difference(listing.folders):
                    self._fresh.update(dict.fromkeys(self._known_under(f"{folder}{name}/")))

    def tracked_in(self, repository: str) -> Tracked:
        place = self._base + repository
        checkout = place if repository else self._checkout
        state = git.git_folder(checkout) if checkout else None
        if state is None:
            return Tracked({}, [])
        git_index = os.path.join(state, "index")
        witnesses = {git_index: stamp_at(git_index)}
        for name in git.tracked_but_ignored(place, [f"{_LISTED_ONLY_IF_TRACKED}/"]):
            if _is_text(name) and classify(repository + name) in ("source", "manifest"):
                witnesses[name] = stamp_at(place + name)
        wanted = {repository + name for name in witnesses if name != git_index}
        on_the_way = _with_ancestors(wanted)
        found = []

        def visit(path: str) -> bool:
            if path + "/" in on_the_way:
                inside = self._base + path + "/"
                return not any(os.path.exists(inside + name) for name in _ENVIRONMENT_MARKERS)
            if path in wanted and not self._is_listed(path):
                status = _status(self._base + path)
                if status and stat.S_ISREG(status.st_mode):
                    found.append(path.removeprefix(repository))
            return False

        if wanted:
            self._walk(visit, git_rules=False)
        return Tracked(witnesses, sorted(found))

    def _walk(self, visit: Callable[[str], bool], *, git_rules: bool) -> None:
        """Call `visit` for each entry that no rule hides. It says whether to go into a folder."""
        skip = len(self._base)
        failures: list[Exception] = []

        def exclude(entry: Path) -> bool:
            try:
                return not visit(str(entry)[skip:].replace(os.sep, "/"))
            except Exception as failure:
                failures.append(failure)
                return True

        def drain() -> None:
            walker = rignore.walk(
                Path(self._root),
                ignore_hidden=False,
                read_ignore_files=False,
                read_parents_ignores=self._checkout not in (None, self._root),
                read_git_ignore=git_rules,
                read_global_git_ignore=git_rules,
                read_git_exclude=git_rules,
                require_git=self._checkout is not None,
                additional_ignore_paths=[OWN_RULES],
                follow_links=False,
                should_exclude_entry=exclude,
            )
            while True:
                try:
                    next(walker)
                except StopIteration:
                    return
                except (OSError, ValueError):
                    continue  # One unreadable folder or malformed rule; the walk goes on.

        # rignore swallows what its callback raises, which in the main thread includes Ctrl-C.
        thread = threading.Thread(target=drain, daemon=True)
        thread.start()
        thread.join()
        if failures:
            raise failures[0]

    def _visit(self, path: str) -> bool:
        name = path[path.rfind("/") + 1 :]
        parent = path[: len(path) - len(name)]
        listing = self._open.get(parent)
        if listing is None:
            return path + "/" in self._on_the_way and self._enter(path + "/", in_full=False)
        if name in _NEVER_LISTED or name == _LISTED_ONLY_IF_TRACKED:
            return False
        status = _status(self._base + path)
        if status is None:
            return False
        if stat.S_ISDIR(status.st_mode):
            listing.folders.append(name)
            return self._enter(path + "/", in_full=parent in self._in_full)
        kind = classify(path) if stat.S_ISREG(status.st_mode) else None
        if kind == "unsupported":
            extension = os.path.splitext(name)[1] or name
            listing.unsupported[extension] = listing.unsupported.get(extension, 0) + 1
        elif kind:
            listing.files[name] = stamp_of(status)
        return False

    def _enter(self, folder: str, *, in_full: bool) -> bool:
        """Start a new listing if the folder needs one, and say whether to walk into it."""
        before = self._known.get(folder)
        if before and not in_full and folder not in self._stale:
            return folder in self._on_the_way
        place = self._base + folder
        listing = self._open[folder] = Listing(stamp_at(place))
        try:
            names = os.listdir(place)
        except OSError as failure:
            listing.unreadable[""] = f"the folder cannot be read: {failure.strerror}"
            return False
        markers = _MARKERS.intersection(names)
        state = git.git_folder(place) if ".git" in markers else None
        if folder and markers and self._is_foreign(markers, state):
            listing.rules = {name: stamp_at(place + name) for name in sorted(markers)}
            return False

        # The walker passes over these without a call.
        for name in () if _is_text("".join(names)) else names:
            if not _is_text(name) and (classify(name) or os.path.isdir(place + name)):
                spelled = os.fsencode(name).decode(errors="backslashreplace")
                listing.unreadable[spelled] = "its name is not UTF-8"

        rule_files = [name for name in _RULE_FILES if name in markers]
        if state or not folder:
            rule_files += self._outside_rule_files(folder, state)
            listing.tracked = before.tracked if before and before.tracked else Tracked({}, [])
        listing.rules = {name: stamp_at(os.path.join(place, name)) for name in rule_files}
        if listing.tracked and not (before and before.tracked):
            self.new_repositories.add(folder)
        if in_full or (before and _rules_may_differ(before, listing)):
            self._in_full.add(folder)
        return True

    def _is_foreign(self, markers: frozenset[str], state: str | None) -> bool:
        """Whether a folder is a virtual environment, or a second checkout of the project."""
        if not markers.isdisjoint(_ENVIRONMENT_MARKERS):
            return True
        if state is None or (common := git.common_folder(state)) == state:
            return False
        return self._checkout is not None or common.startswith(self._root + os.sep)

    def _outside_rule_files(self, folder: str, state: str | None) -> list[str]:
        files = []
        if not folder:
            files += git.user_rule_files()
            if self._checkout and self._checkout != self._root:
                state = git.git_folder(self._checkout)
                above = Path(self._root).parents
                files += [str(parent / name) for parent in above for name in _RULE_FILES]
        if state:
            files.append(os.path.join(git.common_folder(state), "info", "exclude"))
        return files

    def _is_listed(self, path: str) -> bool:
        folder, slash, name = path.rpartition("/")
        listing = self._fresh.get(folder + slash, self._known.get(folder + slash))
        return listing is not None and name in listing.files

    def _known_under(self, top: str) -> Iterator[str]:
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            yield folder
            waiting += [f"{folder}{name}/" for name in self._known[folder].folders]


def _rules_may_differ(before: Listing | None, after: Listing | None) -> bool:
    old, new = (listing.rules if listing else {} for listing in (before, after))
    return old != new or UNSETTLED in new.values()


def _with_ancestors(paths: Iterable[str]) -> set[str]:
    """Every folder on the way to the paths, including those of them that are folders."""
    return {path[: at + 1] for path in paths for at, mark in enumerate(path) if mark == "/"}


def _status(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


def _is_text(name: str) -> bool:
    """False for a name with bytes that are not UTF-8, which Python keeps as lone surrogates."""
    return name.isascii() or not any("\ud800" <= mark <= "\udfff" for mark in name)
