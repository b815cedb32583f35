"""What `ingest` hands to its caller, and the little that it asks in return."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

NodeRow = tuple[str, str, dict[str, str]]
"""Id, type, props."""

EdgeRow = tuple[str, str, str, str]
"""Source id, target id, label, and the lines as "3,17" (empty where a label has none)."""

UnresolvedRow = tuple[str, str, str]
"""Caller id, the name that it calls on something of unknown type, lines."""


class Extraction(NamedTuple):
    """All that one file's bytes say, with no other file consulted."""

    facts: bytes
    shares: list[str]
    """Keys under which `Project.providers` must list this file."""
    language: str
    """Empty for a manifest, such as `go.mod`."""
    problem: str
    """Why the file was only partly read, or empty."""


class FileGraph(NamedTuple):
    """One file's contribution to the graph.

    An edge's source is usually, but not always, a node of this file (a Rust `impl` adds to a type
    from elsewhere), so two files can give the same edge. `import:` and `service:` nodes can be
    given by many files, always with equal props, and exist while any file gives them.
    """

    nodes: list[NodeRow]
    edges: list[EdgeRow]
    possible: list[EdgeRow]
    """Unproven hops with a known target: through a stored callable, or to an ambiguous route."""
    unresolved: list[UnresolvedRow]
    call_counts: tuple[int, int, int]
    """Call sites bound inside the project, bound outside it, and unresolved."""
    lookups: bytes
    """Packed 32-bit hashes of all that resolution looked up, misses included."""


class Project(Protocol):
    """The stored extractions of every file. Paths are relative, with `/`."""

    def facts(self, path: str) -> bytes | None: ...

    def has(self, path: str) -> bool: ...

    def providers(self, key: str) -> Sequence[str]:
        """The sorted paths whose `Extraction.shares` holds `key`."""
        ...
