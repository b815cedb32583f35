"""The parts of a walk that these languages do alike."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import ClassVar

from tree_sitter import Language as Grammar
from tree_sitter import Node

from ingest import facts as f
from ingest.facts import UNKNOWN, Declaration
from ingest.languages.scripting import loading
from ingest.locals import Outcome
from ingest.walker import Walker, summary

_MAX_COMMENT_LINES = 200


class ScriptWalker(Walker):
    comment_mark = b"#"
    exits: ClassVar[frozenset[str]] = frozenset()
    """Statements after which the rest of a block does not run."""
    blocks: ClassVar[frozenset[str]] = frozenset()
    """Nodes that end as their last child does."""

    def __init__(self, path: str, source: bytes, grammar: Grammar) -> None:
        super().__init__(path, source, grammar)
        self.shares.add(loading.file_share(path))
        self.returned: list[int] = []
        self.in_function = False
        self._fresh: dict[str, int] = {}

    def comment_above(self, node: Node) -> list[str]:
        """The unbroken run of comment lines just above a node that starts its line."""
        source, mark = self.source, self.comment_mark
        end = node.start_byte - node.start_point[1]
        lines: list[str] = []
        if node.start_point[1] > 200 or source[end : node.start_byte].strip():
            return lines
        while end > 0 and len(lines) < _MAX_COMMENT_LINES:
            start = source.rfind(b"\n", 0, end - 1) + 1
            line = source[start:end].strip()
            if not line.startswith(mark) or line.startswith(b"#!"):
                break
            lines.append(line.lstrip(mark).decode(errors="replace").strip())
            end = start
        return lines[::-1]

    def fresh_space(self) -> str:
        count = self._fresh[self.owner] = self._fresh.get(self.owner, 0) + 1
        return f"<{self.owner} {count}>"

    def load(self, specifier: str, line: int) -> int:
        """Record that this file runs another."""
        module = self.add((f.IMPORT, specifier))
        self.declare(Declaration("", loading.LOADS, f.VARIABLE, value=module))
        return self.use(f.IMPORTS, module, line)

    @contextmanager
    def function_body(self, symbol: str) -> Iterator[list[int]]:
        """Gives the list that gathers what the body returns."""
        outer = self.owner, self.returned, self.in_function
        mark = self.locals.mark()
        self.owner, self.returned, self.in_function = symbol or self.owner, [], True
        yield self.returned
        self.locals.undo(mark)
        self.owner, self.returned, self.in_function = outer

    def narrow(self, condition: Node | None, holds: bool) -> None:
        """Note what follows from a condition that was already visited."""

    def choose(
        self, condition: Node | None, then: Node | None, otherwise: Node | Callable[[], int] | None
    ) -> int:
        """A two-way branch; its value is that of either side."""
        self.visit(condition)
        outcomes: list[Outcome] = []
        values = []
        for holds, branch in ((True, then), (False, otherwise)):
            mark = self.locals.mark()
            self.narrow(condition, holds)
            values.append(branch() if callable(branch) else self.visit(branch))
            outcome = self.locals.undo(mark)
            if callable(branch) or not self.leaves(branch):
                outcomes.append(outcome)
        self.locals.join(outcomes)
        return self.union(values)

    def if_chain(self, clauses: list[Node], body_field: str, position: int = 0) -> int:
        """An `if`, then its `elseif` clauses and its `else`."""
        clause = clauses[position]
        otherwise: Node | Callable[[], int] | None = None
        if position + 1 < len(clauses):
            following = clauses[position + 1]
            if following.child_by_field_name("condition") is None:
                otherwise = following.child_by_field_name("body")
            else:
                otherwise = partial(self.if_chain, clauses, body_field, position + 1)
        condition = clause.child_by_field_name("condition")
        self.choose(condition, clause.child_by_field_name(body_field), otherwise)
        return UNKNOWN

    def choose_among(self, branches: list[Node]) -> int:
        """Branches of which one runs, or none."""
        outcomes: list[Outcome] = [{}]
        values = []
        for branch in branches:
            mark = self.locals.mark()
            values.append(self.visit(branch))
            outcomes.append(self.locals.undo(mark))
        self.locals.join(outcomes)
        return self.union(values)

    def leaves(self, node: Node | None) -> bool:
        while node is not None and node.type in self.blocks:
            node = next((c for c in reversed(node.named_children) if not c.is_extra), None)
        return node is not None and node.type in self.exits

    def interpolated(self, node: Node) -> int:
        """A string literal, whose other parts are expressions."""
        content, values = "", []
        for part in node.named_children:
            if part.type in ("string_content", "escape_sequence"):
                content += self.text(part)
            else:
                content += "{}"
                values.append(self.visit(part))
        return self.string(content, *values)

    def last_value(self, node: Node) -> int:
        values = self.visit_each(node)
        return values[-1] if values else UNKNOWN


def prose(lines: list[str]) -> str:
    """A comment up to its first tag, without directives to linters."""
    kept = []
    for line in lines:
        if line.startswith("@"):
            break
        if not line.startswith(("shellcheck ", "rubocop:", "luacheck:", "frozen_string_literal")):
            kept.append(line)
    return summary(" ".join(kept))
