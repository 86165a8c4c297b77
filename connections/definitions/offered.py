"""A tool that an OpenAPI document or an MCP server offers, before an owner has ticked it."""

import re
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from common.text import fold
from connections.definitions.schemas import Document, Json, Unusable

LONGEST_NAME = 64
# Claude refuses a whole request in which any argument has another kind of name.
ARGUMENT_NAME = re.compile(r"[a-zA-Z0-9_.-]{1,64}")


@dataclass(frozen=True)
class OfferedParameter:
    name: str
    schema: Json
    required: bool
    in_query: bool = False


@dataclass(frozen=True)
class Offered:
    name: str
    description: str
    writes: bool = True
    parameters: list[OfferedParameter] = field(default_factory=list)
    method: str = "GET"
    path: str = ""
    definition: Json = field(default_factory=dict)  # of an MCP tool
    problem: str = ""  # why it cannot be used

    @property
    def label(self) -> str:
        return self.definition["name"] if self.definition else f"{self.method} {self.path}"


def of_mcp(definition: Json) -> Offered:
    """It is taken to write, unless its server says that it only reads."""
    name = tool_name(definition["name"])
    description = definition.get("description") or definition["name"]
    try:
        parameters = parameters_in(Document(definition["inputSchema"]).schema(definition["inputSchema"]))
    except Unusable as error:
        return Offered(name, description, definition=definition, problem=str(error))
    except (AttributeError, TypeError):
        return Offered(name, description, definition=definition, problem=_("Its parameters are not well described."))
    only_reads = definition.get("annotations", {}).get("readOnlyHint")
    return Offered(name, description, not only_reads, parameters, definition=definition)


def parameters_in(schema: Json) -> list[OfferedParameter]:
    required = schema.get("required", [])
    return [OfferedParameter(name, one, name in required) for name, one in schema.get("properties", {}).items()]


def tool_name(text: str) -> str:
    """Returns "get_booking" for "getBooking" or "GET /booking"."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text)
    return "_".join(re.findall(r"[a-z0-9]+", fold(spaced)))[:LONGEST_NAME] or "tool"
