"""Which files belong to a project."""

import os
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


def test_submodules_are_in_and_nested_worktrees_out(make_project, git):
    library = make_project({"lib.py": ""}, repository=True)
    root = make_project({"a.py": ""}, repository=True)
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library), "sub")
    git(root, "worktree", "add", "-q", ".claude/worktrees/one")
    assert files(root) == ["a.py", "sub/.git", "sub/lib.py"]
    assert files(root / ".claude/worktrees/one") == ["a.py"]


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
