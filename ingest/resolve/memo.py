"""Caches results across files, and knows which look-ups each one rests on.

A file's graph must not depend on which files were resolved before it. So a result that met a
cycle or a budget, and hence depends on where its evaluation began, is kept only for the current
file.
"""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, TypeVarTuple

from ingest.budgets import MAX_DECLARATION_DEPTH, MAX_STEPS_IN_CYCLES

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class _Entry:
    __slots__ = ("done", "height", "provisional", "rests_on", "result")

    def __init__(self) -> None:
        self.result: Any = None
        self.rests_on: set[int | _Entry] = set()
        self.height = 0
        self.done = False
        self.provisional = False


class Memo:
    def __init__(self) -> None:
        self._settled: dict[Hashable, _Entry] = {}
        self.start_file()

    def start_file(self) -> None:
        self._provisional: dict[Hashable, _Entry] = {}
        self._current = _Entry()
        self._depth = 0
        self.looked_up = self._current.rests_on
        """Add the key of each look-up here."""
        self.evaluated: dict[int, Any] = {}
        """Expressions already evaluated for the current entry."""
        self.expression_depth = 0

    def remember(
        self, key: Hashable, compute: Callable[[*Arguments], T], *arguments: *Arguments
    ) -> T | None:
        """`compute(*arguments)`, once for each key; `None` to a call from inside itself."""
        current = self._current
        entry = self._provisional.get(key) or self._settled.get(key)
        if entry is None or (
            entry.height + self._depth >= MAX_DECLARATION_DEPTH and not entry.provisional
        ):
            if self._depth >= MAX_DECLARATION_DEPTH or len(self._provisional) > MAX_STEPS_IN_CYCLES:
                current.provisional = True
                return None
            entry = self._compute(key, compute, arguments)
        elif not entry.done:
            if entry is not current:
                current.provisional = True
                current.rests_on.add(entry)
            return None
        current.rests_on.add(entry)
        if entry.provisional:
            current.provisional = True
        if entry.height >= current.height:
            current.height = entry.height + 1
        result: T = entry.result
        return result

    def _compute(
        self, key: Hashable, compute: Callable[..., Any], arguments: tuple[Any, ...]
    ) -> _Entry:
        outer = self._current, self.looked_up, self.evaluated, self.expression_depth
        entry = self._current = self._provisional[key] = _Entry()
        self.looked_up, self.evaluated, self.expression_depth = entry.rests_on, {}, 0
        self._depth += 1
        entry.result = compute(*arguments)
        self._depth -= 1
        self._current, self.looked_up, self.evaluated, self.expression_depth = outer
        entry.done = True
        if not entry.provisional:
            self._settled[key] = self._provisional.pop(key)
        return entry

    def file_lookups(self) -> list[int]:
        """Every key that the current file's results rest on, however indirectly."""
        seen = set(self.looked_up)
        pending = [item for item in seen if type(item) is _Entry]
        for entry in pending:
            new = entry.rests_on - seen
            if new:
                seen |= new
                pending += [item for item in new if type(item) is _Entry]
        return sorted([item for item in seen if type(item) is int])
