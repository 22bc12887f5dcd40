"""A tool call and its result on the wire, for each way into Kollege."""

from typing import Any, Protocol

from benchmarks import http
from benchmarks.http import Reply, WrongReply

Result = dict[str, Any]


class Interface(Protocol):
    name: str

    def request(self, token: str, tool: str, arguments: dict[str, Any]) -> bytes: ...

    def result(self, reply: Reply) -> Result:
        """Raises unless the call succeeded."""


class JsonApi:
    name = "JSON API"

    def request(self, token: str, tool: str, arguments: dict[str, Any]) -> bytes:
        return http.request("POST", f"/api/v1/{tool}", token, arguments)

    def result(self, reply: Reply) -> Result:
        result: Result = reply.json()
        return result


class Mcp:
    """The server is stateless, so a call needs no handshake before it in either era."""

    def __init__(self, revision: str) -> None:
        self.name = f"MCP {revision}"
        self._revision = revision

    def request(self, token: str, tool: str, arguments: dict[str, Any]) -> bytes:
        params: dict[str, Any] = {"name": tool, "arguments": arguments}
        headers = f"Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: {self._revision}\r\n"
        if self._revision >= "2026":
            headers += f"Mcp-Method: tools/call\r\nMcp-Name: {tool}\r\n"
            params["_meta"] = {
                "io.modelcontextprotocol/protocolVersion": self._revision,
                "io.modelcontextprotocol/clientCapabilities": {},
            }
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        return http.request("POST", "/mcp", token, call, headers)

    def result(self, reply: Reply) -> Result:
        answer = reply.json().get("result", {})
        if answer.get("isError") or "structuredContent" not in answer:
            raise WrongReply(repr(reply.body[:500]))
        result: Result = answer["structuredContent"]
        return result


JSON_API = JsonApi()
MCP_ERAS = (Mcp("2026-07-28"), Mcp("2025-11-25"))
INTERFACES: tuple[Interface, ...] = (JSON_API, *MCP_ERAS)
