"""What a stage of indexing gives back from a worker."""

from collections import Counter
from pathlib import Path


class Output:
    def __init__(self) -> None:
        self.tables: list[Path] = []
        self.changes: dict[bytes, bytes | None] = {}
        """Rows that are not in `tables`; `None` deletes."""
        self.counts: Counter[str] = Counter()
        """What the index's totals change by."""
        self.lookups: set[int] = set()
        """The look-ups that now have another answer."""

    def absorb(self, other: "Output") -> None:
        self.tables += other.tables
        self.changes.update(other.changes)
        self.counts.update(other.counts)
        self.lookups |= other.lookups
