"""The MCP server: the same work as the commands or a hosted instance, for an assistant."""
