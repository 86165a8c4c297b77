import uuid
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common import encryption
from common.addresses import validate_url
from conversations.models import Conversation
from skills_app.models import Guide
from skills_app.tools import Json

LONGEST_DESCRIPTION = 2000


class Connection(models.Model):
    """A system of the business's own. Its name, its description and whether it is on are its guide's."""

    class Kind(models.TextChoices):
        HTTP = "http", _("HTTP API")
        MCP = "mcp", _("MCP server")

    guide = models.OneToOneField(Guide, models.CASCADE, related_name="connection")
    kind = models.CharField(_("kind"), max_length=10, choices=Kind, default=Kind.HTTP)
    url = models.CharField(_("address"), max_length=1000, validators=[validate_url])
    secret_header = models.CharField(
        _("header for the secret"),
        max_length=100,
        default="Authorization",
        validators=[RegexValidator(r"\A[A-Za-z0-9_-]+\Z")],
        help_text=_("Change it only if the system asks for another, such as X-API-Key."),
    )
    encrypted_secret = models.TextField(blank=True, editable=False)

    class Meta:
        verbose_name = _("connection")
        verbose_name_plural = _("connections")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.guide.name

    @property
    def is_mcp(self) -> bool:
        return self.kind == self.Kind.MCP

    def secret(self) -> str | None:
        """The header's whole value. It is None if it was saved under another SECRET_KEY."""
        return encryption.decrypt(self.encrypted_secret) if self.encrypted_secret else ""

    @classmethod
    def with_a_secret_to_enter_again(cls) -> list[str]:
        return [str(connection) for connection in cls.objects.select_related("guide") if connection.secret() is None]


class ConnectionTool(models.Model):
    class Method(models.TextChoices):
        GET = "GET", "GET"
        POST = "POST", "POST"
        PUT = "PUT", "PUT"
        PATCH = "PATCH", "PATCH"
        DELETE = "DELETE", "DELETE"

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="tools", verbose_name=_("connection"))
    name = models.CharField(
        _("name"),
        max_length=64,
        unique=True,
        validators=[RegexValidator(r"\A[A-Za-z0-9_-]+\Z", _("Use letters without accents, digits, _ and -."))],
        help_text=_("As the agent sees it, such as find_free_times."),
    )
    description = models.TextField(
        _("description"), max_length=LONGEST_DESCRIPTION, help_text=_("Tell the agent what it does and when to use it.")
    )
    enabled = models.BooleanField(_("on"), default=True)
    method = models.CharField(_("method"), max_length=10, choices=Method, default=Method.GET)
    path = models.CharField(
        _("path"),
        max_length=500,
        blank=True,
        help_text=_("It follows the connection's address, such as /customers/{client.phone}/parcels/{code}."),
    )
    writes = models.BooleanField(_("it changes something"), default=False)
    asks_first = models.BooleanField(
        _("ask the customer first"), default=True, help_text=_("A change is then made only when they tap Yes.")
    )
    confirm = models.TextField(
        _("question"),
        max_length=700,
        blank=True,
        help_text=_("Such as “Shall I book {start}?”. If it is empty, they see the description and every parameter."),
    )
    fields = ArrayField(
        models.CharField(max_length=200),
        verbose_name=_("fields that the agent sees"),
        default=list,
        blank=True,
        help_text=_("With commas between them, such as id, customer.name. Empty: all. Try it lets you tick them."),
    )
    # An MCP tool as its server described it when an owner last looked, and as it does now if that is different.
    # `changed_to` is empty if the server no longer has it.
    definition = models.JSONField(default=dict, editable=False)
    changed_to = models.JSONField(null=True, editable=False)

    class Meta:
        verbose_name = _("tool")
        verbose_name_plural = _("tools")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def has_changed(self) -> bool:
        return self.changed_to is not None

    @property
    def is_on(self) -> bool:
        return self.enabled and not self.has_changed

    def asked_of_the_agent(self) -> list["Parameter"]:
        return [parameter for parameter in self.parameters.all() if parameter.is_the_agents]

    def fixed_values(self) -> dict[str, Any]:
        return {one.name: one.value for one in self.parameters.all() if one.source == Parameter.Source.FIXED}

    def arguments_schema(self) -> Json:
        asked = self.asked_of_the_agent()
        required = [parameter.name for parameter in asked if parameter.source == Parameter.Source.REQUIRED]
        return {"properties": {parameter.name: parameter.schema for parameter in asked}, "required": required}


class Parameter(models.Model):
    class Source(models.TextChoices):
        REQUIRED = "required", _("The agent must give it")
        OPTIONAL = "optional", _("The agent may give it")
        FIXED = "fixed", _("A fixed value")
        UNUSED = "unused", _("It is not sent")

    tool = models.ForeignKey(ConnectionTool, models.CASCADE, related_name="parameters")
    name = models.CharField(_("name"), max_length=100)
    source = models.CharField(_("where it comes from"), max_length=10, choices=Source, default=Source.REQUIRED)
    schema = models.JSONField(default=dict, editable=False)
    value = models.JSONField(null=True, editable=False)  # if it is fixed
    in_query = models.BooleanField(_("send it in the address, not in the body"), default=False)
    only_among = models.CharField(
        _("only among"),
        max_length=270,
        blank=True,
        help_text=_("A tool and a field, such as my_bookings.id. Any value that it does not give is refused."),
    )

    class Meta:
        verbose_name = _("parameter")
        verbose_name_plural = _("parameters")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_the_agents(self) -> bool:
        return self.source in (self.Source.REQUIRED, self.Source.OPTIONAL)


class Action(models.Model):
    """One use of a tool that writes, from the question to the outcome. It is what keeps it from being sent twice."""

    class Status(models.TextChoices):
        ASKED = "asked", _("Waiting for their tap")
        DECLINED = "declined", _("They said no")
        LAPSED = "lapsed", _("Never confirmed")
        SENDING = "sending", _("Being sent")
        DONE = "done", _("Done")
        SIMULATED = "simulated", _("A test: not sent")
        REFUSED = "refused", _("Refused")
        FAILED = "failed", _("Failed")
        UNKNOWN = "unknown", _("Outcome unknown")

    key = models.UUIDField(default=uuid.uuid4, unique=True)  # its Idempotency-Key
    tool = models.ForeignKey(ConnectionTool, models.CASCADE, related_name="actions")
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="actions")
    arguments = models.JSONField()
    digest = models.CharField(max_length=64)  # of the request, so that only the one they were asked about is sent
    question = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.ASKED)
    result = models.JSONField(default=dict)  # as the model is given it
    last_message_id = models.BigIntegerField()  # the chat's newest message when its status was last set
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["-id"]

    def __str__(self) -> str:
        return str(self.key)
