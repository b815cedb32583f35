"""What discovery needs to know about git: where its rules are, and what it tracks."""

import os
import subprocess

from ingest.listing import stamp_at

TIMEOUT_SECONDS = 60


def git_folder(checkout: str) -> str | None:
    """Where the checkout keeps its own state. In a worktree or submodule, `.git` is a pointer."""
    marker = os.path.join(checkout, ".git")
    if os.path.isdir(marker):
        return marker
    pointer = _first_line(marker)
    if pointer.startswith("gitdir:"):
        return os.path.join(checkout, pointer.removeprefix("gitdir:").strip())
    return None


def common_folder(git: str) -> str:
    """What all worktrees share. It is `git` itself except in a linked worktree."""
    pointer = _first_line(os.path.join(git, "commondir"))
    return os.path.normpath(os.path.join(git, pointer)) if pointer else git


def enclosing_checkout(root: str) -> str | None:
    folder = root
    while git_folder(folder) is None:
        folder, child = os.path.dirname(folder), folder
        if folder == child:
            return None
    return folder


def exclude_files(checkout: str | None) -> tuple[list[str], dict[str, int]]:
    """The user's and then the checkout's excludes, with stamps of them and of their settings."""
    home = os.path.expanduser("~")
    user = os.path.join(os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config", "git")
    settings, own = [f"{home}/.gitconfig", f"{user}/config"], []
    if checkout and (state := git_folder(checkout)):
        common = common_folder(state)
        settings.append(os.path.join(common, "config"))
        own.append(os.path.join(common, "info", "exclude"))
    stamps = {path: stamp_at(path) for path in settings}
    place = checkout or os.sep
    chosen = run_git(place, "config", "--path", "core.excludesFile").strip()
    files = [os.path.join(place, chosen or f"{user}/ignore"), *own]
    return files, stamps | {path: stamp_at(path) for path in files}


def submodules(list_file: str) -> list[str]:
    """The paths in a `.gitmodules`."""
    if not os.path.isfile(list_file):
        return []
    settings = run_git(os.sep, "config", "-z", "-f", list_file, "--get-regexp", r"\.path$")
    return [setting.partition("\n")[2] for setting in settings.split("\0")[:-1]]


def tracked_files(folder: str) -> list[str]:
    return run_git(folder, "ls-files", "-z", "--cached").split("\0")[:-1]


def git_environment() -> dict[str, str]:
    """For a git that fetches nothing, takes no lock, and keeps to the folder that it runs in."""
    # A hook that runs Relatix sets these for its own repository, which may be another one.
    redirected = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    inherited = {name: value for name, value in os.environ.items() if name not in redirected}
    offline = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1"}
    return inherited | offline | {"GIT_OPTIONAL_LOCKS": "0"}


def run_git(folder: str, *arguments: str) -> str:
    """The command's output; empty if it fails or git is not installed."""
    try:
        # A repository's settings can name a program to run as its file monitor.
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", *arguments],
            cwd=folder,
            env=git_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return os.fsdecode(done.stdout)


def _first_line(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096)).strip().replace("\0", "")
    except OSError:
        return ""
