"""What a connection and its tools must be like, whether they come from admin or from the API."""

import json
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from jsonschema import Draft202012Validator, SchemaError

from connections.calls import outgoing
from connections.definitions.offered import ARGUMENT_NAME
from connections.models import Connection, ConnectionTool, Parameter
from skills_app import loader, registry

MOST_TOOLS = 40
MOST_PARAMETERS = 100
LONGEST_SCHEMA = 10_000
Source = Parameter.Source


def check_address(url: str, kind: str) -> None:
    """Besides the rule for every outgoing address."""
    parts = urlsplit(url)
    if parts.username or parts.password:
        raise ValidationError(_("Leave the user and password out of the address, and give them as the secret."))
    if "#" in url or ("?" in url and kind != Connection.Kind.MCP):
        raise ValidationError(_("Leave out what follows ? or #. Give each tool a fixed value instead."))


def check_tool_name(tool: ConnectionTool) -> None:
    if tool.name in names_taken(but_for=tool.pk or 0):
        raise ValidationError(_("The agent already has a tool with this name."))


def names_taken(*, but_for: int = 0) -> set[str]:
    """By the skills in folders and by every connection, whether they are on or off."""
    in_folders = [tool.name for skill in loader.installed().skills.values() for tool in skill.tools]
    of_connections = ConnectionTool.objects.exclude(pk=but_for).values_list("name", flat=True)
    return {registry.load_skill_guide.name, *in_folders, *of_connections}


def check_tool(tool: ConnectionTool, parameters: Sequence[Parameter]) -> None:
    """Raises a ValidationError with the first problem. The tool and its parameters need not be saved."""
    if tool.connection.tools.exclude(pk=tool.pk).count() >= MOST_TOOLS:
        raise ValidationError(_("A connection may have at most %(most)s tools.") % {"most": MOST_TOOLS})
    if len(parameters) > MOST_PARAMETERS:
        raise ValidationError(_("A tool may have at most %(most)s parameters.") % {"most": MOST_PARAMETERS})
    names = [parameter.name.casefold() for parameter in parameters if parameter.source != Source.UNUSED]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise ValidationError(_("Two parameters are called %(name)s.") % {"name": repeated})
    for parameter in parameters:
        try:
            _check_parameter(tool, parameter)
        except ValidationError as error:
            raise ValidationError(f"{parameter.name}: {error.messages[0]}") from error
    if not tool.connection.is_mcp:
        _check_path(tool.path, parameters)
    _check_placeholders(tool.confirm, [parameter.name for parameter in parameters if parameter.is_the_agents])


def _check_parameter(tool: ConnectionTool, parameter: Parameter) -> None:
    if parameter.source == Source.FIXED:
        for text in outgoing.texts_in(parameter.value):
            _check_placeholders(text, list(outgoing.CLIENT_VALUES))
    elif parameter.is_the_agents:
        if not ARGUMENT_NAME.fullmatch(parameter.name) or parameter.name.startswith("client."):
            raise ValidationError(_("The agent cannot give a parameter with this name. Fix its value, or drop it."))
        _check_schema(parameter)
    if parameter.only_among:
        _check_only_among(tool, parameter)


def _check_schema(parameter: Parameter) -> None:
    written = json.dumps(parameter.schema)
    if len(written) > LONGEST_SCHEMA:
        raise ValidationError(_("Its schema is over %(most)s characters long.") % {"most": LONGEST_SCHEMA})
    if re.search(r'"\$(ref|dynamicRef)":', written):  # checking an argument would fetch what it points to
        raise ValidationError(_("Write its schema in full, with no $ref."))
    try:
        Draft202012Validator.check_schema(parameter.schema)
    except SchemaError as error:
        raise ValidationError(_("Its schema is not valid: %(problem)s") % {"problem": error.message[:200]}) from error


def _check_only_among(tool: ConnectionTool, parameter: Parameter) -> None:
    if not parameter.is_the_agents:
        raise ValidationError(_("“Only among” is for a parameter that the agent gives."))
    name, _dot, field = parameter.only_among.partition(".")
    if not field or outgoing.tool_that_lists(tool, name) is None:
        raise ValidationError(
            _("“Only among” takes tool.field, from another tool here that changes nothing and needs no parameter.")
        )


def _check_path(path: str, parameters: Sequence[Parameter]) -> None:
    if not re.fullmatch(r"(/[^\s?#\\]*)?", path) or {".", ".."} & set(path.split("/")):
        raise ValidationError(_("The path begins with /, and has no spaces, “..”, ? or #. Use parameters for a query."))
    always_given = [parameter.name for parameter in parameters if parameter.source in (Source.REQUIRED, Source.FIXED)]
    _check_placeholders(path, [*always_given, *outgoing.CLIENT_VALUES])


def _check_placeholders(text: str, known: list[str]) -> None:
    for name in outgoing.PLACEHOLDER.findall(text):
        if name not in known:
            names = {"name": f"{{{name}}}", "known": ", ".join(f"{{{one}}}" for one in known) or "—"}
            raise ValidationError(_("%(name)s cannot be filled in there. These can: %(known)s") % names)
