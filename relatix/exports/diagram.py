"""What a picture says about a node or an edge, the same in Mermaid and DOT."""

from relatix.exports.escapes import printable_line
from relatix.graph import Edge, Node
from relatix.graph.layout import MEMORY_TYPE
from relatix.queries.wording import shortened

CAPTION_CHARACTERS = 200
_MEMORY_CHARACTERS = 60


def is_possible(edge: Edge) -> bool:
    return edge.props.get("possible") == "true"


def file_around(node: Node) -> str | None:
    """The file whose box holds this symbol. Files and notes stand outside any box."""
    path = node.props.get("path")
    return path if path and node.id.startswith(f"{path}::") else None


def node_caption(node: Node) -> list[str]:
    """The lines in a node's shape. The box around a symbol already names its file."""
    path = file_around(node)
    if node.type == MEMORY_TYPE and "text" in node.props:
        return [caption(shortened(node.props["text"], _MEMORY_CHARACTERS))]
    if path is None:
        return [caption(node.id)]
    lines = [node.id.removeprefix(f"{path}::")]
    if "line" in node.props:
        lines.append(f"line {node.props['line']}")
    return [caption(line) for line in lines]


def edge_caption(edge: Edge) -> str:
    text = f"{edge.label} (possible)" if is_possible(edge) else edge.label
    if lines := edge.props.get("lines"):
        text += f" at {lines}"
    return caption(text)


def caption(text: str) -> str:
    if len(text) > CAPTION_CHARACTERS:
        half = CAPTION_CHARACTERS // 2
        text = f"{text[:half]}…{text[-half:]}"
    return "↵".join(map(printable_line, text.split("\n")))
