"""A full build and an update, step by step. The caller holds the work lease."""

import os
from array import array
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from ingest.discover import survey
from ingest.listing import Listing, Tree
from relatix.indexing.output import Output
from relatix.indexing.pool import Pool
from relatix.store import index_layout as layout
from relatix.store.index_layout import key
from relatix.store.index_reader import IndexReader
from relatix.store.index_store import IndexStore

_EXTRACT = "relatix.indexing.jobs:ExtractJob"
_RESOLVE = "relatix.indexing.jobs:ResolveJob"
# An update holds its rows in memory, and costs more for each changed file than a build does.
_MOST_ROWS_IN_AN_UPDATE = 500_000
_MOST_FILES_IN_AN_UPDATE = 4000
_LARGEST_SHARE_IN_AN_UPDATE = 0.5
_FILES_ALWAYS_UPDATED = 200
_FEW_LOOKUPS = 16


class BuildInstead(Exception):
    """The changes are too many for an update. Nothing was written."""


class Pipeline:
    def __init__(
        self, root: Path, store: IndexStore, pool: Pool, progress: Callable[[str, int, int], None]
    ) -> None:
        self._root = str(root)
        self._store = store
        self._pool = pool
        self._progress = progress

    def build(self, code: str) -> tuple[Tree, int]:
        """Index everything into a new folder and switch to it. Gives the tree and a file count."""
        self._pool.warm_up(2)
        self._progress("listing", 0, 0)
        found = survey(self._root, {})
        paths = found.touched
        build = self._store.start_build()
        try:
            extracted = self._stage("parsing", _EXTRACT, (self._root, build, None, set()), paths)
            self._store.add_tables(build, extracted.tables, {})
            resolved = self._stage("resolving", _RESOLVE, (build, build / "rocks", {}), paths)
            self._progress("writing", 0, 0)
            self._pool.shrink(0)
            _add_listings(resolved, {}, found.listings)
            _add_state(resolved, layout.State(), graph_changed=True)
            self._store.add_tables(build, resolved.tables, resolved.changes)
        except BaseException:
            self._store.abandon(build)
            raise
        self._store.publish(build, code)
        tree = {folder: listing for folder, listing in found.listings.items() if listing}
        return tree, len(paths)

    def update(
        self,
        stored: IndexReader,
        known: Tree,
        listings: Mapping[str, Listing | None],
        edited: list[str],
        removed: list[str],
    ) -> int:
        """Write the changes in one batch, and say how many files were resolved again."""
        assert stored.database
        folder = stored.database.folder
        files = sum(
            count for name, count in stored.state.counts.items() if name.startswith("files ")
        )
        share = max(_FILES_ALWAYS_UPDATED, files * _LARGEST_SHARE_IN_AN_UPDATE)
        changed = sorted(edited + removed)
        if len(changed) > min(_MOST_FILES_IN_AN_UPDATE, share):
            raise BuildInstead
        output = self._stage("parsing", _EXTRACT, (self._root, None, folder, set(removed)), changed)
        affected = sorted({*changed, *files_that_looked_up(stored, output.lookups)})
        output.absorb(self._stage("resolving", _RESOLVE, (None, folder, output.changes), affected))
        _add_listings(output, known, listings)
        state = _add_state(output, stored.state, graph_changed=bool(changed))
        self._store.write(output.changes, state.writes)
        return len(affected)

    def _stage(
        self, name: str, job: str, arguments: tuple[object, ...], paths: Sequence[str]
    ) -> Output:
        def advance(done: int) -> None:
            self._progress(name, done, len(paths))

        total = Output()
        if paths:
            advance(0)
        with closing(self._pool.run(job, arguments, paths, advance)) as outputs:
            for output in outputs:
                total.absorb(output)
                if len(total.changes) > _MOST_ROWS_IN_AN_UPDATE:
                    raise BuildInstead
        return total


def files_that_looked_up(stored: IndexReader, lookups: set[int]) -> list[str]:
    if not lookups:
        return []
    needles = [array("I", [lookup]).tobytes() for lookup in lookups]

    def is_affected(packed: bytes) -> bool:
        # Searching is far quicker than unpacking, and a false match only costs time.
        if len(needles) <= _FEW_LOOKUPS:
            return any(map(packed.__contains__, needles))
        return not lookups.isdisjoint(memoryview(packed).cast("I"))

    rows = stored.scan(layout.LOOKUPS)
    return [row_key[1:].decode() for row_key, packed in rows if is_affected(packed)]


def _add_listings(output: Output, known: Tree, listings: Mapping[str, Listing | None]) -> None:
    for folder, listing in listings.items():
        if before := known.get(folder):
            for extension, count in before.unsupported.items():
                output.counts[f"unsupported {extension}"] -= count
            for name in before.unreadable:
                output.changes[key(layout.LISTING_PROBLEM, folder + name)] = None
        output.changes[key(layout.FOLDER, folder)] = layout.encode(listing) if listing else None
        if listing:
            for extension, count in listing.unsupported.items():
                output.counts[f"unsupported {extension}"] += count
            for name, reason in listing.unreadable.items():
                problem = layout.encode(layout.Problem(reason, skipped=True))
                output.changes[key(layout.LISTING_PROBLEM, folder + name)] = problem


def _add_state(output: Output, before: layout.State, *, graph_changed: bool) -> layout.State:
    output.counts.update(before.counts)
    version = os.urandom(8).hex() if graph_changed else before.version
    state = layout.State(version, before.writes + 1, dict(+output.counts))
    output.changes[layout.STATE] = layout.encode(state)
    return state
