"""Makes, changes and deletes connections and their tools."""

import itertools
import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from common import encryption
from connections.definitions import offered, rules
from connections.definitions.offered import Offered, OfferedParameter
from connections.models import LONGEST_DESCRIPTION, Connection, ConnectionTool, Parameter
from conversations.models import Business
from conversations.monitoring import incidents
from skills_app import guides, skillfile
from skills_app.skillfile import SkillFile

Source = Parameter.Source
SECRET = re.compile(r"[ -~]{1,4000}")  # it goes in a header


def guide_of(connection: Connection) -> SkillFile:
    """The published one."""
    assert connection.guide.published
    return skillfile.parse(connection.guide.published.text)


def set_address(connection: Connection, url: str, *, secret: str | None) -> None:
    """It saves nothing. A `secret` of None keeps the one that it has, which is never sent to another host.

    Raises ValidationError, about the secret.
    """
    if secret and not SECRET.fullmatch(secret):
        raise ValidationError(_("A secret is one line, with no accents."))
    if secret is not None:
        connection.encrypted_secret = secret and encryption.encrypt(secret)
    elif connection.encrypted_secret and urlsplit(url).hostname != urlsplit(connection.url).hostname:
        raise ValidationError(_("The address is now another server's, so give the secret again."))
    connection.url = url


@transaction.atomic
def save(connection: Connection, guide: SkillFile, *, user: User) -> None:
    """A guide with no body keeps the published one's. Raises InvalidSkill."""
    stored = connection.guide if connection.pk else None
    if stored and stored.name != guide.name:
        incidents.worked(incidents.of_connection(stored.name))
    body = guide.body or (guide_of(connection).body if stored else _first_guide())
    whole = SkillFile(guide.name, guide.description or guide.name, body)
    connection.guide = guides.publish_for_a_record(stored, whole, user=user)
    connection.save()


@transaction.atomic
def delete(connection: Connection) -> None:
    incidents.worked(incidents.of_connection(str(connection)))
    connection.guide.delete()


def save_tool(tool: ConnectionTool, parameters: Sequence[Parameter]) -> None:
    """Replaces its parameters. Raises ValidationError for a value that its field does not take."""
    tool.clean_fields(exclude=["definition", "changed_to"])
    for parameter in parameters:
        parameter.clean_fields(exclude=["tool", "schema", "value"])
    tool.save()
    tool.parameters.all().delete()
    for parameter in parameters:
        parameter.tool = tool
    Parameter.objects.bulk_create(parameters)


def has(connection: Connection, offer: Offered) -> bool:
    if offer.definition:
        return any(tool.definition["name"] == offer.definition["name"] for tool in connection.tools.all())
    return any((tool.method, tool.path) == (offer.method, offer.path) for tool in connection.tools.all())


def add_ticked(connection: Connection, offer: Offered) -> ConnectionTool:
    """It is off until an owner has said which parameters are the client's. As offered, it would act for anybody."""
    tool = ConnectionTool(
        connection=connection,
        name=_free_name(offer.name),
        description=offer.description[:LONGEST_DESCRIPTION],
        enabled=False,
        method=offer.method,
        path=offer.path,
        writes=offer.writes,
        definition=offer.definition,
    )
    # An API's optional parameters, such as a search, often reach past the filter that keeps to one customer.
    if_optional = Source.OPTIONAL if connection.is_mcp else Source.UNUSED
    save_tool(tool, [parameter_for(one, if_optional) for one in offer.parameters])
    return tool


def parameter_for(one: OfferedParameter, if_optional: Parameter.Source) -> Parameter:
    source = Source.REQUIRED if one.required else if_optional
    return Parameter(name=one.name, schema=one.schema, in_query=one.in_query, source=source)


def accept_change(tool: ConnectionTool) -> None:
    """Takes the server's new definition, with what the owner had set for the parameters that remain.

    It stays off until the owner saves it, because a parameter that held the client's identity may be gone.
    """
    before, now = offered.of_mcp(tool.definition), offered.of_mcp(tool.changed_to or {})
    own = {parameter.name: parameter for parameter in tool.parameters.all()}
    parameters = [parameter_for(one, Source.UNUSED) for one in now.parameters]
    for parameter in parameters:
        if earlier := own.get(parameter.name):
            parameter.source, parameter.value, parameter.only_among = earlier.source, earlier.value, earlier.only_among
    if tool.description == before.description[:LONGEST_DESCRIPTION]:
        tool.description = now.description[:LONGEST_DESCRIPTION]
    tool.writes = tool.writes or (now.writes and not before.writes)
    tool.definition, tool.changed_to, tool.enabled = now.definition, None, False
    save_tool(tool, parameters)


def _free_name(wanted: str) -> str:
    taken = rules.names_taken()
    numbered = (f"{wanted[: offered.LONGEST_NAME - 4]}_{number}" for number in itertools.count(2))
    return next(name for name in itertools.chain([wanted], numbered) if name not in taken)


def _first_guide() -> str:
    with translation.override(Business.current().language):
        steps = [
            _("1. Use these tools to look things up. Tell the customer only what an answer says."),
            _("2. A tool that changes something asks the customer first. Nothing is done until they tap Yes."),
            _("3. If it is not found or is refused, say so. If a tool fails, call a person."),
        ]
    return "\n".join(steps)
