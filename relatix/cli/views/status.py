"""The summary after indexing, and the fuller picture of `relatix status`."""

from rich.console import Console
from rich.text import Text

from relatix.cli.console import console
from relatix.cli.views.sections import page_note
from relatix.operations.escaping import one_line
from relatix.operations.status import Indexed, IndexStatus, ProblemFile, Status
from relatix.queries.wording import counted

_PROBLEMS_IN_A_SUMMARY = 20
_LABEL_WIDTH = 13
_BAR_WIDTH = 20


def print_indexed(indexed: Indexed, seconds: float) -> None:
    out, found = console(), indexed.index
    if indexed.rebuilt:
        headline = f"Indexed {counted(found.files, 'file')}"
    elif indexed.changed_files:
        headline = f"Updated {indexed.changed_files:,} of {counted(found.files, 'file')}"
    else:
        headline = f"Up to date: {counted(found.files, 'file')}"
    nodes, edges = sum(found.nodes.values()), sum(found.edges.values())
    sizes = f": {counted(nodes, 'node')}, {counted(edges, 'edge')}"
    out.print(Text.assemble((headline, "bold green"), (f" in {seconds:.1f} s", "dim"), sizes))
    if found.languages:
        _field(out, "Languages", _tally({each.name: each.files for each in found.languages}))
    else:
        _field(out, "Note", f"{indexed.root} has no source file that is supported and not ignored")
    _unsupported(out, found)
    shown = found.problems.rows[:_PROBLEMS_IN_A_SUMMARY]
    _problems(out, shown)
    if more := found.problems.total - len(shown):
        out.print(Text(f"  and {more:,} more; `relatix status` lists them", "dim"))


def print_status(status: Status) -> None:
    out, found, notes = console(), status.index, status.notes
    if status.root and found:
        _field(out, "Root", status.root)
        _field(out, "Index", found.path, f"{found.bytes / 1e6:,.1f} MB")
    held = [counted(notes.nodes, "node"), counted(notes.edges, "edge")]
    held.append(f"{notes.memories:,} {'memory' if notes.memories == 1 else 'memories'}")
    _field(out, "Notes", notes.path or "in memory", ", ".join(held))
    if found is None:
        return
    _field(out, "Nodes", f"{sum(found.nodes.values()):,}", _tally(found.nodes))
    _field(out, "Edges", f"{sum(found.edges.values()):,}", _tally(found.edges))
    _unsupported(out, found)
    if found.languages:
        _languages(out, found)
    page = found.problems
    if page.total:
        out.print()
        out.print(Text(f"{found.skipped:,} skipped, {found.partly_read:,} partly read", "bold"))
        _problems(out, page.rows)
        if note := page_note(page):
            out.print(note)


def _languages(out: Console, found: IndexStatus) -> None:
    full, empty = "#-" if out.options.ascii_only else "█░"
    out.print()
    out.print(Text(f"{'Language':<{_LABEL_WIDTH}}{'Files':>8}{'Calls':>12}  Resolved", "bold"))
    for language in found.languages:
        line = Text(f"{language.name:<{_LABEL_WIDTH}}{language.files:>8,}{language.calls:>12,}")
        if language.resolved_share is not None:
            filled = round(language.resolved_share * _BAR_WIDTH)
            line.append(f"  {language.resolved_share:>6.1%} ")
            line.append(full * filled, "cyan").append(empty * (_BAR_WIDTH - filled), "dim")
        out.print(line)


def _unsupported(out: Console, found: IndexStatus) -> None:
    if found.unsupported:
        files = counted(sum(found.unsupported.values()), "file")
        _field(out, "Unsupported", files, _tally(found.unsupported))


def _problems(out: Console, problems: list[ProblemFile]) -> None:
    for problem in problems:
        outcome = (f"{problem.outcome().capitalize():<{_LABEL_WIDTH}}", "yellow")
        reason = (f"  {one_line(problem.reason)}", "dim")
        out.print(Text.assemble(outcome, one_line(problem.path), reason), soft_wrap=True)


def _field(out: Console, label: str, value: str, detail: str = "") -> None:
    """Values stay on one line, so that a path can be copied; details wrap under themselves."""
    line = Text.assemble((f"{label:<{_LABEL_WIDTH}}", "bold"), one_line(value))
    for part in one_line(detail).replace(", ", ",\n").splitlines():
        if line.cell_len + len(part) + 2 > out.width:
            out.print(line, soft_wrap=True)
            line = Text(" " * (_LABEL_WIDTH - 1))
        elif not line.plain.endswith(","):
            line.append(" ")
        line.append(f" {part}", "dim")
    out.print(line, soft_wrap=True)


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
