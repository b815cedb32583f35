"""The SDK is imported in part, and is whole for whoever asks for more."""

import subprocess
import sys

PROGRAM = """
import sys
from relatix.mcp_server.sdk import import_sdk

import_sdk()
import relatix.mcp_server.stdio, relatix.mcp_server.tools
print("mcp.client" in sys.modules)
from mcp import Client
from mcp.server import MCPServer
print(Client.__name__, MCPServer.__name__)
"""


def test_a_server_starts_without_the_client_which_still_imports():
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True)
    assert printed.split() == ["False", "Client", "MCPServer"]
