"""The views of `relatix memory`, and of the memories that other views recall."""

from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.text import Text

from relatix.cli.console import console
from relatix.cli.views.sections import page_note
from relatix.cli.views.theme import QUIET
from relatix.memory.records import Memory
from relatix.memory.wording import details, warning
from relatix.memory.writing import Added
from relatix.operations.escaping import one_line, visible
from relatix.operations.memory import (
    FoundMemories,
    Review,
    added_heading,
    finding_heading,
    review_heading,
)

_STATE_STYLES = {"fresh": "cyan", "stale": "yellow", "orphaned": "red"}


def memory_card(memory: Memory) -> RenderableType:
    heading = Text.assemble(
        (one_line(memory.id), "bold"), (one_line(f"  {', '.join(details(memory))}"), QUIET)
    )
    return Group(heading, Indented(Group(*_body(memory))))


def print_added(added: Added) -> None:
    output = console()
    output.print(Text(added_heading(added), "green"), memory_card(added.memory))
    if added.superseded:
        output.print(one_line(f"It supersedes {', '.join(added.superseded)}."))
    if added.twin:
        advice = "\nIt is a near duplicate of this one. To replace it, repeat with --supersedes."
        output.print(Text(advice, "yellow"), memory_card(added.twin))


def print_found(found: FoundMemories) -> None:
    output, page = console(), found.memories
    for memory in page.rows:
        output.print(memory_card(memory), "")
    summary = f"{page.total:,} {'memory' if page.total == 1 else 'memories'}"
    output.print(Text(summary if page.total else "No memory found.", QUIET))
    if note := page_note(page):
        output.print(note)


def print_review(review: Review) -> None:
    output, findings = console(), review.findings.rows
    output.print(Text(one_line(review_heading(review)), "bold"))
    if review.memory:
        output.print(memory_card(review.memory))
    for finding in findings:
        style = _STATE_STYLES.get(finding.problem, "yellow")
        output.print(Text(f"\n{one_line(finding_heading(finding))}", f"bold {style}"))
        for memory in filter(None, (finding.memory, finding.other)):
            output.print(Indented(memory_card(memory)))
    if note := page_note(review.findings):
        output.print("", note, sep="\n")
    if any(finding.memory for finding in findings):
        advice = "\nSettle one with --confirm ID, --retire ID, or --reanchor ID --about NAME."
        output.print(Text(advice, QUIET))


class Indented:
    """Behind a label or two spaces. Rich's `Padding` would also pad each line's end."""

    def __init__(self, inner: RenderableType, label: str = "  ") -> None:
        self._inner = inner
        self._label = label

    def __rich_console__(self, output: Console, options: ConsoleOptions) -> RenderResult:
        narrower = options.update_width(max(1, options.max_width - len(self._label)))
        label = Segment(self._label, output.get_style(QUIET))
        for line in output.render_lines(self._inner, narrower, pad=False):
            yield from (label, *line, Segment.line())
            label = Segment(" " * len(self._label))


def _body(memory: Memory) -> Iterator[RenderableType]:
    yield Text(visible(memory.text))
    for subject in memory.about:
        state = "" if subject.state == "fresh" else f" ({subject.state})"
        yield Indented(Text(one_line(subject.id) + state, _STATE_STYLES[subject.state]), "about ")
    for fact in memory.facts:
        yield Indented(Text(one_line(f"{fact.subject} {fact.relation} {fact.object}")), "fact  ")
    if memory.state != "fresh":
        yield Text(one_line(warning(memory).strip(" []")), _STATE_STYLES[memory.state])
