"""`relatix doctor`: check every store, and repair what is damaged."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from relatix.cli.options import DbOption, JsonOption, RootOption, fresh_workspace, print_json
from relatix.errors import RelatixError

if TYPE_CHECKING:
    from relatix.graph.upkeep import Checkup


def command(
    check: Annotated[bool, typer.Option("--check", help="Report, but repair no notes.")] = False,
    as_json: JsonOption = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Read the notes and the index in full. Repair damaged notes, after taking a copy.

    \b
    Examples:
      relatix doctor
      relatix doctor --check --db ~/graphs/shop
    """
    from relatix.graph.upkeep import check_notes, repair_notes

    checkups = {}
    for name, folder in _notes_folders(root, db).items():
        found = check_notes(folder)
        needs_repair = found.state == "damaged" and not check
        checkups[name] = repair_notes(folder, found.problem) if needs_repair else found
    is_damaged = any(checkup.state == "damaged" for checkup in checkups.values())
    if not db and not is_damaged and (index := _check_index(root)):
        checkups["index"] = index
    if as_json:
        print_json(checkups)
    else:
        for name, checkup in checkups.items():
            _print_checkup(name, checkup)
    if is_damaged:
        raise RelatixError("notes are damaged; run `relatix doctor` to copy and repair them")


def _notes_folders(root: Path | None, db: Path | None) -> dict[str, Path]:
    from relatix.workspace import Workspace, places
    from relatix.workspace.standalone import require_standalone, standalone_folder

    if db is None:
        project = Workspace.notes_folder_of(places.find_root(root))
        return {"notes": project, "global": places.global_folder()}
    require_standalone(db)
    if not (folder := standalone_folder(db)).is_dir():
        raise RelatixError(f"{db} is a file with no graph imported from it; check the path")
    return {"notes": folder}


def _check_index(root: Path | None) -> Checkup | None:
    """Reading a damaged part of the index makes it rebuild itself."""
    from relatix.graph.upkeep import Checkup

    with fresh_workspace(root, None) as workspace:
        if workspace.indexer is None:
            return None
        reader = workspace.indexer.reader
        build = reader.folder
        for _ in reader.scan(b""):
            pass
        stats = reader.stats()
        return Checkup(
            str(workspace.index_folder),
            "sound" if reader.folder == build else "repaired",
            sum(stats.nodes.values()),
            sum(stats.edges.values()),
        )


def _print_checkup(name: str, checkup: Checkup) -> None:
    from rich.text import Text

    from relatix.cli.console import console
    from relatix.operations.escaping import one_line
    from relatix.queries.wording import counted

    def amount(nodes: int, edges: int) -> str:
        return f"{counted(nodes, 'node')} and {counted(edges, 'edge')}"

    details = [checkup.folder]
    if checkup.problem:
        details.append(f"Found: {checkup.problem}.")
    if checkup.copy:
        details.append(f"The files as they were: {checkup.copy}")
    if checkup.lost_nodes or checkup.lost_edges:
        details.append(f"Lost: {amount(checkup.lost_nodes, checkup.lost_edges)}.")
    if checkup.lost_last_writes:
        details.append(f"Lost: the last {counted(checkup.lost_last_writes, 'write')}.")
    if checkup.lost_nodes or checkup.lost_edges or checkup.lost_last_writes:
        details.append("`relatix import` restores what an earlier export holds.")
    colour = {"sound": "green", "repaired": "yellow", "damaged": "red"}[checkup.state]
    held = "" if checkup.state == "damaged" else f", {amount(checkup.nodes, checkup.edges)}"
    output = console(soft_wrap=True)
    output.print(Text.assemble((f"{name.capitalize():8}", "bold"), (checkup.state, colour), held))
    for detail in details:
        output.print(Text(" " * 8 + one_line(detail), "dim" if detail is details[0] else ""))
