"""Indexers that are closed after a test, and everything that an index says as one value."""

import shutil
from contextlib import ExitStack

import pytest

from relatix.indexing.indexer import Indexer
from relatix.store.index_layout import FOLDER


@pytest.fixture
def open_indexer():
    with ExitStack() as stack:

        def open_fresh(root, watch=False):
            indexer = stack.enter_context(Indexer(root, watch=watch))
            indexer.refresh()
            return indexer

        yield open_fresh


@pytest.fixture(scope="session")
def contents():
    def read(reader):
        nodes = list(reader.all_nodes())
        ids = [node[0] for node in nodes]
        return {
            "nodes": nodes,
            "edges": list(reader.all_edges()),
            "incoming": {each: sorted(reader.incoming(each)) for each in ids},
            "possible": {each: sorted(reader.possible_incoming(each)) for each in ids},
            "unresolved": {each: sorted(reader.unresolved_calls(each)) for each in ids},
            "names": {name: reader.ids_named(name) for name in reader.names()},
            "hashes": reader.file_hashes(),
            "problems": reader.problems(),
            "stats": reader.stats(),
            # A server stores a folder that holds no source only with the next real change.
            "keys": [key for key, _ in reader.scan(b"") if not key.startswith(FOLDER)],
        }

    return read


@pytest.fixture
def cold_contents(tmp_path_factory, contents):
    """What a first build of a copy of the project holds."""

    def build(root):
        copy = tmp_path_factory.mktemp("cold") / root.name
        shutil.copytree(root, copy, symlinks=True, ignore=shutil.ignore_patterns(".relatix"))
        with Indexer(copy) as indexer:
            indexer.refresh()
            return contents(indexer.reader)

    return build
