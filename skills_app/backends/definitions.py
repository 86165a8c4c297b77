"""Tool definitions for the Messages API."""

from collections.abc import Iterable

from skills_app.tools import Json, Tool

TOOL_SEARCH = {"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"}


def definitions(tools: Iterable[Tool], *, defer: bool = False) -> list[Json]:
    """None is `strict`: the API refuses a request with many strict tools, and dispatch validates every call."""
    found = [TOOL_SEARCH] if defer else []
    for tool in tools:
        definition: Json = {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
        if defer and not tool.essential and tool.name != "load_skill_guide":
            definition["defer_loading"] = True
        found.append(definition)
    return found
