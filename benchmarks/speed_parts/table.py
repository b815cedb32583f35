"""Markdown rows, printed as they are measured."""


def seconds(value: float) -> str:
    if value >= 1:
        return f"{value:.2f} s"
    return f"{value * 1000:.{0 if value >= 0.02 else 2}f} ms"


def megabytes(value: float) -> str:
    return f"{value / 1e6:,.{0 if value >= 1e7 else 1}f} MB"


class Table:
    def __init__(self) -> None:
        self.missed: list[str] = []
        self._columns: tuple[str, ...] = ()

    def row(self, columns: tuple[str, ...], *cells: str) -> None:
        """Other columns than the last row's start a new table."""
        if columns != self._columns:
            self._columns = columns
            print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
        print(f"| {' | '.join(cells)} |", flush=True)

    def verdict(self, work: str, target: str, met: bool) -> str:
        if not met:
            self.missed.append(work)
        return f"{target}: {'met' if met else '**missed**'}"

    def against_peer(
        self, work: str, ours: float, theirs: float | None, target: float | None, unit=seconds
    ) -> None:
        """`target` is how many times less than codegraph Relatix should take."""
        if theirs is None:
            self.alone(work, unit(ours))
        else:
            verdict = self.verdict(work, f"{target:g}x", theirs / ours >= target) if target else ""
            self.row(_PEER, work, unit(ours), unit(theirs), f"{theirs / ours:.2f}x", verdict)

    def alone(self, work: str, ours: str, ratio: str = "", verdict: str = "") -> None:
        self.row(_PEER, work, ours, "", ratio, verdict)


_PEER = ("Work", "Relatix", "codegraph", "Ratio", "Target")
