"""Compare the tests that `impact` selects for a function with the tests that execute it.

    python benchmarks/selected_tests.py [CORPUS ...]

Each project's suite runs once, in an environment of its own, under per-test line coverage. Then
every function of the product that some test executes is taken as the change, one at a time.
"""

import argparse
import ast
import json
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path

from corpora import fetch
from indexed import indexed
from platformdirs import user_cache_path

from relatix.queries.impact.analysis import analyse
from relatix.queries.impact.commands import Target
from relatix.workspace import Workspace

TEST_REQUIREMENTS = {
    "click-8.1.8": [],
    "werkzeug-3.1.3": ["pytest-timeout", "cryptography", "watchdog", "ephemeral-port-reserve"],
    "marshmallow-3.26.1": ["simplejson", "tzdata"],
    "boltons-25.0.0": [],
    "flask-3.1.0": ["asgiref", "python-dotenv", "click==8.1.8", "werkzeug==3.1.3"],
}


def executed_lines(name: str) -> dict[str, dict[str, list[int]]]:
    """For each test, the lines that it executes in each file. Measured once and cached."""
    cached = user_cache_path("relatix-corpora", ensure_exists=True) / f"{name}.coverage.json"
    if not cached.exists():
        with tempfile.TemporaryDirectory() as scratch:
            project = shutil.copytree(fetch(name), Path(scratch, name))
            python = Path(scratch, "venv/bin/python")
            subprocess.run([sys.executable, "-m", "venv", python.parent.parent], check=True)
            packages = ["-e", project, "pytest==8.3.4", "pytest-cov", *TEST_REQUIREMENTS[name]]
            subprocess.run([python, "-m", "pip", "install", "-q", *packages], check=True)
            source = "src" if (project / "src").is_dir() else name.partition("-")[0]
            coverage = [
                f"--cov={source}",
                "--cov-context=test",
                "--cov-report=",
                "--cov-config=none",
            ]
            (project / "none").touch()
            # Tests that start a server run the product in another process, out of coverage's sight.
            pytest = [python, "-m", "pytest", "tests", "-q", "-m", "not dev_server", *coverage]
            subprocess.run(pytest, cwd=project, stdout=sys.stderr)
            cached.write_text(json.dumps(_read_coverage(project)))
    return json.loads(cached.read_text())


def _read_coverage(project: Path) -> dict[str, dict[str, list[int]]]:
    executed: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    rows = sqlite3.connect(project / ".coverage").execute(
        "select context, path, numbits from line_bits"
        " join context on context.id = context_id join file on file.id = file_id"
    )
    for context, path, packed in rows:
        if context:
            test = context.rpartition("|")[0].partition("[")[0]
            bits = int.from_bytes(packed, "little")
            lines = [line for line in range(bits.bit_length()) if bits >> line & 1]
            executed[test][Path(path).relative_to(project).as_posix()] += lines
    return executed


def tests_by_function(root: Path, executed: dict[str, dict[str, list[int]]]) -> dict[str, set[str]]:
    """The tests that execute a line of each function's own body, by the function's id."""
    owners = {
        path: _line_owners(ast.parse((root / path).read_bytes()), f"{path}::")
        for path in {path for files in executed.values() for path in files}
    }
    tests = defaultdict(set)
    for test, files in executed.items():
        for path, lines in files.items():
            for line in lines:
                if line in owners[path]:
                    tests[owners[path][line]].add(test)
    return tests


def _line_owners(node: ast.AST, prefix: str) -> dict[int, str]:
    owners = {}
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            body = range(max(child.body[0].lineno, child.lineno + 1), (child.end_lineno or 0) + 1)
            owners |= dict.fromkeys(body, prefix + child.name)
        named = isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        owners |= _line_owners(child, f"{prefix}{child.name}." if named else prefix)
    return owners


def measure(workspace: Workspace, name: str) -> str:
    assert workspace.root
    executed = executed_lines(name)
    view = workspace.graph.view()
    counts, shares, recalls = Counter[str](), [], []
    for function, needed in sorted(tests_by_function(workspace.root, executed).items()):
        selected = analyse(workspace, view, [function]).tests
        chosen = _covered(selected, executed)
        proven = _covered([t for t, step in selected.items() if not step.possible], needed)
        counts.update(needed=len(needed), found=len(needed & chosen), proven=len(proven))
        recalls.append(len(needed & chosen) / len(needed))
        shares.append(len(chosen) / len(executed))
    return (
        f"| {name} | {len(shares)} | {len(executed)} | {counts['found'] / counts['needed']:.1%} "
        f"| {statistics.mean(recalls):.1%} | {counts['proven'] / counts['needed']:.1%} "
        f"| {statistics.median(shares):.1%} |"
    )


def _covered(targets: Iterable[Target], tests: Iterable[str]) -> set[str]:
    """Those of pytest's `tests` that are one of `targets`, or inside one."""
    ids = {"::".join([path, *names]) for path, names in targets}
    return {
        test for test in tests if not ids.isdisjoint(accumulate(test.split("::"), "{}::{}".format))
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", metavar="CORPUS", default=list(TEST_REQUIREMENTS))
    print(
        "| Project | Functions | Tests | Recall | Mean recall | Proven alone | Median selection |"
    )
    print("|---|---|---|---|---|---|---|")
    for name in parser.parse_args().corpora:
        with indexed(name) as workspace:
            print(measure(workspace, name))


if __name__ == "__main__":
    main()
