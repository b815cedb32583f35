"""The services of a project, and what each depends on."""

from collections import Counter, defaultdict

import msgspec

from relatix.graph import GraphView
from relatix.queries.overview.scope import Scope
from relatix.queries.services import Services


class Service(msgspec.Struct):
    id: str
    path: str
    files: int
    routes: int
    uses: dict[str, list[str]]
    """The labels of the edges to each other service, or to a user's own node."""


def service_map(view: GraphView, scope: Scope) -> list[Service]:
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
