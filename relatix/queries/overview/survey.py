"""One pass over the files in scope, which counts what they hold and who uses it."""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import msgspec

from relatix.graph import GraphView
from relatix.queries.links import file_of, is_test
from relatix.queries.overview.cycles import Cycle, cycles_in
from relatix.queries.overview.entry_points import EntryPoint, entry_points
from relatix.queries.overview.modules import partition
from relatix.queries.overview.scope import Scope, holds
from relatix.queries.services import Services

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


class Service(msgspec.Struct):
    id: str
    path: str
    files: int
    routes: int
    uses: dict[str, list[str]]
    """The labels of the edges to each other service, or to a user's own node."""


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
    index = view.index
    rows = {file: index.nodes_in(file) for file in scope.files} if index else {}
    rows = {file: nodes for file, nodes in rows.items() if nodes}
    members = partition({file: len(nodes) for file, nodes in rows.items()}, scope.path)
    module_of = {file: name for name, files in members.items() for file in files}
    tested = cache(lambda file: is_test(view, file))

    uses: dict[str, Counter[str]] = {name: Counter() for name in members}
    libraries, outside, used_from = Counter[str](), Counter[str](), Counter[str]()
    for file, module in module_of.items():
        targets = view.adjacent(file, "out", "imports")
        libraries.update({_library(target) for target in targets if target.startswith("import:")})
        uses[module].update({module_of.get(target, module) for target in targets} - {module})
        beyond = (t for t in targets if not t.startswith("import:") and not holds(scope.path, t))
        outside.update({_branch(scope.path, target) for target in beyond})
    if scope.path:
        importers = {user for file in rows for user in view.adjacent(file, "in", "imports")}
        used_from.update(
            _branch(scope.path, user)
            for user in importers
            if not holds(scope.path, user) and not tested(user)
        )

    central = []
    for file, nodes in rows.items() if index else ():
        for node_id, node_type, props in nodes:
            if node_type in ("class", "function", "method") and not _is_special(props):
                users = _user_files(view, node_id) - {file}
                if count := sum(tested(user) == tested(file) for user in users):
                    central.append(CentralSymbol(node_id, node_type, int(props["line"]), count))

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
    return Survey(
        path=scope.path,
        files=len(rows),
        symbols=sum(module.symbols for module in modules),
        languages=_most_first(Counter(nodes[0][2].get("language", "") for nodes in rows.values())),
        modules=sorted(modules, key=lambda module: (-module.symbols, module.path)),
        services=_services(view, scope),
        cycles=cycles_in(uses),
        entry_points=entry_points(view, root, scope),
        central=_most_central(central, len(rows)),
        libraries=_most_first(libraries),
        uses_outside=_most_first(outside),
        used_from=_most_first(used_from),
        tests=_most_first(Counter(_test_folder(scope.path, file) for file in scope.tests)),
        notes={} if scope.path else _most_first(Counter(view.notes.types())),
    )


def _user_files(view: GraphView, node_id: str) -> set[str]:
    links = view.index.incoming(node_id) if view.index else ()
    return {file_of(link[0]) for link in links if link[1] in _USES}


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


def _services(view: GraphView, scope: Scope) -> list[Service]:
    services = Services(view)
    files: defaultdict[str, list[str]] = defaultdict(list)
    for file in scope.files if services else ():
        files[services.holding(file)].append(file)
    routes = view.index.ids_of_type("route") if view.index and services else ()
    route_counts = Counter(map(services.holding, routes))
    found = []
    for node in services.nodes:
        if scope.path and node.id not in files:
            continue
        uses = _uses(view, services, node.id, files[node.id])
        path = node.props.get("path", "")
        found.append(Service(node.id, path, len(files[node.id]), route_counts[node.id], uses))
    return found if scope.path else found + _between_services(view, services, found)


def _between_services(view: GraphView, services: Services, known: list[Service]) -> list[Service]:
    """Users' own nodes, such as queues, that touch a service and depend on something in turn."""
    touching = {other for service in known for other in service.uses}
    touching.update(*(view.adjacent(service.id, "in", "depends_on") for service in known))
    return [
        Service(node.id, "", 0, 0, uses)
        for node in view.nodes(sorted(touching))
        if node and node.origin == "notes" and node.type != "service"
        if (uses := _uses(view, services, node.id, []))
    ]


def _uses(view: GraphView, services: Services, user: str, files: list[str]) -> dict[str, list[str]]:
    links = list(view.edges(user, "out"))
    links += (link.edge for file in files for link in view.notes.links_under(f"{file}::"))
    links += (edge for file in files for edge in view.edges(file, "out") if edge.origin == "notes")
    # An edge with that prop is a fact that a memory states.
    edges = {(edge.target, edge.label) for edge in links if "memory" not in edge.props}
    if view.index:
        edges.update(edge[1:3] for file in files for edge in view.index.edges_in(file))
    uses = defaultdict(set)
    for target, label in edges:
        indexed = view.index and view.index.node_type(target) not in (None, "service")
        other = services.holding(target) if indexed else target
        if other and other != user and not other.startswith("memory:"):
            uses[other].add(label)
    return {other: sorted(uses[other]) for other in sorted(uses)}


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
