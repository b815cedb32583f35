"""Spell a selection of tests as shell commands for the runner that each project uses."""

import os
import posixpath
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from relatix.limits import MAX_TEST_COMMAND_CHARACTERS
from relatix.queries.project_files import read_inside

_PYTHON_MANIFESTS = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini", "setup.py")
_OTHER_HOMES = (".git", "Pipfile", "requirements.txt")
_TEST_FOLDER = re.compile(r"(^|/)(tests?|testing)(/|$)")
SCRIPT_SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
_SCRIPT_RUNNERS = {
    "vitest": ("npx", "vitest", "run"),
    "jest": ("npx", "jest"),
    "mocha": ("npx", "mocha"),
}


class Target(NamedTuple):
    """A test, a class of tests or, with no names, a whole file."""

    path: str
    names: tuple[str, ...]


class _Runner(NamedTuple):
    folder: str
    program: tuple[str, ...]
    spell: Callable[[list[Target]], Iterator[list[str]]]
    """Gives the arguments for targets relative to `folder`, the narrowest first."""
    everything: tuple[str, ...] = ()


def _command(runner: _Runner, targets: list[Target]) -> str:
    """The narrowest spelling that fits; with no targets, the whole suite."""
    spellings = runner.spell(targets) if targets else iter(())
    arguments = next(
        (
            arguments
            for arguments in spellings
            if sum(len(word) + 1 for word in arguments) <= MAX_TEST_COMMAND_CHARACTERS
            and all(word.isprintable() for word in arguments)
        ),
        runner.everything,
    )
    command = shlex.join([*runner.program, *arguments])
    return f"(cd {shlex.quote(_operand(runner.folder))} && {command})" if runner.folder else command


class Projects:
    """Finds a test's runner from the manifests above it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._text = cache(self._read)
        self._names_in = cache(self._list)
        self._runner = cache(self._find_runner)

    def commands(self, targets: Iterable[Target], *, whole: bool = False) -> list[str]:
        """One command for each project that holds some of `targets`, to be run from the root.

        With `whole`, it runs that project's whole suite.
        """
        by_file: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        for path, names in targets:
            by_file[path].add(names)
        chosen: dict[_Runner, list[Target]] = defaultdict(list)
        for path in sorted(by_file):
            if runner := self._runner(path.rpartition("/")[0], "." + path.rpartition(".")[2]):
                inside = path[len(runner.folder) :].lstrip("/")
                chosen[runner] += () if whole else map(partial(Target, inside), by_file[path])
        return [_command(runner, sorted(own)) for runner, own in chosen.items()]

    def _find_runner(self, folder: str, suffix: str) -> _Runner | None:
        folders = [folder]
        while folders[-1]:
            folders.append(posixpath.dirname(folders[-1]))
        if suffix == ".py":
            return self._python_runner(folders)
        if suffix in SCRIPT_SUFFIXES:
            return self._script_runner(folders)
        if suffix == ".go":
            module = self._nearest(folders, "go.mod")
            return _Runner(module, ("go", "test"), _go_arguments, ("./...",))
        if suffix == ".rs":
            return _Runner(self._nearest(folders, "Cargo.toml"), ("cargo", "test"), _cargo_filters)
        return None

    def _python_runner(self, folders: list[str]) -> _Runner:
        # A `requirements.txt` among the tests lists what they need, and marks no project.
        above = [folder for folder in folders if not _TEST_FOLDER.search(folder)]
        homes = (self._nearest(folders, *_PYTHON_MANIFESTS), self._nearest(above, *_OTHER_HOMES))
        home = max(homes, key=len)
        settings = (self._text(home, name) for name in (*_PYTHON_MANIFESTS, "requirements.txt"))
        if not any("pytest" in text for text in settings):
            for folder in folders:
                names = self._names_in(folder)
                if "manage.py" in names and "conftest.py" not in names:
                    return _Runner(folder, ("python", "manage.py", "test"), _dotted_labels)
            if "django" in self._text(home, "tests/runtests.py"):
                program = ("env", "PYTHONPATH=.", "python", "tests/runtests.py")
                return _Runner(home, program, _django_suite_labels)
        return _Runner(home, ("python", "-m", "pytest"), _pytest_ids)

    def _script_runner(self, folders: list[str]) -> _Runner:
        for folder in folders:
            manifest = self._text(folder, "package.json")
            for name, program in _SCRIPT_RUNNERS.items():
                if f'"{name}"' in manifest or f'"{name} ' in manifest:
                    return _Runner(folder, program, _jest_paths if name == "jest" else _paths)
        home = self._nearest(folders, "package.json")
        manifest = self._text(home, "package.json")
        if '"test":' in manifest and "node --test" not in manifest:
            return _Runner(home, ("npm", "test"), _whole_suite)
        return _Runner(home, ("node", "--test"), _paths)

    def _nearest(self, folders: list[str], *names: str) -> str:
        return next((f for f in folders if not self._names_in(f).isdisjoint(names)), "")

    def _list(self, folder: str) -> set[str]:
        try:
            return set(os.listdir(f"{self._root}/{folder}"))
        except OSError:
            return set()

    def _read(self, folder: str, name: str) -> str:
        present = name.partition("/")[0] in self._names_in(folder)
        data = read_inside(self._root, posixpath.join(folder, name)) if present else None
        return (data or b"").decode(errors="replace")


def _widenings(targets: list[Target]) -> Iterator[list[Target]]:
    """`targets` as given, then ever more of them as whole files, then as ever higher folders."""
    files = [path for path, _ in Counter(path for path, _ in targets).most_common()]
    # The file with the most selected tests saves the most characters and adds the fewest tests.
    for count in [*range(0, len(files), 1 + len(files) // 16), len(files)]:
        whole = set(files[:count])
        yield _outermost({Target(path, () if path in whole else names) for path, names in targets})
    for depth in range(max(path.count("/") for path, _ in targets), 0, -1):
        yield _outermost({Target("/".join(path.split("/")[:depth]), ()) for path, _ in targets})


def _outermost(targets: set[Target]) -> list[Target]:
    return sorted(
        Target(path, names)
        for path, names in targets
        if not any(Target(path, names[:kept]) in targets for kept in range(len(names)))
    )


def _operand(path: str) -> str:
    return f"./{path}" if path.startswith(("-", "@", "+")) else path


def _pytest_ids(targets: list[Target]) -> Iterator[list[str]]:
    for wider in _widenings(targets):
        # pytest reads a bracket in an argument as the start of a parameter id.
        if not any("[" in path for path, _ in wider):
            yield ["::".join([_operand(path), *names]) for path, names in wider]


def _dotted_labels(targets: list[Target]) -> Iterator[list[str]]:
    for wider in _widenings(targets):
        labels = [".".join([*path.removesuffix(".py").split("/"), *names]) for path, names in wider]
        if not any(label.startswith("-") for label in labels):
            yield labels


def _django_suite_labels(targets: list[Target]) -> Iterator[list[str]]:
    # The runner aborts when asked for the GIS tests on its default database.
    runnable = [
        Target(path.removeprefix("tests/"), names)
        for path, names in targets
        if path.startswith("tests/") and not path.startswith("tests/gis_tests/")
    ]
    return _dotted_labels(runnable or targets)


def _paths(targets: list[Target]) -> Iterator[list[str]]:
    for wider in _widenings([Target(path, ()) for path, _ in targets]):
        yield [_operand(path) for path, _ in wider]


def _whole_suite(_: list[Target]) -> Iterator[list[str]]:
    yield []


def _jest_paths(targets: list[Target]) -> Iterator[list[str]]:
    # Without the option jest takes each path for a regular expression, which suits only folders.
    widenings = _paths(targets)
    yield ["--runTestsByPath", *next(widenings)]
    yield from (paths for paths in widenings if not set("".join(paths)) & set("[]()+"))


def _go_arguments(targets: list[Target]) -> Iterator[list[str]]:
    packages = sorted({f"./{posixpath.dirname(path)}".rstrip("/") for path, _ in targets})
    if all(len(names) == 1 for _, names in targets):
        tests = "|".join(sorted({names[0] for _, names in targets}))
        yield [*packages, "-run", f"^({tests})$"]
    yield packages


def _cargo_filters(targets: list[Target]) -> Iterator[list[str]]:
    if all(names for _, names in targets):
        yield ["--", *sorted({"::".join(names) for _, names in targets})]
