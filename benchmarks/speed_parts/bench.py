"""What the groups share: the tools, the table, and copies of the corpora."""

import argparse
import random
import shutil
from pathlib import Path

from corpora import fetch

from relatix.graph import Node
from relatix.workspace import Workspace
from speed_parts.processes import run
from speed_parts.table import Table
from speed_parts.tools import Codegraph, Relatix, Tool

LARGE = "django-5.2"
SMALL = "click-8.1.8"


class Bench:
    def __init__(self, scratch: Path, options: argparse.Namespace) -> None:
        self.scratch = scratch
        self.options = options
        self.table = Table()
        home = scratch / "home"
        home.mkdir()
        self.relatix = Relatix(home)
        self.codegraph = None if options.alone else Codegraph(home, options.codegraph)
        self.tools: list[Tool] = [tool for tool in (self.relatix, self.codegraph) if tool]
        self.cold_seconds: dict[str, float] = {}

    def copy(self, name: str) -> Path:
        """The corpus as a git repository, made once in a run."""
        project = self.scratch / name
        if not project.exists():
            shutil.copytree(fetch(name), project, symlinks=True)
            git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com"]
            for step in (["init"], ["add", "-A"], ["-c", "gc.auto=0", "commit", "-m", name]):
                run([*git, *step], project, self.relatix.environment)
        return project

    def indexed(self, name: str, tools: list[Tool] | None = None) -> Path:
        project = self.copy(name)
        for tool in tools or self.tools:
            if not (project / tool.index_folder).exists():
                cost = tool.build(project)
                if tool is self.relatix:
                    self.cold_seconds[name] = cost.seconds
        return project

    def compare(self, work: str, figures: dict[Tool, float], target: float | None, **unit) -> None:
        theirs = figures[self.codegraph] if self.codegraph else None
        self.table.against_peer(work, figures[self.relatix], theirs, target, **unit)


def subjects(project: Path, count: int) -> tuple[list[Node], Node]:
    """A seeded sample of typical symbols, and the most called symbol.

    Typical is product code with 2 to 20 callers and a name of its own, which both tools take.
    """
    with Workspace.open(root=project) as workspace:
        workspace.refresh()
        index, graph = workspace.indexer.reader, workspace.graph
        symbols = [*index.ids_of_type("function"), *index.ids_of_type("method")]
        symbols = random.Random(1).sample(symbols, min(len(symbols), 40_000))
        callers = {
            symbol: sum(link[1] == "calls" for link in index.incoming(symbol)) for symbol in symbols
        }
        called = (graph.node(symbol) for symbol in symbols if 2 <= callers[symbol] <= 20)
        typical = [
            node
            for node in called
            if node.props["test"] == "false" and len(index.ids_named(node.props["name"])) == 1
        ]
        return typical[:count], graph.node(max(callers, key=callers.get))
