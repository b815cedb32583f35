"""Where each client keeps its list of MCP servers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from platformdirs import user_config_path


@dataclass(frozen=True)
class Client:
    title: str
    file: str | None
    """The settings file within a project, or None for Claude Desktop's one file per user."""
    syntax: Literal["json", "jsonc", "toml"]
    table: str
    instructions_file: str
    next_step: str
    root_variable: str | None = None
    """What the client expands to the open folder, if it may start servers somewhere else."""
    names_transport: bool = False

    def settings_path(self, root: Path) -> Path:
        if self.file:
            return root / self.file
        folder = user_config_path("Claude", appauthor=False, roaming=True)
        return folder / "claude_desktop_config.json"


CLIENTS = {
    "claude-code": Client(
        "Claude Code",
        ".mcp.json",
        "json",
        "mcpServers",
        "CLAUDE.md",
        "Start `claude` in this project and approve the server when it asks.",
    ),
    "claude-desktop": Client(
        "Claude Desktop",
        None,
        "json",
        "mcpServers",
        "CLAUDE.md",
        "Quit Claude Desktop and open it again.",
    ),
    "cursor": Client(
        "Cursor",
        ".cursor/mcp.json",
        "jsonc",
        "mcpServers",
        "AGENTS.md",
        "Turn the server on in Cursor's MCP settings.",
        root_variable="${workspaceFolder}",
    ),
    "vscode": Client(
        "VS Code",
        ".vscode/mcp.json",
        "jsonc",
        "servers",
        "AGENTS.md",
        "In VS Code, run `MCP: List Servers` and start the server.",
        root_variable="${workspaceFolder}",
        names_transport=True,
    ),
    "codex": Client(
        "Codex",
        ".codex/config.toml",
        "toml",
        "mcp_servers",
        "AGENTS.md",
        "Start `codex` in this project and mark the project as trusted.",
    ),
}
DEFAULT_CLIENT = "claude-code"
