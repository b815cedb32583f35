"""`relatix install` and `relatix uninstall`, run as a user runs them."""

import asyncio
import json
import os
import shutil

import mcp


def entry(root):
    return json.loads((root / ".mcp.json").read_text())["mcpServers"]["relatix"]


def test_a_client_can_start_the_installed_entry_from_a_subfolder(make_project, run_relatix, git):
    root = make_project({"src/a.py": "def f(): ...\n"}, repository=True)
    assert run_relatix("install", cwd=root / "src").stdout.startswith("Created .mcp.json: added")
    assert run_relatix("install", cwd=root).stdout.startswith("Kept .mcp.json")

    async def tool_names():
        environment = os.environ | {"PATH": os.defpath}
        server = mcp.StdioServerParameters(**entry(root), cwd=root / "src", env=environment)
        async with mcp.Client(server) as client:
            return {tool.name for tool in (await client.list_tools()).tools}

    assert "query_neighbors" in asyncio.run(tool_names())
    assert run_relatix("uninstall", cwd=root).stdout.startswith("Deleted .mcp.json")
    assert git(root, "status", "--short") == ""


def test_a_command_that_stays_on_the_path_is_written_bare(make_project, run_relatix, tmp_path):
    (tmp_path / "relatix").symlink_to(shutil.which("relatix"))
    root = make_project({}, repository=True)
    run_relatix("install", cwd=root, env={"PATH": str(tmp_path)})
    assert entry(root) == {"command": "relatix", "args": ["serve"]}


def test_wrong_usage_writes_nothing(home, make_project, run_relatix):
    root = make_project({})
    assert "cursor" in run_relatix("install", "--client", "vim", cwd=root, status=2).stderr
    assert "not a project" in run_relatix("install", cwd=home, status=2).stderr
    assert [*root.iterdir(), *home.iterdir()] == []
