"""Reading and replacing a user's settings file without ever damaging it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from relatix.errors import RelatixError
from relatix.file_swap import replace_text
from relatix.limits import MAX_FILE_BYTES

_BOM = "\ufeff"


@dataclass
class TextFile:
    path: Path
    original: str
    text: str
    bom: str

    @property
    def changed(self) -> bool:
        return self.text != self.original

    def save(self) -> None:
        """Empty text deletes the file."""
        if not self.text and not self.path.is_symlink():
            self.path.unlink(missing_ok=True)
        else:
            replace_text(self.path, [self.bom, self.text])


def read(path: Path, within: Path | None) -> TextFile:
    """The file's text, which is empty if there is no file yet."""
    with refusing(path):
        # A link can arrive with a clone, and must not steer a write out of the project.
        if within and not Path(os.path.realpath(path)).is_relative_to(within):
            raise ValueError("it is a link to a place outside the project")
        try:
            size = path.stat().st_size
        except FileNotFoundError:
            return TextFile(path, "", "", "")
        if not path.is_file():
            raise ValueError("it is not a regular file")
        if size > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES:,} bytes")
        try:
            content = path.read_bytes().decode()
        except UnicodeDecodeError as error:
            raise ValueError("it is not UTF-8 text") from error
    text = content.removeprefix(_BOM)
    return TextFile(path, text, text, _BOM if text != content else "")


@contextmanager
def refusing(path: Path) -> Iterator[None]:
    """Turns a ValueError about the file's content into a message for the user."""
    try:
        yield
    except ValueError as error:
        raise RelatixError(
            f"cannot edit {path}: {error}. Nothing was changed; fix the file and try again"
        ) from error
