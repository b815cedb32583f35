"""Picking a syntax node's children, where the grammar gives them no field names."""

from tree_sitter import Node


def parts_of(node: Node | None) -> list[Node]:
    """The named children that are not comments."""
    if node is None:
        return []
    return [child for child in node.named_children if not child.is_extra or child.is_error]


def child_of(node: Node | None, *types: str) -> Node | None:
    """The first child of one of these types, which may be tokens."""
    for child in node.children if node else ():
        if child.type in types:
            return child
    return None
