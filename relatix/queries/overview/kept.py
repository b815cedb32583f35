"""A survey reads a row for every file, so it is kept beside the index until anything changes."""

from xxhash import xxh3_64_hexdigest

from relatix.queries.overview.scope import scope_of
from relatix.queries.overview.survey import Survey, survey
from relatix.workspace import Workspace
from relatix.workspace.derived import read_derived, write_derived

_FOLDER = "surveys-1"
"""Raise the number whenever a survey counts differently."""


def kept_survey(workspace: Workspace, path: str | None) -> Survey:
    view, root = workspace.graph.view(), workspace.root
    index, notes = view.index, view.notes
    if not index or not index.folder:
        return survey(view, root, scope_of(view, root, path))
    file = index.folder / _FOLDER / xxh3_64_hexdigest(ascii(path).encode())
    # By writes: an edit to a manifest's commands leaves the graph's version alone.
    state = ascii((index.state.writes, workspace.notes_folder, notes.version, notes.counts()))
    kept = read_derived(file, tuple[str, Survey])
    if kept and kept[0] == state:
        return kept[1]
    found = survey(view, root, scope_of(view, root, path))
    write_derived(file, (state, found))
    return found
