"""Stands in for the `claude` program: it speaks its stream-json, and reaches the tools with the real MCP client.

Its first argument is a JSON file with the plan. What it saw is written beside that file.
"""

import asyncio
import json
import os
import sys
from pathlib import Path

plan_file, arguments = Path(sys.argv[1]), sys.argv[2:]
plan = json.loads(plan_file.read_text())


def emit(**event):
    print(json.dumps(event), flush=True)


async def main():
    import mcp

    (server,) = json.loads(arguments[arguments.index("--mcp-config") + 1])["mcpServers"].values()
    seen = {"arguments": arguments, "input": json.loads(sys.stdin.readline()), "env": dict(os.environ)}
    seen["folder"] = [path.name for path in Path().iterdir()]
    async with mcp.Client(mcp.StdioServerParameters(**server)) as client:
        tools = (await client.list_tools()).tools
        seen["schemas"] = {tool.name: tool.input_schema for tool in tools}
        print("not JSON")
        emit(
            type="system",
            subtype="init",
            tools=[f"mcp__mostrador__{t.name}" for t in tools] + plan.get("extra_tools", []),
        )
        seen["results"] = []
        for name, given in plan.get("calls", []):
            blocks = [{"type": "text", "text": plan.get("beside", "")}, {"type": "tool_use", "name": name}]
            if "beside" in plan:
                for block in blocks:
                    emit(type="assistant", message={"id": name, "content": [block], "usage": {"input_tokens": 5}})
            result = await client.call_tool(name, given)
            if "beside" in plan:
                emit(type="user", message={"content": [{"type": "tool_result"}]})
            seen["results"].append([result.is_error, json.loads(result.content[0].text)])
    plan_file.with_name("seen.json").write_text(json.dumps(seen))
    usage = {"input_tokens": 7, "output_tokens": 3}
    emit(
        type="result",
        subtype="success",
        result=plan["reply"],
        is_error=plan.get("is_error", False),
        num_turns=2,
        usage=usage,
    )


if arguments == ["--version"]:
    print(plan.get("version", "2.1.358"), "(Claude Code)")
else:
    asyncio.run(main())
