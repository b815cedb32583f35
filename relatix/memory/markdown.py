"""Memories as a Markdown page for people."""

import re
from collections.abc import Iterator

from relatix.memory.records import Memory
from relatix.memory.wording import details, warning

_HEADINGS = {"decision": "Decisions", "pattern": "Patterns", "fact": "Facts", "episode": "Episodes"}
_CODE_SPAN_OR_MARKUP = re.compile(
    r"(?<!`)(`[^`]+`)(?!`)|([\\`*_\[\]<>&#|~]|^[-+=]|(?<=\d)[.)](?= ))"
)


def markdown_lines(memories: list[Memory]) -> Iterator[str]:
    """By kind, and oldest first so that a committed page changes little; then the history."""
    sections: dict[str, list[Memory]] = {
        name: [] for name in (*_HEADINGS.values(), "Other", "History")
    }
    for memory in sorted(memories, key=lambda memory: (memory.created, memory.id)):
        is_history = memory.retired or memory.superseded_by
        sections["History" if is_history else _HEADINGS.get(memory.kind, "Other")].append(memory)
    yield "# Memories"
    for heading, members in sections.items():
        if members:
            yield from ("", f"## {heading}", "")
            for memory in members:
                yield from _item(memory)


def _item(memory: Memory) -> Iterator[str]:
    first, *rest = [_as_text(line.strip()) for line in memory.text.splitlines()] or [""]
    yield f"- {first}"
    yield from (f"  {line}".rstrip() for line in rest)
    if memory.about:
        states = {"fresh": "", "stale": " (stale)", "orphaned": " (orphaned)"}
        yield f"  - About: {', '.join(_as_code(s.id) + states[s.state] for s in memory.about)}"
    for fact in memory.facts:
        yield f"  - {_as_code(fact.subject)} {_as_text(fact.relation)} {_as_code(fact.object)}"
    origin = [*details(memory), memory.commit and f"commit {memory.commit[:10]}", memory.source]
    summary = ", ".join(filter(None, origin)) + warning(memory)
    yield f"  - {_as_code(memory.id)}: {_as_text(summary)}"


def _as_text(line: str) -> str:
    """Markup is escaped, except for code spans, in which it has no effect."""
    flat = " ".join(line.split())
    return _CODE_SPAN_OR_MARKUP.sub(lambda match: match[1] or f"\\{match[2]}", flat)


def _as_code(name: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", name)), default=0) + 1)
    padding = " " if "`" in name else ""
    return f"{fence}{padding}{' '.join(name.splitlines())}{padding}{fence}"
