"""The services of a project, and what each depends on."""

from collections import Counter, defaultdict

import msgspec

from relatix.graph import GraphView
from relatix.queries.links import file_of
from relatix.queries.overview.scope import Scope
from relatix.queries.services import Services
from relatix.store.index_layout import FileSummary


class Service(msgspec.Struct):
    id: str
    path: str
    files: int
    routes: int
    uses: dict[str, list[str]]
    """The labels of the edges to each other service, or to a user's own node."""


def service_map(view: GraphView, scope: Scope) -> list[Service]:
    services = Services(view)
    files: defaultdict[str, dict[str, FileSummary]] = defaultdict(dict)
    for file in scope.files if services else ():
        files[services.holding(file)][file] = scope.summaries[file]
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
        if (uses := _uses(view, services, node.id, {}))
    ]


def _uses(
    view: GraphView, services: Services, user: str, files: dict[str, FileSummary]
) -> dict[str, list[str]]:
    links = list(view.edges(user, "out"))
    if view.notes.edge_count():
        for file in files:
            links += (link.edge for link in view.notes.links_under(f"{file}::"))
            links += (edge for edge in view.edges(file, "out") if edge.origin == "notes")
    uses = defaultdict(set)
    # An edge with that prop is a fact that a memory states.
    for edge in (edge for edge in links if "memory" not in edge.props):
        indexed = view.index and view.index.node_type(edge.target) not in (None, "service")
        uses[services.holding(edge.target) if indexed else edge.target].add(edge.label)
    reached: defaultdict[str, set[str]] = defaultdict(set)
    for summary in files.values() if len(services.nodes) > 1 else ():
        for label in summary.packed_targets:
            reached[label].update(summary.targets(label))
    for label, targets in reached.items():
        for other in map(services.holding, set(map(file_of, targets))):
            uses[other].add(label)
    others = (
        other for other in uses if other not in ("", user) and not other.startswith("memory:")
    )
    return {other: sorted(uses[other]) for other in sorted(others)}
