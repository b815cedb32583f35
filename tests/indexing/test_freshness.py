"""After any change, the graph equals a cold build."""

import os
import random
import shutil
import time

import pytest

from relatix.indexing.indexer import Indexer, StillIndexing

MODULES = ["app", "pkg/__init__", "pkg/core", "pkg/util", "pkg/deep/leaf", "src/lib/tools"]
FOLDERS = ["pkg", "pkg/deep", "src", "moved"]
NAMES = ["alpha", "beta", "gamma"]
CALLER = "from lib import helper\n\ndef main():\n    helper()\n"
HELPER = "def helper():\n    pass\n"
both_ways = pytest.mark.parametrize("watch", [False, True], ids=["scanning", "watching"])


def callees(indexer, caller="app.py::main"):
    return [link[0] for link in indexer.reader.outgoing(caller) if link[1] == "calls"]


def module_text(chance):
    def module():
        return (
            chance.choice(MODULES).removeprefix("src/").removesuffix("/__init__").replace("/", ".")
        )

    def name():
        return chance.choice(NAMES)

    pieces = [
        lambda: f"from {module()} import {name()}",
        lambda: f"from {module()} import {name().title()}",
        lambda: f"from {module()} import *",
        lambda: f"def {name()}():\n    return {name().title()}()",
        lambda: f"def {name()}(x):\n    {name()}().run()\n    x.run()",
        lambda: f"class {name().title()}({name().title()}):\n    def run(self):\n        self.go()",
        lambda: f"class {name().title()}:\n    def go(self):\n        {name()}()",
        lambda: f"shared = {name()}()",
    ]
    return "\n".join(chance.choice(pieces)() for _ in range(chance.randint(2, 7))) + "\n"


class Editor:
    """Makes one random change of each kind that a working day has."""

    def __init__(self, root, chance, write_files, git):
        self.root, self.chance = root, chance
        self.write = lambda files: write_files(root, files)
        self.git = lambda *arguments: git(root, *arguments)

    def edit(self):
        self.write({self.chance.choice(MODULES) + ".py": module_text(self.chance)})

    def edit_in_disguise(self):
        for path in self._some_source():
            before = path.stat()
            path.write_text(path.read_text().replace("alpha", "gamma").replace("Beta", "Beto"))
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    def delete(self):
        for path in self._some_source():
            path.unlink()

    def rename(self):
        target = self.root / f"{self.chance.choice(MODULES)}.py"
        for path in self._some_source():
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)

    def move_folder(self):
        source, target = (self.root / name for name in self.chance.sample(FOLDERS, 2))
        if source.is_dir() and not target.exists() and not target.is_relative_to(source):
            target.parent.mkdir(exist_ok=True)
            source.rename(target)

    def delete_folder(self):
        shutil.rmtree(self.root / self.chance.choice(FOLDERS), ignore_errors=True)

    def ignore(self):
        name = self.chance.choice(
            [".gitignore", ".relatixignore", "pkg/.gitignore", ".git/info/exclude"]
        )
        self.write({name: self.chance.choice(["", "deep/\n", "core.py\n", "*.py\n!app.py\n"])})

    def change_manifest(self):
        where = self.chance.choice(["src", ".", "pkg"])
        self.write({"pyproject.toml": f'[tool.setuptools.packages.find]\nwhere = ["{where}"]\n'})

    def add_oddity(self):
        self.write(
            self.chance.choice([{"pkg/x.hs": ""}, {"app.py": "def (:"}, {"app.py": "x;" * 20_000}])
        )

    def revert(self):
        self.git("reset", "-q", "--hard")

    def switch_branch(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Save")
        self.git("checkout", "-q", "-f", self.chance.choice(["main", "other"]))

    def _some_source(self):
        sources = sorted(self.root.rglob("*.py"))
        return self.chance.sample(sources, min(1, len(sources)))


CHANGES = [change for name, change in vars(Editor).items() if not name.startswith("_")]


@pytest.mark.parametrize("seed", range(int(os.environ.get("RELATIX_TEST_SEEDS", "2"))))
def test_any_changes_give_the_graph_of_a_cold_build(
    seed, make_project, write_files, git, open_indexer, contents, cold_contents
):
    chance = random.Random(seed)
    root = make_project({f"{name}.py": module_text(chance) for name in MODULES}, repository=True)
    git(root, "branch", "other")
    editor = Editor(root, chance, write_files, git)
    server, command = open_indexer(root, watch=True), open_indexer(root)
    changes = [*CHANGES, *[Editor.edit] * 8] * 2
    chance.shuffle(changes)
    for step, change in enumerate(changes):
        change(editor)
        time.sleep(chance.choice([0, 0.025]))  # Stamps are trusted only once they have settled.
        # Either may get there first, and the other then takes over what it stored.
        for indexer in chance.choice([[server], [server], [command], [command, server], []]):
            assert not indexer.refresh().rebuilt
        if step % 5 == 4 or step == len(changes) - 1:
            server.refresh()
            assert contents(server.reader) == cold_contents(root), changes[: step + 1]


@both_ways
def test_a_new_definition_satisfies_an_old_import(make_project, write_files, open_indexer, watch):
    root = make_project({"app.py": CALLER, "other.py": "def other(): pass"})
    indexer = open_indexer(root, watch)
    assert callees(indexer) == []
    write_files(root, {"lib.py": HELPER})
    assert indexer.refresh() == (False, ["lib.py"], 2)
    assert callees(indexer) == ["lib.py::helper"]


@both_ways
def test_edits_that_keep_size_and_mtime_show_at_once(make_project, open_indexer, watch):
    root = make_project({"a.py": "def f00(): pass"})
    indexer = open_indexer(root, watch)
    mtime = (root / "a.py").stat().st_mtime_ns
    for number in range(1, 15):
        (root / "a.py").write_text(f"def f{number:02}(): pass")
        os.utime(root / "a.py", ns=(mtime, mtime))
        indexer.refresh(timeout=60)
        assert indexer.reader.node_type(f"a.py::f{number:02}") == "function"


def test_only_real_changes_cause_work(make_project, write_files, open_indexer):
    root = make_project({"app.py": CALLER, "lib.py": HELPER})
    indexer = open_indexer(root)
    version = indexer.reader.version
    write_files(root, {"lib.py": HELPER, "notes.txt": ""})
    assert indexer.refresh() == (False, [], 0)
    assert indexer.reader.version == version

    write_files(root, {"lib.py": HELPER.replace("pass", "print()")})
    assert indexer.refresh() == (False, ["lib.py"], 1)
    assert indexer.reader.version != version


def test_a_watcher_follows_folders_that_come_move_and_return(
    make_project, write_files, open_indexer
):
    root, outside = make_project({"a/b/x.py": ""}), make_project({"b/x.py": "def outer(): pass"})
    indexer = open_indexer(root, watch=True)
    indexer.refresh()
    (root / "a").rename(root / "c")
    outside.rename(root / "a")
    for name in ("first", "second", "third"):
        indexer.refresh()
        write_files(
            root, dict.fromkeys(["a/b/x.py", "c/b/x.py", "n/e/w.py"], f"def {name}(): pass")
        )
        indexer.refresh(timeout=60)
        assert len(indexer.reader.ids_named(name)) == 3


def test_a_watcher_that_overflows_misses_nothing(make_project, write_files, open_indexer):
    root = make_project({"noise/a": "", "noise/b": "", "src/a.py": ""})
    indexer = open_indexer(root, watch=True)
    indexer.refresh()
    with open("/proc/sys/fs/inotify/max_queued_events") as setting:
        capacity = int(setting.read())
    for number in range(capacity + 10):
        os.utime(root / "noise" / "ab"[number % 2])
    write_files(root, {"src/a.py": HELPER})
    indexer.refresh(timeout=60)
    assert indexer.reader.ids_named("helper") == ["src/a.py::helper"]


@pytest.mark.parametrize("refused", ["__init__", "add_watch"])
def test_a_watcher_that_cannot_start_misses_nothing(
    make_project, write_files, open_indexer, monkeypatch, refused
):
    def refuse(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(f"inotify_simple.INotify.{refused}", refuse)
    root = make_project({"src/a.py": ""})
    indexer = open_indexer(root, watch=True)
    indexer.refresh()
    write_files(root, {"src/a.py": HELPER})
    indexer.refresh(timeout=60)
    assert indexer.reader.ids_named("helper") == ["src/a.py::helper"]


def test_a_question_that_cannot_wait_is_told_so(make_project):
    with Indexer(make_project({"lib.py": HELPER}), watch=True) as indexer:
        indexer.start()
        asked = time.monotonic()
        with pytest.raises(StillIndexing, match="still indexing"):
            indexer.refresh(timeout=0)
        assert indexer.refresh(timeout=60, since=asked).rebuilt
        assert indexer.reader.ids_named("helper") == ["lib.py::helper"]


def test_a_change_to_most_files_is_a_rebuild(make_project, write_files, open_indexer):
    names = [f"m{number}.py" for number in range(210)]
    root = make_project(dict.fromkeys(names, ""))
    indexer = open_indexer(root, watch=True)
    write_files(root, dict.fromkeys(names, HELPER))
    assert indexer.refresh().rebuilt
    assert len(indexer.reader.ids_named("helper")) == 210


def test_an_update_that_outgrows_memory_is_a_rebuild(
    make_project, write_files, open_indexer, monkeypatch
):
    root = make_project({f"app{number}.py": CALLER for number in range(60)})
    indexer = open_indexer(root)
    monkeypatch.setattr("relatix.indexing.pipeline._MOST_ROWS_IN_AN_UPDATE", 50)
    write_files(root, {"lib.py": HELPER})
    assert indexer.refresh().rebuilt
    assert len(indexer.reader.incoming("lib.py::helper")) == 61


def test_the_number_of_workers_makes_no_difference(
    make_project, open_indexer, contents, cold_contents, monkeypatch
):
    chance = random.Random(0)
    names = [*MODULES, *(f"pkg/extra{number}" for number in range(190))]
    root = make_project({f"{name}.py": module_text(chance) for name in names})
    monkeypatch.setattr("relatix.indexing.pool._cores", lambda: 8)  # Enough tables to be compacted.
    several = contents(open_indexer(root).reader)
    monkeypatch.setattr("relatix.indexing.pool._cores", lambda: 1)
    assert several == cold_contents(root)
