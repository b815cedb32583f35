"""Where each client keeps its list of MCP servers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from platformdirs import user_config_path


@dataclass(frozen=True, kw_only=True)
class Client:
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
        file=".mcp.json",
        syntax="json",
        table="mcpServers",
        instructions_file="CLAUDE.md",
        next_step="Start `claude` in this project and approve the server when it asks.",
    ),
    "claude-desktop": Client(
        file=None,
        syntax="json",
        table="mcpServers",
        instructions_file="CLAUDE.md",
        next_step="Quit Claude Desktop and open it again.",
    ),
    "cursor": Client(
        file=".cursor/mcp.json",
        syntax="jsonc",
        table="mcpServers",
        instructions_file="AGENTS.md",
        next_step="Turn the server on in Cursor's MCP settings.",
        root_variable="${workspaceFolder}",
    ),
    "vscode": Client(
        file=".vscode/mcp.json",
        syntax="jsonc",
        table="servers",
        instructions_file="AGENTS.md",
        next_step="In VS Code, run `MCP: List Servers` and start the server.",
        root_variable="${workspaceFolder}",
        names_transport=True,
    ),
    "codex": Client(
        file=".codex/config.toml",
        syntax="toml",
        table="mcp_servers",
        instructions_file="AGENTS.md",
        next_step="Start `codex` in this project and mark the project as trusted.",
    ),
}
DEFAULT_CLIENT = "claude-code"
