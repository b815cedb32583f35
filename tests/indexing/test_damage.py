"""An index that cannot be trusted is built again, with no error."""

import json
import shutil

import pytest

FILES = {f"m{number}.py": f"def f{number}():\n    f{number}()\n" for number in range(10)}


def in_index(root, pattern):
    found = sorted((root / ".relatix").rglob(pattern))
    assert found
    return found


def cut_manifest(root):
    for path in in_index(root, "MANIFEST-*"):
        path.write_bytes(path.read_bytes()[: path.stat().st_size * 93 // 100])


def scramble_tables(root):
    for path in in_index(root, "*.sst"):
        with path.open("r+b") as table:
            table.seek(20)
            table.write(b"\xff" * 30)


def lose_a_table(root):
    in_index(root, "*.sst")[0].unlink()


def empty_every_file(root):
    for path in in_index(root, "*"):
        if path.is_file():
            path.write_bytes(b"")


def garble_current(root):
    for path in in_index(root, "CURRENT"):
        path.write_bytes(b"\0\xff")


def garble_settings(root):
    for path in in_index(root, "rocksdict-config.json"):
        path.write_text("{")


def remove_all(root):
    shutil.rmtree(root / ".relatix")


def replace_with_a_file(root):
    remove_all(root)
    (root / ".relatix").write_text("")


@pytest.mark.parametrize(
    "damage",
    [
        cut_manifest,
        scramble_tables,
        lose_a_table,
        empty_every_file,
        garble_current,
        garble_settings,
        remove_all,
        replace_with_a_file,
    ],
)
def test_damage_heals(make_project, write_files, open_indexer, contents, damage):
    root = make_project(FILES)
    server = open_indexer(root, watch=True)
    write_files(root, {"late.py": "def late(): pass"})
    server.refresh()
    expected = contents(server.reader)
    damage(root)
    assert contents(open_indexer(root).reader) == expected
    write_files(root, {"later.py": "def later(): pass"})
    server.refresh()
    assert server.reader.node("later.py::later")


def test_damage_that_only_a_question_meets_heals(make_project, open_indexer):
    source = "".join(f"def function_{number}(): pass\n" for number in range(2000))
    root = make_project({"a.py": source})
    open_indexer(root)
    largest = max(in_index(root, "*.sst"), key=lambda path: path.stat().st_size)
    with largest.open("r+b") as table:
        table.seek(largest.stat().st_size // 2)
        table.write(b"\xff" * 30)
    reader = open_indexer(root).reader
    damaged_version = reader.version
    assert len([key for key, _ in reader.scan(b"") if key.startswith(b"na.py::")]) == 2000
    assert reader.version != damaged_version


def test_an_index_that_came_with_a_copy_is_never_opened(make_project, open_indexer, tmp_path):
    root = make_project(FILES)
    version = open_indexer(root).reader.version
    copy = shutil.copytree(root, tmp_path / "copy")
    victim = tmp_path / "victim"
    victim.write_text("mine")
    planted = [*in_index(copy, "rocksdict-config.json"), *in_index(copy, "*.lock")]
    for path in [*planted, copy / ".relatix/index/current.new", copy / ".relatix/index/progress"]:
        path.unlink(missing_ok=True)
        path.symlink_to(victim)
    assert open_indexer(copy).reader.version not in ("", version)
    assert victim.read_text() == "mine"


def test_a_linked_folder_is_not_followed(make_project, open_indexer, write_files, tmp_path):
    root = make_project(FILES)
    write_files(tmp_path, {"index/build-mine/keep": ""})
    (root / ".relatix").symlink_to(tmp_path)
    assert open_indexer(root).reader.node("m0.py::f0")
    assert [path.name for path in tmp_path.rglob("*")] == ["index", "build-mine", "keep"]


def test_a_moved_project_keeps_its_index(make_project, open_indexer, tmp_path):
    root = make_project(FILES, repository=True)
    version = open_indexer(root).reader.version
    assert open_indexer(root.rename(tmp_path / "moved")).reader.version == version


def test_another_version_of_the_indexer_means_a_rebuild(make_project, open_indexer):
    root = make_project(FILES)
    version = open_indexer(root).reader.version
    pointer = root / ".relatix/index/current"
    pointer.write_text(json.dumps(json.loads(pointer.read_text()) | {"code": "older"}))
    assert open_indexer(root).reader.version != version
    assert len(list(pointer.parent.glob("build-*"))) == 1
