"""A progress bar for indexing, on standard error and only on a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

# Most updates are over before a bar could be read.
_QUIET_SECONDS = 0.3


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a `progress` function for `Workspace.refresh`."""
    due = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")
    bar: Progress | None = None
    shown_stage = ""

    def show(stage: str, done: int, total: int) -> None:
        nonlocal bar, shown_stage
        if time.monotonic() < due:
            return
        bar = bar or stack.enter_context(_new_bar())
        if stage != shown_stage:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(stage.capitalize(), total=total or None, files="")
            shown_stage = stage
        files = f"{done:,} of {total:,} files" if total else ""
        bar.update(bar.task_ids[0], completed=done, files=files)

    with ExitStack() as stack:
        yield show


def _new_bar() -> "Progress":
    from rich.progress import BarColumn, Progress, TextColumn

    from relatix.cli.console import console

    return Progress(
        TextColumn("{task.description:<9}", style="bold", markup=False),
        BarColumn(complete_style="cyan", finished_style="cyan", pulse_style="cyan"),
        TextColumn("{task.fields[files]}", style="dim", markup=False),
        console=console(stderr=True),
        transient=True,
        refresh_per_second=8,
    )
