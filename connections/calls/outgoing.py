"""Builds a tool's request. This is where identity is filled in, and where an argument is kept from being more."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote, urlencode

from connections.models import ConnectionTool, Parameter
from conversations.models import Client
from skills_app.tools import ErrorType, Json, ToolError

PLACEHOLDER = re.compile(r"\{([^{}\s\"]+)\}")
CLIENT_VALUES = {"client.phone": "phone", "client.external_id": "external_id"}  # and the Client's field
LONGEST_ARGUMENTS = 4000  # characters, as JSON
MCP_METHOD = "tools/call"
# Many servers decode a path before they split it, so escaping these would not keep a value inside its piece.
LEAVES_ITS_PIECE = re.compile(r"[/\\\x00-\x1f]|\A[.\s]*\Z")


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    body: Json | None = None

    @property
    def digest(self) -> str:
        return digest_of([self.method, self.url, self.body])


class NoIdentity(ToolError):
    """The tool needs a value that is not on the client's record."""

    def __init__(self, placeholder: str) -> None:
        advice = "Nothing was sent. Only staff can set it, so do not ask the customer for it: offer a person."
        super().__init__(ErrorType.NOT_ALLOWED, f"This customer's record has no {CLIENT_VALUES[placeholder]}. {advice}")
        self.placeholder = placeholder


def build(tool: ConnectionTool, arguments: Json, client: Client) -> Request:
    """`arguments` are the agent's, and fit the tool's schema. Raises ToolError."""
    if len(json.dumps(arguments, ensure_ascii=False)) > LONGEST_ARGUMENTS:
        raise ToolError(ErrorType.BAD_ARGUMENTS, f"The arguments are over {LONGEST_ARGUMENTS} characters long.")
    values = {}
    for parameter in tool.parameters.all():
        if parameter.source == Parameter.Source.FIXED:
            values[parameter.name] = _typed(_filled(parameter.value, client), parameter.schema)
        elif parameter.is_the_agents and parameter.name in arguments:
            values[parameter.name] = arguments[parameter.name]
    if tool.connection.is_mcp:
        return Request(MCP_METHOD, tool.connection.url, {"name": tool.definition["name"], "arguments": values})

    url = tool.connection.url.rstrip("/") + _path(tool.path, values, client)
    rest = {name: value for name, value in values.items() if name not in PLACEHOLDER.findall(tool.path)}
    is_get = tool.method == ConnectionTool.Method.GET
    in_query = {parameter.name for parameter in tool.parameters.all() if is_get or parameter.in_query}
    query = [(name, as_text(one)) for name in rest if name in in_query for one in as_a_list(rest[name])]
    body = {name: value for name, value in rest.items() if name not in in_query}
    has_no_body = is_get or (tool.method == ConnectionTool.Method.DELETE and not body)
    return Request(tool.method, f"{url}?{urlencode(query)}" if query else url, None if has_no_body else body)


def is_for_one_client(tool: ConnectionTool) -> bool:
    """Whether its request names the client, or one of its values must come from a tool whose request does."""
    required = [one for one in tool.parameters.all() if one.source == Parameter.Source.REQUIRED]
    lists = [tool_that_lists(tool, one.only_among.partition(".")[0]) for one in required]
    return any(_names_the_client(one) for one in [tool, *lists] if one)


def tool_that_lists(tool: ConnectionTool, name: str) -> ConnectionTool | None:
    """Returns the connection's other tool of that name, if it can be called for nothing but a list."""
    for other in tool.connection.tools.all():
        if other.name == name and other.pk != tool.pk and not other.writes and not other.arguments_schema()["required"]:
            return other
    return None


def digest_of(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_a_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _names_the_client(tool: ConnectionTool) -> bool:
    texts = [tool.path, *texts_in(tool.fixed_values())]
    return any(name in CLIENT_VALUES for text in texts for name in PLACEHOLDER.findall(text))


def _filled(value: Any, client: Client) -> Any:
    if isinstance(value, dict):
        return {name: _filled(item, client) for name, item in value.items()}
    if isinstance(value, list):
        return [_filled(item, client) for item in value]
    if isinstance(value, str):
        return PLACEHOLDER.sub(lambda found: _of_the_client(found[1], client), value)
    return value


def _of_the_client(placeholder: str, client: Client) -> str:
    """An empty one is never sent: to many systems, an empty filter means everybody."""
    value: str | None = getattr(client, CLIENT_VALUES[placeholder])
    if not value:
        raise NoIdentity(placeholder)
    return value


def _typed(value: Any, schema: Json) -> Any:
    """A client's id is text here, and may have to be a number there."""
    is_digits = isinstance(value, str) and re.fullmatch(r"[0-9]{1,18}", value)
    return int(value) if is_digits and schema.get("type") in ("integer", "number") else value


def _path(template: str, values: Json, client: Client) -> str:
    def piece(found: re.Match[str]) -> str:
        name = found[1]
        text = _of_the_client(name, client) if name in CLIENT_VALUES else as_text(values.get(name, ""))
        if LEAVES_ITS_PIECE.search(unquote(text)):
            raise ToolError(ErrorType.BAD_ARGUMENTS, f"{name} cannot be empty, be only dots, or have a slash.")
        return quote(text, safe="")

    return PLACEHOLDER.sub(piece, template)
