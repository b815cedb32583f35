"""Caches results across files, and knows which look-ups each one rests on.

A file's graph must not depend on which files were resolved before it. So a result that met a
cycle or a budget, and hence depends on where its evaluation began, is kept only for the current
file.
"""

from collections.abc import Callable, Hashable
from itertools import chain, islice
from operator import attrgetter
from typing import Any, TypeVar, TypeVarTuple

from msgspec import Struct

from ingest.budgets import MAX_DECLARATION_DEPTH, MAX_STEPS_IN_CYCLES
from ingest.resolve.files import Entity, SourceFile
from ingest.resolve.values import Value

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_MAX_UNMERGED = 32
"""An entry that rests on more takes over their keys, which spares each user the walk."""


class _Entry(Struct, eq=False, gc=False):
    result: Any = None
    keys: tuple[int, ...] = ()
    """What it looked up itself."""
    rests_on: "tuple[_Entry, ...]" = ()
    height: int = 0
    done: bool = False
    provisional: bool = False


_keys_of, _rests_on = attrgetter("keys"), attrgetter("rests_on")


class Memo:
    def __init__(self) -> None:
        self._entries: dict[Hashable, _Entry] = {}
        self._provisional: list[Hashable] = []
        self.start_file()

    def start_file(self) -> None:
        for key in self._provisional:
            if entry := self._entries.pop(key, None):
                entry.rests_on = ()  # Entries in a cycle would keep one another alive.
        self._provisional = []
        self._current = _Entry()
        self._depth = 0
        self._used: list[_Entry] = []
        self.looked_up: set[int] = set()
        """Add the key of each look-up here."""
        self.evaluated: dict[int, Value | None] = {}
        """Expressions already evaluated for the current entry."""
        self.expression_depth = 0

    def remember(
        self, key: Hashable, compute: Callable[[*Arguments], T], *arguments: *Arguments
    ) -> T | None:
        """`compute(*arguments)`, once for each key; `None` to a call from inside itself."""
        current, depth = self._current, self._depth
        entry = self._entries.get(key)
        if entry is None or (
            entry.height + depth >= MAX_DECLARATION_DEPTH and entry.done and not entry.provisional
        ):
            if depth >= MAX_DECLARATION_DEPTH or len(self._provisional) > MAX_STEPS_IN_CYCLES:
                current.provisional = True
                return None
            outer = self.looked_up, self._used, self.evaluated, self.expression_depth
            keys = self.looked_up = set()
            used = self._used = []
            entry = self._current = self._entries[key] = _Entry()
            self.evaluated, self.expression_depth, self._depth = {}, 0, depth + 1
            entry.result = compute(*arguments)
            self.looked_up, self._used, self.evaluated, self.expression_depth = outer
            self._current, self._depth = current, depth
            if len(used) > _MAX_UNMERGED and not entry.provisional:
                entry.keys = tuple(_all_keys(keys, used))
            else:
                entry.keys, entry.rests_on = tuple(keys), tuple(used)
            entry.done = True
            if entry.provisional:
                self._provisional.append(key)
        elif not entry.done:
            if entry is not current:
                current.provisional = True
                self._used.append(entry)
            return None
        self._used.append(entry)
        if entry.provisional:
            current.provisional = True
        if entry.height >= current.height:
            current.height = entry.height + 1
        result: T = entry.result
        return result

    def forget_all(self) -> None:
        self._entries.clear()

    def forget_about(self, file: SourceFile, since: int) -> None:
        """Drop the entries, past the first `since`, whose keys name a file or its entities."""
        entries = self._entries
        for key in list(islice(reversed(entries), max(0, len(entries) - since))):
            for part in key if type(key) is tuple else (key,):
                if part is file or (type(part) is Entity and part.file is file):
                    del entries[key]
                    break

    def file_lookups(self) -> list[int]:
        """Every key that the current file's results rest on, however indirectly."""
        return sorted(_all_keys(self.looked_up, self._used))


def _all_keys(keys: set[int], used: list[_Entry]) -> set[int]:
    seen: set[_Entry] = set()
    level = set(used)
    while level:
        seen |= level
        level = set(chain.from_iterable(map(_rests_on, level))) - seen
    keys.update(*map(_keys_of, seen))
    return keys
