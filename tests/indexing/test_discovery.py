"""Which files belong to a project."""

import os
import random
import shutil
import time

import pytest

from ingest.discover import survey


class Surveyed:
    """A tree that is kept up to date by surveys, and checked against a first one each time."""

    def __init__(self, root):
        self.root, self.tree, self.paths = root, {}, set()

    def files(self):
        time.sleep(0.025)  # Until their stamps settle, all folders are listed again anyway.
        found = survey(str(self.root), self.tree)
        merged = self.tree | found.listings
        self.tree = {folder: listing for folder, listing in merged.items() if listing}
        self.paths = self.paths.union(found.touched).difference(found.removed)
        assert sorted(self.paths) == survey(str(self.root), {}).touched
        return sorted(self.paths)


def files(root):
    return Surveyed(root).files()


@pytest.mark.parametrize("repository", [True, False])
def test_ignore_files_apply_at_every_level(make_project, write_files, home, repository):
    write_files(home, {".config/git/ignore": "scratch_*.py\n"})
    root = make_project({}, repository=repository)
    sources = ["a.py", "gen/b.py", "pkg/c.py", "pkg/d.py", "pkg/e.py", "scratch_1.py", ".ci/f.py"]
    write_files(root, dict.fromkeys(sources, ""))
    rules = {".gitignore": "gen/\nd.py\n", "pkg/.gitignore": "c.py\n!d.py\n"}
    write_files(root, rules | {".relatixignore": "pkg/e.py\n"})
    assert files(root) == [".ci/f.py", "a.py", "pkg/d.py"]


def test_tracked_source_is_kept_whatever_its_folder(make_project, write_files, git):
    kept = ["build/a.py", "node_modules/own/b.py", "src/venv/c.py", "vendor/d.py"]
    root = make_project(dict.fromkeys([*kept, "build/hidden.py"], ""), repository=True)
    write_files(root, {".gitignore": "build/\nvenv/\n", ".relatixignore": "hidden.py\n"})
    write_files(root, {"build/output.py": "", "node_modules/other/e.py": ""})
    project = Surveyed(root)
    assert project.files() == kept

    git(root, "add", "-f", "build/output.py")
    assert "build/output.py" in project.files()
    (root / "build/a.py").unlink()
    assert "build/a.py" not in project.files()
    (root / "build/a.py").write_text("")
    assert "build/a.py" in project.files()


def test_a_tracked_file_is_kept_when_its_folder_returns_with_a_rule(make_project, write_files):
    project = Surveyed(make_project({"pkg/a.py": ""}, repository=True))
    shutil.rmtree(project.root / "pkg")
    assert project.files() == []
    write_files(project.root, {"pkg/a.py": "", "pkg/.gitignore": "a.py\n"})
    assert project.files() == ["pkg/a.py"]


def test_environments_and_packages_are_left_out_even_outside_git(make_project):
    left_out = ["env/pyvenv.cfg", "env/a.py", "c/conda-meta/x", "c/a.py", "w/node_modules/m/a.py"]
    project = Surveyed(make_project(dict.fromkeys([*left_out, "venv/mine.py"], "")))
    assert project.files() == ["venv/mine.py"]
    (project.root / "env/pyvenv.cfg").unlink()
    (project.root / "venv/pyvenv.cfg").touch()
    assert project.files() == ["env/a.py"]


@pytest.mark.parametrize("rule", ["lib/", "env/"])
def test_a_committed_environment_is_left_out_whatever_is_ignored(make_project, write_files, rule):
    root = make_project(dict.fromkeys(["env/pyvenv.cfg", "env/lib/a.py"], ""), repository=True)
    write_files(root, {".gitignore": rule})
    project = Surveyed(root)
    assert project.files() == []
    (root / "env/pyvenv.cfg").unlink()
    assert project.files() == ["env/lib/a.py"]
    (root / "env/pyvenv.cfg").touch()
    assert project.files() == []


def test_submodules_are_in_and_nested_worktrees_out(make_project, git):
    library = make_project({"lib.py": ""}, repository=True)
    root = make_project({"a.py": ""}, repository=True)
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library), "sub")
    git(root, "worktree", "add", "-q", ".claude/worktrees/one")
    assert files(root) == ["a.py", "sub/.git", "sub/lib.py"]
    assert files(root / ".claude/worktrees/one") == ["a.py"]


@pytest.mark.parametrize("folder", ["vendor", "node_modules"])
def test_a_submodule_in_a_hidden_folder_is_in_alone(make_project, write_files, git, folder):
    library = make_project({"lib.py": ""}, repository=True)
    root = make_project({f"{folder}/kept.py": ""}, repository=True)
    write_files(root, {".gitignore": "vendor/\n", f"{folder}/b.py": "", f"{folder}/x/c.py": ""})
    project = Surveyed(root)
    assert project.files() == [f"{folder}/kept.py"]
    add = ("-c", "protocol.file.allow=always", "submodule", "add", "-f", str(library))
    git(root, *add, f"{folder}/x/sub")
    inside = ["kept.py", "x/sub/.git", "x/sub/lib.py"]
    assert project.files() == [f"{folder}/{path}" for path in inside]
    write_files(root, {".relatixignore": "sub\n"})
    assert project.files() == [f"{folder}/kept.py"]


def test_each_repository_in_a_folder_has_its_own_rules(make_project, write_files, git):
    root = make_project({"api/a.py": "", "api/out/b.py": "", "web/out/c.py": "", "web/d.py": ""})
    for name in ("api", "web"):
        git(root / name, "init", "-q")
    write_files(root, {"api/.gitignore": "out\n", "web/.git/info/exclude": "d.py\n"})
    project = Surveyed(root)
    assert project.files() == ["api/.git", "api/a.py", "web/.git", "web/out/c.py"]
    shutil.rmtree(root / "web/.git")
    assert project.files() == ["api/.git", "api/a.py", "web/d.py", "web/out/c.py"]


def test_a_root_inside_a_repository_obeys_it_unless_ignored_by_it(make_project, write_files):
    outer = make_project({".gitignore": "*_pb2.py\nthird/\n"}, repository=True)
    write_files(outer, dict.fromkeys(["app/a.py", "app/a_pb2.py", "third/b_pb2.py"], ""))
    project = Surveyed(outer / "app")
    assert project.files() == ["a.py"]
    assert files(outer / "third") == ["b_pb2.py"]
    write_files(outer, {".gitignore": "a.py\n"})
    assert project.files() == ["a_pb2.py"]


def test_a_repository_that_appears_above_the_root_is_obeyed(make_project, git):
    outer = make_project({".gitignore": "b.py\n", "app/a.py": "", "app/b.py": ""})
    project = Surveyed(outer / "app")
    assert project.files() == ["a.py", "b.py"]
    git(outer, "init", "-q")
    assert project.files() == ["a.py"]


def test_links_loops_and_pipes_do_no_harm(make_project):
    outside = make_project({"secret.py": ""})
    root = make_project({"pkg/a.py": ""})
    (root / "out").symlink_to(outside)
    (root / "secret.py").symlink_to(outside / "secret.py")
    (root / "pkg/loop").symlink_to(root)
    (root / "self.py").symlink_to("self.py")
    os.mkfifo(root / "pipe.py")
    assert files(root) == ["pkg/a.py"]


def test_a_repository_cannot_make_git_run_its_program(make_project, git):
    root = make_project({"a.py": ""}, repository=True)
    git(root, "config", "core.fsmonitor", f"touch {root}/ran; false")
    assert files(root) == ["a.py"]
    assert not (root / "ran").exists()


@pytest.mark.parametrize("name", [".gitignore", ".relatixignore"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_rules_hold_however_their_file_was_saved(make_project, name, line_end, encoding):
    root = make_project(dict.fromkeys(["a.py", "b.py", "gen/c.py", "été/d.py"], ""))
    (root / name).write_bytes(line_end.join(["b.py", "# généré", "gen/", "été/"]).encode(encoding))
    assert files(root) == ["a.py"]


def test_a_tracked_file_outlasts_rules_that_git_cannot_read(make_project, write_files):
    root = make_project({"gen/kept.py": ""}, repository=True)
    write_files(root, {"gen/made.py": ""})
    (root / ".gitignore").write_text("gen/\n", encoding="utf-16")
    assert files(root) == ["gen/kept.py"]


def test_a_rule_file_that_cannot_be_read_is_named(make_project):
    root = make_project(dict.fromkeys(["a.py", "x/b.py", "y/c.py"], ""), repository=True)
    os.mkfifo(root / ".gitignore")
    (root / "x/.gitignore").symlink_to("/dev/zero")
    (root / "y/.relatixignore").write_text("c.py\n" * 300_000)
    project = Surveyed(root)
    assert project.files() == ["a.py", "x/b.py", "y/c.py"]
    assert {folder: listing.unreadable for folder, listing in project.tree.items()} == {
        "": {".gitignore": "it is not a regular file"},
        "x/": {".gitignore": "it is not a regular file"},
        "y/": {".relatixignore": "it is larger than 1 MiB"},
    }
    assert files(root / "x") == ["b.py"]


def test_no_pattern_stalls_the_listing_or_spoils_the_next(make_project):
    long_name = "a" * 200 + ".py"
    rules = [
        "*a" * 40 + "*b",
        "[",
        "[/]",
        "x\\",
        "!",
        "/",
        *(f"data/{n}.py" for n in range(20_000)),
    ]
    sources = dict.fromkeys([long_name, "data/19999.py"], "")
    assert files(make_project({".gitignore": "\n".join(rules), **sources})) == [long_name]


def test_own_rules_in_an_ignored_folder_hide_tracked_files(make_project, write_files):
    root = make_project({"out/a.py": "", "out/b.py": ""}, repository=True)
    write_files(root, {".gitignore": "out/\n"})
    project = Surveyed(root)
    assert project.files() == ["out/a.py", "out/b.py"]
    write_files(root, {"out/.relatixignore": "a.py\n"})
    assert project.files() == ["out/b.py"]


def test_a_tracked_folder_that_became_a_link_is_not_followed(make_project, write_files):
    root = make_project({"out/a.py": ""}, repository=True)
    write_files(root, {".gitignore": "out\n"})
    shutil.rmtree(root / "out")
    (root / "out").symlink_to(make_project({"a.py": ""}))
    assert files(root) == []


def test_a_repository_can_name_its_own_excludes(make_project, write_files, git):
    project = Surveyed(make_project({"a.py": ""}, repository=True))
    write_files(project.root, {"b.py": "", "mine.txt": "b.py\n"})
    assert project.files() == ["a.py", "b.py"]
    git(project.root, "config", "core.excludesFile", "mine.txt")
    assert project.files() == ["a.py"]


@pytest.mark.parametrize("seed", range(4))
def test_the_files_are_those_that_git_lists(make_project, write_files, git, seed):
    chance = random.Random(seed)
    folders = ["", "a/", "b/", "a/a/", "a/b/", "a/b/é/", "b/x.py/", "#c d/"]
    sources = [folder + name for folder in folders for name in ("x.py", "y.py", "!é.py")]
    sources.remove("b/x.py")
    parts = ["a", "b", "é", "x.py", "*.py", "*", "**", "?.py", "[xy].py", "[!x]*", "a*"]
    parts += [r"\!é.py", r"\#c\ d"]

    def rule():
        path = "/".join(chance.choices(parts, k=chance.choice([1, 1, 2, 3])))
        return chance.choice(["", "", "!", "/", "!/"]) + path + chance.choice(["", "", "/", " "])

    root = make_project(dict.fromkeys(chance.sample(sources, 4), ""), repository=True)
    write_files(root, dict.fromkeys(sources, ""))
    project = Surveyed(root)
    for _ in range(25):
        place = chance.choice([".git/info/exclude", *(f"{f}.gitignore" for f in folders[:5])])
        write_files(root, {place: "\n".join(rule() for _ in range(chance.randrange(5)))})
        listed = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        assert project.files() == sorted(set(listed.split("\0")).intersection(sources))
