"""What each local variable holds at the point that a walk has reached."""

from collections.abc import Callable, Iterable
from itertools import chain

Key = str | int
"""A variable's name, or the expression of something narrowed, such as `self.store`."""

Outcome = dict[Key, int]
"""What one branch left in the variables that it assigned."""


class Locals:
    """Changes go on a trail and are undone, so that a branch or block costs only what it does."""

    def __init__(self, union: Callable[[Iterable[int]], int]) -> None:
        self.values: dict[Key, int] = {}
        self.get = self.values.get
        self._union = union
        self._trail: list[tuple[Key, int | None, bool]] = []
        self._narrowed: set[tuple[Key, int | None]] = set()

    def declare(self, name: Key, value: int) -> None:
        """A new variable, which ends with its block."""
        self._trail.append((name, self.values.get(name), True))
        self.values[name] = value

    def assign(self, name: Key, value: int) -> None:
        """A new value, which outlives the block if the variable does."""
        self._trail.append((name, self.values.get(name), False))
        self.values[name] = value

    def narrow(self, name: Key, value: int) -> None:
        """What a test has shown, which is forgotten where this branch joins another."""
        self._narrowed.add((name, value))
        self.assign(name, value)

    def mark(self) -> int:
        return len(self._trail)

    def undo(self, mark: int) -> Outcome:
        """Go back to a mark, as after a function or one branch of several."""
        outcome: Outcome = {}
        trail, values = self._trail, self.values
        while len(trail) > mark:
            name, earlier, declared = trail.pop()
            if declared:
                outcome.pop(name, None)
            elif name not in outcome:
                outcome[name] = values[name]
            if earlier is None:
                del values[name]
            else:
                values[name] = earlier
        return outcome

    def leave(self, mark: int) -> None:
        """End a block: its own variables go, and what it assigned to outer ones stays."""
        if len(self._trail) > mark:
            for name, value in self.undo(mark).items():
                self.assign(name, value)

    def join(self, outcomes: list[Outcome]) -> None:
        """Go on after branches. Pass `{}` for a way round them, and none for one that returns."""
        for name in dict.fromkeys(chain.from_iterable(outcomes)):
            earlier = self.get(name, name if isinstance(name, int) else 0)
            left = [outcome.get(name, earlier) for outcome in outcomes]
            if len(left) > 1:
                left = [earlier if (name, value) in self._narrowed else value for value in left]
            self.assign(name, self._union(left))
