"""The ways in: MCP, the JSON API, the reference pages and the command line."""
