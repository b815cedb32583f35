"""What a resolver keeps, and for how long, changes its cost and never its answers."""

from collections import Counter

import pytest

from tests.ingest.projects import Project
from tests.ingest.test_cases import CASES

SHOP = "class Cart:\n    def pay(self): ...\n"
USE = "from shop import Cart\ndef test(): Cart().pay()\n"


class CountingProject(Project):
    def __init__(self, files):
        super().__init__(files)
        self.reads = Counter()

    def facts(self, path):
        self.reads[path] += 1
        return super().facts(path)


@pytest.fixture
def no_room(monkeypatch):
    return lambda: monkeypatch.setattr("ingest.resolve.MAX_CACHED_FACT_BYTES", 0)


@pytest.mark.parametrize(("expectations", "files"), CASES)
def test_a_full_cache_changes_no_graph(expectations, files, no_room):
    project = Project(files)
    graphs = project.graphs()
    no_room()
    assert project.graphs() == graphs


def test_a_file_that_all_need_outlives_a_full_cache(no_room):
    project = CountingProject({"shop.py": SHOP} | {f"use{n}.py": USE for n in range(5)})
    no_room()
    project.graphs()
    assert project.reads["shop.py"] == 1


def test_test_files_do_not_fill_the_cache(monkeypatch):
    tests = {f"test_{n}.py": USE for n in range(20)}
    project = CountingProject({"shop.py": SHOP, "spare.py": SHOP} | tests)
    room = 4 * len(project.extractions["test_0.py"].facts)
    monkeypatch.setattr("ingest.resolve.MAX_CACHED_FACT_BYTES", room)
    project.graphs([*project.extractions, "spare.py"])
    assert project.reads["spare.py"] == 1
