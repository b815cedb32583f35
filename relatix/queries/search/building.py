"""Bring the index's term table up to date. Many files are shared out among worker processes."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from relatix.indexing.turn import Progress, indexing_turn
from relatix.queries.search.table import TermTable, Weighed, update
from relatix.store.disk import DiskStore
from relatix.store.failures import StoreDamaged
from relatix.store.index_reader import IndexReader
from relatix.store.index_store import open_snapshot
from relatix.store.lease import Lease

_FILES_WORTH_WORKERS = 300
_NODES_IN_A_REPLY = 10_000
_NODES_IN_A_WRITE = 300_000
"""Each write merges the postings of all common terms again, so writes are few and large."""


class WeighJob:
    """An indexing `Job`."""

    def __init__(self, index: IndexReader) -> None:
        self._index = index
        self._weighed = Weighed()

    def work(self, path: str, failure: str) -> None:
        # The digest comes first: if the index moves on in between, the file counts as outdated.
        digest = self._index.graph_digest(path)
        self._weighed.add(path, digest, () if failure else self._index.nodes_in(path))

    def collect(self, final: bool) -> Weighed | None:
        if not final and self._weighed.size < _NODES_IN_A_REPLY:
            return None
        weighed, self._weighed = self._weighed, Weighed()
        return weighed


def job_in_worker(database: Path) -> WeighJob:
    index = IndexReader()
    index.attach(open_snapshot(database))
    return WeighJob(index)


def current_table(index: IndexReader, folder: Path, progress: Progress) -> TermTable:
    digests = index.graph_digests()
    with closing(DiskStore(folder)) as store:
        table = TermTable(store.snapshot())
        if table.outdated(digests):
            with indexing_turn(Lease(folder.with_suffix(".lock")), progress) as progress:
                # Whoever had the turn may have done the work.
                outdated = TermTable(store.snapshot()).outdated(digests)
                for weighed in _weighed(index, outdated, progress):
                    with store.transaction() as rows:
                        update(rows, weighed)
                # Within the turn, since the next to have it may be reading an older index.
                table = TermTable(store.snapshot())
        return table


def _weighed(index: IndexReader, paths: list[str], progress: Progress) -> Iterator[Weighed]:
    if len(paths) < _FILES_WORTH_WORKERS:
        job = WeighJob(index)
        for path in paths:
            job.work(path, "")
        yield from filter(None, [job.collect(True)])
        return

    from relatix.indexing.pool import Pool

    def advance(done: int) -> None:
        progress("preparing search", done, len(paths))

    assert index.database
    database, batch = index.database.folder, Weighed()
    try:
        with closing(Pool(database)) as pool:
            for weighed in pool.run(f"{__name__}:job_in_worker", (database,), paths, advance):
                batch.absorb(weighed)
                if batch.size >= _NODES_IN_A_WRITE:
                    yield batch
                    batch = Weighed()
    except StoreDamaged:
        for path in paths if database.exists() else ():
            index.nodes_in(path)  # The index heals when this process meets the damage.
        raise
    yield batch
