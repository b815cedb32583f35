"""The command line with which a client starts this installation's server."""

import shutil
import sys
from pathlib import Path


def relatix_command(*, portable: bool) -> list[str]:
    """With `portable`, the bare name if a client would find it: that suits a committed file."""
    program = Path(sys.argv[0]).absolute()
    if program.stem != "relatix":
        # -P keeps a project's own `ingest` or `relatix` folder from being imported.
        return [sys.executable, "-P", "-m", "relatix"]
    on_path = shutil.which("relatix")
    if (
        portable
        and on_path
        and _lasts(Path(on_path))
        and program.resolve() == Path(on_path).resolve()
    ):
        return ["relatix"]
    return [str(program)]


def _lasts(on_path: Path) -> bool:
    """A virtual environment is on the PATH only while it is activated."""
    return on_path.is_absolute() and not (on_path.parent.parent / "pyvenv.cfg").exists()
