"""Finds the operations: every `Operation` at the top level of a module in this package."""

import functools
import importlib
import pkgutil
from collections.abc import Collection
from typing import Any, get_args

import relatix.operations
from relatix.errors import UsageError
from relatix.operations.operation import Operation, Toolset

TOOLSETS: tuple[str, ...] = get_args(Toolset)


@functools.cache
def operations() -> dict[str, Operation[Any, Any]]:
    """All operations by name. This imports them all, so a CLI command imports its own instead."""
    found = {}
    for entry in pkgutil.iter_modules(relatix.operations.__path__, "relatix.operations."):
        for value in vars(importlib.import_module(entry.name)).values():
            if isinstance(value, Operation):
                found[value.name] = value
    return found


def tools(
    toolsets: Collection[str] = TOOLSETS, *, read_only: bool = False
) -> list[Operation[Any, Any]]:
    """The operations that a server offers as MCP tools, set by set."""
    for toolset in toolsets:
        if toolset not in TOOLSETS:
            raise UsageError(f"unknown toolset {toolset!r}; choose from {', '.join(TOOLSETS)}")
    return [
        operation
        for toolset in TOOLSETS
        if toolset in toolsets
        for _, operation in sorted(operations().items())
        if operation.toolset == toolset and (operation.effect == "read" or not read_only)
    ]
