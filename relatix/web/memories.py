"""Two read-only questions about memories, which agents ask as parts of larger tools."""

from msgspec import Struct

from relatix.memory.recall import recall
from relatix.operations.memory import REVIEW_MEMORY, ReviewRequest
from relatix.operations.operation import Operation
from relatix.operations.paging import Cursor


class RecallQuery(Struct):
    id: str


class FindingsQuery(Struct):
    cursor: Cursor = None


RECALL = Operation(
    name="recall",
    description="The memories about one node.",
    arguments=RecallQuery,
    run=lambda workspace, query: recall(workspace, [query.id]),
)
FINDINGS = Operation(
    name="findings",
    description="What review_memory lists when it is given no action.",
    arguments=FindingsQuery,
    run=lambda workspace, query: REVIEW_MEMORY.run(workspace, ReviewRequest(cursor=query.cursor)),
)
