"""Colours and wording that all views share. Only the terminal's own 16 colours are used."""

from rich.text import Text

from relatix.operations.escaping import one_line
from relatix.queries.drawing import DrawnNode

FRAME = "bright_black"
QUIET = "dim"
POSSIBLE = "yellow"

_LABEL_STYLES = {
    "calls": "cyan",
    "references": "blue",
    "inherits": "magenta",
    "overrides": "magenta",
    "imports": "green",
    "contains": "green",
    "handled_by": "green",
    "requests": "green",
}
_TYPE_STYLES = {"class": "magenta", "route": "green", "variable": "blue", "service": "green"}


def label_style(label: str, *, possible: bool = False) -> str:
    return POSSIBLE if possible else _LABEL_STYLES.get(label, "red")


def name_text(node: DrawnNode) -> Text:
    """A node's name with its last part in bold, as the eye looks for that."""
    name = one_line(node.name)
    separator = {"file": "/", "import": ":", "route": " "}.get(node.type, "." if node.path else ":")
    start = name.rfind(separator) + 1
    colour = _TYPE_STYLES.get(node.type, "")
    return Text.assemble((name[:start], colour), (name[start:], f"bold {colour}"))


def location(path: str, line: int | str | None = None) -> Text:
    """`path:line`, which terminals and editors open on a click."""
    return Text(one_line(f"{path}:{line}" if line else path), QUIET)


def place_text(node: DrawnNode, line: int | str | None = None) -> Text:
    """Where a node is. A file's name says that already, and a note has only its type to show."""
    if not node.path:
        return Text("" if node.type == "import" else one_line(node.type), QUIET)
    return location(node.path, line or node.line) if line or node.name != node.path else Text()
