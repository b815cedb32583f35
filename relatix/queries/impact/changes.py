"""What differs between the files on disk and a commit, as edits to symbols."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ingest.catalog import classify
from ingest.listing import REPOSITORY_MARKER
from ingest.lookups import INSPECTED
from ingest.nodes import nodes_of
from ingest.results import EdgeRow, Extraction, FileGraph
from ingest.text import decode
from relatix.errors import RelatixError, UsageError
from relatix.graph import GraphView, Node
from relatix.indexing.indexer import Indexer
from relatix.queries.impact.edits import Edit, Version, edits_between
from relatix.queries.impact.git import Repository
from relatix.queries.project_files import read_inside
from relatix.store import index_layout as layout
from relatix.store.index_reader import IndexReader
from relatix.store.rows import Overlay

_MARKER = f"/{REPOSITORY_MARKER}"
_ABSENT = Extraction(b"", [], "", "")


class Changes(NamedTuple):
    edits: list[Edit]
    broken: list[EdgeRow]
    """The edges that led to what is now deleted or renamed."""
    unread: list[str]
    """Changed files that are not indexed source, so that their effect is unknown."""


def changes_since(root: Path, indexer: Indexer, view: GraphView, base: str | None) -> Changes:
    """Against the commit where HEAD left `base`, or with no `base` against HEAD."""
    index = indexer.reader
    earlier: dict[str, Extraction] = {}
    texts: dict[str, tuple[str, str]] = {}
    unread = []
    for path, old in _earlier_contents(root, index, base):
        indexed, present = path in view, os.path.lexists(root / path)
        new = read_inside(root, path)
        if old is not None and new is not None and (old == new or decode(old) == decode(new)):
            continue
        if classify(path) != "source" or (present and not indexed):
            unread.append(path)
            continue
        earlier[path] = _ABSENT if old is None else _extracted(indexer, path, old)
        texts[path] = decode(old or b""), decode(new or b"")
    # Routes and inline handlers come of resolution, and go with an edit to a prefix in any file.
    graphs = _earlier_graphs(index, earlier) if earlier and _has_routes(index, earlier) else {}
    versions = {}
    for path, (old_text, new_text) in texts.items():
        facts = earlier[path].facts
        rows = graphs[path].nodes if path in graphs else nodes_of(facts) if facts else []
        old_version = Version(path, [Node(*row) for row in rows], old_text)
        versions[path] = old_version, Version(path, view.nodes_in(path), new_text)
    edits = edits_between(versions)
    gone = {edit.id for edit in edits if edit.how in ("deleted", "renamed")}
    if gone and not graphs:
        graphs = _earlier_graphs(index, earlier)
    routes = {id for graph in graphs.values() for id, type, _ in graph.nodes if type == "route"}
    lost = {route for route in routes if not index.node_type(route)}
    edits += (Edit(route, "deleted") for route in sorted(lost))
    gone |= lost
    broken = [edge for graph in graphs.values() for edge in graph.edges if edge[1] in gone]
    return Changes(edits, broken, sorted(unread))


def _has_routes(index: IndexReader, earlier: dict[str, Extraction]) -> bool:
    shares = (share for extraction in earlier.values() for share in extraction.shares)
    return bool(index.count_of_type("route")) or any(s.startswith(INSPECTED) for s in shares)


def _earlier_contents(
    root: Path, index: IndexReader, base: str | None
) -> Iterator[tuple[str, bytes | None]]:
    """Each file that may have changed, in the root's repository and in those nested under it."""
    nested = [path.removesuffix(_MARKER) for path in index.manifests() if path.endswith(_MARKER)]
    repositories = {
        folder: repository
        for folder in ["", *nested]
        if (repository := Repository(root / folder)).exists()
    }
    if not repositories:
        raise UsageError(f"{root} is not a git repository, so name the symbols that change.")
    bases = {folder: repo.commit(base) for folder, repo in repositories.items() if base is not None}
    if base is not None and not any(bases.values()):
        raise UsageError(f"git knows no commit {base!r} here. Give a branch, a tag or a commit.")
    indexed = _by_repository(index.file_hashes(), repositories)
    for folder, repository in repositories.items():
        named = bases.get(folder)
        commit = repository.fork_point(named) if named else repository.commit("HEAD")
        tracked = repository.tracked()
        # The index knows which untracked files count, and git would walk the whole tree for them.
        blobs: dict[str, str | None] = dict.fromkeys(indexed[folder] - tracked)
        blobs |= repository.touched(commit) if commit else dict.fromkeys(tracked)
        contents = repository.contents(sorted({blob for blob in blobs.values() if blob}))
        for path, blob in blobs.items():
            printable = os.fsencode(f"{folder}/{path}".lstrip("/")).decode(errors="replace")
            yield printable, contents.get(blob or "")


def _by_repository(paths: Iterable[str], folders: Iterable[str]) -> dict[str, set[str]]:
    """The paths inside each folder and no deeper one, relative to it."""
    left = {path for path in paths if not path.endswith(_MARKER)}
    inside = {}
    for folder in sorted(folders, key=len, reverse=True):
        prefix = folder and f"{folder}/"
        own = {path for path in left if path.startswith(prefix)}
        inside[folder], left = {path.removeprefix(prefix) for path in own}, left - own
    return inside


def _extracted(indexer: Indexer, path: str, data: bytes) -> Extraction:
    try:
        extraction: Extraction = indexer.run_in_worker("ingest.extract:extract", path, data)
    except RelatixError:  # The old text crashes or hangs the parser, so all of the file is new.
        return _ABSENT
    return extraction


def _earlier_graphs(index: IndexReader, earlier: dict[str, Extraction]) -> dict[str, FileGraph]:
    """Put the old files back, in thought, and resolve again those that would notice."""
    from ingest.changes import changed_lookups
    from ingest.resolve import Resolver
    from relatix.indexing.jobs import StoredProject
    from relatix.indexing.pipeline import files_that_looked_up

    assert index.database
    rows = Overlay(index.database)
    lookups: set[int] = set()
    for path, extraction in earlier.items():
        facts = index.get(layout.key(layout.FACTS, path))
        rows.changes.update(dict.fromkeys(layout.source_keys(path, facts)))
        if extraction.facts:
            rows.changes.update(layout.source_rows(path, 0, extraction))
        lookups |= changed_lookups(path, extraction.facts or None, facts)
    project = StoredProject(rows)
    resolver = Resolver(project)
    paths = sorted({*earlier, *files_that_looked_up(index, lookups)})
    return {path: resolver.resolve(path) for path in paths if project.has(path)}
