"""`relatix serve` on a project: what it offers, and that its answers are fresh."""

import asyncio
import json
import time

import psutil
import pytest
from mcp import Client, StdioServerParameters

from relatix.store.index_store import IndexStore

SHOP = {
    "shop/tax.py": "def rate():\n    return 2\n",
    "shop/cart.py": """
        from shop.tax import rate

        class Cart:
            def total(self):
                return rate()

        def checkout():
            return Cart().total()
    """,
}
CODE_TOOLS = {"search", "explain", "impact", "overview"}


@pytest.fixture(scope="module")
def project(make_project):
    return make_project(SHOP, repository=True)


@pytest.fixture(scope="module")
def server(project, start_shared_server):
    return start_shared_server("relatix", "serve", cwd=project / "shop")


def test_the_list_of_tools_is_lean_and_annotated(server):
    tools = server.tools()
    assert len(tools) == 17
    assert len(json.dumps({"tools": list(tools.values())})) < 12_000
    assert len(server.greeting["instructions"]) < 1_000

    def having(test):
        return {name for name, tool in tools.items() if test(tool)}

    assert having(lambda tool: tool.get("_meta", {}).get("anthropic/alwaysLoad")) == CODE_TOOLS
    assert having(lambda tool: tool["annotations"]["destructiveHint"]) >= {"delete_node"}
    assert having(lambda tool: tool["annotations"]["readOnlyHint"]) > CODE_TOOLS
    assert not having(lambda tool: "anyOf" in tool["inputSchema"])


def test_toolsets_and_read_only(project, start_server):
    server = start_server("relatix", "serve", "--toolsets", "graph", "--read-only", cwd=project)
    assert set(server.tools()) == {"query_neighbors", "query_paths", "query_find"}
    assert "explain" not in server.greeting["instructions"]
    assert server.call("add_node", id="a").startswith("Error: unknown tool")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--toolsets", "cod"], "unknown toolset 'cod'"),
        (["--toolsets", ""], "names no set"),
        (["--transport", "stdio", "--port", "0"], "need --transport"),
        (["--port", "0", "--token", ""], "token must be"),
    ],
)
def test_wrong_options(project, run_relatix, arguments, words):
    assert words in run_relatix("serve", *arguments, cwd=project, status=2).stderr


def test_queries_take_names_and_writes_take_ids(server):
    callers = server.call("query_neighbors", node="rate", direction="in", label="calls")
    assert callers.splitlines() == [
        "Found 1 neighbors for node 'shop/tax.py::rate':",
        "- shop/cart.py::Cart.total (type: method) [in: calls {lines: 5}]",
    ]
    assert "Path 1: shop/cart.py::checkout -> shop/cart.py::Cart.total -> shop/tax.py::rate" in (
        server.call("query_paths", from_="checkout", to="rate")
    )
    server.call("add_node", id="service:billing", type="service")
    link = {"from_": "service:billing", "label": "uses"}
    assert server.call("add_edge", to="rate", **link).startswith("Error: node not found")
    assert server.call("add_edge", to="shop/tax.py::rate", **link).startswith("Success")
    assert server.call("delete_node", id="shop/tax.py::rate").startswith("Error: ")


def test_what_is_not_proven_is_kept_apart(server, project):
    (project / "guess.py").write_text("def guess(thing): return thing.total()\n")
    assert "1 possible caller;" in server.call("query_neighbors", node="Cart.total")
    paths = server.call("query_paths", from_="guess", to="rate")
    assert paths.startswith("Found 0 paths") and "possible, not proven" in paths


def test_using_a_class_is_no_path_to_its_members(server, project):
    (project / "make.py").write_text("from shop.cart import Cart\ndef make(): return Cart()\n")
    assert server.call("query_paths", from_="make", to="rate").startswith("Found 0 paths")
    assert server.call("query_paths", from_="Cart", to="Cart.total").startswith("Found 1 paths")


def test_an_edge_to_changed_code_is_stale(server, project):
    (project / "job.py").write_text("def job(): return 1\n")
    server.call("add_node", id="cron")
    server.call("add_edge", from_="cron", to="job.py::job", label="runs")
    assert "[out: runs]" in server.call("query_neighbors", node="cron")
    (project / "job.py").write_text("def job(): return 22\n")
    assert "[out: runs (stale)]" in server.call("query_neighbors", node="cron")


def test_a_global_memory_can_be_deleted(server):
    memory = server.call("add_memory", text="Tabs", scope="global").split()[1].rstrip(".")
    assert server.call("delete_node", id=memory).startswith("Successfully")
    assert server.call("search_memory", scope="global").startswith("Found 0")


def test_an_answer_follows_the_edit_just_before_it(server, project):
    for number in range(5):
        (project / "shop/new.py").write_text(f"def version{number}(): pass\n")
        found = server.call("query_find", type="function", props={"path": "shop/new.py"})
        assert found.startswith("Found 1 nodes") and f"version{number}" in found


def test_it_leaves_no_child_when_its_input_closes(make_project, start_server):
    server = start_server("relatix", "serve", cwd=make_project(SHOP))
    assert server.call("query_find", type="class").startswith("Found 1 nodes")
    children = psutil.Process(server.process.pid).children(recursive=True)
    assert server.close() == 0
    assert psutil.wait_procs(children, timeout=20)[1] == []


def test_while_another_process_indexes_notes_are_saved_and_questions_wait(
    make_project, start_server
):
    root = make_project(SHOP, repository=True)
    store = IndexStore(root)
    store.prepare()
    with store.work_lease():
        server = start_server("relatix", "serve", cwd=root)
        question = {"name": "query_find", "arguments": {"type": "class"}}
        server.post("tools/call", question | {"_meta": {"progressToken": "p"}})
        assert server.call("add_node", id="early").startswith("Success")
        assert "still indexing" in server.notifications[0]["params"]["message"]
        server.process.stdin.close()
        result = server.receive()["result"]
        assert result["isError"]
        assert result["content"][0]["text"].startswith("Error: still indexing")


def test_a_memory_that_names_code_waits_for_the_first_index(make_project, start_server):
    root = make_project(SHOP, repository=True)
    store = IndexStore(root)
    store.prepare()
    with store.work_lease():
        server = start_server("relatix", "serve", cwd=root)
        server.post("tools/call", {"name": "add_memory", "arguments": {"text": "`rate` is flat"}})
        time.sleep(1.5)  # Longer than any other write waits.
    assert "about: shop/tax.py::rate" in server.receive()["result"]["content"][0]["text"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_sdk_client_calls_all_seven(project, home, mode):
    edge = {"from": mode, "to": "shop/tax.py", "label": "x"}
    calls = {
        "add_node": {"id": mode},
        "add_edge": edge,
        "query_neighbors": {"node": mode},
        "query_paths": {"from": mode, "to": "tax.py"},
        "query_find": {"type": "class"},
        "delete_edge": edge,
        "delete_node": {"id": mode},
    }

    async def talk():
        server = StdioServerParameters(command="relatix", args=["serve"], cwd=project)
        async with Client(server, mode=mode) as client:
            return [await client.call_tool(name, given) for name, given in calls.items()]

    for result in asyncio.run(talk()):
        assert result.content[0].text.startswith(("Successfully", "Found 1 "))
        assert result.structured_content is None


def test_an_idle_server_gets_ready_for_a_search(make_project, start_server):
    root = make_project(SHOP)
    server = start_server("relatix", "serve", cwd=root)
    deadline = time.monotonic() + 60
    while not any(root.glob(".relatix/index/build-*/terms-*")):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert "Cart.total" in server.call("search", query="total")
