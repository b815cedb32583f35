"""`relatix index` and `relatix status`, as a user runs them."""

import json
import os
import resource
import subprocess

import pytest

from relatix.cli.progress import progress_bar

FILES = {
    "app.py": "from lib import helper\n\ndef main(x):\n    helper()\n    x.unknown()\n",
    "lib.py": "def helper():\n    pass\n",
    "broken.py": "def fine(): pass\n\ndef (:\n",
    "packed.py": "x=1;" * 10_000,
    "Main.hs": "main = pure ()\n",
}


def test_index_says_what_it_did(make_project, write_files, run_relatix, git):
    root = make_project(FILES, repository=True)
    first = run_relatix("index", ".", cwd=root)
    assert first.stdout.startswith("Indexed 3 files in ")
    assert "Skipped      packed.py  it is minified" in first.stdout
    assert "Partly read  broken.py" in first.stdout
    assert "1 .hs" in first.stdout
    assert first.stderr == ""
    assert git(root, "status", "--short") == ""

    assert run_relatix("index", cwd=root).stdout.startswith("Up to date: 3 files")
    write_files(root, {"lib.py": "def other(): pass"})
    assert run_relatix("index", str(root), cwd="/").stdout.startswith("Updated 1 of 3 files")
    assert run_relatix("index", "--full", cwd=root).stdout.startswith("Indexed 3 files")


def test_status_gives_places_counts_and_gaps(make_project, run_relatix):
    root = make_project(FILES, repository=True)
    status = json.loads(run_relatix("status", "--json", cwd=root).stdout)
    index = status["index"]
    assert index["path"] == str(root / ".relatix")
    assert status["notes"]["path"].startswith(str(root / ".git/relatix"))
    assert (index["nodes"]["file"], index["edges"]["calls"]) == (3, 1)
    assert [(each["name"], each["resolved_share"]) for each in index["languages"]] == [
        ("python", 0.5)
    ]
    assert (index["unsupported"], index["skipped"], index["partly_read"]) == ({".hs": 1}, 1, 1)

    shown = run_relatix("status", "--limit", "1", cwd=root).stdout
    assert all(part in shown for part in (index["path"], "50.0%", "packed.py", "--cursor 1"))


def test_names_stay_text_on_any_pipe(make_project, run_relatix):
    root = make_project({"\x1b[31m[bold]名.py": "x=1;" * 10_000})
    shown = run_relatix("index", cwd=root, env={"PYTHONIOENCODING": "cp1252"}).stdout
    assert "[31m[bold]\\u540d.py" in shown
    assert "\x1b" not in shown


def test_a_project_with_our_package_names_is_not_imported(make_project, run_relatix):
    planted = ["ingest/__init__.py", "relatix/__init__.py", "pickle.py", "sitecustomize.py"]
    root = make_project(dict.fromkeys(planted, "raise SystemExit('indexed code ran')"))
    assert run_relatix("index", ".", cwd=root).stdout.startswith("Indexed 4 files")


def test_wrong_folders_are_refused(make_project, run_relatix, home):
    root = make_project({"a.py": ""})
    assert "missing" in run_relatix("index", "missing", cwd=root, status=2).stderr
    assert "a.py" in run_relatix("index", "a.py", cwd=root, status=2).stderr
    assert "unasked" in run_relatix("index", cwd=home, status=2).stderr
    assert not (home / ".relatix").exists()


def on_a_full_disk(root, room, *arguments):
    """Run a command that can write no file larger than `room` bytes."""
    return subprocess.run(
        ["relatix", *arguments],
        cwd=root,
        capture_output=True,
        text=True,
        # Python would leave a cut-off bytecode file, which breaks every later import.
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )


def test_a_full_disk_is_a_clear_error_and_the_old_index_stays(make_project, run_relatix):
    source = "".join(f"def f{os.urandom(8).hex()}(): pass\n" for _ in range(5000))
    root = make_project({"a.py": source})
    run_relatix("index", cwd=root)
    done = on_a_full_disk(root, 60_000, "index", "--full")
    assert (done.returncode, done.stderr[:20]) == (1, "Error: no space left")
    assert run_relatix("index", cwd=root).stdout.startswith("Up to date")


def test_a_full_disk_stops_no_question_about_unchanged_code(make_project, run_relatix):
    root = make_project({"a.py": "def f(): pass"})
    run_relatix("index", cwd=root)
    (root / "filler.bin").touch()
    assert "a.py" in on_a_full_disk(root, 2_000, "show", "f").stdout
    (root / "a.py").write_text("def f(): return 1")
    assert on_a_full_disk(root, 2_000, "show", "f").stderr.startswith("Error: no space left")


@pytest.mark.parametrize("terminal", [True, False])
def test_only_a_terminal_gets_a_progress_bar(monkeypatch, capsys, terminal):
    monkeypatch.setattr("relatix.cli.progress._QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    # The bar redraws on a timer, so a real build this small can pass a stage unseen.
    with progress_bar() as progress:
        progress("listing", 0, 0)
        progress("parsing", 1, 4)
    shown = capsys.readouterr()
    assert ("Parsing" in shown.err and "of 4 files" in shown.err) == terminal
    assert shown.out == ""
