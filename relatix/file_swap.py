"""Replacing a user's file in one step, so that a failure leaves the old one whole."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def replace_text(path: Path, pieces: Iterable[str]) -> None:
    """Writes UTF-8 with line ends as given, through a link if `path` is one, making its folders."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".relatix-{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as stream:
            # The file may hold secrets, so its draft is as private before anything is in it.
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            stream.writelines(pieces)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
