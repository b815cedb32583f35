"""Short phrases that the replies to agents and the terminal's views share."""

_LISTED_LINES = 6
_LISTED_CALLS = 12


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed_lines(lines: list[int]) -> str:
    return _listed([str(line) for line in lines], ",", _LISTED_LINES)


def listed_calls(calls: dict[str, list[int]]) -> str:
    """Unresolved calls, such as `send:12 close:14,20`."""
    items = [f"{name}:{listed_lines(lines)}" for name, lines in calls.items()]
    return _listed(items, " ", _LISTED_CALLS)


def shortened(text: str, characters: int) -> str:
    return text if len(text) <= characters else f"{text[:characters]}... ({len(text):,} characters)"


def _listed(items: list[str], separator: str, most: int) -> str:
    rest = f" (+{len(items) - most} more)" if len(items) > most else ""
    return separator.join(items[:most]) + rest
