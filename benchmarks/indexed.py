"""A corpus, copied and indexed, for benchmarks that ask questions in process."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corpora import fetch

from relatix.graph import Graph
from relatix.indexing.indexer import Indexer
from relatix.workspace import Workspace


@contextmanager
def indexed(name: str) -> Iterator[Workspace]:
    """Its notes are in memory, so nothing is left behind."""
    with tempfile.TemporaryDirectory() as scratch, Workspace(Graph()) as workspace:
        workspace.root = shutil.copytree(fetch(name), Path(scratch, name), symlinks=True)
        workspace.indexer = Indexer(workspace.root)
        workspace.indexer.refresh()
        workspace.graph.index = workspace.indexer.reader
        yield workspace
