"""An operation: typed arguments in, plain data out, and the text that an agent reads."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

import msgspec

from relatix.operations.arguments import input_schema, parse_arguments
from relatix.operations.paging import within_ceiling

if TYPE_CHECKING:
    from relatix.indexing.turn import Progress
    from relatix.workspace import Workspace

Toolset = Literal["graph", "code", "explore", "memory"]
Effect = Literal["read", "write", "destroy"]

ArgumentsT = TypeVar("ArgumentsT", bound=msgspec.Struct)
ResultT = TypeVar("ResultT")


@dataclass(frozen=True, kw_only=True)
class Operation(Generic[ArgumentsT, ResultT]):
    """One thing that Relatix can do.

    The catalog finds every instance at the top level of a module in this package. The caller
    refreshes the workspace before `run`. With no `toolset` it is not an MCP tool.
    """

    name: str
    description: str
    arguments: type[ArgumentsT]
    run: Callable[[Workspace, ArgumentsT], ResultT]
    text: Callable[[ResultT], str] = lambda _: ""
    """What an agent reads. Only tools and writes, which the dashboard previews, need it."""
    toolset: Toolset | None = None
    effect: Effect = "read"
    may_name_code: Callable[[ArgumentsT], bool] | None = None
    """For a write that would succeed on half an index, but then miss its links to code."""
    prepare: Callable[[Workspace, float | None, Progress | None], None] | None = None
    """Slow work that a front starts before `run`. Past the seconds given, if any, it raises
    `StillIndexing`, and the server answers other calls before it asks again."""

    def parse(self, given: Mapping[str, Any]) -> ArgumentsT:
        """Check arguments as a client spells them, or raise `UsageError`."""
        return parse_arguments(self.arguments, given)

    def schema(self) -> dict[str, Any]:
        return input_schema(self.arguments)

    def reply(self, result: ResultT) -> str:
        """The text of a result, never longer than the reply ceiling."""
        return within_ceiling(self.text(result))
