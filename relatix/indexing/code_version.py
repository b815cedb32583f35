"""A fingerprint of the code that decides what an index holds. Another one means a rebuild."""

import os
import sys

from xxhash import xxh3_64

import ingest

_RELATIX = os.path.dirname(os.path.dirname(__file__))
_OWN_FILES = ("store/index_layout.py", "indexing/jobs.py", "indexing/sources.py", "limits.py")


def code_version() -> str:
    """By content, so that two installations of one release share an index."""
    paths = [os.path.join(_RELATIX, name) for name in _OWN_FILES]
    for folder, folders, names in os.walk(os.path.dirname(ingest.__file__)):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        paths += [os.path.join(folder, name) for name in sorted(names)]
    digest = xxh3_64(sys.byteorder.encode())
    for path in paths:
        with open(path, "rb", buffering=0) as file:
            digest.update(file.readall())
    return digest.hexdigest()
