"""Install and uninstall leave a user's own settings as they were, to the byte."""

import json
import stat
import tomllib

import pyjson5
import pytest

from relatix.clients.catalog import CLIENTS
from relatix.clients.setup import install, uninstall
from relatix.errors import RelatixError

EXISTING = [
    ("claude-code", '{\n    "mcpServers": {\n        "db": {"command": "db"}\n    }\n}\n'),
    ("claude-code", '{"z":1.50,"mcpServers":{"db":{"command":"é"}},"a":[]}'),
    ("claude-code", '\ufeff{\r\n\t"other": true\r\n}\r\n'),
    ("claude-desktop", '{\n  "globalShortcut": "Alt+Space"\n}\n'),
    ("cursor", '{\n  "mcpServers": {\n    // none yet\n  }\n}\n'),
    ("vscode", '// mine\n{\n  "servers": { // a\n    "db": {"url": "//x"}, /* b */\n  },\n}\n// c'),
    ("codex", '# mine\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db"  # why\n'),
    ("codex", '[mcp_servers.db]\ncommand = "db"\n\n# about p\n[profiles.p]\nmodel = "x"\n'),
    ("codex", 'model = "x"\r\n'),
    ("codex", 'mcp_servers = {db = {command = "db"}}\n'),
]
MALFORMED = [
    ("claude-code", b'{"mcpServers": {'),
    ("claude-code", b'{"mcpServers": []}'),
    ("claude-code", b"[]"),
    ("claude-code", b"// Claude Code reads no comments\n{}"),
    ("claude-code", "{}".encode("utf-16")),
    ("claude-code", b"[" * 100_000),
    ("vscode", b"[" * 100_000),
    ("vscode", b'{"servers": {,}}'),
    ("codex", b"[mcp_servers"),
    ("codex", b"mcp_servers = 3"),
]


@pytest.fixture
def root(make_project):
    return make_project({}, repository=True)


def set_up(root, *names, instructions=False):
    return install(root, [CLIENTS[name] for name in names], instructions=instructions)


def write_settings(root, name, content):
    path = CLIENTS[name].settings_path(root)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read_settings(root, name):
    text = CLIENTS[name].settings_path(root).read_text(encoding="utf-8-sig")
    return tomllib.loads(text) if name == "codex" else pyjson5.loads(text)


def servers(root, name):
    return read_settings(root, name)[CLIENTS[name].table]


def test_each_client_is_told_where_the_project_is(root):
    set_up(root, *CLIENTS)
    arguments = {name: servers(root, name)["relatix"]["args"] for name in CLIENTS}
    assert {name: words[words.index("serve") + 1 :] for name, words in arguments.items()} == {
        "claude-code": [],
        "claude-desktop": ["--root", str(root)],
        "cursor": ["--root", "${workspaceFolder}"],
        "vscode": ["--root", "${workspaceFolder}"],
        "codex": [],
    }
    assert servers(root, "vscode")["relatix"]["type"] == "stdio"


def test_uninstall_leaves_no_trace(root):
    set_up(root, *CLIENTS, instructions=True)
    uninstall(root, [])
    assert [path.name for path in root.iterdir()] == [".git"]
    assert not CLIENTS["claude-desktop"].settings_path(root).exists()
    assert uninstall(root, []) == []


@pytest.mark.parametrize(("name", "text"), EXISTING)
def test_merges_repeats_and_undoes(root, name, text):
    path = write_settings(root, name, text)
    path.chmod(0o600)
    before = read_settings(root, name)

    set_up(root, name)
    after = read_settings(root, name)
    assert "serve" in after[CLIENTS[name].table].pop("relatix")["args"]
    assert after == {CLIENTS[name].table: {}} | before
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert [edit.file.changed for edit in set_up(root, name)] == [False]

    uninstall(root, [CLIENTS[name]])
    assert path.read_bytes() == text.encode()


@pytest.mark.parametrize(("name", "content"), MALFORMED, ids=range(len(MALFORMED)))
def test_a_malformed_file_stops_every_write(root, name, content):
    path = write_settings(root, name, content)
    with pytest.raises(RelatixError, match=f"{path.name}.*Nothing was changed"):
        set_up(root, "cursor", name, instructions=True)
    with pytest.raises(RelatixError, match=path.name):
        uninstall(root, [CLIENTS[name]])
    assert path.read_bytes() == content
    assert not (root / ".cursor").exists()


def test_a_stale_entry_is_repaired_and_keeps_its_options(root):
    stale = {"command": "/gone/relatix", "args": ["serve", "--read-only"], "env": {"A": "1"}}
    path = write_settings(
        root, "claude-code", json.dumps({"mcpServers": {"a": {}, "relatix": stale}})
    )
    set_up(root, "claude-code")
    server = servers(root, "claude-code")["relatix"]
    assert server["command"] != stale["command"]
    assert (server["args"][-2:], server["env"]) == (stale["args"], stale["env"])
    uninstall(root, [])
    assert path.read_text() == '{"mcpServers": {"a": {}}}'


def test_claude_desktop_has_an_entry_for_each_project(make_project):
    first, second = make_project({}), make_project({})
    set_up(first, "claude-desktop")
    set_up(second, "claude-desktop")
    assert len(servers(first, "claude-desktop")) == 2
    uninstall(first, [])
    assert [entry["args"][-1] for entry in servers(first, "claude-desktop").values()] == [
        str(second)
    ]


@pytest.mark.parametrize("text", ["# Rules\n", "no line end", "a\r\nb\r\n", "spaced\n\n"])
def test_instructions_are_added_once_and_taken_back(root, text):
    notes = root / "CLAUDE.md"
    notes.write_bytes(text.encode())
    set_up(root, "claude-code", instructions=True)
    set_up(root, "claude-code", instructions=True)
    assert notes.read_text().count("## Relatix") == 1
    uninstall(root, [])
    assert notes.read_bytes() == text.encode()


def test_instructions_stay_while_another_client_reads_them(root):
    set_up(root, "cursor", "codex", instructions=True)
    uninstall(root, [CLIENTS["cursor"]])
    assert (root / "AGENTS.md").exists()
    uninstall(root, [CLIENTS["codex"]])
    assert not (root / "AGENTS.md").exists()


def test_a_lone_marker_is_refused(root):
    (root / "CLAUDE.md").write_text("<!-- relatix:begin -->\nMy own words.\n")
    with pytest.raises(RelatixError, match="relatix:end"):
        set_up(root, "claude-code", instructions=True)


def test_links_are_followed_only_inside_the_project(root, tmp_path):
    (root / "AGENTS.md").write_text("Mine.\n")
    (root / "CLAUDE.md").symlink_to("AGENTS.md")
    set_up(root, "claude-code", "codex", instructions=True)
    assert (root / "CLAUDE.md").is_symlink()
    assert (root / "AGENTS.md").read_text().count("## Relatix") == 1

    (root / ".vscode").symlink_to(tmp_path)
    with pytest.raises(RelatixError, match="outside the project"):
        set_up(root, "vscode")
    assert list(tmp_path.iterdir()) == []


def test_codex_keeps_what_the_user_wrote_after_the_entry(root):
    later = '\n# about p\n[profiles.p]\nmodel = "x"\n'
    entry = '[mcp_servers.relatix]\ncommand = "/gone"\n[mcp_servers.relatix.env]\nA = "1"\n'
    path = write_settings(root, "codex", entry + later)
    set_up(root, "codex")
    assert servers(root, "codex")["relatix"]["env"] == {"A": "1"}
    uninstall(root, [])
    assert path.read_text().strip() == later.strip()


def test_a_moved_project_gets_its_new_root(make_project, tmp_path):
    set_up(before := make_project({}), "claude-code")
    after = before.rename(tmp_path / "moved")
    set_up(after, "claude-code")
    assert servers(after, "claude-code")["relatix"]["args"][-3:] == ["serve", "--root", str(after)]
