"""Finds the node that a user means by an id, a suffix, an import path, `path:line` or a route.

A name is never answered for another symbol: several matches are listed, and so are near misses.
"""

import posixpath
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from relatix.errors import RelatixError, UsageError
from relatix.graph import GraphView, Node
from relatix.limits import MAX_ID_BYTES
from relatix.queries.links import file_of
from relatix.queries.project_files import read_inside
from relatix.queries.route_names import routes_matching
from relatix.queries.spans import spans_in

_LISTED_CANDIDATES = 20
_NEAR_NAMES = 5
_NEAR_SCORE = 75
_COMPARED_NAMES = 50_000
_COMPARED_NOTES = 2_000

_PATH_AND_LINE = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[:-]L?\d+)?")
# `Cart#total` has two parts, but `total#2` and `#private` have one.
_SEPARATORS = re.compile(r"::?|->|[./]|(?<=\w)#(?!\d)")
_RECEIVER = re.compile(r"\(\*?(\w+)\)(?=\.)")
_ARGUMENTS = re.compile(r"(?<=[\w?!])\([^()/]*\)$")
_ORDINAL = re.compile(r"#\d+$")
# Files that are imported by their folder's name.
_FOLDER_MODULES = ("__init__", "index", "mod", "lib", "init")
# Languages in which an import path ends in a class, and never names a file.
_IMPORTING_CLASSES = ("java", "kotlin", "scala", "csharp", "php")


class AmbiguousName(RelatixError):
    def __init__(self, text: str, candidates: list[Node]) -> None:
        self.candidates = candidates
        lines = [f"'{text}' is ambiguous; use one of these {len(candidates)} ids:"]
        lines += [f"- {_described(node)}" for node in candidates[:_LISTED_CANDIDATES]]
        if (rest := len(candidates) - _LISTED_CANDIDATES) > 0:
            lines.append(f"and {rest} more; add the class or the file to narrow them.")
        super().__init__("\n".join(lines))


class UnknownName(RelatixError):
    def __init__(self, text: str, near: list[str]) -> None:
        self.near = near
        remedy = "Did you mean:" if near else "Check the spelling, or search for it."
        lines = [f"node not found: nothing is named '{text}'. {remedy}"]
        super().__init__("\n".join(lines + [f"- {node_id}" for node_id in near]))


def resolve_name(graph: GraphView, text: str, root: Path | None = None) -> Node:
    """The one node that `text` names. With `root`, absolute paths below it are understood."""
    if not text:
        raise UsageError("the name is empty; give a symbol, a file or path:line")
    if len(text) > MAX_ID_BYTES:
        raise UsageError(f"the name has {len(text):,} characters; an id has at most {MAX_ID_BYTES}")
    matches = match_name(graph, text, root)
    if not matches:
        name = _tidied(text, root)
        if graph.index and next(graph.index.ids_with_prefix(f"{name.rstrip('/')}/"), None):
            raise RelatixError(f"node not found: '{text}' is a folder. Ask for its overview.")
        raise UnknownName(text, _near_ids(graph, name))
    if len(matches) > 1:
        raise AmbiguousName(text, matches)
    return matches[0]


def match_name(graph: GraphView, text: str, root: Path | None = None) -> list[Node]:
    """Every node that `text` can name, product code before tests."""
    name = _tidied(text, root)
    if exact := next(filter(None, map(graph.node, dict.fromkeys([text, name]))), None):
        return [exact]
    ids = (
        _at_line(graph, name, root)
        or _files_ending(graph, name)
        or _symbols_in_file(graph, name)
        or _by_dotted_name(graph, _ARGUMENTS.sub("", name) if graph.index else name)
        or graph.named(name)
        # Last, since a catch-all route serves any absolute path.
        or routes_matching(graph, text.strip())
    )
    nodes = [node for node in map(graph.node, set(ids)) if node]
    return sorted(nodes, key=lambda node: (node.props.get("test") == "true", node.id))


def _tidied(text: str, root: Path | None) -> str:
    """Without what comes along when a name is pasted from prose, a traceback or a shell."""
    name = text.strip().strip("`").removesuffix("()").replace("\\", "/")
    if root:
        name = name.removeprefix(f"{root.as_posix()}/")
    return name.removeprefix("./")


def _files_ending(graph: GraphView, path: str) -> list[str]:
    named = graph.named(posixpath.basename(path))
    return [file for file in named if f"/{file}".endswith(f"/{path}")]


def _at_line(graph: GraphView, name: str, root: Path | None) -> list[str]:
    match = _PATH_AND_LINE.fullmatch(name)
    if not match:
        return []
    path, line = match[1], int(match[2])
    files = [path] if path in graph else _files_ending(graph, path)
    long_enough = [file for file in files if _has_line(root, file, line)]
    if files and not long_enough:
        raise RelatixError(f"node not found: {path} has no line {line}. Give another, or a name.")
    return [node_id for file in long_enough for node_id in _innermost(graph, file, line)]


def _has_line(root: Path | None, file: str, line: int) -> bool:
    """True unless the file shows otherwise."""
    data = read_inside(root, file) if root else None
    return not data or line <= len(data.splitlines())


def _innermost(graph: GraphView, file: str, line: int) -> list[str]:
    """The smallest definitions that span the line; the file if there is none."""
    around = (span for span in spans_in(graph.nodes_in(file)) if span.start <= line <= span.end)
    spans = {span.id: span.end - span.start for span in around}
    smallest = [node_id for node_id, span in spans.items() if span == min(spans.values())]
    inner = [one for one in smallest if not any(other.startswith(f"{one}.") for other in smallest)]
    return inner or [file]


def _symbols_in_file(graph: GraphView, name: str) -> list[str]:
    """`cart.py::Cart.total` or `cart.py:total`, where either half may be a suffix."""
    path, _, symbol = name.partition("::" if "::" in name else ":")
    if not symbol:
        return []
    files = [path] if path in graph else _files_ending(graph, path)
    whole = [f"{file}::{symbol}" for file in files if f"{file}::{symbol}" in graph]
    wanted = _parts(symbol)
    return whole or [
        node_id
        for node_id in _named(graph, wanted[-1])
        if file_of(node_id) in files and _ends_with(_symbol_parts(node_id), wanted)
    ]


def _by_dotted_name(graph: GraphView, name: str) -> list[str]:
    """`Cart.total`, `shop.cart.Cart.total`, `shop.cart`, or `shop.Cart` from a package."""
    wanted = _parts(_RECEIVER.sub(r"\1", name).removeprefix("crate::"))
    if len(wanted) == 1:
        plain = [node_id for node_id in _named(graph, name) if _is_called(node_id, name)]
        return plain or _modules(graph, wanted, [name, *_FOLDER_MODULES])
    symbols = [node_id for node_id in _named(graph, wanted[-1]) if "::" in node_id]
    return (
        [symbol for symbol in symbols if _ends_with(_symbol_parts(symbol), wanted)]
        or [symbol for symbol in symbols if _ends_with(_import_parts(symbol), wanted)]
        + _modules(graph, wanted, wanted[-1:])
        or [symbol for symbol in symbols if _in_package(symbol, wanted, directly=True)]
        or _modules(graph, wanted, _FOLDER_MODULES)
        or [symbol for symbol in symbols if _in_package(symbol, wanted, directly=False)]
    )


def _is_called(node_id: str, name: str) -> bool:
    """`f#2` is called `f` too, but `f` is not called `f#2`."""
    return not _ORDINAL.search(name) or node_id.endswith(name)


def _modules(graph: GraphView, wanted: list[str], stems: Sequence[str]) -> list[str]:
    if graph.index is None:
        return []
    files = [
        file
        for stem in stems
        for base_name in graph.index.names(f"{stem}.")
        for file in graph.index.ids_named(base_name)
        if wanted[-1] in file and file.endswith(base_name) and "::" not in file
    ]
    found = (graph.require(file) for file in files if _ends_with(_module_parts(file), wanted))
    return [
        own_class
        if file.props.get("language") in _IMPORTING_CLASSES
        and (own_class := f"{file.id}::{wanted[-1]}") in graph
        else file.id
        for file in found
    ]


def _in_package(symbol: str, wanted: list[str], *, directly: bool) -> bool:
    """Whether `wanted` is a folder and then the symbol, as Go, Java and re-exports spell it."""
    own = _symbol_parts(symbol)
    # PHP and C# capitalise a namespace whose folder need not be.
    package = [part.lower() for part in wanted[: -len(own)]]
    if not package or not _ends_with(wanted, own):
        return False
    folders = _parts(posixpath.dirname(file_of(symbol)).lower())
    depths = [len(folders)] if directly else range(len(folders))
    return any(_ends_with(folders[:depth], package) for depth in depths)


def _named(graph: GraphView, part: str) -> list[str]:
    return graph.named(_ORDINAL.sub("", part))


def _parts(name: str) -> list[str]:
    return _SEPARATORS.split(name)


def _symbol_parts(node_id: str) -> list[str]:
    return _parts(node_id.partition("::")[2])


def _module_parts(path: str) -> list[str]:
    parts = _parts(posixpath.splitext(path)[0])
    return parts[:-1] if parts[-1] in _FOLDER_MODULES else parts


def _import_parts(node_id: str) -> list[str]:
    return _module_parts(file_of(node_id)) + _symbol_parts(node_id)


def _ends_with(parts: list[str], ending: list[str]) -> bool:
    return parts[-len(ending) :] == ending


def _near_ids(graph: GraphView, name: str) -> list[str]:
    from rapidfuzz import fuzz, process

    if match := _PATH_AND_LINE.fullmatch(name):
        name = match[1]
    spellings = {name, posixpath.basename(name), _parts(name)[-1]}
    names = _names_around(graph, spellings)
    similar = {
        found
        for spelling in spellings
        for found, _, _ in process.extract(
            spelling, names, scorer=fuzz.ratio, processor=str.lower, score_cutoff=_NEAR_SCORE
        )
    }

    wanted = _parts(name)

    def distance(node_id: str) -> tuple[float, str]:
        ending = ".".join(_parts(node_id)[-len(wanted) :])
        return -fuzz.ratio(".".join(wanted), ending, processor=str.lower), node_id

    ids = {node_id for found in similar for node_id in graph.named(found)}
    # Notes need not have a name, so their ids are compared too, less any `service:` before them.
    ids.update(
        note.id
        for note in islice(graph.notes.nodes(), _COMPARED_NOTES)
        for spelling in (note.id, note.id.rpartition(":")[2])
        if fuzz.ratio(name, spelling, processor=str.lower) >= _NEAR_SCORE
    )
    return sorted(ids, key=distance)[:_NEAR_NAMES]


def _names_around(graph: GraphView, spellings: set[str]) -> list[str]:
    """All names, or in a large graph those that start most like one of the spellings."""
    found: dict[str, None] = {}
    for length in (4, 2, 1, 0):
        starts = {spelling[:length] for spelling in spellings}
        cased = {case(start) for start in starts for case in (str.lower, str.upper, str.capitalize)}
        for start in sorted(starts | cased):
            found |= dict.fromkeys(islice(graph.names(start), _COMPARED_NAMES))
        if len(found) >= _COMPARED_NAMES:
            break
    return list(found)


def _described(node: Node) -> str:
    details = [node.type, f"line {node.props['line']}" if "line" in node.props else ""]
    return f"{node.id} ({', '.join(filter(None, details))})" if any(details) else node.id
