"""The whole of an impact question: the changes, what they reach, and the tests among that."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from relatix.errors import UsageError
from relatix.graph import GraphView, Node
from relatix.limits import MAX_IMPACT_SYMBOLS, MAX_POSSIBLE_IN_LARGE_GRAPH
from relatix.queries.impact.commands import Target
from relatix.queries.impact.dependents import CONTAINS, MAY_CALL, dependents_in
from relatix.queries.impact.edits import Edit
from relatix.queries.impact.instances import feasible_tests
from relatix.queries.impact.reach import Reach, Step, reach
from relatix.queries.links import file_of, is_test
from relatix.queries.names import resolve_name
from relatix.queries.services import Services
from relatix.store.index_reader import IndexReader
from relatix.workspace import Workspace


class Analysis(NamedTuple):
    edits: list[Edit]
    unread: list[str]
    affected: list[Step]
    """Product code and users' own nodes."""
    tests: dict[Target, Step]
    complete: bool
    suites: list[Target]
    """If the walk is not complete, a test of each suite that it came upon."""
    services: Services


def analyse(
    workspace: Workspace,
    view: GraphView,
    symbols: Sequence[str] = (),
    base: str | None = None,
    depth: int | None = None,
    wanted: int = MAX_POSSIBLE_IN_LARGE_GRAPH,
) -> Analysis:
    """With neither `symbols` nor `base`, the change is what is not yet committed.

    A walk that cannot be completed stops once it has `wanted` possible nodes.
    """
    if len(symbols) > MAX_IMPACT_SYMBOLS:
        raise UsageError(
            f"symbols has {len(symbols):,} entries; give at most {MAX_IMPACT_SYMBOLS}."
        )
    services = Services(view)
    named = {node.id: node for node in (resolve_name(view, s, workspace.root) for s in symbols)}
    edits = [Edit(node_id, "named") for node_id in named]
    starts = [
        _change(part) for node in named.values() for part in _with_parts(view, services, node)
    ]
    unread: list[str] = []
    if base is not None or not symbols:
        changed, more, unread = _from_git(workspace, view, base)
        edits += changed
        starts += more

    reached = reach(view, services, starts, depth, wanted)
    affected = [step for step in reached.steps if step.reason and not is_test(view, step.id)]
    tests = _tests(view.index, reached, starts) if view.index else {}
    suites = [] if reached.complete else _suites(view, services, [*tests], reached.beyond)
    return Analysis(edits, unread, affected, tests, reached.complete, suites, services)


def _tests(index: IndexReader, reached: Reach, starts: list[Step]) -> dict[Target, Step]:
    targets_of = dependents_in(index).targets
    tests: dict[Target, Step] = {}
    for step in reached.steps:
        for target in targets_of(step.id):
            tests.setdefault(target, step)
    return feasible_tests(index, reached, starts, tests) if reached.complete else tests


def _suites(
    view: GraphView, services: Services, tests: list[Target], beyond: list[str]
) -> list[Target]:
    """`tests`, and one from `beyond` for each service and kind of file that they leave out."""

    @cache
    def suite(path: str) -> tuple[str, str]:
        return services.holding(path), path.rpartition(".")[2]

    known = {suite(test.path) for test in tests}
    for node_id in beyond:
        if view.index and (own := suite(file_of(node_id))) not in known:
            for target in dependents_in(view.index).targets(node_id)[:1]:
                known.add(own)
                tests.append(target)
    return tests


def _change(node_id: str) -> Step:
    return Step(False, 0, node_id, "", "", "")


def _with_parts(view: GraphView, services: Services, node: Node) -> Iterator[str]:
    """To name a class, a file or a service is to name all that it holds."""
    yield node.id
    if view.index and node.type in ("file", "class"):
        yield from view.index.ids_with_prefix(node.id + ("::" if node.type == "file" else "."))
    elif view.index and node.type == "service" and "path" in node.props:
        folder = posixpath.normpath(node.props["path"])
        inside = view.index.ids_with_prefix("" if folder == "." else folder)
        yield from (part for part in inside if services.holding(part) == node.id)


def _from_git(
    workspace: Workspace, view: GraphView, base: str | None
) -> tuple[list[Edit], list[Step], list[str]]:
    from relatix.queries.impact.changes import changes_since

    if workspace.root is None or workspace.indexer is None:
        raise UsageError("this graph has no files to compare, so name the symbols that change.")
    edits, broken, unread = changes_since(workspace.root, workspace.indexer, view, base)
    starts = [_change(edit.now or edit.id) for edit in edits if edit.how != "deleted"]
    for source, target, label, lines in broken:
        if label != CONTAINS and source in view:
            starts.append(Step(False, 1, source, label, target, lines))
    for edit in edits:
        if edit.how in ("deleted", "renamed"):
            starts += _other_users(view, edit.id)
    return edits, starts, unread


def _other_users(view: GraphView, gone: str) -> Iterator[Step]:
    """What resolution cannot tell of a symbol that is gone: people's links, and calls by name."""
    for edge in view.edges(gone, "in", orphans=True):
        if not edge.source.startswith("memory:") and edge.source in view:
            yield Step(False, 1, edge.source, edge.label, gone, "")
    owner, _, name = gone.partition("::")[2].rpartition(".")
    for caller, lines, _ in view.unresolved_callers(name) if owner and "/" not in owner else ():
        yield Step(True, 1, caller, MAY_CALL, gone, lines)
