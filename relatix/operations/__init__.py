"""What Relatix can do, each thing declared once for the CLI, MCP and the dashboard."""
