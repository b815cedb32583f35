"""The `overview` tool, and its two long lists: import cycles and symbols with no known use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

import msgspec

from relatix.limits import PAGE_ROWS
from relatix.operations.operation import Operation
from relatix.operations.paging import Cursor, Limit, Page, cursor_offset, paginate, within_ceiling
from relatix.queries.wording import counted

if TYPE_CHECKING:
    from relatix.queries.drawing import DrawnNode
    from relatix.queries.overview.cycles import Cycle
    from relatix.queries.overview.service_map import Service
    from relatix.queries.overview.survey import Module, Survey
    from relatix.workspace import Workspace

MAX_CHARACTERS = 5900
UNUSED_CAVEAT = (
    "The graph knows no use of these. Reflection, a framework or another project may still use "
    "them, so check before deleting."
)
_ROWS = (24, 16, 10, 6, 3, 1)
"""The lengths to try for the longest lists, until the reply fits."""

Folder = Annotated[str | None, msgspec.Meta(description="A folder, file or service to zoom in on")]


class OverviewArguments(msgspec.Struct):
    path: Folder = None
    cursor: Cursor = None


class ListArguments(msgspec.Struct):
    path: Folder = None
    limit: Limit = PAGE_ROWS
    cursor: Cursor = None


def _overview(workspace: Workspace, arguments: OverviewArguments) -> Survey:
    from relatix.queries.overview.kept import kept_survey

    offset = cursor_offset(arguments.cursor)
    return msgspec.structs.replace(kept_survey(workspace, arguments.path), offset=offset)


def _cycles(workspace: Workspace, arguments: ListArguments) -> Page[Cycle]:
    from relatix.queries.overview.cycles import cycles_in
    from relatix.queries.overview.scope import scope_of

    view = workspace.graph.view()
    cycles = cycles_in(scope_of(view, workspace.root, arguments.path).imports())
    return paginate(
        cycles,
        lambda cycle: cycle,
        lambda cycle: " -> ".join(cycle.example),
        limit=arguments.limit,
        cursor=arguments.cursor,
    )


def _unused(workspace: Workspace, arguments: ListArguments) -> Page[DrawnNode]:
    from relatix.queries.drawing import drawn
    from relatix.queries.overview.scope import scope_of
    from relatix.queries.overview.unused import symbols_with_no_known_use

    view = workspace.graph.view()
    scope = scope_of(view, workspace.root, arguments.path)
    nodes = list(symbols_with_no_known_use(view, workspace.root, scope))
    return paginate(
        nodes,
        drawn,
        lambda row: f"{row.id}:{row.line}",
        limit=arguments.limit,
        cursor=arguments.cursor,
    )


def summary(found: Survey) -> str:
    languages = listed(found.languages, 5)
    size = f"{counted(found.files, 'file')}, {counted(found.symbols, 'symbol')}"
    return f"{found.path or 'The project'}: {size}" + (f" ({languages})." if languages else ".")


def listed(counts: Mapping[str, int], most: int, prefix: str = "") -> str:
    items = [f"{short(name, prefix)} {count}" for name, count in counts.items()]
    return some(items, most)


def common_folder(found: Survey) -> str:
    """The folder that most modules are in, which their names leave out where they are used."""
    first = found.modules[0].path.rstrip("/*") if found.modules else ""
    return first[: first.rfind("/") + 1]


def short(name: str, prefix: str) -> str:
    rest = name.removeprefix(prefix).rstrip("/")
    return (name if rest in ("", "*") else rest)[-80:]


def mutual_pairs(found: Survey, prefix: str) -> list[str]:
    """Modules that import each other, the most entangled first."""
    uses = {module.path: module.uses for module in found.modules}
    pairs = [
        (-back, -count, f"{short(name, prefix)} <-> {short(other, prefix)} ({count}/{back})")
        for name, used in uses.items()
        for other, count in used.items()
        if (back := uses[other].get(name, 0)) and (count, other) > (back, name)
    ]
    return [text for *_, text in sorted(pairs)]


def service_uses(service: Service) -> list[str]:
    return [f"{other[:80]} ({', '.join(how)[:80]})" for other, how in service.uses.items()]


def some(items: Sequence[str], most: int) -> str:
    rest = [f"+{len(items) - most} more"] if len(items) > most else []
    return ", ".join([*items[:most], *rest])


def _module_line(module: Module, prefix: str, most: int) -> str:
    line = f"- {module.path} {module.files}/{module.symbols}"
    line += f' "{module.doc[:70]}"' if module.doc and most > 3 else ""
    return line + (f" -> {listed(module.uses, most, prefix)}" if module.uses else "")


def service_details(service: Service) -> str:
    counts = {"file": service.files, "route": service.routes}
    details = [service.path, *(counted(count, noun) for noun, count in counts.items() if count)]
    return ", ".join(filter(None, details))


def _service_line(service: Service, most: int) -> str:
    line = f"- {service.id} ({service_details(service)})".removesuffix(" ()")
    return line + (f" -> {some(service_uses(service), most)}" if service.uses else "")


def _lines(found: Survey, rows: int) -> list[str]:
    prefix, few = common_folder(found), max(1, min(6, rows // 3))
    lines, start = [summary(found)], found.offset

    def section(title: str, items: list[str]) -> None:
        shown = items[start : start + rows]
        if shown:
            part = f"{start + 1}-{start + len(shown)} of " if len(shown) < len(items) else ""
            lines.extend([title.format(f"{part}{len(items)}"), *shown])

    services = [_service_line(service, few) for service in found.services]
    modules = [_module_line(module, prefix, few) for module in found.modules]
    entries = [f"- {entry.id} ({entry.kind})" for entry in found.entry_points]
    section("Services ({}), with what each depends on:", services)
    section("Modules ({}), as files/symbols -> modules imported, by how many files:", modules)
    for cycle in found.cycles[:few] if not start else ():
        names = [short(member, prefix) for member in cycle.members]
        lines.append(f"Cycle among {len(names)} modules: {some(names, rows)}")
    if not start and (pairs := mutual_pairs(found, prefix)):
        lines.append(f"Import each other: {some(pairs, few)}")
    section("Entry points ({}):", entries)
    if found.central and not start:
        lines.append("Central symbols, with the number of product files that use each:")
        lines += (f"- {symbol.id} {symbol.files}" for symbol in found.central[:rows])
    for title, counts in side_lists(found).items() if not start else ():
        lines.append(f"{title}: {listed(counts, few * 2)}")
    if max(len(services), len(modules), len(entries)) > start + rows:
        lines.append(f'For more, repeat with cursor "{start + rows}", or zoom in with path.')
    return lines


def side_lists(found: Survey) -> dict[str, dict[str, int]]:
    lists = {
        "Imports from outside": found.uses_outside,
        "Imported from": found.used_from,
        "Libraries": found.libraries,
        f"Test files, kept apart ({sum(found.tests.values()):,})": found.tests,
        "Notes": found.notes,
    }
    return {title: counts for title, counts in lists.items() if counts}


def _overview_text(found: Survey) -> str:
    text = ""
    for rows in _ROWS:
        if len(text := "\n".join(_lines(found, rows))) <= MAX_CHARACTERS:
            break
    return within_ceiling(text, MAX_CHARACTERS)


OVERVIEW = Operation(
    name="overview",
    description=(
        "A map of the code: services, modules, their dependencies and cycles, entry points and "
        "central symbols. Start here in unknown code."
    ),
    arguments=OverviewArguments,
    run=_overview,
    text=_overview_text,
    toolset="code",
)

IMPORT_CYCLES = Operation(
    name="import_cycles",
    description="Groups of files that import one another.",
    arguments=ListArguments,
    run=_cycles,
)

UNUSED_SYMBOLS = Operation(
    name="unused_symbols",
    description="Functions, methods and classes with no known use.",
    arguments=ListArguments,
    run=_unused,
)
