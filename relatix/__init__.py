"""A code graph and memory for coding agents. `from relatix import Graph` is the Python API."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from relatix.errors import RelatixError
    from relatix.graph import Edge, Graph, Node
    from relatix.workspace import Workspace

__all__ = ["Edge", "Graph", "Node", "RelatixError", "Workspace"]

_HOMES = {"RelatixError": "relatix.errors", "Workspace": "relatix.workspace"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that each command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'relatix' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_HOMES.get(name, "relatix.graph")), name)
