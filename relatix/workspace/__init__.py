"""A project's root, its stores and its indexer, opened together."""

from relatix.workspace.workspace import Workspace

__all__ = ["Workspace"]
