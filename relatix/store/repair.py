"""Getting what can be had out of a damaged store, and putting sound rows in its place."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path

from relatix.store import rocks
from relatix.store.failures import StoreDamaged, StoreError, explain_failure
from relatix.store.folder import WRITE_KEY, Stamp, StoreFolder
from relatix.store.lease import Lease
from relatix.store.rocks import Database
from relatix.store.rows import Row


class Repair:
    """Exists only while the lease is held and a copy has been taken."""

    def __init__(self, files: StoreFolder, copy: Path) -> None:
        self._files = files
        self._scratch = files.path / "repairing"
        self.copy = copy
        self.rows = self._salvage()
        self._stamp = Stamp()
        with suppress(StoreDamaged):
            self._stamp = files.stamp()
        self._reached = int(self.rows.pop(WRITE_KEY, 0))
        self.lost_last_writes = max(0, self._stamp.acknowledged - self._reached)

    def replace_with(self, rows: Iterable[Row]) -> None:
        files, number = self._files, max(self._stamp.started, self._reached) + 1
        self._scratch.mkdir()
        with closing(Database(self._scratch / "rebuilt", create=True)) as database:
            database.write(chain([(WRITE_KEY, b"%d" % number)], rows))
        # From here until the rename the store counts as damaged, never as empty.
        files.stamp_file.unlink(missing_ok=True)
        files.write_stamp(Stamp(number, number))
        # Set aside, not deleted, so that a kill hardly ever leaves no database to repair.
        with suppress(FileNotFoundError):
            files.database.rename(self._scratch / "replaced")
        (self._scratch / "rebuilt").rename(files.database)
        shutil.rmtree(self._scratch, ignore_errors=True)
        files.format.unlink(missing_ok=True)
        files.write_format()

    def _salvage(self) -> dict[bytes, bytes]:
        """RocksDB's repair finds lost tables but drops a table with one bad block; so do both."""
        rows: dict[bytes, bytes] = {}
        shutil.rmtree(self._scratch, ignore_errors=True)
        if self._files.database.is_dir():
            shutil.copytree(self._files.database, self._scratch)
            with suppress(StoreDamaged):
                rocks.repair(self._scratch)
                with closing(Database(self._scratch)) as repaired:
                    rows = repaired.readable_rows()
            shutil.rmtree(self._scratch)
        with suppress(StoreDamaged):
            if database := self._files.open_checked():
                with closing(database):
                    _correct(rows, database)
        return rows


@contextmanager
def repairing(folder: Path) -> Iterator[Repair]:
    files = StoreFolder(folder)
    with suppress(StoreDamaged):
        if not files.check_format():
            raise StoreError(f"there is no store at {folder}; check the path")
    try:
        with Lease(files.lease):
            copy = files.new_backup()
            left_out = shutil.ignore_patterns(files.backups.name, "repairing", "lease*")
            shutil.copytree(folder, copy, ignore=left_out)
            yield Repair(files, copy)
    except OSError as failure:
        raise explain_failure(folder, failure) from None


def _correct(rows: dict[bytes, bytes], original: Database) -> None:
    """Without a dropped table, what it deleted or replaced is back. The original knows better."""
    readable = original.readable_rows()
    for key in rows.keys() - readable.keys():
        with suppress(StoreDamaged):
            if (value := original.get(key)) is None:
                del rows[key]
            else:
                rows[key] = value
    rows |= readable
