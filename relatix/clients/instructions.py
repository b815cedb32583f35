"""The marked lines that tell an agent when to use the server."""

import re

BEGIN = "<!-- relatix:begin -->"
END = "<!-- relatix:end -->"

_BLOCK = f"""\
{BEGIN}
## Relatix

The `relatix` MCP server holds this project's code graph and memory. Ask it before you grep:

- `search` finds a symbol by name or in plain words, and `overview` maps an unfamiliar folder.
- `explain` gives a symbol's source, callers, callees and tests in one call.
- `impact` lists what a change reaches and the tests to run. Call it before you finish an edit.
- `search_memory` recalls earlier decisions, and `add_memory` records one that the code cannot show.
{END}"""


def with_instructions(text: str) -> str:
    newline = _newline(text)
    block = _BLOCK.replace("\n", newline)
    if span := _block_span(text):
        return text[: span[0]] + block + text[span[1] :]
    return text + (newline if text else "") + block + newline


def without_instructions(text: str) -> str:
    if not (span := _block_span(text)):
        return text
    newline = _newline(text)
    before, after = text[: span[0]], text[span[1] :].removeprefix(newline)
    if not after or before.endswith(newline * 2):
        before = before.removesuffix(newline)
    return before + after


def _block_span(text: str) -> tuple[int, int] | None:
    marks = list(re.finditer(rf"^(?:{BEGIN}|{END})(?=[ \t\r]*$)", text, re.MULTILINE))
    if not marks:
        return None
    if [mark[0] for mark in marks] != [BEGIN, END]:
        raise ValueError(f"it needs one {BEGIN} line and then one {END} line, or neither")
    return marks[0].start(), marks[1].end()


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
