"""A memory in lines of text, as an agent reads it."""

from relatix.memory.records import Memory

_LISTED = 8
_STATE_WORDS = {"stale": "its code has changed", "orphaned": "its code is gone"}


def memory_lines(memory: Memory, characters: int) -> list[str]:
    """The text is cut to `characters`; searching for the memory's id gives all of it."""
    text = " ".join(memory.text.split())
    if len(text) > characters:
        text = f"{text[:characters]}... [{len(text):,} characters; search_memory its id for all]"
    lines = [f"- {memory.id} ({', '.join(details(memory))}){warning(memory)}: {text}"]
    about = [s.id if s.state == "fresh" else f"{s.id} ({s.state})" for s in memory.about]
    facts = [f"{fact.subject} {fact.relation} {fact.object}" for fact in memory.facts]
    for name, items, joint in (("about", about, ", "), ("facts", facts, "; ")):
        if items:
            rest = f" and {len(items) - _LISTED} more" if len(items) > _LISTED else ""
            lines.append(f"  {name}: {joint.join(items[:_LISTED])}{rest}")
    return lines


def details(memory: Memory) -> list[str]:
    parts = [
        memory.kind,
        "global" if memory.scope == "global" else "",
        memory.created[:10],
        f"superseded by {memory.superseded_by}" if memory.superseded_by else "",
        "retired" if memory.retired else "",
    ]
    return [part for part in parts if part]


def warning(memory: Memory) -> str:
    if memory.state == "fresh":
        return ""
    written = f"; written at commit {memory.commit[:10]}" if memory.commit else ""
    return f" [{memory.state}: {_STATE_WORDS[memory.state]}{written}]"
