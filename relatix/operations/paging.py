"""Pages of a long answer: a row limit, a size ceiling, the true total and a cursor for the rest."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import Annotated, Generic, TypeVar

import msgspec

from relatix.errors import UsageError
from relatix.graph.records import Counted
from relatix.limits import MAX_REPLY_CHARACTERS, PAGE_ROWS

ItemT = TypeVar("ItemT")
RowT = TypeVar("RowT")

# For argument structs: `limit: Limit = PAGE_ROWS` and `cursor: Cursor = None`.
Limit = Annotated[int, msgspec.Meta(ge=1)]
Cursor = str | None

# The rest of the ceiling is for a reply's heading, which may quote two ids, and its footer.
ROW_CHARACTERS = MAX_REPLY_CHARACTERS * 2 // 3
_CURSOR_DIGITS = 18


class Page(msgspec.Struct, Generic[RowT]):
    """Some rows of an answer. `cursor` asks for the next ones, and is None on the last page."""

    rows: list[RowT]
    total: int
    offset: int = 0
    cursor: str | None = None

    def footer(self) -> list[str]:
        """The line that tells an agent what was left out, or no line if nothing was."""
        if len(self.rows) == self.total:
            return []
        if not self.rows:
            return [f"The cursor is past the last of {self.total} rows."]
        shown = f"Showing {self.offset + 1}-{self.offset + len(self.rows)} of {self.total}."
        return [f'{shown} For more, repeat with cursor "{self.cursor}".' if self.cursor else shown]


def paginate(
    items: Sequence[ItemT] | Counted[ItemT],
    row: Callable[[ItemT], RowT],
    text: Callable[[RowT], str],
    *,
    limit: int = PAGE_ROWS,
    cursor: str | None = None,
    characters: int = ROW_CHARACTERS,
) -> Page[RowT]:
    """Take up to `limit` rows from `cursor` on, while their `text` fits in `characters`.

    `row` runs only for the items on this page, so `items` can be the bare ids of a hub.
    """
    offset, total = cursor_offset(cursor), len(items)
    rows: list[RowT] = []
    for item in islice(items, min(offset, total), min(offset + limit, total)):
        built = row(item)
        characters -= len(text(built)) + 1
        if characters < 0 and rows:
            break
        rows.append(built)
    end = offset + len(rows)
    return Page(rows, total, offset, str(end) if end < total else None)


def cursor_offset(cursor: str | None) -> int:
    if not cursor:
        return 0
    if not cursor.isdecimal() or len(cursor) > _CURSOR_DIGITS:
        raise UsageError(
            f"cursor {cursor[:40]!r} is not valid; pass the one from the previous reply, or none"
        )
    return int(cursor)


def within_ceiling(text: str, characters: int = MAX_REPLY_CHARACTERS) -> str:
    """Cut a text that paging cannot shorten, such as one huge row, and say how long it was."""
    if len(text) <= characters:
        return text
    note = f" [cut: {len(text):,} characters in all]"
    return text[: characters - len(note)] + note
