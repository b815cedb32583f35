import random

import pytest

from relatix import Graph
from relatix.cli.views.lanes import lay_out
from relatix.queries.drawing import DrawnEdge
from relatix.workspace import Workspace


@pytest.fixture
def between(shop, ask):
    def between(source, target, **options):
        return ask(shop, "flow", **{"from": source, "to": target}, **options)[0]

    return between


def names(flow):
    return [[node_id.rpartition("::")[2] for node_id in path] for path in flow.paths]


def test_paths_are_shortest_first_and_merged(between):
    flow = between("checkout.checkout", "lookup")
    assert names(flow) == [
        ["checkout", "Cart.total", "rate", "lookup"],
        ["checkout", "Cart.total", "Cart.shipping", "rate", "lookup"],
    ]
    assert (len(flow.nodes), len(flow.edges)) == (5, 5)
    assert flow.edges[0].lines == [4]


def test_limit_says_that_there_are_more(between):
    flow = between("checkout.checkout", "lookup", limit=1)
    assert (len(flow.paths), flow.stopped) == (1, "limit")


def test_depth_bounds_the_paths(between):
    assert len(between("checkout.checkout", "lookup", depth=3).paths) == 1
    assert between("checkout.checkout", "lookup", depth=2).broken


def test_a_call_reaches_the_overrides(between):
    flow = between("Cart.total", "wrap")
    assert [edge.label for edge in flow.edges] == ["calls", "overridden_by", "calls"]


@pytest.mark.parametrize(
    ("source", "target"),
    [("rate", "unused"), ("Cart", "Cart.clear"), ("tax.py", "unused"), ("wrap", "cart.py")],
)
def test_contains_never_fakes_a_flow(between, source, target):
    assert between(source, target).paths == []


def test_files_are_joined_by_imports(between):
    flow = between("checkout.py", "import:decimal")
    assert [edge.label for edge in flow.edges] == ["imports"] * 3


def test_a_file_or_class_stands_for_its_members(between):
    assert names(between("till.py", "lookup"))[0] == ["Till._ring", "lookup"]
    assert names(between("GiftCart", "wrap")) == [["GiftCart.subtotal", "wrap"]]


def test_a_stored_callable_is_a_possible_hop(between):
    flow = between("Till.sell", "lookup")
    assert names(flow) == [["Till.sell", "Till._ring", "lookup"]]
    assert [edge.possible for edge in flow.edges] == [True, False]


def test_an_unresolved_call_is_a_possible_hop(between):
    flow = between("guess", "lookup")
    assert names(flow) == [["guess", "Cart.shipping", "rate", "lookup"]]
    assert [edge.possible for edge in flow.edges] == [True, False, False]


@pytest.mark.parametrize(("step", "joined"), [("run_query", True), ("run", False)])
def test_only_compound_names_are_stepping_stones(make_project, ask, step, joined):
    source = f"""
        def first(a):
            a.{step}()
        class Query:
            def {step}(self, b):
                b.execute()
        class Cursor:
            def execute(self):
                pass
    """
    with Workspace.open(root=make_project({"a.py": source}, repository=True)) as workspace:
        workspace.refresh()
        flow, _ = ask(workspace, "flow", **{"from": "first", "to": "execute"})
    assert [edge.code for edge in flow.edges] == ([f"a.{step}()", "b.execute()"] if joined else [])


def test_a_common_name_is_no_evidence(make_project, ask):
    classes = "".join(f"class C{n}:\n    def get(self):\n        goal()\n" for n in range(9))
    source = f"def goal():\n    pass\ndef first(a):\n    a.get()\n{classes}"
    with Workspace.open(root=make_project({"a.py": source}, repository=True)) as workspace:
        workspace.refresh()
        assert ask(workspace, "flow", **{"from": "first", "to": "goal"})[0].broken
        assert ask(workspace, "flow", **{"from": "first", "to": "C3.get"})[0].paths


def test_product_code_flows_through_a_test_only_as_a_last_resort(make_project, ask):
    files = {
        "a.py": """
            class Model:
                def save(self):
                    step()
            def step():
                further()
            def further():
                write()
            def write(): pass
            def audit(): pass
        """,
        "tests/test_a.py": """
            from a import Model, audit, write
            class Fake(Model):
                def save(self):
                    write(), audit()
        """,
    }
    with Workspace.open(root=make_project(files)) as workspace:
        workspace.refresh()
        written, audited = (
            ask(workspace, "flow", **{"from": "Model.save", "to": to})[0]
            for to in ("write", "audit")
        )
    assert names(written) == [["Model.save", "step", "further", "write"]]
    assert names(audited) == [["Model.save", "Fake.save", "audit"]]


def test_using_a_class_does_not_run_the_methods_that_its_body_names(make_project, ask):
    source = """
        class Rows:
            def wipe(self): pass
            wipe.alters_data = True
        def read():
            return Rows()
    """
    with Workspace.open(root=make_project({"a.py": source})) as workspace:
        workspace.refresh()
        assert ask(workspace, "flow", **{"from": "Rows", "to": "wipe"})[0].paths
        assert ask(workspace, "flow", **{"from": "read", "to": "wipe"})[0].broken


def test_overrides_alone_follow_no_other_label(between):
    assert between("Cart.subtotal", "GiftCart.subtotal", labels=["overrides"]).paths
    assert between("Cart.total", "rate", labels=["overrides"]).broken


def test_no_path_says_where_the_chain_breaks_off(shop, ask):
    flow, reply = ask(shop, "flow", **{"from": "start", "to": "lookup"})
    assert [(end.node.name, end.unresolved) for end in flow.broken.ends] == [
        ("lost", {"vanish": [10]})
    ]
    assert "lost (1 hop away): unresolved calls vanish:10" in reply


def test_no_path_points_to_the_reverse_one(between):
    assert between("lookup", "rate").broken.reverse


def test_a_node_reaches_itself(between):
    assert names(between("ping", "ping")) == [["ping"]]


def test_notes_are_joined_by_their_own_labels(ask):
    graph = Graph()
    for node_id in "abc":
        graph.add_node(node_id)
    graph.add_edge("a", "b", "depends_on")
    graph.add_edge("b", "c", "contains")
    assert ask(Workspace(graph), "flow", **{"from": "a", "to": "c"})[0].paths == [["a", "b", "c"]]


@pytest.mark.parametrize("seed", range(40))
def test_lanes_draw_each_node_and_hop_once_and_close(seed):
    chance = random.Random(seed)
    paths = [["a", *chance.sample("bcdefg", chance.randint(0, 4)), "z"] for _ in range(5)]
    nodes = list(dict.fromkeys(node for path in paths for node in path))
    pairs = sorted({pair for path in paths for pair in zip(path, path[1:], strict=False)})
    rows = list(lay_out(nodes, [DrawnEdge(*pair, "calls", []) for pair in pairs]))
    assert sorted(row.node for row in rows if row.node) == sorted(nodes)
    assert sorted((row.edge.source, row.edge.target) for row in rows if row.edge) == pairs
    assert (rows[0].node, rows[-1].node) == ("a", "z")
    assert all(edge is None for _, edge in rows[-1].below)
