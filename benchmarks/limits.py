"""Drive the product just below and past each limit in docs/storage.md, under a memory cap.

python benchmarks/limits.py [GROUP ...] [--only WORDS] [--cap GB]

The groups are `files`, `worst` (hard source files just under the size limit), `calls` and `bulk`.
It prints a Markdown table, and exits with 1 if an answer is not the expected one.
"""

import argparse
import itertools
import json
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from capped import Capped, padded, tool_call
from speed_parts.table import Table, megabytes, seconds

from ingest.budgets import MAX_RULE_FILE_BYTES
from relatix import limits
from relatix.indexing.turn import indexing_turn
from relatix.store.index_store import IndexStore

GIGABYTE = 10**9
COLUMNS = ("Input", "Outcome", "Time", "Peak memory")
_NOT_STOPPED = r"(?s)^(?!Error|.*stopped).+"


class Trial(NamedTuple):
    name: str
    expected: str
    """A pattern that the answer must hold."""
    run: Callable[[Capped], str]


def either_side(
    name: str, limit: int, run: Callable[[int, Capped], str], below: str, past: str, far: int = 0
) -> Iterator[Trial]:
    """`name` has a `{}` for the size. `below` and `past` are what the answers must hold."""
    for size in filter(None, (limit, limit + 1, far)):
        yield Trial(name.format(f"{size:,}"), below if size == limit else past, partial(run, size))


def file_trials() -> Iterator[Trial]:
    def ordinary(size: int, capped: Capped) -> str:
        with (capped.project / "a.py").open("w") as file:
            file.write(filled("# A line of prose.\n", min(size, limits.MAX_FILE_BYTES)))
            file.truncate(size)
        return capped.command("index")

    def one_line(size: int, capped: Capped) -> str:
        return index({"a.js": "x;".ljust(size)}, capped)

    def long_lines(width: int, capped: Capped) -> str:
        return index({"a.js": ("x;".ljust(width - 1) + "\n") * 1000}, capped)

    def rules(size: int, capped: Capped) -> str:
        return index({".gitignore": filled("build{0}/*.o\n", size), "a.py": ""}, capped)

    read, minified = "Indexed 1 file", "Skipped.*minified"
    size = limits.MAX_FILE_BYTES
    yield from either_side("A file of {} bytes", size, ordinary, read, "Skipped.*larger", GIGABYTE)
    yield from either_side(
        "One line of {} bytes", limits.MINIFIED_MIN_BYTES - 1, one_line, read, minified
    )
    yield from either_side(
        "Lines of {} bytes", limits.MINIFIED_MEAN_LINE_BYTES, long_lines, read, minified
    )
    yield from either_side(
        "An ignore file of {} bytes", MAX_RULE_FILE_BYTES, rules, read, "Skipped.*larger"
    )


# A file's start, a piece that is repeated with a rising number, and its end.
WORST_SOURCES = {
    "functions.py": ("", "def f{0}(a):\n    return f0(a)\n", ""),
    "statements.py": ("def f(a):\n", " a = f(a)\n", ""),
    "table.py": ("x = [\n", "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,\n", "]\n"),
    "chain.py": ("x = (a\n", ".b()\n", ")\n"),
    "subclasses.py": (
        "class C0:\n    def m(self): ...\n",
        "class C{1}(C{0}):\n    def m(self): self.m()\n",
        "",
    ),
    "unclosed.ts": ("", "f(({{[<\n", ""),
    "methods.ts": ("export class C {\n", "  m{0}(a: C) {{ return a.m0(this); }}\n", "}\n"),
    "sum.js": ("const x = 1\n", "+ f(1)\n", ";\n"),
    "functions.go": ("package a\n", "func F{0}(a int) int {{ return F0(a) }}\n", ""),
    "arms.rs": ("fn f(a: u32) -> u32 { match a {\n", "{0} => f({0}),\n", "_ => 0 } }\n"),
    "macros.c": ("", "#define M{1}(a) M{0}(a)\n", ""),
    "Overloads.java": ("class Overloads {\n", "void m(T{0} a) {{ m(a); }}\n", "}\n"),
}


def worst_trials() -> Iterator[Trial]:
    def run(name: str, capped: Capped) -> str:
        start, piece, end = WORST_SOURCES[name]
        text = start + filled(piece, limits.MAX_FILE_BYTES - len(start + end)) + end
        return index({name: text, "other.py": "def f():\n    pass\n"}, capped)

    def comments(lines: int, capped: Capped) -> str:
        """Python's grammar takes time that is quadratic in a run of comments after a statement."""
        return index({"a.py": "x = 1\n" + "# c\n" * lines}, capped)

    yield Trial("15,000 comment lines in a row", "Indexed 1 file", partial(comments, 15_000))
    yield Trial("A million of them", "Skipped.*more than 20 s", partial(comments, 10**6))
    for name in WORST_SOURCES:
        expected = f"(Skipped|Partly read) +{name}.*|Indexed 2 files"
        yield Trial(f"`{name}` of 4 MiB", expected, partial(run, name))


def call_trials() -> Iterator[Trial]:
    def calling(tool: str, arguments: Callable[[int], dict[str, object]], symbols: int = 0):
        def run(size: int, capped: Capped) -> str:
            (capped.project / "a.py").write_text(callers("f", symbols))
            return capped.stdio(tool_call(tool, **arguments(size)))

        return run

    def names(count: int) -> list[str]:
        return [f"a.py::f{number}" for number in range(count)]

    def facts(count: int) -> list[list[str]]:
        return [[f"s{number}", "r", f"o{number}"] for number in range(count)]

    added, long_id, far = "Successfully added", "i" * limits.MAX_ID_BYTES, 8 * 10**6
    yield from either_side(
        "An id of {} bytes",
        limits.MAX_ID_BYTES,
        calling("add_node", lambda n: {"id": "i" * n}),
        added,
        "the limit is",
        far,
    )
    yield from either_side(
        "Props of {} bytes",
        limits.MAX_PROPS_BYTES,
        calling("add_node", lambda n: {"id": "a", "props": {"k": "v" * (n - 1)}}),
        added,
        "the limit is",
        far,
    )
    many_props = calling(
        "add_node", lambda n: {"id": long_id, "props": dict.fromkeys(range(n), "")}
    )
    yield from either_side(
        "{} props, on the longest id", limits.MAX_PROPS, many_props, added, "the limit is", 500_000
    )
    distinct_words = calling("add_memory", lambda n: {"text": filled("w{0} ", n)})
    yield from either_side(
        "A memory of {} characters",
        limits.MAX_MEMORY_CHARACTERS,
        distinct_words,
        "Stored",
        "the limit is",
        far,
    )
    links = limits.MAX_MEMORY_LINKS
    for argument, items in (("about", names), ("facts", facts)):
        run = calling("add_memory", lambda n, a=argument, i=items: {"text": "x", a: i(n)}, links)
        yield from either_side(f"{{}} in `{argument}`", links, run, "Stored", "at most", 200_000)
    for tool in ("search", "search_memory"):
        run = calling(tool, lambda n: {"query": filled("w{0} ", n - 1) + "w"}, 100)
        yield from either_side(
            f"A query of {{}} characters to `{tool}`",
            limits.MAX_QUERY_CHARACTERS,
            run,
            "^(?!Error).+",
            "query must",
            far,
        )
    most = limits.MAX_IMPACT_SYMBOLS
    run = calling("impact", lambda n: {"symbols": names(n)}, most + 1)
    yield from either_side(
        "{} symbols to `impact`", most, run, "^(?!Error).+", "^Error.*500", 400_000
    )
    run = calling(
        "build_subgraph", lambda n: {"entity_uuids": names(n), "include_paths": True}, 101
    )
    yield from either_side(
        "{} starts of `build_subgraph`",
        limits.MAX_SUBGRAPH_STARTS,
        run,
        "^(?!Error).+",
        "^Error.*100",
        400_000,
    )
    yield from request_trials()
    yield from answer_trials()
    for name, call, expected in (
        ("A write", tool_call("add_node", id="a"), added),
        ("A memory that names code", tool_call("add_memory", text="`f` is old"), "Stored"),
        ("A question", tool_call("search", query="f"), "still indexing"),
    ):
        yield Trial(f"{name} during an endless build", expected, partial(behind_indexer, call))
    yield Trial("A write behind a suspended writer", "locked for 10 s by process", behind_lock)


def request_trials() -> Iterator[Trial]:
    call, limit = tool_call("add_node", id="a"), limits.MAX_REQUEST_BYTES
    added = "Successfully added"

    def import_line(size: int, capped: Capped) -> str:
        return capped.command("import", "-", stdin=padded([b'{"kind": "node", "id": "a"}'], size))

    def dense(capped: Capped) -> str:
        return capped.stdio(tool_call("add_node", id="a", props={"k": [[]] * (limit // 4 - 100)}))

    def dashboard(size: int, capped: Capped) -> str:
        return capped.dashboard("search_memory", padded([b"{}"], size))

    # Over stdio the line feed counts.
    yield from either_side(
        "{} bytes over stdio",
        limit,
        lambda n, c: c.stdio(padded(call, n - 1)),
        added,
        "larger than the limit",
        GIGABYTE,
    )
    yield Trial("8 MiB of empty lists over stdio", "must be a string", dense)
    yield from either_side(
        "{} bytes over HTTP", limit, lambda n, c: c.http(padded(call, n)), added, "^413.*", GIGABYTE
    )
    yield from either_side(
        "{} bytes to the dashboard", limit, dashboard, "Found 0", "larger than the limit", GIGABYTE
    )
    yield from either_side(
        "An import's line of {} bytes", limit, import_line, "Imported 1", "line 1: longer"
    )
    yield Trial("1 GB piped to `import`", "is over 256 MiB", partial(import_line, GIGABYTE))
    yield Trial(
        "1 GB piped to `memory add`",
        "the limit is",
        lambda c: c.command("memory", "add", "-", stdin=padded([b"x"], GIGABYTE)),
    )

    def anchored(pairs: int, capped: Capped) -> str:
        anchor = [{"id": f"f{number}"} for number in range(pairs)]
        row = {"kind": "edge", "from": "a", "to": "f0", "label": "x", "to_anchor": anchor}
        return capped.command("import", "-", stdin=[json.dumps(row).encode()])

    yield from either_side(
        "An imported anchor of {} ids",
        limits.MAX_ANCHOR_PAIRS,
        anchored,
        "and 1 edge",
        "the limit is",
        400_000,
    )


def answer_trials() -> Iterator[Trial]:
    def store_complete_graph(capped: Capped, nodes: int = 40) -> None:
        capped.python(
            "with graph.batch() as batch:\n"
            f"    ids = [batch.add_node(str(number)).id for number in range({nodes})]\n"
            "    [batch.add_edge(source, target, 'x') for source in ids for target in ids]"
        )

    def paths(depth: int, capped: Capped) -> str:
        store_complete_graph(capped)
        return capped.stdio(tool_call("query_paths", to="1", max_depth=depth, **{"from": "0"}))

    def drawn(count: int, capped: Capped) -> str:
        store_complete_graph(capped)
        return capped.command("show", "0", "1", "--limit", str(count), "--format", "dot")

    def entity_paths(capped: Capped) -> str:
        store_complete_graph(capped)
        last_page = {"from_uuid": "0", "to_uuid": "1", "cursor": limits.MAX_ENTITY_PATHS - 5}
        return capped.stdio(tool_call("find_paths_between_entities", **last_page))

    def walk(nodes: int, capped: Capped) -> str:
        store_complete_graph(capped, nodes)
        return capped.stdio(tool_call("traverse_knowledge_graph", start_node_uuid="0", depth=10))

    def neighbors(count: int, capped: Capped, **more: object) -> str:
        index({"a.py": callers("f", count)}, capped)
        answer = capped.stdio(tool_call("query_neighbors", node="a.py::hub", label="calls", **more))
        assert len(answer) <= limits.MAX_REPLY_CHARACTERS
        return answer

    def impact(prefix: str, count: int, capped: Capped) -> str:
        index({"test_a.py": callers(prefix, count)}, capped)
        return capped.stdio(tool_call("impact", symbols=["hub"]))

    yield from either_side(
        "Paths of {} hops in a complete graph",
        limits.MAX_PATH_DEPTH,
        paths,
        "stopped early",
        "depth exceeded",
    )
    yield from either_side(
        "{} neighbors", limits.PAGE_ROWS, neighbors, "Found 100", "Showing 1-100 of 101"
    )
    yield Trial(
        "All of 20,000 neighbors asked for",
        r"Showing 1-\d+ of 20000",
        partial(neighbors, 20_000, limit=10**9),
    )
    yield from either_side("{} paths drawn", limits.MAX_DRAWN_PATHS, drawn, "digraph", "Error.*50")
    yield Trial("The last page of entity paths", "there may be more", entity_paths)
    yield Trial("A walk over 22,500 edges, from both ends", _NOT_STOPPED, partial(walk, 150))
    yield Trial("A walk over 90,000 edges", "stopped early", partial(walk, 300))
    walked = limits.MAX_IMPACT_NODES
    yield Trial(
        f"`impact` on {walked - 10:,} callers",
        _NOT_STOPPED,
        partial(impact, "f", walked - 10),
    )
    yield Trial(
        f"`impact` on {walked + 10:,} callers", "stopped", partial(impact, "f", walked + 10)
    )
    yield Trial("A command for 10 tests", "pytest.*::test_", partial(impact, "test_", 10))
    yield Trial("A command for 1,000 tests", "(?m)pytest[^:]*$", partial(impact, "test_", 1000))


def behind_indexer(call: list[bytes], capped: Capped) -> str:
    """This process holds the indexing turn, as one that builds a large index does."""
    store = IndexStore(capped.project)
    store.prepare()
    with indexing_turn(store.work_lease(), lambda *_: None):
        return capped.stdio(call, indexed=False)


def behind_lock(capped: Capped) -> str:
    program = (
        "import os, signal\nfrom relatix import Graph\n"
        "with Graph('.git/relatix/notes').batch():\n"
        f"    print(flush=True)\n    os.kill(os.getpid(), {signal.SIGSTOP})"
    )
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, cwd=capped.project, stdout=subprocess.PIPE) as holder:
        try:
            holder.stdout.readline()
            return capped.command("memory", "add", "x")
        finally:
            holder.kill()


def bulk_trials() -> Iterator[Trial]:
    def batch(props: str, count: int, capped: Capped) -> str:
        return capped.python(
            "with graph.batch() as batch:\n"
            f"    for number in range({count}):\n"
            f"        batch.add_node(f'user:{{number}}', 'user', {props})\n"
            "print('Saved')"
        )

    def importing(rows: Iterable[dict[str, object]], capped: Capped) -> str:
        with (capped.project / "notes.jsonl").open("w") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
        return capped.command("import", "notes.jsonl")

    def small_rows(count: int, capped: Capped) -> str:
        ids = (f"user:{number}" for number in range(count))
        return importing((node_row(each, {"name": each}) for each in ids), capped)

    def large_rows(size: int, capped: Capped) -> str:
        props = {"text": "x" * (limits.MAX_PROPS_BYTES - 200)}
        return importing((node_row(f"{n}", props) for n in range(-(-size // 2**20))), capped)

    full, most = "holds at most|more than 2,000,000", limits.MAX_BATCH_WRITES
    yield from either_side(
        "A batch of {} nodes", most, partial(batch, "{'name': number}"), "Saved", full
    )
    for count, expected in ((1020, "Saved"), (1030, full)):
        run = partial(batch, "{'text': 'x' * (2**20 - 4)}", count)
        yield Trial(f"A batch of {count:,} nodes of 1 MiB", expected, run)
    yield from either_side("An import of {} rows", most, small_rows, "Imported 2,000,000", full)
    yield Trial("An import of 256 MiB", "Imported 256", partial(large_rows, 2**28))
    yield Trial("An import of 257 MiB", "is over 256 MiB", partial(large_rows, 2**28 + 1))
    props = dict.fromkeys(range(limits.MAX_PROPS), "")
    wide = (node_row(f"{n}".ljust(limits.MAX_ID_BYTES), props) for n in range(100))
    yield Trial("An import of 12 MB that takes 4 GB as rows", full, partial(importing, wide))


def node_row(node_id: str, props: dict[object, str]) -> dict[str, object]:
    return {"kind": "node", "origin": "notes", "id": node_id, "type": "user", "props": props}


def filled(piece: str, size: int) -> str:
    """Exactly `size` characters: the piece with rising numbers, then line feeds."""
    pieces, left = [], size
    for number in itertools.count():
        if len(text := piece.format(number, number + 1)) > left:
            return "".join(pieces) + "\n" * left
        pieces.append(text)
        left -= len(text)
    raise AssertionError


def callers(prefix: str, count: int) -> str:
    functions = (f"def {prefix}{number}():\n    hub()\n" for number in range(count))
    return "".join(["def hub():\n    pass\n", *functions])


def index(files: dict[str, str], capped: Capped) -> str:
    for name, text in files.items():
        (capped.project / name).write_text(text)
    return capped.command("index")


GROUPS = {"files": file_trials, "worst": worst_trials, "calls": call_trials, "bulk": bulk_trials}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--only", default="", help="a pattern for the inputs to try")
    parser.add_argument("--cap", type=float, default=4, help="in GB, over all processes")
    options = parser.parse_args()
    if unknown := set(options.groups) - GROUPS.keys():
        parser.error(f"there is no group {unknown.pop()!r}")
    table = Table()
    for trial in (trial for group in options.groups or GROUPS for trial in GROUPS[group]()):
        if re.search(options.only, trial.name):
            report(table, trial, options.cap * GIGABYTE)
    sys.exit(bool(table.missed))


def report(table: Table, trial: Trial, cap: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        capped = Capped(Path(folder), cap)
        try:
            answer = trial.run(capped)
        except MemoryError as failure:
            answer = f"Error: {failure}"
    if match := re.search(trial.expected, answer):
        outcome = match[0].strip().splitlines()[0][:70]
    else:
        outcome = f"**Unexpected:** {answer[-300:]!r}"
        table.missed.append(trial.name)
    outcome = " ".join(outcome.split())
    table.row(COLUMNS, trial.name, outcome, seconds(capped.seconds), megabytes(capped.peak_bytes))


if __name__ == "__main__":
    main()
