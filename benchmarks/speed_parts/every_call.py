"""Every command, tool and dashboard call, on a small and a large graph, hubs included."""

import json
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from relatix.graph import Node
from speed_parts.bench import LARGE, SMALL, Bench, subjects
from speed_parts.processes import timed
from speed_parts.table import seconds

_RUNS = 3
_COLUMNS = ("Call", SMALL, LARGE, "Ratio", f"First on {LARGE}")

Calls = Iterator[tuple[str, Callable[[], object]]]


def measure(bench: Bench) -> None:
    projects = [bench.indexed(name, [bench.relatix]) for name in (SMALL, LARGE)]
    chosen = [subjects(project, 2) for project in projects]
    for front in (_commands, _tools, _dashboard):
        small, large = (
            {
                name: [timed(call) for _ in range(_RUNS + 1)]
                for name, call in front(bench, project, *typical, hub)
            }
            for project, (typical, hub) in zip(projects, chosen, strict=True)
        )
        for name in small:
            little, much = (statistics.median(times[name][1:]) for times in (small, large))
            cells = seconds(little), seconds(much), f"{much / little:.1f}x", seconds(large[name][0])
            bench.table.row(_COLUMNS, name, *cells)


def measure_api(bench: Bench) -> None:
    print("\n```", flush=True)
    subprocess.run([sys.executable, Path(__file__).parents[1] / "graph_api.py"], check=True)
    print("```")


def _commands(bench: Bench, project: Path, one: Node, other: Node, hub: Node) -> Calls:
    commands = {
        "--help": ["--help"],
        "index": ["index"],
        "status": ["status"],
        "show A": ["show", one.id],
        "show HUB": ["show", hub.id],
        "show A B": ["show", one.id, other.id],
        "search": ["search", "parse the command line"],
        "explain": ["explain", one.id],
        "explain HUB": ["explain", hub.id],
        "impact": ["impact", one.id],
        "impact HUB": ["impact", hub.id],
        "impact, of the diff": ["impact"],
        "overview": ["overview"],
        "find": ["find", "--type", "class"],
        "memory add": ["memory", "add", "Kept as it is for old callers."],
        "memory search": ["memory", "search", "old callers"],
        "memory review": ["memory", "review"],
        "doctor": ["doctor"],
        "export": ["export", "--format", "jsonl"],
    }
    for name, arguments in commands.items():
        yield f"`relatix {name}`", partial(bench.relatix.run, project, *arguments)


def _tools(bench: Bench, project: Path, one: Node, other: Node, hub: Node) -> Calls:
    calls = {
        "query_neighbors": {"node": one.id},
        "query_neighbors HUB": {"node": hub.id},
        "query_paths": {"from": one.id, "to": other.id},
        "query_paths HUB": {"from": one.id, "to": hub.id},
        "query_find": {"type": "class"},
        "query_find, by name": {"props": {"name": one.props["name"]}},
        "search": {"query": "parse the command line"},
        "explain": {"symbol": one.id},
        "explain HUB": {"symbol": hub.id},
        "impact": {"symbols": [one.id]},
        "impact HUB": {"symbols": [hub.id]},
        "impact, of the diff": {},
        "overview": {},
        "find_paths_between_entities": {"from_uuid": one.id, "to_uuid": hub.id},
        "build_subgraph": {"entity_uuids": [one.id, other.id]},
        "build_subgraph HUB": {"entity_uuids": [hub.id]},
        "traverse_knowledge_graph": {"start_node_uuid": one.id},
        "traverse_knowledge_graph HUB": {"start_node_uuid": hub.id},
        "add_memory": {"text": "Called on every request.", "about": [one.id]},
        "search_memory": {"query": "every request"},
        "review_memory": {},
    }
    with bench.relatix.serving(project) as server:

        def write_and_take_back() -> None:
            edge = {"from": "queue", "to": hub.id, "label": "feeds"}
            server.call("add_node", id="queue")
            server.call("add_edge", **edge)
            server.call("delete_edge", **edge)
            server.call("delete_node", id="queue")

        server.call("query_neighbors", node=other.id)
        for name, arguments in calls.items():
            tool = name.split()[0].rstrip(",")
            yield f"MCP `{name}`", partial(server.call, tool, **arguments)
        yield "MCP, the four writes, on a hub", write_and_take_back


def _dashboard(bench: Bench, project: Path, one: Node, other: Node, hub: Node) -> Calls:
    calls = {
        "status": {},
        "overview": {},
        "search": {"query": one.props["name"][:4]},
        "neighborhood": {"symbol": one.id},
        "neighborhood HUB": {"symbol": hub.id},
        "flow": {"from": one.id, "to": other.id},
        "search_memory": {},
    }
    with _dashboard_of(bench, project) as fetch:
        yield "Dashboard, the page", partial(fetch, "/")
        for name, arguments in calls.items():
            body = json.dumps({"arguments": arguments})
            yield f"Dashboard `{name}`", partial(fetch, f"/api/call/{name.split()[0]}", body)


@contextmanager
def _dashboard_of(bench: Bench, project: Path) -> Iterator[Callable[..., None]]:
    relatix = bench.relatix
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    command = [relatix.program, "ui"]
    with subprocess.Popen(command, cwd=project, env=relatix.environment, **streams) as process:
        try:
            url = urlsplit(process.stdout.readline().strip())
            headers = {
                "Authorization": f"Bearer {parse_qs(url.query)['token'][0]}",
                "Content-Type": "application/json",
            }
            with closing(HTTPConnection(url.netloc)) as connection:

                def fetch(path: str, body: str | None = None) -> None:
                    connection.request("POST" if body else "GET", path, body, headers)
                    reply = connection.getresponse()
                    content = reply.read()
                    if reply.status != 200:
                        raise SystemExit(f"{path} {body} failed: {content[:500]!r}")

                yield fetch
        finally:
            process.terminate()
