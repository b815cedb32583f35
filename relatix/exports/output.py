"""Where an export goes. It is UTF-8 whatever the terminal's encoding is."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from relatix.errors import RelatixError
from relatix.file_swap import replace_text


def write_documents(documents: Mapping[str, Iterable[str]], output: Path | None) -> None:
    """Named documents go into the folder `output`, and an unnamed one to `output` itself."""
    for name, lines in documents.items():
        if output is None:
            sys.stdout.buffer.writelines(map(str.encode, lines))
            continue
        path = output.expanduser() / name
        try:
            if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
                with path.open("wb") as stream:
                    stream.writelines(map(str.encode, lines))
            else:
                replace_text(path, lines)
        except OSError as error:
            raise RelatixError(
                f"cannot write {path} ({error.strerror}); name another place with --output"
            ) from error
