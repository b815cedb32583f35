"""Where the root and the notes are, and that notes survive what happens to a project."""

import shlex
import shutil

import pytest

from relatix import RelatixError, Workspace

FILES = {"pkg/a.py": "def f():\n    return 1\n"}


def add_note(root, name="note"):
    with Workspace.open(root) as workspace:
        workspace.graph.add_node(name)


def notes(root):
    with Workspace.open(root) as workspace:
        return [node.id for node in workspace.graph.notes.nodes()]


def test_the_root_is_the_nearest_project_upwards(make_project, monkeypatch):
    root = make_project(FILES, repository=True)
    monkeypatch.chdir(root / "pkg")
    with Workspace.open() as workspace:
        assert (workspace.root, workspace.notes_folder) == (root, root / ".git/relatix/notes")
        assert workspace.graph.notes.counts() == (0, 0) and not workspace.notes_folder.exists()
    (root / "pkg/.relatix").mkdir()
    with Workspace.open() as workspace:
        assert workspace.root == root / "pkg"


def test_a_home_folder_is_not_indexed_unasked_nor_a_root_for_what_is_below(home, monkeypatch):
    (home / ".git").mkdir()
    (home / "scratch").mkdir()
    monkeypatch.chdir(home)
    with Workspace.open() as workspace:
        assert workspace.refresh() is None and not (home / ".relatix").exists()
        workspace.graph.add_node("notes still work")
        with pytest.raises(RelatixError, match="not indexed unasked"):
            workspace.require_root()
    monkeypatch.chdir(home / "scratch")
    with Workspace.open() as workspace:
        assert (workspace.root, workspace.repository) == (home / "scratch", None)


def test_worktrees_share_notes_and_inner_roots_have_their_own(make_project, git, tmp_path):
    root = make_project(FILES, repository=True)
    git(root, "worktree", "add", tmp_path / "tree")
    add_note(root, "outer")
    add_note(tmp_path / "tree/pkg", "inner")
    assert (notes(tmp_path / "tree"), notes(root / "pkg")) == (["outer"], ["inner"])


@pytest.mark.parametrize("repository", [True, False])
def test_notes_survive_a_move_and_the_loss_of_the_index(make_project, tmp_path, repository):
    root = make_project(FILES, repository=repository)
    add_note(root)
    shutil.rmtree(root / ".relatix", ignore_errors=True)
    assert notes(root) == ["note"]
    root.rename(tmp_path / "moved")
    assert notes(tmp_path / "moved") == ["note"]
    root.mkdir()
    assert notes(root) == []


def test_a_copy_outside_git_starts_with_the_notes_and_goes_its_own_way(make_project, tmp_path):
    root = make_project(FILES)
    add_note(root)
    shutil.copytree(root, tmp_path / "copy")
    add_note(tmp_path / "copy", "only in the copy")
    add_note(root, "only here")
    assert notes(tmp_path / "copy") == ["note", "only in the copy"]
    assert notes(root) == ["note", "only here"]


def test_an_id_from_elsewhere_claims_no_notes(make_project):
    root = make_project(FILES)
    add_note(root)
    assert notes(make_project({".relatix/id": f'["{root}", "guessed"]'})) == []
    assert notes(make_project({".relatix/id": b"\xff["})) == []


def test_git_init_adopts_notes_once_even_under_a_running_server(make_project, git):
    root = make_project(FILES)
    with Workspace.open(root) as running:
        running.graph.add_node("before")
        git(root, "init")
        assert notes(root) == ["before"]
        running.refresh()
        running.graph.add_node("after")
        running.graph.delete_node("before")
        assert running.notes_folder == root / ".git/relatix/notes"
    assert notes(root) == ["after"]


def test_a_db_path_is_expanded_and_its_parents_are_created(home):
    with Workspace.open(db="~/graphs/deep/one") as workspace:
        assert workspace.root is None and (home / "graphs/deep/one").is_dir()


def test_a_root_that_is_not_a_folder_is_refused(tmp_path):
    with pytest.raises(RelatixError, match="does not exist"):
        Workspace.open(tmp_path / "absent")


def test_damaged_notes_in_an_earlier_place_come_with_a_remedy_that_works(
    make_project, git, run_relatix
):
    root = make_project(FILES)
    add_note(root)
    (Workspace.notes_folder_of(root) / "stamp").write_text("garbage")
    git(root, "init")
    remedy = run_relatix("status", cwd=root, status=1).stderr.split("`")[1]
    run_relatix(*shlex.split(remedy)[1:], cwd=root)
    assert notes(root) == ["note"]


def test_a_root_that_is_renamed_inside_a_repository_takes_a_copy_of_its_notes(make_project, git):
    root = make_project(FILES, repository=True)
    add_note(root / "pkg")
    git(root, "mv", "pkg", "lib")
    with Workspace.open(root / "lib") as workspace:
        workspace.graph.delete_node("note")
    assert notes(root / "lib") == []
    git(root, "reset", "--hard")
    assert notes(root / "pkg") == ["note"]
