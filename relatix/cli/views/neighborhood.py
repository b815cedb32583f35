"""A neighborhood: what leads to the node above its box, and what it leads to below."""

from rich.text import Text

from relatix.cli.views.rows import Sheet
from relatix.cli.views.theme import (
    FRAME,
    QUIET,
    label_style,
    location,
    name_text,
    place_text,
)
from relatix.operations.escaping import one_line
from relatix.queries.drawing import DrawnNode
from relatix.queries.links import Side, heading
from relatix.queries.neighborhood import Branch, Group, Neighborhood, Rest
from relatix.queries.wording import counted, shortened

_MARGIN = "  "
_SHOWN_CHARACTERS = 300
_FEW_FILES = 8


def draw_neighborhood(sheet: Sheet, shown: Neighborhood) -> None:
    above = [group for group in shown.groups if group.side == "in"]
    under = [group for group in shown.groups if group.side == "out"]
    trunk = sheet.glyphs(f"{_MARGIN}│ ", FRAME)
    for number, group in enumerate(above):
        if number:
            sheet.row(trunk)
        _Tree(sheet, group).draw(first=number == 0, last=False)
    if above:
        sheet.row(sheet.glyphs(f"{_MARGIN}▼", FRAME))
    rows = card(shown.node, shown.end_line, shown.signature, shown.doc, shown.notes)
    sheet.box(rows, FRAME, under=bool(under))
    for number, group in enumerate(under):
        if number:
            sheet.row(trunk)
        _Tree(sheet, group).draw(first=False, last=group is under[-1])
    if not shown.groups:
        sheet.row(Text(_MARGIN), Text("No edges to draw.", QUIET))


def card(
    node: DrawnNode, end_line: int | None, signature: str, doc: str, notes: dict[str, str]
) -> list[tuple[Text, Text]]:
    """The rows of the box that says what a node is."""
    title = name_text(node)
    title.stylize("bold")
    where = Text(one_line(node.type), QUIET)
    if node.path and node.path != node.name:
        title.append(f"  {one_line(node.type)}", QUIET)
        lines = f"{node.line}-{end_line}" if end_line and end_line != node.line else node.line
        where = location(node.path, lines)
    rows = [(title, where)]
    if signature:
        rows.append((Text(_brief(signature), "green"), Text()))
    if doc:
        rows.append((Text(_brief(doc.strip().partition("\n\n")[0]), "italic"), Text()))
    if node.type == "service" and node.path:
        rows.append((Text(one_line(f"relatix overview {node.path} maps its code"), QUIET), Text()))
    for name, value in notes.items():
        rows.append((Text.assemble((f"{_brief(name)}: ", QUIET), _brief(value)), Text()))
    return rows


def _brief(text: str) -> str:
    return one_line(shortened(" ".join(text.split()), _SHOWN_CHARACTERS))


class _Tree:
    """One group. Above the box it hangs upside down, so that every line runs towards the box."""

    def __init__(self, sheet: Sheet, group: Group) -> None:
        self._sheet = sheet
        self._group = group
        self._side: Side = group.side
        # Further down, a label goes without saying if it is the only one that can follow.
        self._unsaid = {group.label} - {"references"}
        self._style = label_style(group.label, possible=group.possible)

    def draw(self, *, first: bool, last: bool) -> None:
        group, margin = self._group, Text(_MARGIN)
        title = Text.assemble(
            (one_line(group.heading), f"bold {self._style}"), (f" {group.total:,}", self._style)
        )
        if not group.branches:
            title.append("  unproven; list them with --possible", QUIET)
            joint = self._sheet.glyphs("╭┄ " if first else "├┄ ", FRAME)
            self._sheet.row(margin + joint, title, below=margin + self._line("│"))
            return
        lead = margin + self._sheet.glyphs("  " if first else "│ ", FRAME)
        self._sheet.row(lead, title, below=lead)
        rest = _summary(group.rest) if group.rest else None
        self._level(margin, group.branches, rest, open_end=not (first or last), top=True)

    def _level(
        self, indent: Text, branches: list[Branch], rest: Text | None, *, open_end: bool, top: bool
    ) -> None:
        upward = self._side == "in"
        items: list[Branch | Text] = [*branches, rest] if rest else [*branches]
        for number, item in enumerate(items):
            outermost = not open_end and number == (0 if upward else len(items) - 1)
            corner = "├" if not outermost else "╭" if upward else "╰"
            beside = indent + self._line(" " if outermost else "│")
            below = indent + self._line("│") if upward else beside
            if isinstance(item, Text):
                joint = self._sheet.glyphs(f"{corner}┄┄ ", FRAME)
                self._sheet.row(indent + joint, item, below=below)
                continue
            more = Text(f"{item.more:,} more", QUIET) if item.more else None
            if upward:
                self._level(beside, item.branches, more, open_end=False, top=False)
            elif item.branches or more:
                below = beside + self._sheet.glyphs("│", FRAME)
            self._branch(indent + self._sheet.glyphs(corner, FRAME), item, below, top=top)
            if not upward:
                self._level(beside, item.branches, more, open_end=False, top=False)

    def _branch(self, prefix: Text, branch: Branch, below: Text, *, top: bool) -> None:
        edge, upward = branch.edge, self._side == "in"
        style = label_style(edge.label, possible=edge.possible)
        shaft = "┄" if edge.possible else "─"
        arrow = self._sheet.glyphs(shaft, FRAME) + self._sheet.glyphs(
            "○ " if edge.possible and upward else "● " if upward else "▸ ", style
        )
        text = name_text(branch.node)
        if not top and edge.label != "calls" and edge.label not in self._unsaid:
            text.append(f"  {one_line(heading(edge.label))}", style)
        if branch.repeated:
            text += self._sheet.glyphs(" ↺", QUIET)
        site = edge.lines[0] if upward and edge.lines else None
        self._sheet.row(prefix + arrow, text, place_text(branch.node, site), below=below)

    def _line(self, glyph: str) -> Text:
        return self._sheet.glyphs(f"{glyph} ", FRAME)


def _summary(rest: Rest) -> Text:
    text = f"{rest.count:,} more"
    if rest.files > 1:
        text += f" in {counted(rest.files, 'file')}"
    if rest.tests:
        text += ", all tests" if rest.tests == rest.count else f", {rest.tests:,} of them tests"
    if len(rest.folders) > 1 and rest.files > _FEW_FILES:
        most = ", ".join(f"{folder}/ {count:,}" for folder, count in rest.folders.items())
        text += f" ({most})"
    return Text(one_line(f"{text}; see --limit"), QUIET)
