import dataclasses
from typing import Self, TypedDict

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pydantic import TypeAdapter

from conversations.models.conversation import Conversation
from conversations.models.turns import Turn
from skills_app.tools import Json, Staged

STORED_MESSAGES = TypeAdapter(list[Staged])


class DraftsWrite(TypedDict):
    """What a draft's turn did. It stands whatever becomes of the draft."""

    tool: str
    result: Json


class DraftQuerySet(models.QuerySet["Draft"]):
    def pending(self) -> Self:
        return self.filter(status=Draft.Status.PENDING)


class Draft(models.Model):
    """A reply of the model's that waits for staff. It is no message yet, so nothing can take it as said."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Waiting for approval")
        SENT = "sent", _("Sent as it was")
        EDITED = "edited", _("Edited and sent")
        DISCARDED = "discarded", _("Discarded")
        TAKEN_OVER = "taken_over", _("Not sent: a person took the chat")
        REPLACED = "replaced", _("Replaced after a newer message")

    JUDGED = (Status.SENT, Status.EDITED, Status.DISCARDED, Status.TAKEN_OVER)  # staff had their say on it

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="drafts")
    turn = models.OneToOneField(Turn, models.CASCADE, related_name="draft")
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    stored_messages = models.JSONField(default=list)  # read them as `messages`
    writes: "models.JSONField[list[DraftsWrite], list[DraftsWrite]]" = models.JSONField(default=list)
    asked_at = models.DateTimeField()  # when the first message that it answers came
    reminded = models.BooleanField(default=False)  # about it, or about one that it replaces
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    edited_text = models.TextField(blank=True)

    objects = DraftQuerySet.as_manager()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["conversation"], condition=Q(status="pending"), name="one_pending_draft")
        ]

    def __str__(self) -> str:
        return f"draft #{self.pk}"

    @property
    def messages(self) -> list[Staged]:
        """In the order in which they would leave."""
        return STORED_MESSAGES.validate_python(self.stored_messages)

    @messages.setter
    def messages(self, messages: list[Staged]) -> None:
        self.stored_messages = [dataclasses.asdict(message) for message in messages]

    @property
    def text(self) -> str:
        """The model's own words, which staff may edit. What code wrote, such as a quote's summary, they may not."""
        return next((message.text for message in self.messages if message.is_editable), "")
