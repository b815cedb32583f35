"""What the MCP server and the dashboard share: a long-lived workspace and guarded HTTP."""
