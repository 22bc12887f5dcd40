"""The MCP reference, generated from the operations. A page is written once, in Markdown, and its HTML follows."""

ROOT = "/docs/agents"
