"""Control flow that libraries create and no written call shows."""

from collections.abc import Sequence
from functools import cache

from ingest.frameworks.framework import Framework


@cache
def for_language(name: str) -> Sequence[Framework]:
    return ()


def for_manifests() -> Sequence[Framework]:
    return ()
