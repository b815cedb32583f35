"""Huge and circular code ends in "unknown", and the rest of the file is still resolved."""

import pytest

from tests.ingest.projects import Project

LENGTH = 1200
HEAD = "class A:\n    def same(self): return self\ndef sane(): A().same()\n"


def lines(template):
    return "".join(template.format(n=n, next=n + 1) for n in range(LENGTH))


@pytest.mark.parametrize(
    "code",
    [
        "def f(): return A()" + ".same()" * LENGTH + "\ndef g(): f().same()\n",
        "x = " + " + ".join(["A()"] * LENGTH) + "\nx.same()\n",
        "def f():\n    x = A()\n" + "    x = (x, [x])\n" * LENGTH + "    return x\nf()[0].same()\n",
        lines("def f{n}(): return f{next}()\n") + "f0().same()\n",
        lines("class C{next}(C{n}):\n    def m(self): self.same()\n"),
        lines("v{n} = v{next} or v0\n") + "v0.same()\n",
        "def f(x):\n" + lines("    v{n} = A()\n    if x: x = v{n}\n") + "    x.same()\n",
    ],
    ids=["chain", "sum", "doubling", "returns", "bases", "cycle", "branches"],
)
def test_huge_code_is_bounded(code):
    project = Project({"m.py": HEAD + code})
    assert project.extractions["m.py"].problem == ""
    assert ("m.py::sane", "m.py::A.same", "calls", "3") in project.graphs()["m.py"].edges


def test_a_tree_past_the_budget_is_named_as_partly_read():
    project = Project({"m.py": HEAD + "x = a" + ".b()" * 30_000})
    assert "nested too deeply" in project.extractions["m.py"].problem
    assert "m.py::sane" in [node[0] for node in project.graphs()["m.py"].nodes]
