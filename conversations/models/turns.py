import uuid
from decimal import Decimal
from typing import Any, NotRequired, TypedDict

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from conversations.models.conversation import Conversation


class RecordedCall(TypedDict):
    """A tool call as a turn keeps it. The fields are those of skills_app.tools.Outcome."""

    tool: str
    arguments: Any
    result: str  # as the model read it, and perhaps cut
    is_error: bool
    ms: int
    replayed: bool
    had_last_word: NotRequired[bool]  # a turn of the first release has none


class RecordedCheck(TypedDict):
    """One call to the checker, about a reply or about a customer's answer to a summary."""

    model: str
    answer: dict[str, Any]  # `problems` or `agrees`. It is empty after a failure.
    failure: str
    cost: str  # USD
    ms: int


class StoppedReply(TypedDict):
    """One that the review stopped, and why."""

    draft: str
    figures: list[str]  # that had no source
    problems: NotRequired[list[dict[str, str]]]  # the checker's, each with its `kind`, `quote` and `why`
    # Turns from before the checker may have these instead.
    claims: NotRequired[list[str]]
    promise: NotRequired[bool]


class Turn(models.Model):
    class Outcome(models.TextChoices):
        ANSWERED = "answered", _("answered")
        DRAFTED = "drafted", _("left as a draft")
        SILENT = "silent", _("nothing to say")
        OVERTAKEN = "overtaken", _("overtaken by a newer message")

    REPLIED = ("answered", "drafted")

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="turns", db_index=False)
    uuid = models.UUIDField(default=uuid.uuid4)  # its id in the logs
    last_message_id = models.BigIntegerField(default=0)
    started_at = models.DateTimeField(default=timezone.now)
    route = models.CharField(max_length=20)
    outcome = models.CharField(max_length=10, choices=Outcome)
    failure = models.CharField(max_length=20, blank=True)
    backend = models.CharField(max_length=20, blank=True)
    model = models.CharField(max_length=80, blank=True)
    guides = models.JSONField(default=dict)
    calls: "models.JSONField[list[RecordedCall], list[RecordedCall]]" = models.JSONField(default=list)
    tool_errors = models.PositiveIntegerField(default=0)
    passages = models.JSONField(default=list)
    figures = models.JSONField(default=list)  # what its tools vouched for
    memory = models.JSONField(default=dict)  # see conversations.memory
    blocks: "models.JSONField[list[StoppedReply], list[StoppedReply]]" = models.JSONField(default=list)
    checks: "models.JSONField[list[RecordedCheck], list[RecordedCheck]]" = models.JSONField(default=list)
    unanswered_question = models.TextField(blank=True)
    repeated_question = models.TextField(blank=True)  # the customer had asked it before, and had been answered
    model_calls = models.PositiveIntegerField(default=0)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    cache_read_tokens = models.PositiveIntegerField(default=0)
    cache_write_tokens = models.PositiveIntegerField(default=0)
    cost = models.DecimalField(max_digits=10, decimal_places=6, default=0)  # USD, with that of its checks
    agent_ms = models.PositiveIntegerField(default=0)
    total_ms = models.PositiveBigIntegerField(default=0)  # from the customer's first unanswered message

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["conversation", "started_at"], name="turn_by_conversation"),
            # A turn's row is wide, so the dashboard and the daily cap read this index alone.
            models.Index(
                fields=["started_at"],
                include=[
                    *("conversation", "outcome", "cost", "total_ms", "tool_errors"),
                    *("input_tokens", "cache_read_tokens", "cache_write_tokens"),
                ],
                name="turn_figures",
            ),
            models.Index(fields=["started_at"], condition=~models.Q(unanswered_question=""), name="turn_unanswered"),
            models.Index(fields=["started_at"], condition=~models.Q(repeated_question=""), name="turn_repeated"),
            models.Index(fields=["started_at"], condition=~models.Q(blocks=[]), name="turn_stopped"),
            models.Index(
                fields=["started_at"], include=["conversation"], condition=models.Q(route="thanks"), name="turn_thanks"
            ),
        ]

    def __str__(self) -> str:
        return str(self.uuid)

    def add_checks(self, checks: list[RecordedCheck]) -> None:
        self.checks = [*self.checks, *checks]
        self.cost += sum(Decimal(check["cost"]) for check in checks)
