"""Adding the MCP server to the settings of agents and editors, and taking it out again."""
