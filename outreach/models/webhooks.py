import base64
import secrets
import uuid
from typing import TypedDict
from urllib.parse import urlsplit

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.addresses import validate_url
from conversations.models import Conversation

SECRET_BYTES = 32


class EventType(models.TextChoices):
    ORDER_PLACED = "order.placed", _("An order is placed")
    ORDER_CHANGED = "order.changed", _("An order's lines, terms or status change")
    ORDER_PAID = "order.paid", _("An order is paid in full")
    CHARGE_PAID = "charge.paid", _("A charge is paid in full")
    ESCALATION_OPENED = "escalation.opened", _("A person is called")
    ESCALATION_RESOLVED = "escalation.resolved", _("An escalation is resolved")
    TICKET_OPENED = "ticket.opened", _("A ticket is opened")
    TICKET_UPDATED = "ticket.updated", _("A ticket changes, or is opened again")
    TICKET_NOTED = "ticket.noted", _("A note is added to a ticket, even a private one")
    TICKET_CLOSED = "ticket.closed", _("A ticket is closed")
    RATING_GIVEN = "rating.given", _("A rating is given")


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(SECRET_BYTES)).decode()


class Webhook(models.Model):
    url = models.CharField(_("address"), max_length=1000, validators=[validate_url])
    events = ArrayField(models.CharField(max_length=30, choices=EventType), verbose_name=_("events"))
    active = models.BooleanField(
        _("active"), default=True, help_text=_("While it is off, new events are not kept and earlier ones wait.")
    )
    secret = models.CharField(_("signing secret"), max_length=100, default=new_secret, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("webhook")
        verbose_name_plural = _("webhooks")
        ordering = ["id"]

    def __str__(self) -> str:
        """Without the rest of its address, which may hold a password or a token."""
        return urlsplit(self.url).hostname or ""


class Attempt(TypedDict):
    at: str  # in UTC, to the second
    outcome: str  # such as "HTTP 500" or "ConnectionError"


class Delivery(models.Model):
    """One event for one webhook."""

    class Status(models.TextChoices):
        PENDING = "pending", _("To be delivered")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Given up on")

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", verbose_name=_("webhook"))
    event_id = models.UUIDField(default=uuid.uuid4)  # the same at every attempt, so that the receiver can drop repeats
    type = models.CharField(_("event"), max_length=30, choices=EventType)
    body = models.TextField(_("body"))
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="+")  # it is erased with its client
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PENDING)
    due_at = models.DateTimeField(_("next attempt"), null=True, default=timezone.now)
    attempts = models.PositiveIntegerField(default=0)  # since it was made, or last resent
    log: "models.JSONField[list[Attempt], list[Attempt]]" = models.JSONField(default=list)

    class Meta:
        verbose_name = _("webhook delivery")
        verbose_name_plural = _("webhook deliveries")
        default_permissions = ("view", "delete")
        ordering = ["-id"]
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="delivery_due")]

    def __str__(self) -> str:
        return f"{self.type} #{self.pk}"
