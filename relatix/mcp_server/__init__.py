"""The MCP front. Importing the SDK is slow, so only the modules that serve do it."""
