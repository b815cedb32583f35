"""One pass over the files in scope, which counts what they hold and who uses it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec

from ingest.results import NodeRow
from relatix.graph import GraphView
from relatix.queries.links import file_of, is_test
from relatix.queries.overview.cycles import Cycle, cycles_in
from relatix.queries.overview.entry_points import EntryPoint, entry_points
from relatix.queries.overview.modules import partition
from relatix.queries.overview.scope import Scope, holds
from relatix.queries.overview.service_map import Service, service_map

_CENTRAL_SYMBOLS = 15
_CENTRAL_IN_A_FILE = 3
_USES = ("calls", "references", "inherits")


class Module(msgspec.Struct):
    path: str
    """A folder `a/`, the files directly in one `a/*`, or a file."""
    files: int
    symbols: int
    doc: str
    uses: dict[str, int]
    """Imports of each other module, most first."""


class CentralSymbol(msgspec.Struct):
    id: str
    type: str
    line: int
    files: int
    """How many other files of product code use it."""


class Survey(msgspec.Struct):
    path: str
    files: int
    symbols: int
    languages: dict[str, int]
    modules: list[Module]
    services: list[Service]
    cycles: list[Cycle]
    entry_points: list[EntryPoint]
    central: list[CentralSymbol]
    libraries: dict[str, int]
    """For this and the next two: how many imports, or files, there are of each."""
    uses_outside: dict[str, int]
    used_from: dict[str, int]
    tests: dict[str, int]
    notes: dict[str, int]
    offset: int = 0
    """Where a reply in text starts the lists of services, modules and entry points."""


def survey(view: GraphView, root: Path | None, scope: Scope) -> Survey:
    rows = {file: view.index.nodes_in(file) for file in scope.files} if view.index else {}
    members = partition({file: len(nodes) for file, nodes in rows.items()}, scope.path)
    imports = {file: view.adjacent(file, "out", "imports") for file in rows}
    uses = _module_uses(members, imports)
    modules = [
        Module(
            path=name,
            files=len(files),
            symbols=sum(len(rows[file]) - 1 for file in files),
            doc=_doc(view, name),
            uses=_most_first(uses[name]),
        )
        for name, files in members.items()
    ]
    libraries, outside = _imports_from_outside(scope, imports)
    return Survey(
        path=scope.path,
        files=len(rows),
        symbols=sum(module.symbols for module in modules),
        languages=_most_first(Counter(nodes[0][2].get("language", "") for nodes in rows.values())),
        modules=sorted(modules, key=lambda module: (-module.symbols, module.path)),
        services=service_map(view, scope),
        cycles=cycles_in(uses),
        entry_points=entry_points(view, root, scope),
        central=_most_central(list(_used_symbols(view, rows)), len(rows)),
        libraries=_most_first(libraries),
        uses_outside=_most_first(outside),
        used_from=_most_first(_importers(view, scope)),
        tests=_most_first(Counter(_test_folder(scope.path, file) for file in scope.tests)),
        notes={} if scope.path else _most_first(Counter(view.notes.types())),
    )


def _module_uses(
    members: dict[str, list[str]], imports: dict[str, set[str]]
) -> dict[str, Counter[str]]:
    """For each module, how many of its files import each other module."""
    module_of = {file: name for name, files in members.items() for file in files}
    uses = {name: Counter[str]() for name in members}
    for file, module in module_of.items():
        uses[module].update({module_of.get(target, module) for target in imports[file]} - {module})
    return uses


def _imports_from_outside(
    scope: Scope, imports: dict[str, set[str]]
) -> tuple[Counter[str], Counter[str]]:
    """How many files import each library, and each other branch of the project."""
    libraries, branches = Counter[str](), Counter[str]()
    for targets in imports.values():
        foreign = {target for target in targets if target.startswith("import:")}
        libraries.update(set(map(_library, foreign)))
        beyond = (target for target in targets - foreign if not holds(scope.path, target))
        branches.update({_branch(scope.path, target) for target in beyond})
    return libraries, branches


def _importers(view: GraphView, scope: Scope) -> Counter[str]:
    """How many product files of each other branch of the project import the scope."""
    files = scope.files if scope.path else []
    users = {user for file in files for user in view.adjacent(file, "in", "imports")}
    outside = (user for user in users if not holds(scope.path, user) and not is_test(view, user))
    return Counter(_branch(scope.path, user) for user in outside)


def _used_symbols(view: GraphView, rows: dict[str, list[NodeRow]]) -> Iterator[CentralSymbol]:
    tested = cache(lambda file: is_test(view, file))
    for file, nodes in rows.items():
        users: defaultdict[str, set[str]] = defaultdict(set)
        for target, links in view.index.links_into(file) if view.index else ():
            users[target].update(file_of(link[0]) for link in links if link[1] in _USES)
        for node_id, node_type, props in nodes:
            if node_type in ("class", "function", "method") and not _is_special(props):
                others = users[node_id] - {file}
                if count := sum(tested(user) == tested(file) for user in others):
                    yield CentralSymbol(node_id, node_type, int(props["line"]), count)


def _is_special(props: dict[str, str]) -> bool:
    """A constructor has its class's users, and would take a second place in the list."""
    name = props.get("name", "")
    return name.startswith("__") or name == "constructor"


def _most_central(symbols: list[CentralSymbol], files: int) -> list[CentralSymbol]:
    """A few from each file, so that one file of small helpers cannot fill the list."""
    allowed = max(_CENTRAL_IN_A_FILE, _CENTRAL_SYMBOLS // max(files, 1))
    taken, chosen = Counter[str](), []
    for symbol in sorted(symbols, key=lambda symbol: (-symbol.files, symbol.id)):
        file = file_of(symbol.id)
        taken[file] += 1
        if taken[file] <= allowed:
            chosen.append(symbol)
    return chosen[:_CENTRAL_SYMBOLS]


def _doc(view: GraphView, module: str) -> str:
    """The first sentence of the file that speaks for the module."""
    folder = module.removesuffix("*")
    speakers = [f"{folder}{name}" for name in ("__init__.py", "doc.go", "mod.rs", "lib.rs")]
    for node in filter(None, map(view.node, [module, *speakers])):
        if doc := node.props.get("doc"):
            return " ".join(doc.split()).partition(". ")[0][:200]
    return ""


def _library(node_id: str) -> str:
    name = node_id.removeprefix("import:")
    return name if "/" in name else name.partition(".")[0] or name


def _branch(path: str, file: str) -> str:
    """The folder at which `file` leaves the way to `path`."""
    ours, theirs = path.split("/"), file.split("/")
    shared = next((n for n, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), 0)
    return "/".join(theirs[: shared + 1]) + "/" * (shared + 1 < len(theirs))


def _test_folder(path: str, file: str) -> str:
    folder, slash, _ = file[len(path) :].lstrip("/").partition("/")
    return f"{path}/{folder if slash else ''}".strip("/") + "/" if path or slash else "./"


def _most_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
