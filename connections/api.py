"""Connections with their tools. The secret can be given, and never read."""

from typing import Any

from django.core.exceptions import ValidationError as DjangoValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from rest_framework import serializers, viewsets
from rest_framework.exceptions import ValidationError

from common import audit
from common.permissions import require_user
from common.serializers import Body, Record
from connections.calls import calling, outgoing
from connections.calls.answers import Fault
from connections.definitions import offered, rules, saving
from connections.definitions.offered import Offered
from connections.models import LONGEST_DESCRIPTION, Connection, ConnectionTool, Parameter
from skills_app import guides, registry, skillfile
from skills_app.skillfile import InvalidSkill
from skills_app.tools import Json

Source = Parameter.Source
OWN_FIELDS = ("description", "enabled", "method", "path", "writes", "asks_first", "confirm", "fields")


def _names(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(max_length=200), required=False, help_text=help_text)


class ToolSerializer(Body):
    """A tool is always given whole. What is left out takes its default, or for MCP what the server says."""

    name = serializers.CharField(max_length=offered.LONGEST_NAME)
    description = serializers.CharField(max_length=LONGEST_DESCRIPTION, required=False)
    enabled = serializers.BooleanField(required=False)
    method = serializers.ChoiceField(ConnectionTool.Method.choices, required=False)
    path = serializers.CharField(required=False, allow_blank=True)
    server_name = serializers.CharField(required=False, allow_blank=True, help_text="For MCP. By default, `name`.")
    parameters = serializers.DictField(child=serializers.DictField(), required=False, help_text="A schema for each.")
    optional = _names("The parameters that the agent may leave out.")
    unused = _names("The parameters that are not sent.")
    in_query = _names("The parameters that go in the query although the request has a body.")
    fixed = serializers.DictField(child=serializers.JSONField(), required=False)
    only_among = serializers.DictField(child=serializers.CharField(), required=False, help_text="As `tool.field`.")
    writes = serializers.BooleanField(required=False, help_text="By default, unless it is a GET or marked read-only.")
    asks_first = serializers.BooleanField(required=False)
    confirm = serializers.CharField(required=False, allow_blank=True)
    for_one_client = serializers.BooleanField(read_only=True, help_text="If not, anybody gets the same from it.")
    changed = serializers.BooleanField(read_only=True, help_text="Its MCP server has changed it, so it is off.")

    def get_fields(self) -> dict[str, Any]:
        """A serializer has an attribute of that name."""
        return super().get_fields() | {"fields": _names("Those of the answer that the agent sees. Empty: all.")}

    def validate(self, given: Json) -> Json:
        if "name" not in given:  # a PATCH makes every field optional, even here
            raise ValidationError({"name": ["This field is required."]})
        return dict(registry.storable(given))

    def to_representation(self, tool: ConnectionTool) -> Json:
        parameters = list(tool.parameters.all())
        return {
            "name": tool.name,
            **{name: getattr(tool, name) for name in OWN_FIELDS},
            "server_name": tool.definition.get("name", ""),
            "parameters": {one.name: one.schema for one in parameters if one.schema or one.source != Source.FIXED},
            "optional": [one.name for one in parameters if one.source == Source.OPTIONAL],
            "unused": [one.name for one in parameters if one.source == Source.UNUSED],
            "in_query": [one.name for one in parameters if one.in_query],
            "fixed": tool.fixed_values(),
            "only_among": {one.name: one.only_among for one in parameters if one.only_among},
            "for_one_client": outgoing.is_for_one_client(tool),
            "changed": tool.has_changed,
        }


class ConnectionSerializer(Record[Connection]):
    name = serializers.CharField(max_length=skillfile.LONGEST["name"])
    description = serializers.CharField(max_length=skillfile.LONGEST["description"], required=False, allow_blank=True)
    guide = serializers.CharField(required=False, allow_blank=True, help_text="The published one, with no header.")
    enabled = serializers.BooleanField(required=False)
    authorization = serializers.CharField(write_only=True, required=False, allow_blank=True)
    has_authorization = serializers.BooleanField(read_only=True)
    tools = ToolSerializer(many=True, required=False, max_length=rules.MOST_TOOLS)  # type: ignore[call-arg]

    class Meta:
        model = Connection
        fields = [
            "id", "name", "description", "guide", "enabled", "kind", "url", "secret_header", "authorization",
            "has_authorization", "tools",
        ]  # fmt: skip

    def to_representation(self, connection: Connection) -> Json:
        guide = saving.guide_of(connection)
        return {
            "id": connection.pk,
            "name": guide.name,
            "description": guide.description,
            "guide": guide.body,
            "enabled": connection.guide.enabled,
            "kind": connection.kind,
            "url": connection.url,
            "secret_header": connection.secret_header,
            "has_authorization": bool(connection.secret()),
            "tools": ToolSerializer(connection.tools.all(), many=True).data,
        }

    def create(self, given: Json) -> Connection:
        return self.update(Connection(kind=given.get("kind", Connection.Kind.HTTP)), given)

    def update(self, connection: Connection, given: Json) -> Connection:
        """An MCP server is asked about new tools first, so that no transaction waits for it."""
        user = require_user(self.context["request"])
        _set_the_address(connection, given)
        offers = _offers(connection, given.get("tools", []))
        stored = saving.guide_of(connection) if connection.pk else skillfile.SkillFile("", "", "")
        content = skillfile.SkillFile(
            given.get("name", stored.name), given.get("description", stored.description), given.get("guide", "")
        )
        with transaction.atomic():
            try:
                saving.save(connection, content, user=user)
            except InvalidSkill as invalid:
                raise ValidationError({"detail": str(invalid)}) from invalid
            if "enabled" in given:
                guides.switch(connection.guide, on=given["enabled"])
            if "tools" in given:
                _replace_tools(connection, given["tools"], offers)
            audit.record(user, connection, _("Changed") if stored.name else _("Created"))
        return Connection.objects.get(pk=connection.pk)


class Connections(viewsets.ModelViewSet[Connection]):
    queryset = Connection.objects.select_related("guide__published").order_by("-pk")
    serializer_class = ConnectionSerializer

    def perform_destroy(self, connection: Connection) -> None:
        saving.delete(connection)


def _set_the_address(connection: Connection, given: Json) -> None:
    if given.get("kind", connection.kind) != connection.kind:
        raise ValidationError({"kind": ["It cannot change. Make another connection."]})
    url = given.get("url", connection.url)
    try:
        rules.check_address(url, connection.kind)
    except DjangoValidationError as error:
        raise ValidationError({"url": error.messages}) from error
    try:
        saving.set_address(connection, url, secret=given.get("authorization"))
    except DjangoValidationError as error:
        raise ValidationError({"authorization": error.messages}) from error
    connection.secret_header = given.get("secret_header", connection.secret_header)


def _server_name(given: Json) -> str:
    return str(given.get("server_name") or given["name"])


def _offers(connection: Connection, tools: list[Json]) -> dict[str, Offered]:
    """For MCP, by the server's names. A tool that it already has keeps the definition that an owner saw."""
    if not connection.is_mcp:
        return {}
    known = {tool.definition["name"]: tool.definition for tool in connection.tools.all()} if connection.pk else {}
    if any(_server_name(given) not in known for given in tools):
        try:
            known = {definition["name"]: definition for definition in calling.list_tools(connection)} | known
        except Fault as fault:
            raise ValidationError({"url": [f"Its tools could not be listed: {fault}."]}) from fault
    return {name: offered.of_mcp(definition) for name, definition in known.items()}


def _replace_tools(connection: Connection, tools: list[Json], offers: dict[str, Offered]) -> None:
    """One that keeps its name keeps its row, and so its open questions. They are checked once all are there."""
    names = [given["name"] for given in tools]
    if len(set(names)) < len(names):
        raise ValidationError({"tools": ["Two of them have the same name."]})
    connection.tools.exclude(name__in=names).delete()
    name = ""
    try:
        for given in tools:
            name = given["name"]
            _save_tool(connection, given, offers)
        for tool in Connection.objects.get(pk=connection.pk).tools.all():
            name = tool.name
            rules.check_tool(tool, list(tool.parameters.all()))
    except DjangoValidationError as error:
        problems = error.message_dict if hasattr(error, "error_dict") else error.messages
        raise ValidationError({"tools": {name: problems}}) from error


def _save_tool(connection: Connection, given: Json, offers: dict[str, Offered]) -> None:
    method = given.get("method", ConnectionTool.Method.GET)
    offer = Offered(given["name"], given["name"], writes=method != ConnectionTool.Method.GET)
    if connection.is_mcp:
        offer = offers.get(_server_name(given)) or Offered("", "", problem="The server has no such tool.")
    if offer.problem:
        raise DjangoValidationError(offer.problem)
    stored = ConnectionTool.objects.filter(connection=connection, name=given["name"]).first()
    changed = connection.tools.filter(definition=offer.definition, changed_to__isnull=False).first()
    defaults = {
        "description": offer.description[:LONGEST_DESCRIPTION],
        "writes": offer.writes or bool(given.get("confirm")),
    }
    tool = ConnectionTool(
        pk=stored.pk if stored else None,
        connection=connection,
        name=given["name"],
        definition=offer.definition,
        changed_to=changed.changed_to if changed else None,
        **defaults | {name: given[name] for name in OWN_FIELDS if name in given},
    )
    rules.check_tool_name(tool)
    saving.save_tool(tool, _parameters(given, offer))


def _parameters(given: Json, offer: Offered) -> list[Parameter]:
    """A fixed value takes the place of a parameter with its name, whose schema then only gives its type."""
    servers_own = {one.name: one.schema for one in offer.parameters}
    schemas = given.get("parameters", servers_own)
    optional = given.get("optional", [one.name for one in offer.parameters if not one.required and one.name in schemas])
    unused, fixed, only_among = given.get("unused", []), given.get("fixed", {}), given.get("only_among", {})
    in_query = given.get("in_query", [])
    if unknown := {*optional, *unused, *in_query, *only_among} - {*schemas, *fixed}:
        raise DjangoValidationError(f"These are not among its parameters: {', '.join(sorted(unknown))}.")
    sources = dict.fromkeys(optional, Source.OPTIONAL) | dict.fromkeys(unused, Source.UNUSED)
    return [
        Parameter(
            name=name,
            source=Source.FIXED if name in fixed else sources.get(name, Source.REQUIRED),
            schema=schemas.get(name, servers_own.get(name, {})),
            value=fixed.get(name),
            in_query=name in in_query,
            only_among=only_among.get(name, ""),
        )
        for name in schemas | fixed
    ]
