"""The drop-in's command line, and how a server behaves on its pipes."""

import json
import os
import subprocess
import sys

import pytest

from relatix.limits import MAX_REQUEST_BYTES


def relatixdb(*arguments, lines=(), **settings):
    text = "".join(json.dumps({"jsonrpc": "2.0"} | line) + "\n" for line in lines)
    return subprocess.run(
        ["relatixdb", *arguments], input=text, capture_output=True, encoding="utf-8", **settings
    )


def session(*calls):
    client = {"name": "test", "version": "1"}
    greeting = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": client}
    yield {"id": "hello", "method": "initialize", "params": greeting}
    for number, (tool, arguments) in enumerate(calls):
        yield {
            "id": number,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments},
        }
    yield {"id": "list", "method": "tools/list"}


def test_piped_requests_are_all_answered_in_order_and_leave_nothing(tmp_path, home):
    calls = [("add_node", {"id": "n0"})]
    for number in range(1, 50):
        calls.append(("add_node", {"id": f"n{number}"}))
        calls.append(("add_edge", {"from": "n0", "to": f"n{number}", "label": "x"}))
    calls.append(("query_neighbors", {"node": "n0"}))
    done = relatixdb("-debug", lines=session(*calls), cwd=tmp_path)
    replies = {reply["id"]: reply["result"] for reply in map(json.loads, done.stdout.splitlines())}
    assert done.returncode == 0
    assert len(replies) == len(calls) + 2
    assert replies["hello"]["protocolVersion"] == "2024-11-05"
    assert len(replies["list"]["tools"]) == 7
    assert replies[len(calls) - 1]["content"][0]["text"].startswith("Found 49 neighbors")
    assert "query_neighbors answered" in done.stderr
    assert not [*tmp_path.iterdir(), *home.iterdir()]


def test_a_handshake_typed_without_its_parameters_will_do():
    done = relatixdb(lines=[{"id": 1, "method": "initialize"}, {"id": 2, "method": "tools/list"}])
    greeting, listed = (json.loads(line)["result"] for line in done.stdout.splitlines())
    assert greeting["capabilities"]["tools"] == {"listChanged": False}
    assert len(listed["tools"]) == 7


def test_a_stored_graph_is_dumped_without_escape_codes(home):
    calls = [
        ("add_node", {"id": "a\x1b[31m", "type": "user", "props": {"name": "名"}}),
        ("add_node", {"id": "b"}),
        ("add_edge", {"from": "b", "to": "b", "label": "x"}),
    ]
    assert relatixdb("-db=~/deep/graph.db", lines=session(*calls)).stderr == ""
    dumped = relatixdb(
        "--dump", home / "deep/graph.db", env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert dumped.stdout.splitlines() == [
        "Nodes:",
        r"- a\x1b[31m (type: user) {name: \u540d}",
        "- b (type: )",
        "Edges:",
        "- b -> b (label: x)",
        "Total: 2 nodes, 1 edges",
    ]


def test_flags(tmp_path):
    (tmp_path / "letter.txt").write_text("Dear reader")
    assert relatixdb("-version").stdout.startswith("RelatixDB")
    assert "-dump PATH" in relatixdb("-help").stdout
    assert relatixdb("-unknown").returncode == 2
    for flag, name in ("-dump", "absent"), ("-db", "letter.txt"):
        done = relatixdb(flag, name, cwd=tmp_path)
        assert (done.returncode, done.stderr[:7]) == (1, "Error: ")
    assert [path.name for path in tmp_path.iterdir()] == ["letter.txt"]


@pytest.fixture(scope="module")
def server(start_shared_server):
    return start_shared_server("relatixdb")


HUGE = b'{"jsonrpc":"2.0","id":9,"method":"ping","params":{"x":"%s"}}' % (b"x" * MAX_REQUEST_BYTES)


@pytest.mark.parametrize(
    ("line", "code", "request_id"),
    [
        (b"hello", -32700, None),
        (b'{"jsonrpc": "2.0", "id": 1, "meth', -32700, None),
        (b"\xff\xfe\x00\x80\x80", -32700, None),
        (b"[" * 100_000, -32700, None),
        (b"[]", -32600, None),
        (b'{"id": 4, "method": "ping"}', -32600, 4),
        (b'{"jsonrpc": "2.0", "id": {}, "method": "ping"}', -32600, None),
        (rb'{"jsonrpc": "2.0", "id": 5, "method": "ping", "params": {"x": "\ud800"}}', -32600, 5),
        (b'{"jsonrpc": "2.0", "id": 6, "method": "dance"}', -32601, 6),
        (
            b'{"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": {"name": 1}}',
            -32602,
            7,
        ),
        (HUGE, -32600, 9),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_line_gets_its_error_and_the_server_goes_on(server, line, code, request_id):
    server.send(b"\r\n" + line)
    reply = server.receive()
    assert (reply["error"]["code"], reply["id"]) == (code, request_id)
    assert server.request("ping")["result"] == {}


def test_the_server_exits_when_its_parent_dies_though_input_stays_open(start_server):
    wire = start_server(sys.executable, "-c", "import subprocess; subprocess.run('relatixdb')")
    wire.process.kill()
    with pytest.raises(EOFError):
        wire.receive()
