"""What all tests share: a scratch home folder, tiny projects, and the real commands."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

COMMANDS = Path(sys.executable).parent
COMMAND_TIMEOUT_SECONDS = 120
USER_FOLDERS = {
    "XDG_CACHE_HOME": ".cache",
    "XDG_CONFIG_HOME": ".config",
    "XDG_DATA_HOME": ".local/share",
    "XDG_STATE_HOME": ".local/state",
}
# Each of these would carry the caller's terminal, repository, clients or Python into a test.
INHERITED_SETTINGS = (
    "CODEX_HOME",
    "COLUMNS",
    "FORCE_COLOR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_WORK_TREE",
    "NO_COLOR",
    "PYTHONDONTWRITEBYTECODE",
    "RELATIX_TOKEN",
)


def move_home(patch, folder):
    patch.setenv("HOME", str(folder))
    for name, place in USER_FOLDERS.items():
        patch.setenv(name, str(folder / place))


@pytest.fixture(scope="session", autouse=True)
def _scratch_environment(tmp_path_factory):
    """Covers fixtures of a wider scope, which are built before `home`."""
    with pytest.MonkeyPatch.context() as patch:
        move_home(patch, tmp_path_factory.mktemp("shared-home"))
        for name in INHERITED_SETTINGS:
            patch.delenv(name, raising=False)
        patch.setenv("PATH", str(COMMANDS), prepend=os.pathsep)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "Test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
        yield


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home folder for this test alone."""
    folder = tmp_path_factory.mktemp("home")
    move_home(monkeypatch, folder)
    return folder


@pytest.fixture(scope="session")
def write_files():
    """`write_files(root, {"a.py": text or bytes})` dedents text and returns the root."""

    def write(root, files):
        root.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            path = root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = textwrap.dedent(content).removeprefix("\n").encode()
            path.write_bytes(content)
        return root

    return write


@pytest.fixture(scope="session")
def git():
    """`git(root, "status", "--short")` returns what git printed."""

    def run(root, *arguments):
        done = subprocess.run(["git", *arguments], cwd=root, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def make_project(tmp_path_factory, write_files, git):
    """`make_project(files, repository=True)` returns a new root, committed on `main` if asked."""

    def make(files, *, repository=False):
        root = write_files(tmp_path_factory.mktemp("project"), files)
        if repository:
            git(root, "init", "-q", "-b", "main")
            git(root, "add", "-A")
            git(root, "commit", "-q", "--allow-empty", "-m", "Start")
        return root

    return make


@pytest.fixture(scope="session")
def run_relatix():
    """`run_relatix("show", "f", cwd=root)` runs the installed command and checks its status."""

    def run(*arguments, cwd, status=0, stdin="", env=None):
        done = subprocess.run(
            [COMMANDS / "relatix", *arguments],
            cwd=cwd,
            input=stdin,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=COMMAND_TIMEOUT_SECONDS,
        )
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
