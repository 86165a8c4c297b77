"""The registry as an MCP server, for the cli backend.

It runs inside the turn's own process, so its calls share the turn's context. The CLI reaches it through
mcp_relay.py, which joins its standard input and output to a Unix socket.
"""

import socket
from typing import Any

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from skills_app import registry
from skills_app.tools import Tool, ToolContext
from skills_app.waiting import in_thread

NAME = "mostrador"


def build(ctx: ToolContext) -> Server[Any]:
    async def list_tools(_request: Any, _params: Any) -> types.ListToolsResult:
        listing = in_thread(lambda: [_described(tool) for tool in registry.tools(ctx).values()])
        return types.ListToolsResult(tools=await anyio.to_thread.run_sync(listing.result))

    async def call_tool(_request: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        running = in_thread(lambda: registry.dispatch(params.name, params.arguments or {}, ctx))
        outcome = await anyio.to_thread.run_sync(running.result)
        content = types.TextContent(type="text", text=registry.as_text(outcome))
        return types.CallToolResult(content=[content], is_error=outcome.is_error)

    return Server(NAME, on_list_tools=list_tools, on_call_tool=call_tool)


def serve(peer: socket.socket, ctx: ToolContext) -> None:
    """Until the peer hangs up."""

    async def main() -> None:
        server = build(ctx)
        with peer.makefile("r", encoding="utf-8") as incoming, peer.makefile("w", encoding="utf-8") as outgoing:
            async with stdio_server(anyio.wrap_file(incoming), anyio.wrap_file(outgoing)) as (read, write):
                await server.run(read, write, server.create_initialization_options())

    with peer:
        anyio.run(main)


def _described(tool: Tool) -> types.Tool:
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.schema)
