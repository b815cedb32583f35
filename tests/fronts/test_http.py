"""MCP over HTTP and SSE, on servers that the tests start on loopback."""

import asyncio
import http.client
import json
import select
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil
import pytest
from mcp import Client
from mcp.client.sse import sse_client

from relatix.errors import UsageError
from relatix.limits import MAX_REQUEST_BYTES
from relatix.mcp_server.settings import choose_endpoint

GREETING = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    },
}


@contextmanager
def serving(folder, *options):
    command = ["relatix", "serve", "--db", folder / "graph", "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process.stderr.readline().split()[-1]
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()


@pytest.fixture(scope="module", params=["http", "sse"])
def url(request, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("served"), "--transport", request.param) as address:
        yield address


def status(url, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=30)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    headers |= {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    if parts.path == "/sse":
        connection.request("GET", parts.path, headers=headers)
    else:
        connection.request("POST", parts.path, json.dumps(GREETING), headers)
    with connection.getresponse() as response:
        connection.close()
        return response.status


def test_the_sdk_client_writes_and_reads(url):
    async def talk():
        async with Client(sse_client(url) if url.endswith("/sse") else url) as client:
            await client.call_tool("add_node", {"id": "a", "type": "user"})
            return await client.call_tool("query_find", {"type": "user"})

    assert url.startswith("http://127.0.0.1:")
    assert asyncio.run(talk()).content[0].text.startswith("Found 1 nodes")


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({}, 200),
        ({"Host": "localhost:1"}, 200),
        ({"Origin": "http://localhost:6274"}, 200),
        ({"Host": "example.com"}, 421),
        ({"Host": "127.0.0.1.example.com"}, 421),
        ({"Host": "localhost:1@example.com"}, 421),
        ({"Origin": "http://example.com"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_a_foreign_host_or_origin_is_refused(url, headers, expected):
    assert status(url, **headers) == expected


def test_a_taken_port_is_a_clear_error(url, tmp_path, run_relatix):
    port = str(urlsplit(url).port)
    done = run_relatix("serve", "--db", "graph", "--port", port, cwd=tmp_path, status=1)
    assert "choose another port" in done.stderr


def test_the_token_and_the_size_limit(tmp_path):
    with serving(tmp_path, "--token", "secret") as url:
        assert status(url) == 401
        assert status(url, Authorization="Bearer secre") == 401
        assert status(url, Authorization="Bearer secret") == 200
        too_long = str(MAX_REQUEST_BYTES + 1)
        assert status(url, Authorization="Bearer secret", Content_Length=too_long) == 413


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "example.com"])
def test_any_address_but_loopback_needs_a_token(host):
    with pytest.raises(UsageError, match="bearer token"):
        choose_endpoint(None, host, None, None)
    assert choose_endpoint(None, host, None, "secret").transport == "http"


@pytest.mark.parametrize("detached", [False, True])
def test_a_server_ends_with_its_parent_unless_detached(tmp_path, detached):
    hangup = "SIG_IGN" if detached else "SIG_DFL"  # As `nohup` leaves it.
    parent = (
        f"import subprocess, sys; from signal import *; signal(SIGHUP, {hangup}); "
        "signal(SIGINT, SIG_DFL); subprocess.run(sys.argv[1:])"
    )
    command = [sys.executable, "-c", parent, "relatix", "serve", "--db", tmp_path, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("Serving")
        (server,) = psutil.Process(process.pid).children()
        process.kill()
        ended, _, _ = select.select([process.stderr], [], [], 2 if detached else 60)
        if not ended:
            server.kill()
        assert bool(ended) != detached
