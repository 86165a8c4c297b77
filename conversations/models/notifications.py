from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from conversations.models.chat import Message
from conversations.models.conversation import Conversation
from skills_app.tools import Topic


class Notification(models.Model):
    """Something that the business's own system, or a skill, asked us to tell a customer."""

    class Reason(models.TextChoices):
        """Why one was not sent."""

        WITHDRAWN = "withdrawn", _("It was withdrawn.")
        BLOCKED = "blocked", _("This client is blocked.")
        OPTED_OUT = "opted_out", _("This client opted out.")
        NO_PHONE = "no_phone", _("They have no phone.")
        NO_CONSENT = "no_consent", _("Its template is marketing, and they have not agreed to offers.")
        WINDOW_CLOSED = "window_closed", _("They have not written for 24 hours, and it names no template.")
        NO_TEMPLATE = "no_template", _("Its template is no longer approved, or has changed.")
        EXPIRED = "expired", _("Its time ran out before it could be sent.")
        RESTORED = "restored", _("A backup was restored, and it may have been sent already.")

    SCHEDULED = "scheduled"  # its status until it enters the outbox

    conversation = models.ForeignKey(
        Conversation, models.CASCADE, related_name="notifications", verbose_name=_("client")
    )
    text = models.TextField(_("text"), blank=True)
    template = models.CharField(_("WhatsApp template"), max_length=512, blank=True)  # a name, in whichever language
    values: "models.JSONField[dict[str, str], dict[str, str]]" = models.JSONField(_("values"), default=dict)
    at = models.DateTimeField(_("to be sent at"))
    until = models.DateTimeField(_("not after"))
    reason = models.CharField(max_length=20, choices=Reason, blank=True)
    due_at = models.DateTimeField(null=True)  # when to look at it next. It is empty once nothing is left to do.
    idempotency_key = models.CharField(max_length=255, blank=True)
    request_digest = models.CharField(max_length=64)  # of all that was asked for with that key
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("made by")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("notification")
        verbose_name_plural = _("notifications")
        default_permissions = ("view", "add", "change")
        ordering = ["-id"]
        indexes = [models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="notification_due")]

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def topic(self) -> Topic:
        return Topic(Message.NOTIFICATION, self.pk)

    @property
    def message(self) -> Message | None:
        """The one that carries it, once it is in the outbox. If it failed and a copy was sent, that is the copy."""
        carrying = Message.objects.filter(conversation=self.conversation_id, topic=self.topic)
        return (
            carrying.exclude(status=Message.Status.CANCELLED).exclude(details__has_key="retried").order_by("pk").last()
        )

    @property
    def status(self) -> str:
        """`scheduled`, then its message's status. One that will not be sent is `cancelled`, and has a `reason`."""
        if message := self.message:
            return message.status
        return self.SCHEDULED if self.due_at else Message.Status.CANCELLED.value
