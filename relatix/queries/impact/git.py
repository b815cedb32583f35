"""Ask git which files differ from a commit, and what they held there.

A repository's configuration can name programs (filters, diff drivers, a file monitor, a remote
helper for a partial clone). Only plumbing commands run here, with all of those switched off.
"""

import os
import subprocess
from pathlib import Path

from ingest.discover.git import TIMEOUT_SECONDS, git_environment
from relatix.errors import RelatixError, UsageError
from relatix.limits import MAX_FILE_BYTES

_MAX_REF_CHARACTERS = 1024
_REGULAR_FILE_MODES = (b"100644", b"100755")


class Repository:
    """The part of a git work tree that lies under `folder`. Paths are relative to `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._settings = {"core.fsmonitor": "false", "core.hooksPath": os.devnull}
        filters = self._try("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or b""
        self._settings |= {
            key: "false" if key.endswith(".required") else ""
            for key in map(os.fsdecode, filters.split(b"\0")[:-1])
        }

    def exists(self) -> bool:
        return self._try("rev-parse", "--is-inside-work-tree") == b"true\n"

    def commit(self, ref: str) -> str | None:
        """The id of the commit that `ref` names."""
        if not ref.isprintable() or ref.startswith("-") or not 0 < len(ref) <= _MAX_REF_CHARACTERS:
            raise UsageError(f"{ref[:80]!r} is not a git ref. Give a branch, a tag or a commit.")
        found = self._try("rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")
        return found.decode().strip() if found and found.strip().isalnum() else None

    def fork_point(self, commit: str) -> str:
        """Where HEAD left `commit`'s history, so that later work there is not taken for ours."""
        found = self._try("merge-base", commit, "HEAD")
        return found.decode().strip() if found else commit

    def tracked(self) -> set[str]:
        return set(os.fsdecode(self._run("ls-files", "-z", "--cached")).split("\0")[:-1])

    def touched(self, commit: str) -> dict[str, str | None]:
        """Each tracked file that may differ from `commit`, with its blob there (None if new)."""
        options = ["--raw", "-z", "--relative", "--no-renames", "--ignore-submodules=all"]
        fields = self._run("diff-index", *options, commit, "--").split(b"\0")
        blobs: dict[str, str | None] = {}
        for status, path in zip(fields[:-1:2], fields[1::2], strict=True):
            old_mode, _, blob, *_ = status[1:].split()
            blobs[os.fsdecode(path)] = blob.decode() if old_mode in _REGULAR_FILE_MODES else None
        return blobs

    def contents(self, blobs: list[str]) -> dict[str, bytes]:
        """The bytes of each of `blobs` that is present and small enough to have been indexed."""
        if not blobs:
            return {}
        sizes = self._run("cat-file", "--batch-check", stdin="\n".join(blobs)).decode()
        wanted = {
            fields[0]: int(fields[2])
            for fields in map(str.split, sizes.splitlines())
            if len(fields) == 3 and int(fields[2]) <= MAX_FILE_BYTES
        }
        stream = self._run("cat-file", "--batch", stdin="\n".join(wanted))
        contents, start = {}, 0
        for blob, size in wanted.items():
            start = stream.index(b"\n", start) + 1
            contents[blob] = stream[start : start + size]
            start += size + 1
        return contents

    def _run(self, *arguments: str, stdin: str = "") -> bytes:
        done = self._start(arguments, stdin)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip()
            raise RelatixError(f"git {arguments[0]} failed: {cause}. Name the symbols instead.")
        return done.stdout

    def _try(self, *arguments: str) -> bytes | None:
        done = self._start(arguments, "")
        return None if done.returncode else done.stdout

    def _start(self, arguments: tuple[str, ...], stdin: str) -> subprocess.CompletedProcess[bytes]:
        environment = git_environment() | {"GIT_CONFIG_COUNT": str(len(self._settings))}
        for number, (key, value) in enumerate(self._settings.items()):
            environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        try:
            return subprocess.run(
                ["git", *arguments],
                cwd=self._folder,
                env=environment,
                input=stdin.encode(),
                capture_output=True,
                timeout=TIMEOUT_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise RelatixError(f"Could not run git: {error}. Name the symbols instead.") from error
