"""What the files in scope hold and who uses it, from their summaries."""

from collections import Counter
from pathlib import Path

import msgspec

from relatix.graph import GraphView
from relatix.queries.overview.central import CentralSymbol, central_symbols
from relatix.queries.overview.cycles import Cycle, cycles_in
from relatix.queries.overview.entry_points import EntryPoint, entry_points
from relatix.queries.overview.modules import partition
from relatix.queries.overview.scope import Scope, holds
from relatix.queries.overview.service_map import Service, service_map


class Module(msgspec.Struct):
    path: str
    """A folder `a/`, the files directly in one `a/*`, or a file."""
    files: int
    symbols: int
    doc: str
    uses: dict[str, int]
    """Imports of each other module, most first."""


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
    summaries = {file: scope.summaries[file] for file in scope.files}
    members = partition({file: 1 + each.symbols for file, each in summaries.items()}, scope.path)
    imports = scope.imports()
    uses = _module_uses(members, imports)
    modules = [
        Module(
            path=name,
            files=len(files),
            symbols=sum(summaries[file].symbols for file in files),
            doc=_doc(view, name),
            uses=_most_first(uses[name]),
        )
        for name, files in members.items()
    ]
    libraries, outside = _imports_from_outside(scope, imports)
    return Survey(
        path=scope.path,
        files=len(summaries),
        symbols=sum(module.symbols for module in modules),
        languages=_most_first(Counter(each.props["language"] for each in summaries.values())),
        modules=sorted(modules, key=lambda module: (-module.symbols, module.path)),
        services=service_map(view, scope),
        cycles=cycles_in(uses),
        entry_points=entry_points(view, root, scope),
        central=central_symbols(view, scope),
        libraries=_most_first(libraries),
        uses_outside=_most_first(outside),
        used_from=_most_first(_importers(scope)),
        tests=_most_first(Counter(_test_folder(scope.path, file) for file in scope.tests)),
        notes={} if scope.path else _most_first(Counter(view.notes.types())),
    )


def _module_uses(
    members: dict[str, list[str]], imports: dict[str, list[str]]
) -> dict[str, Counter[str]]:
    """For each module, how many of its files import each other module."""
    module_of = {file: name for name, files in members.items() for file in files}
    uses = {name: Counter[str]() for name in members}
    for file, module in module_of.items():
        uses[module].update({module_of.get(target, module) for target in imports[file]} - {module})
    return uses


def _imports_from_outside(
    scope: Scope, imports: dict[str, list[str]]
) -> tuple[Counter[str], Counter[str]]:
    """How many files import each library, and each other branch of the project."""
    libraries, branches = Counter[str](), Counter[str]()
    for targets in imports.values():
        foreign = {target for target in targets if target.startswith("import:")}
        libraries.update(set(map(_library, foreign)))
        beyond = (t for t in targets if t not in foreign and not holds(scope.path, t))
        branches.update({_branch(scope.path, target) for target in beyond})
    return libraries, branches


def _importers(scope: Scope) -> Counter[str]:
    """How many product files of each other branch of the project import the scope."""
    inside = set(scope.files)
    return Counter(
        _branch(scope.path, file)
        for file, summary in scope.summaries.items()
        if not holds(scope.path, file) and not scope.is_test(file)
        if not inside.isdisjoint(summary.targets("imports"))
    )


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
