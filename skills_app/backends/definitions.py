"""Tool definitions for the Messages API."""

import functools
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import anthropic

from skills_app.tools import Json, Tool

# What the API allows of strict tools, in total, in one request.
MOST_STRICT_TOOLS = 20
MOST_OPTIONAL_PARAMETERS = 24
MOST_UNION_PARAMETERS = 16
TOOL_SEARCH = {"type": "tool_search_tool_bm25_20251119", "name": "tool_search_tool_bm25"}


@dataclass(frozen=True)
class StrictSchema:
    schema: Json
    optional_parameters: int
    union_parameters: int


def definitions(tools: Iterable[Tool], *, defer: bool = False) -> list[Json]:
    """Strict while the API's totals allow. The rest go as written, and dispatch validates all of them in full."""
    found = [TOOL_SEARCH] if defer else []
    made_strict: list[StrictSchema] = []
    for tool in tools:
        definition: Json = {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
        strict = _strict(json.dumps(tool.schema))
        if strict and _fit_in_one_request([*made_strict, strict]):
            made_strict.append(strict)
            definition |= {"input_schema": strict.schema, "strict": True}
        if defer and not tool.essential and tool.name != "load_skill_guide":
            definition["defer_loading"] = True
        found.append(definition)
    return found


def _fit_in_one_request(schemas: list[StrictSchema]) -> bool:
    return (
        len(schemas) <= MOST_STRICT_TOOLS
        and sum(schema.optional_parameters for schema in schemas) <= MOST_OPTIONAL_PARAMETERS
        and sum(schema.union_parameters for schema in schemas) <= MOST_UNION_PARAMETERS
    )


@functools.cache
def _strict(schema_json: str) -> StrictSchema | None:
    """None for a schema that has no strict form. It comes as text so that the result can be cached."""
    try:
        schema = anthropic.transform_schema(json.loads(schema_json))
    except (ValueError, TypeError, AssertionError):
        return None
    optional = 0
    unions = 0
    for part in _parts(schema):
        optional += len(set(part.get("properties", {})) - set(part.get("required", [])))
        if "anyOf" in part or isinstance(part.get("type"), list):
            unions += 1
    return StrictSchema(schema, optional, unions)


def _parts(schema: Json) -> Iterator[Json]:
    """The schema, and every schema inside it."""
    yield schema
    for child in [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]:
        yield from _parts(child)
    if "items" in schema:
        yield from _parts(schema["items"])
