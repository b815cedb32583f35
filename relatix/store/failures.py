"""How a store can fail, in words that a user can act on."""

import errno
import os
from pathlib import Path

from relatix.errors import RelatixError


class StoreError(RelatixError):
    """A store cannot be read or written."""


class StoreDamaged(StoreError):
    """A store's files do not hold what was written to them."""

    def __init__(self, folder: Path, reason: str) -> None:
        super().__init__(
            f"the store at {folder} is damaged ({reason}); "
            "run `relatix doctor` to take a copy and repair it"
        )
        self.folder = folder
        self.reason = reason


class StoreBusy(StoreError):
    """Another process kept the lease for too long."""


class StoreTooNew(StoreError):
    """A later version of Relatix wrote the store."""


_FULL = [os.strerror(code) for code in (errno.ENOSPC, errno.EFBIG)] + ["quota exceeded"]
_DAMAGE = ["Corruption", "No such file", "does not exist", "NotFound", "Column famil"]


def explain_failure(folder: Path, failure: Exception) -> StoreError:
    """Classify by message, because rocksdict raises every failure as a bare `Exception`."""
    message = " ".join(str(failure).splitlines()).rstrip(".")
    if any(sign in message for sign in _FULL):
        return StoreError(
            f"no space left on the disk that holds {folder}; nothing already saved is lost. "
            "Free some space and try again"
        )
    if any(sign in message for sign in _DAMAGE):
        return StoreDamaged(folder, message)
    return StoreError(f"cannot use the store at {folder}: {message}. Check the path's permissions")
