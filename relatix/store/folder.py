"""The files of a store on disk, and what they say about the database beside them.

RocksDB opens a database whose log or manifest was cut short without a word, and a writer then
deletes the tables that it no longer knows. So the stamp records, outside the database, how far
acknowledged writes reached, and nobody opens it for writing until it has passed that check.
"""

import os
import re
import time
from pathlib import Path
from typing import NamedTuple

from relatix.store.failures import StoreDamaged, StoreError, StoreTooNew, explain_failure
from relatix.store.rocks import Database

FORMAT = 1
WRITE_KEY = b"\0write"
"""Holds the number of the last write. Keys that start with a zero byte are the store's own."""

_FORMAT_LINE = re.compile(rb"relatix store (\d{1,9})\s*")
_STAMP_LINE = b"%016d %016d %016d %016d\n"
_BINARY = getattr(os, "O_BINARY", 0)
_NO_LINK = getattr(os, "O_NOFOLLOW", 0)


class Stamp(NamedTuple):
    started: int = 0
    """The number of the last write that began. Readers reopen when it moves."""
    acknowledged: int = 0
    manifest: int = 0
    """The number of RocksDB's manifest file at that write, and below, its size."""
    manifest_bytes: int = 0


class StoreFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = path / "rocksdb"
        self.lease = path / "lease"
        self.format = path / "format"
        self.backups = path / "backups"
        self.stamp_file = path / "stamp"
        self._stamp = str(self.stamp_file)

    def check_format(self) -> bool:
        """Whether a store is here. Raise, having touched nothing, if something else is."""
        try:
            names = set(os.listdir(self.path))
            line = self.format.read_bytes() if self.format.name in names else b""
        except FileNotFoundError:
            return False
        except NotADirectoryError:
            raise self._foreign() from None
        except OSError as failure:
            raise explain_failure(self.path, failure) from None
        match = _FORMAT_LINE.fullmatch(line)
        if match is None:
            if len(names & {self.stamp_file.name, self.database.name, self.lease.name}) > 1:
                raise StoreDamaged(self.path, "its format file is missing or unreadable")
            # A running writer puts its lock files back while the folder is being deleted.
            if not line and names <= {self.format.name, self.lease.name, f"{self.lease.name}.next"}:
                return False
            raise self._foreign()
        if int(match[1]) > FORMAT:
            raise StoreTooNew(
                f"the store at {self.path} has format {int(match[1])}, from a newer version of "
                f"Relatix; this one reads format {FORMAT} and has not touched it. Upgrade Relatix"
            )
        return True

    def create(self) -> None:
        if not self.check_format():
            self.write_format()

    def write_format(self) -> None:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            _overwrite(str(self.format), b"relatix store %d\n" % FORMAT, sync=True)
        except (FileNotFoundError, FileExistsError):
            raise StoreError(f"cannot make the folder {self.path}; choose another place") from None
        except OSError as failure:
            raise explain_failure(self.path, failure) from None

    def stamp_bytes(self) -> bytes:
        """Without the lease this may be torn, so only compare it."""
        try:
            descriptor = os.open(self._stamp, os.O_RDONLY | _BINARY)
        except FileNotFoundError:
            return b""
        except OSError as failure:
            raise explain_failure(self.path, failure) from None
        try:
            return os.read(descriptor, 256)
        finally:
            os.close(descriptor)

    def stamp(self) -> Stamp:
        line = self.stamp_bytes()
        if not line:
            return Stamp()
        if not re.fullmatch(rb"(\d{16} ){3}\d{16}\r?\n", line):
            raise StoreDamaged(self.path, "its stamp file is unreadable")
        return Stamp(*map(int, line.split()))

    def write_stamp(self, stamp: Stamp) -> None:
        """Not synced: a stamp that lags after a power cut only demands less of the database."""
        try:
            _overwrite(self._stamp, _STAMP_LINE % stamp, sync=False)
        except OSError as failure:
            raise explain_failure(self.path, failure) from None

    def manifest(self) -> int:
        try:
            return int((self.database / "CURRENT").read_text().strip().removeprefix("MANIFEST-"))
        except (OSError, ValueError):
            raise StoreDamaged(self.path, "its CURRENT file is missing or unreadable") from None

    def manifest_bytes(self, manifest: int) -> int:
        try:
            return os.stat(f"{self.database}/MANIFEST-{manifest:06d}").st_size
        except OSError:
            return 0

    def new_backup(self, suffix: str = "") -> Path:
        self.backups.mkdir(exist_ok=True)
        moment = time.strftime("%Y%m%d-%H%M%S", time.gmtime())
        return self.backups / f"{moment}-{os.urandom(2).hex()}{suffix}"

    def open_checked(self) -> Database | None:
        """Open for reading, under the lease. `None` stands for a store never written to."""
        self.check_format()
        stamp = self.stamp()
        has_files = (self.database / "CURRENT").exists() or any(self.database.glob("*.sst"))
        if not stamp.started and not has_files:
            return None
        manifest = self.manifest()
        if manifest == stamp.manifest and self.manifest_bytes(manifest) < stamp.manifest_bytes:
            raise StoreDamaged(self.path, "its manifest was cut short")
        database = Database(self.database)
        reached = last_write(database)
        if reached < stamp.acknowledged:
            database.close()
            raise StoreDamaged(
                self.path, f"it holds {reached} of {stamp.acknowledged} acknowledged writes"
            )
        return database

    def _foreign(self) -> StoreError:
        return StoreError(
            f"{self.path} is not a Relatix graph and was left untouched; "
            "give the path of a graph, of an empty folder, or one that does not exist yet"
        )


def last_write(database: Database) -> int:
    return int(database.get(WRITE_KEY) or 0)


def _overwrite(path: str, content: bytes, *, sync: bool) -> None:
    """Write in place, so that the file is never seen empty and a full disk cannot empty it."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | _BINARY | _NO_LINK, 0o666)
    try:
        os.write(descriptor, content)
        if sync:
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
