"""Runs the small projects in `fixtures/**/*.cases`; `docs/languages.md` gives the format."""

import re
from array import array
from pathlib import Path

import pytest

from ingest.changes import changed_lookups
from tests.ingest.projects import Project

FIXTURES = Path(__file__).parents[2] / "fixtures"


def read_cases():
    for path in sorted(FIXTURES.rglob("*.cases")):
        for case in re.split(r"^=== ", path.read_text("utf-8"), flags=re.M)[1:]:
            head, *files = re.split(r"^--- ", case, flags=re.M)
            title, *expectations = filter(None, head.splitlines())
            name = f"{path.relative_to(FIXTURES).with_suffix('')}: {title}"
            yield pytest.param(expectations, dict(f.split("\n", 1) for f in files), id=name)


CASES = list(read_cases())


def statements(graphs):
    found = set()
    for graph in graphs.values():
        found.update(f"{id} is {type}" for id, type, _ in graph.nodes)
        found.update(f"{id} has {k}={v}" for id, _, props in graph.nodes for k, v in props.items())
        found.update(f"{source} {label} {target}" for source, target, label, _ in graph.edges)
        found.update(f"{a} possibly {label} {b}" for a, b, label, _ in graph.possible)
        found.update(f"{caller} leaves {name}" for caller, name, _ in graph.unresolved)
    return found


@pytest.mark.parametrize(("expectations", "files"), CASES)
def test_case(expectations, files):
    graphs = Project(files).graphs()
    found = statements(graphs)
    unmet = [line for line in expectations if (line[2:] in found) != line.startswith("+")]
    shown = sorted(line for line in found if " has " not in line and " contains " not in line)
    assert expectations
    assert not unmet, "\n".join(["Unmet:", *unmet, "Found:", *shown])
    nodes = {node[0] for graph in graphs.values() for node in graph.nodes}
    ends = {end for g in graphs.values() for edge in g.edges + g.possible for end in edge[:2]}
    assert ends <= nodes


@pytest.mark.parametrize(("expectations", "files"), CASES)
def test_order_is_irrelevant_and_lookups_cover_every_edit(expectations, files):
    project = Project(files)
    graphs = project.graphs()
    assert project.graphs(list(reversed(project.extractions))) == graphs

    for path in project.extractions:
        others = {other: text for other, text in files.items() if other != path}
        half = files[path][: len(files[path]) // 2]
        for edited in (
            Project(others),
            Project({**others, path: ""}),
            Project({**others, path: half}),
        ):
            changed = changed_lookups(path, project.facts(path), edited.facts(path))
            for other, after in edited.graphs().items():
                if other != path and after[:-1] != graphs[other][:-1]:
                    assert changed & set(array("I", after.lookups)), (path, other)
                    assert changed & set(array("I", graphs[other].lookups)), (path, other)
