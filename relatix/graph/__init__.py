"""The multigraph: notes that people and agents write, joined with the index of the code."""

from relatix.graph.batch import Batch
from relatix.graph.checks import AlreadyExists, NotFound
from relatix.graph.graph import Graph
from relatix.graph.records import Direction, Edge, Neighbor, Node, Path, Paths
from relatix.graph.view import GraphView

__all__ = [
    "AlreadyExists",
    "Batch",
    "Direction",
    "Edge",
    "Graph",
    "GraphView",
    "Neighbor",
    "Node",
    "NotFound",
    "Path",
    "Paths",
]
