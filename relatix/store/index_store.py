"""The index's folder: which build is current, whether to trust it, and how it changes.

    .relatix/index/current        names the build, and is replaced after every write
    .relatix/index/build-*/rocks  the database
    .relatix/index/build-*/seal   an empty file whose inode and ctime `current` records

A `.relatix/` can arrive with a clone or an archive. No copy can reproduce the seal, so nothing in
such a folder is ever opened.
"""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import rocksdict

from relatix.store import index_layout as layout
from relatix.store import rocks
from relatix.store.failures import StoreDamaged, StoreError, explain_failure
from relatix.store.lease import Lease
from relatix.store.rocks import Database
from relatix.store.rows import Row

_MOST_SORTED_RUNS = 6
_MOST_RUNS_MID_BUILD = 12
# A merge is shared out among the cores in parts no smaller than this.
_MERGED_TABLE_BYTES = 24 * 1024 * 1024
_CACHE_BYTES = 64 * 1024 * 1024
# A worker reads most rows once, and the resolver keeps what it needs again.
_WORKER_CACHE_BYTES = 6 * 1024 * 1024

Changes = Mapping[bytes, bytes | None]


class Pointer(msgspec.Struct):
    build: str
    seal: tuple[int, int]
    code: str
    """The fingerprint of the indexer that made the build."""
    writes: int


class IndexDatabase(Database):
    def first(self, prefix: bytes, start: bytes) -> Row | None:
        """The first row that `page` would give, at the cost of one."""
        with self._cursor_lock:
            try:
                cursor = self._cursor = self._cursor or self._rocks.iter()
                cursor.seek(start)
                key = cursor.key()
                cursor.status()
                return (key, cursor.value()) if key and key.startswith(prefix) else None
            except Exception as failure:
                self._cursor = cursor = None
                raise explain_failure(self.folder, failure) from None

    def sorted_runs(self) -> int:
        """How many tables a read may have to look in. Only those of level 0 overlap each other."""
        levels = [table["level"] for table in self._rocks.live_files()]
        return levels.count(0) + len(set(levels) - {0})


class IndexStore:
    """Only the holder of `work_lease` may start, change or publish a build."""

    def __init__(self, root: Path) -> None:
        self.place = root / ".relatix" / "index"
        self._pointer_path = str(self.place / "current")

    def prepare(self) -> None:
        """Make the folder, and take out anything planted there that could lead elsewhere."""
        with self._explained():
            for folder in (self.place.parent, self.place):
                if folder.is_symlink() or folder.is_file():
                    folder.unlink()
                folder.mkdir(exist_ok=True)
            ignore = self.place.parent / ".gitignore"
            if not os.path.lexists(ignore):
                ignore.write_text("*\n")
            for entry in os.scandir(self.place):
                is_build = entry.name.startswith("build-")
                if entry.is_symlink() or not (entry.is_dir() if is_build else entry.is_file()):
                    _remove(Path(entry.path))

    def work_lease(self) -> Lease:
        return Lease(self.place / "work.lock")

    def stamp(self) -> tuple[int, int] | None:
        """A cheap token that changes with every write, by any process."""
        try:
            status = os.stat(self._pointer_path)
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns

    def pointer(self) -> Pointer | None:
        """The current build, if there is one and it was made in this very folder."""
        if self.place.parent.is_symlink() or self.place.is_symlink():
            return None
        if not os.path.isfile(self._pointer_path):
            return None
        try:
            with open(self._pointer_path, "rb") as file:
                pointer = msgspec.json.decode(file.read(4096), type=Pointer)
            if pointer.build.removeprefix("build-").isalnum():
                return pointer if _seal(self.place / pointer.build) == pointer.seal else None
        except (OSError, ValueError, msgspec.DecodeError):
            pass
        return None

    def open_current(self, accepts: str) -> tuple[IndexDatabase | None, object]:
        """A snapshot with its `stamp`, unless an indexer other than `accepts` made the build."""
        with _open_lease(self.place):
            pointer, stamp = self.pointer(), self.stamp()
            if pointer is None or pointer.code != accepts:
                return None, None
            database = IndexDatabase(self.place / pointer.build / "rocks", chosen=_options())
        # A shortened manifest opens without complaint, as an earlier state.
        state = database.get(layout.STATE)
        if state is None or _writes(state) < pointer.writes:
            raise StoreDamaged(database.folder, "its latest writes are missing")
        return database, stamp

    def start_build(self) -> Path:
        """An empty folder for tables and the database that takes them."""
        pointer = self.pointer()
        self._remove_builds(but=pointer.build if pointer else "")
        build = self.place / f"build-{os.urandom(6).hex()}"
        with self._explained():
            build.mkdir()
            (build / "seal").touch()
        return build

    def add_tables(self, build: Path, tables: Iterable[Path], rows: Changes) -> None:
        """Add to a build that is not published yet."""
        with _writable(build / "rocks", bulk=True) as database:
            for table in tables:
                database.ingest([table])
            database.write(sorted(rows.items()), sync=False)
            is_complete = layout.STATE in rows
            if database.sorted_runs() > (
                _MOST_SORTED_RUNS if is_complete else _MOST_RUNS_MID_BUILD
            ):
                database.compact()

    def publish(self, build: Path, code: str) -> None:
        with _open_lease(self.place):
            self._point_to(Pointer(build.name, _seal(build), code, writes=1))
        self._remove_builds(but=build.name)

    def abandon(self, build: Path) -> None:
        _remove(build)

    def write(self, changes: Changes, writes: int) -> None:
        """Change the current build atomically."""
        with _open_lease(self.place):
            pointer = self.pointer()
            if pointer is None:
                raise StoreDamaged(self.place, "it was removed during an update")
            # Before as well as after, so that a kill in between still sends others to look again.
            self._point_to(pointer)
            with _writable(self.place / pointer.build / "rocks", bulk=False) as database:
                database.write(sorted(changes.items()), sync=False)
                database.settle()
            self._point_to(msgspec.structs.replace(pointer, writes=writes))

    def size(self) -> int:
        """Bytes on disk."""
        total = 0
        for path in self.place.rglob("*"):
            with suppress(OSError):
                total += path.lstat().st_size
        return total

    def _point_to(self, pointer: Pointer) -> None:
        draft = self.place / "current.new"
        with self._explained():
            draft.write_bytes(msgspec.json.encode(pointer))
            # The file system's clock is too coarse to tell two quick writes apart.
            os.utime(draft, ns=(time.time_ns(),) * 2)
            draft.replace(self._pointer_path)

    def _remove_builds(self, but: str) -> None:
        for build in self.place.glob("build-*"):
            if build.name != but:
                _remove(build)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as failure:
            raise explain_failure(self.place, failure) from None


def open_snapshot(folder: Path) -> IndexDatabase:
    """For a worker, whose parent holds the work lease and has checked the build."""
    with _open_lease(folder.parent.parent):
        return IndexDatabase(folder, chosen=_options(_WORKER_CACHE_BYTES))


def write_table(build: Path, rows: Mapping[bytes, bytes]) -> Path:
    table = build / f"{os.urandom(6).hex()}.sst"
    keys = sorted(rows)
    rocks.write_table(table, zip(keys, map(rows.__getitem__, keys), strict=True), _options())
    return table


def _options(cache_bytes: int = _CACHE_BYTES) -> rocksdict.Options:
    chosen = rocks.options()
    # With partitions, opening reads the same few blocks however large the tables are.
    table = rocksdict.BlockBasedOptions()
    table.set_index_type(rocksdict.BlockBasedIndexType.two_level_index_search())
    table.set_block_size(8 * 1024)
    table.set_bloom_filter(10, False)
    table.set_partition_filters(True)
    table.set_cache_index_and_filter_blocks(True)
    table.set_block_cache(rocksdict.Cache(cache_bytes))
    chosen.set_block_based_table_factory(table)
    # A quarter smaller than LZ4, for about 1% of a build's time.
    chosen.set_compression_type(rocksdict.DBCompressionType.zstd())
    chosen.set_compression_options(-14, 1, 0, 0)
    # Updates merge with each other, and with the large tables only once they rival them in size.
    merging = rocksdict.UniversalCompactOptions()
    merging.max_size_amplification_percent = 150
    chosen.set_compaction_style(rocksdict.DBCompactionStyle.universal())
    chosen.set_universal_compaction_options(merging)
    chosen.set_level_zero_file_num_compaction_trigger(_MOST_SORTED_RUNS + 4)
    return chosen


@contextmanager
def _writable(folder: Path, *, bulk: bool) -> Iterator[IndexDatabase]:
    chosen = _options()
    chosen.set_disable_auto_compactions(bulk)
    chosen.set_max_subcompactions(os.cpu_count() or 1)
    chosen.set_target_file_size_base(_MERGED_TABLE_BYTES)
    database = IndexDatabase(folder, writable=True, create=bulk, chosen=chosen)
    try:
        yield database
    except BaseException:
        with suppress(StoreError):
            database.close()
        raise
    database.close()


def _open_lease(place: Path) -> Lease:
    return Lease(place / "open.lock")


def _seal(build: Path) -> tuple[int, int]:
    status = (build / "seal").lstat()
    return status.st_ino, status.st_ctime_ns


def _writes(state: bytes) -> int:
    return msgspec.msgpack.decode(state, type=layout.State).writes


def _remove(path: Path) -> None:
    import shutil  # Slow to import, and a query never gets here.

    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
