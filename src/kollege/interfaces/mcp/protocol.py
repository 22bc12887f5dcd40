"""The official SDK speaks the protocol. This hands its calls to the pipeline."""

import asyncio
from base64 import b64encode
from typing import Any

import mcp_types as types
from mcp.server.caching import CacheHint
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.exceptions import MCPError
from starlette.types import Scope

from kollege import __version__
from kollege.core.actor import Caller
from kollege.core.calls.operation import Operation
from kollege.core.calls.pictured import MEDIA_TYPE, picture_in
from kollege.core.calls.pipeline import Pipeline
from kollege.core.calls.room import as_json
from kollege.core.errors import Refusal
from kollege.core.text.plain import quoted
from kollege.interfaces import http
from kollege.interfaces.mcp import INSTRUCTIONS
from kollege.interfaces.observing import outcome_of

Context = ServerRequestContext[Any]


class Protocol:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._listed: dict[str, types.Tool] = {}
        server = Server(
            "kollege",
            version=__version__,
            title="Kollege",
            instructions=INSTRUCTIONS,
            # The list depends on the token, so no shared cache may keep it.
            cache_hints={"tools/list": CacheHint(ttl_ms=60_000, scope="private")},
            # No parameter is mirrored in a header, so the SDK need not list the tools to check for one.
            get_tool_input_schema=lambda name: None,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        server.middleware.clear()  # Tracing, which nothing here collects, costs a fifth of a call.
        # Host and Origin are checked before a request gets here, by the guard that the JSON API shares.
        self.transport = StreamableHTTPSessionManager(server, json_response=True, stateless=True)

    async def _list_tools(self, context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        try:
            allowed = await self._pipeline.tools_for(_caller(context))
        except Refusal as refusal:
            raise MCPError(types.INTERNAL_ERROR, str(refusal)) from None
        if unlisted := [operation for operation in allowed if operation.name not in self._listed]:
            self._listed |= await asyncio.to_thread(_as_tools, unlisted)  # Their schemas would hold up all calls.
        return types.ListToolsResult(tools=[self._listed[operation.name] for operation in allowed])

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> Any:
        """Gives the result as it goes on the wire. The SDK checks it, and would copy a model's content once more."""
        operation = self._pipeline.operations.get(params.name)
        if operation is None or not operation.is_tool:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool {quoted(params.name)}. tools/list names the tools.")
        caller, outcome = _caller(context), outcome_of(_scope(context))
        outcome.caller, outcome.operation = caller, operation
        try:
            result = await self._pipeline.call(caller, operation, params.arguments or {}, over_mcp=True)
        except Refusal as refusal:
            outcome.code = refusal.code
            # No structured content: the TypeScript client would hold it to the output schema even now.
            error = refusal.as_json(http.language_for(_scope(context), caller))
            return {"content": [_text(error)], "isError": True, "resultType": "complete"}
        if "next_cursor" in result:  # First, so that it survives where a client cuts a single long message.
            result = {"next_cursor": None} | result
        content = [_text(result)]
        if picture := picture_in(result):
            content.append({"type": "image", "data": b64encode(picture).decode(), "mimeType": MEDIA_TYPE})
        return {"content": content, "structuredContent": result, "isError": False, "resultType": "complete"}


def _as_tools(operations: list[Operation]) -> dict[str, types.Tool]:
    return {operation.name: types.Tool.model_validate(operation.as_tool) for operation in operations}


def _scope(context: Context) -> Scope:
    request: Any = context.request
    scope: Scope = request.scope
    return scope


def _caller(context: Context) -> Caller:
    caller: Caller = _scope(context)["kollege.caller"]
    return caller


def _text(content: dict[str, Any]) -> dict[str, str]:
    return {"type": "text", "text": as_json(content).decode()}
