"""An MCP server whose one tool does nothing, set up as Kollege's is. No tool on this SDK can be faster."""

import gc
import sys
from typing import Any

import mcp_types as types
import uvicorn
import uvloop
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

YOUNG_OBJECTS = 10_000


async def do_nothing(context: Any, params: types.CallToolRequestParams) -> Any:
    content = [{"type": "text", "text": '{"ok":true}'}]
    return {"content": content, "structuredContent": {"ok": True}, "isError": False, "resultType": "complete"}


async def serve(port: int) -> None:
    server = Server("bare", get_tool_input_schema=lambda name: None, on_call_tool=do_nothing)
    server.middleware.clear()
    transport = StreamableHTTPSessionManager(server, json_response=True, stateless=True)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        await (transport.handle_request if scope["path"] == "/mcp" else Response())(scope, receive, send)

    config = uvicorn.Config(app, port=port, lifespan="off", log_level="warning", access_log=False, server_header=False)
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    async with transport.run():
        await uvicorn.Server(config).serve()


if __name__ == "__main__":
    uvloop.run(serve(int(sys.argv[1])))
