"""The dashboard's server: who may ask, and that a write waits for its confirmation."""

import pytest


@pytest.mark.parametrize("path", ["/api/about", "/api/events", "/api/call/status", "/api/none"])
def test_every_call_needs_the_token(dashboard, path):
    for method in ("GET", "POST"):
        assert dashboard.request(method, path).status == 401
        assert dashboard.request(method, path, Authorization="Bearer wrong").status == 401


@pytest.mark.parametrize("path", ["/", "/api/about"])
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(dashboard, path):
    def status(**headers):
        return dashboard.request("GET", path, Authorization=dashboard.bearer, **headers).status

    assert dashboard.url.startswith("http://127.0.0.1:")
    assert status() == status(Origin=dashboard.url.partition("/?")[0]) == 200
    assert status(Host="example.com") == 421
    assert status(Origin="http://example.com") == status(Origin="http://127.0.0.1:1") == 403


def test_the_page_has_a_strict_policy_and_no_secret(dashboard):
    page = dashboard.request("GET", "/")
    policy = page.getheader("Content-Security-Policy")
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert dashboard.token.encode() not in page.body
    assert dashboard.request("GET", "/../app.py").status == 404


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b"[" * 100_000, b'{"query": "x"}'], ids=len)
def test_a_malformed_body_is_refused(dashboard, body):
    response = dashboard.request("POST", "/api/call/search", body, Authorization=dashboard.bearer)
    assert response.status == 400


def test_a_write_is_only_previewed_until_it_is_confirmed(dashboard):
    def found():
        return dashboard.call("query_find", type="queue")["result"]["nodes"]["total"]

    assert dashboard.call("add_node", id="q", type="queue")["preview"]["nodes"] == 1
    assert found() == 0
    dashboard.call("add_node", id="q", type="queue", confirmed=True)
    dashboard.call("add_edge", from_="q", to="shop/prices/tax.py::rate", label="x", confirmed=True)
    preview = dashboard.call("delete_node", id="q")["preview"]
    assert (preview["nodes"], preview["edges"], preview["destructive"]) == (-1, -1, True)
    assert found() == 1
    assert dashboard.call("add_node", id="q")["error"].startswith("node already exists")


@pytest.mark.parametrize("scope", ["project", "global"])
def test_a_previewed_memory_is_not_kept(dashboard, scope):
    assert dashboard.call("add_memory", text="Only a thought", scope=scope)["preview"]["changes"]
    assert dashboard.call("search_memory")["result"]["memories"]["total"] == 0


def test_source_comes_only_from_indexed_files(dashboard):
    (dashboard.root / "secret.txt").write_text("secret")
    props = {"path": "secret.txt", "line": "1"}
    dashboard.call("add_node", id="bait", type="file", props=props, confirmed=True)
    assert dashboard.call("source", symbol="bait")["result"]["lines"] == []
    assert "node not found" in dashboard.call("source", symbol="../secret.txt")["error"]


def test_a_long_file_comes_as_a_window_around_a_line(dashboard):
    source = dashboard.call("source", symbol="many.py", line=2500)["result"]
    lines = {number: "".join(text for _, text in runs) for number, runs in source["lines"]}
    assert lines[2500] == "def caller2498(): log()"
    assert source["before"] + len(lines) + source["after"] == 3001


def test_read_only_refuses_writes(start_dashboard):
    dashboard = start_dashboard("--read-only")
    assert "no such operation" in dashboard.call("add_node", id="a", confirmed=True)["error"]
    assert dashboard.call("findings")["result"]["findings"]["total"] == 0
