import pytest

from relatix import Graph
from relatix.workspace import Workspace


@pytest.fixture
def around(shop, ask):
    def around(symbol, workspace=shop, **options):
        shown, _ = ask(workspace, "neighborhood", symbol=symbol, **options)
        return {group.heading: group for group in shown.groups}

    return around


def names(holder):
    return [branch.node.name for branch in holder.branches]


def test_groups_by_label_with_product_code_first(around):
    groups = around("Cart.total")
    assert list(groups) == ["called by", "calls"]
    assert names(groups["called by"]) == ["checkout", "test_total"]
    assert set(names(groups["calls"])) == {"Cart.subtotal", "Cart.shipping", "rate"}


def test_direction_and_label(around):
    assert list(around("Cart.subtotal", direction="out")) == []
    assert list(around("Cart.subtotal", labels=["overrides"])) == ["overridden by"]


def test_members_come_in_the_order_of_their_file(around):
    assert names(around("tax.py")["contains"]) == ["rate", "lookup", "unused"]


def test_depth_unfolds_each_node_once(around):
    calls = {b.node.name: b for b in around("Cart.total", depth=3)["calls"].branches}
    assert names(calls["rate"]) == ["lookup"]
    assert calls["Cart.shipping"].branches[0].repeated
    assert names(calls["Cart.subtotal"]) == ["GiftCart.subtotal"]


def test_a_cycle_ends(around):
    (pong,) = around("ping", depth=10)["calls"].branches
    assert [(back.node.name, back.repeated) for back in pong.branches] == [("ping", True)]


def test_a_hub_is_summarised_with_its_total(around):
    callers = around("hub.hub")["called by"]
    assert (callers.total, len(callers.branches)) == (151, 12)
    assert (callers.rest.count, callers.rest.files, callers.rest.tests) == (139, 2, 1)


def test_possible_callers_are_counted_apart_and_listed_on_request(around):
    groups = around("Cart.shipping")
    assert names(groups["called by"]) == ["Cart.total"]
    assert (groups["possible callers"].total, names(groups["possible callers"])) == (1, [])
    assert names(around("Cart.shipping", possible=True)["possible callers"]) == ["guess"]


def test_a_route_is_drawn_from_its_clients_to_its_handlers_callees(around):
    graph = Graph()
    route = "api.py::GET /users/{id}"
    graph.add_node(route, "route", {"method": "GET", "pattern": "/users/{id}", "path": "api.py"})
    for node_id in ("web.js::load", "api.py::user", "db.py::fetch", "db.py::connect"):
        graph.add_node(node_id, "function", {"path": node_id.partition("::")[0]})
    graph.add_edge("web.js::load", route, "requests")
    graph.add_edge(route, "api.py::user", "handled_by")
    graph.add_edge("api.py::user", "db.py::fetch", "calls")
    graph.add_edge("db.py::fetch", "db.py::connect", "calls")
    groups = around("GET /users/{id}", Workspace(graph))
    assert names(groups["requested by"]) == ["load"]
    (handler,) = groups["handled by"].branches
    assert (names(handler), names(handler.branches[0])) == (["fetch"], [])


def test_a_files_own_imports_come_before_outside_modules(make_project, ask):
    root = make_project({"a.py": "import enum\nimport zone\n", "zone.py": ""})
    with Workspace.open(root=root) as workspace:
        workspace.refresh()
        [group] = ask(workspace, "neighborhood", symbol="a.py")[0].groups
    assert [branch.node.id for branch in group.branches] == ["zone.py", "import:enum"]
