"""The scorer's rules, on a truth file small enough to read."""

import json

import pytest

from benchmarks.accuracy.scoring import score
from benchmarks.accuracy.truth import Truth, write_truth

# key: (name, kind, first line, last line, owner, overrides)
DEFINITIONS = {
    "Base": ("Base", "class", 10, 29, None, []),
    "init": ("__init__", "constructor", 15, 16, "Base", []),
    "run": ("run", "method", 20, 21, "Base", []),
    "Child": ("Child", "class", 30, 49, None, []),
    "child run": ("run", "method", 40, 41, "Child", ["run"]),
    "main": ("main", "function", 50, 69, None, []),
    "inner": ("inner", "function", 60, 62, "main", []),
    "close": ("close", "function", 70, 71, None, []),
    "open": ("open", "function", 80, 81, None, []),
}
CALLS = [
    ("Base", 51, "internal", ["Base"]),
    ("run", 61, "internal", ["run"]),
    ("close", 52, "unknown", []),
    ("open", 53, "external", []),
]


@pytest.fixture
def judge(tmp_path):
    fields = ("name", "kind", "start", "end", "owner", "overrides")
    rows = [
        {"def": key, "path": "a.py", "line": values[2], **dict(zip(fields, values, strict=True))}
        for key, values in DEFINITIONS.items()
    ]
    rows += [
        {"call": name, "path": "a.py", "line": line, "state": state, "targets": targets}
        for name, line, state, targets in CALLS
    ]
    header = {"language": "python", "oracle": "test", "files": ["a.py"]}
    write_truth(tmp_path / "truth.gz", header, rows)

    def run(*edges):
        export = [
            {"kind": "node", "id": row["def"], "type": row["kind"], "props": row}
            for row in rows[: len(DEFINITIONS)]
        ]
        export += [
            {"kind": "edge", "from": caller, "to": callee, "label": "calls", "props": {}}
            for caller, callee in edges
        ]
        return score(Truth(tmp_path / "truth.gz"), [json.dumps(row).encode() for row in export])

    return run


def test_a_constructor_answers_for_its_class_and_a_closure_for_its_function(judge):
    assert judge(("main", "init"), ("inner", "run")).f1 == 1


def test_an_override_is_neither_wrong_nor_enough(judge):
    result = judge(("main", "Base"), ("main", "child run"))
    assert (result.wrong, result.missed) == ([], ["a.py::main -> a.py::Base.run (line 61)"])


def test_a_guess_is_wrong_only_where_the_oracle_knows_better(judge):
    result = judge(("main", "Base"), ("main", "close"), ("main", "open"))
    assert (result.wrong, result.unjudged) == (["a.py::main -> a.py::open"], 1)
    assert (result.precision, result.recall) == (0.5, 0.5)
