"""Tool definitions for the Messages API."""

import functools
import json
from collections.abc import Iterable, Iterator

import anthropic

from skills_app.tools import Json, Tool

# The API's totals for one request: strict tools, their optional parameters, their union-typed ones.
STRICT_CAPS = (20, 24, 16)
TOOL_SEARCH = {"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"}


def definitions(tools: Iterable[Tool], *, defer: bool = False) -> list[Json]:
    """Strict while the caps allow. The rest go as written, and dispatch validates all of them in full."""
    used = (0, 0, 0)
    found = []
    for tool in tools:
        definition: Json = {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
        if strict := _strict(json.dumps(tool.schema)):
            schema, optional, unions = strict
            total = (used[0] + 1, used[1] + optional, used[2] + unions)
            if all(count <= cap for count, cap in zip(total, STRICT_CAPS, strict=True)):
                used = total
                definition |= {"input_schema": schema, "strict": True}
        if defer and not tool.essential and tool.name != "load_skill_guide":
            definition["defer_loading"] = True
        found.append(definition)
    return [TOOL_SEARCH, *found] if defer else found


@functools.cache
def _strict(schema_json: str) -> tuple[Json, int, int] | None:
    try:
        schema = anthropic.transform_schema(json.loads(schema_json))
    except (ValueError, TypeError, AssertionError):
        return None
    parts = list(_parts(schema))
    optional = sum(len(set(part.get("properties", {})) - set(part.get("required", []))) for part in parts)
    return schema, optional, sum("anyOf" in part or isinstance(part.get("type"), list) for part in parts)


def _parts(schema: Json) -> Iterator[Json]:
    yield schema
    items = [schema["items"]] if "items" in schema else []
    for child in [*schema.get("properties", {}).values(), *schema.get("anyOf", []), *items]:
        yield from _parts(child)
