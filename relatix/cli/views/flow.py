"""Merged paths from top to bottom, or the places where the chain breaks off."""

import posixpath

from rich.text import Text

from relatix.cli.views.lanes import Cell, LaneRow, lay_out
from relatix.cli.views.rows import Sheet
from relatix.cli.views.theme import (
    FRAME,
    POSSIBLE,
    QUIET,
    label_style,
    name_text,
    place_text,
)
from relatix.operations.escaping import one_line
from relatix.queries.drawing import DrawnEdge, DrawnNode
from relatix.queries.flow import Break, BrokenChain, Flow, nodes_counted
from relatix.queries.links import heading
from relatix.queries.wording import counted, listed_calls, listed_lines

_MARGIN = "  "


def draw_flow(sheet: Sheet, flow: Flow) -> None:
    title = Text.assemble(
        name_text(flow.source), sheet.glyphs(" → ", FRAME), name_text(flow.target)
    )
    sheet.box([(title, _totals(flow))], FRAME, under=False)
    if flow.broken:
        _draw_broken(sheet, flow, flow.broken)
        return
    _draw_lanes(sheet, flow)
    remarks = []
    if any(edge.possible for edge in flow.edges):
        remarks.append(Text("No path is proven: each crosses a possible hop.", POSSIBLE))
    if flow.stopped == "limit":
        remarks.append(Text("There are more paths; see --limit.", QUIET))
    if flow.stopped == "budget":
        remarks.append(Text("The search stopped early, so there may be more paths.", QUIET))
    if remarks:
        sheet.row()
    for remark in remarks:
        sheet.row(Text(_MARGIN), remark)


def _totals(flow: Flow) -> Text:
    if not flow.paths:
        return Text("no path", "red")
    shortest, longest = len(flow.paths[0]) - 1, len(flow.paths[-1]) - 1
    hops = counted(longest, "hop") if shortest == longest else f"{shortest}-{longest} hops"
    return Text(f"{counted(len(flow.paths), 'path')}, {hops}", QUIET)


def _draw_lanes(sheet: Sheet, flow: Flow) -> None:
    nodes = {node.id: node for node in flow.nodes}
    ends = {path[index] for path in flow.paths for index in (0, -1)}
    rows = list(lay_out(list(nodes), flow.edges))
    width = max(len(row.cells) for row in rows)

    def gutter(cells: list[Cell], row: LaneRow) -> Text:
        text = Text(_MARGIN)
        for glyphs, edge in cells + [("  ", None)] * (width - len(cells)):
            style = label_style(edge.label, possible=edge.possible) if edge else FRAME
            if glyphs == "● ":
                glyphs, style = ("◆ ", "bold") if row.node in ends else (glyphs, "")
            text += sheet.glyphs(glyphs, style)
        return text

    previous = ""
    for row in rows:
        text, aside = Text(), Text()
        if row.edge:
            named = row.edge.source != previous
            text = _hop_text(row.edge, nodes[row.edge.source], named=named)
            if row.kind == "return":
                text += Text.assemble(sheet.glyphs(" ↺ ", QUIET), name_text(nodes[row.edge.target]))
        elif row.kind == "node":
            text, aside, previous = (
                name_text(nodes[row.node]),
                place_text(nodes[row.node]),
                row.node,
            )
        sheet.row(gutter(row.cells, row), text, aside, below=gutter(row.below, row))
        if row.edge and row.edge.code:
            beside = gutter(row.below, row) + Text("    ")
            sheet.row(beside, Text(one_line(row.edge.code), f"italic {QUIET}"), below=beside)


def _hop_text(edge: DrawnEdge, source: DrawnNode, *, named: bool) -> Text:
    """A hop's label and call site, and its source if that is not the node just above."""
    label = one_line(heading(edge.label, possible=edge.possible))
    text = Text.assemble("  ", (label, label_style(edge.label, possible=edge.possible)))
    if edge.lines and source.path:
        site = f"{posixpath.basename(source.path)}:{listed_lines(edge.lines)}"
        text.append(one_line(f" at {site}"), QUIET)
    if named:
        text.append(one_line(f" from {source.name}"), QUIET)
    return text


def _draw_broken(sheet: Sheet, flow: Flow, broken: BrokenChain) -> None:
    def say(*parts: str | Text) -> None:
        sheet.row(Text(_MARGIN), Text.assemble(*parts))

    source, target = name_text(flow.source), name_text(flow.target)
    gave_up = " before the search stopped early" if flow.stopped else ""
    say(f"No path within {counted(flow.max_depth, 'hop')} was found{gave_up}.")
    if broken.reverse:
        say(Text("There is one the other way: swap the two names.", "green"))
    sheet.row()
    ending = "; the chain breaks off at:" if broken.ends else "."
    say(source, f" leads to {nodes_counted(broken.reached)}{ending}")
    _draw_breaks(sheet, broken.ends)
    sheet.row()
    starting = "; nothing is known to lead to:" if broken.entries else "."
    say(target, f" is reached from {nodes_counted(broken.reaching)}{starting}")
    _draw_breaks(sheet, broken.entries)


def _draw_breaks(sheet: Sheet, breaks: list[Break]) -> None:
    for item in breaks:
        last = item is breaks[-1]
        joint = sheet.glyphs(f"{_MARGIN}{'╰' if last else '├'}─○ ", FRAME)
        below = sheet.glyphs(f"{_MARGIN}{' ' if last else '│'}   ", FRAME)
        away = f"  {counted(item.hops, 'hop')} away" if item.hops else ""
        sheet.row(
            joint, name_text(item.node) + Text(away, QUIET), place_text(item.node), below=below
        )
        if item.unresolved:
            calls = one_line(f"unresolved: {listed_calls(item.unresolved)}")
            sheet.row(below + Text("  "), Text(calls, POSSIBLE), below=below + Text("  "))
