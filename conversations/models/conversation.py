import uuid
from typing import Any, NamedTuple, Self

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common import prepared
from conversations.models.clients import Client


class Reason(models.TextChoices):
    """Why a person was called."""

    CLIENT_REQUESTED = "client_requested", _("Asked for a person")
    CLIENT_LOOKUP_FAILED = "client_lookup_failed", _("Client lookup failed")
    TOOL_FAILURE = "tool_failure", _("Technical failure")
    ANGRY_CUSTOMER = "angry_customer", _("Angry customer")
    OUT_OF_SCOPE = "out_of_scope", _("Out of scope")
    COMMERCIAL_EXCEPTION = "commercial_exception", _("Commercial exception")
    NO_PROGRESS = "no_progress", _("No progress")
    PAYMENT_TO_CHECK = "payment_to_check", _("Payment to check")


class HandoffRequest(NamedTuple):
    """A handoff that code outside any turn has asked for. The next turn makes it, and tells the customer nothing."""

    reason: Reason
    tried: str


class Label(models.Model):
    name = models.CharField(_("name"), max_length=40)

    class Meta:
        verbose_name = _("label")
        verbose_name_plural = _("labels")
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"), name="one_label_a_name", violation_error_message=_("That label already exists.")
            )
        ]

    def __str__(self) -> str:
        return self.name


# The bot may have a chat that is waiting for staff all the same, as when its reply is a draft.
CONCERNS_STAFF = ~Q(state="bot") | Q(waiting_since__isnull=False)


class ConversationQuerySet(models.QuerySet["Conversation"]):
    def still_leased(self, pk: int, token: uuid.UUID) -> "Conversation | None":
        """None if another worker has claimed it since."""
        sql = "SELECT * FROM conversations_conversation WHERE id = %s AND lease = %s"
        return prepared.first(self.model, sql, [pk, token])

    def lock_of(self, client: Client) -> "Conversation | None":
        """As Conversation.lock, by client."""
        sql = "SELECT * FROM conversations_conversation WHERE client_id = %s FOR NO KEY UPDATE"
        conversation = prepared.first(self.model, sql, [client.pk])
        if conversation:
            conversation.client = client
        return conversation

    def without_scenarios(self) -> Self:
        """A scenario's chat is played by its own runner, and erased a moment later."""
        return self.exclude(channel=Conversation.Channel.SCENARIO)

    def with_staff(self) -> Self:
        return self.filter(CONCERNS_STAFF)

    def waiting(self) -> Self:
        return self.filter(waiting_since__isnull=False)

    def simulated_by(self, user: User) -> Self:
        return self.filter(sandbox=True, address=Conversation.simulator_address(user))

    def visible_to(self, user: User) -> Self:
        """Those who may not read the inbox still see their own simulator chats."""
        if user.has_perm("conversations.view_conversation"):
            return self.without_scenarios()
        return self.simulated_by(user)


class Conversation(models.Model):
    """One for each client, forever. Change it only through conversations.transitions."""

    class State(models.TextChoices):
        BOT = "bot", _("Bot")
        WAITING = "waiting", _("Waiting")
        HUMAN = "human", _("With a person")

    class Channel(models.TextChoices):
        WHATSAPP = "whatsapp"
        SIMULATOR = "simulator"
        SCENARIO = "scenario"

    client = models.OneToOneField(Client, models.CASCADE, related_name="conversation")
    channel = models.CharField(max_length=10, choices=Channel, default=Channel.WHATSAPP)
    address = models.CharField(max_length=200, db_index=True)  # the one that wrote last
    sandbox = models.BooleanField(default=False)
    sample = models.BooleanField(default=False)
    use_drafts = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=10, choices=State, default=State.BOT)
    assignee = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    taken_at = models.DateTimeField(null=True)
    waiting_since = models.DateTimeField(null=True)  # staff owe the customer a reply
    reminded_at = models.DateTimeField(null=True)
    deferred_wait = models.DateTimeField(null=True)  # `waiting_since`, while held text or a snooze stands in for it
    snoozed = models.BooleanField(default=False)  # until the customer writes, at the latest
    snoozed_until = models.DateTimeField(null=True)
    labels = models.ManyToManyField(Label, related_name="conversations")
    muted_until = models.DateTimeField(null=True)
    opted_out_at = models.DateTimeField(null=True)
    language = models.CharField(max_length=2, blank=True)  # that the customer writes in; empty until it shows
    last_inbound_at = models.DateTimeField(null=True)
    last_message_at = models.DateTimeField(default=timezone.now)
    preview = models.CharField(max_length=120, blank=True)
    unread = models.PositiveIntegerField(default=0)

    episode_after = models.BigIntegerField(default=0)  # the model sees messages with a higher id
    guide_versions = models.JSONField(default=dict)  # by skill, the id of the version that this episode began with

    ready_at = models.DateTimeField(null=True)  # set while there is work for a turn
    trouble = models.JSONField(default=dict)  # read it as `requested_handoff`
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)  # claims since the last commit

    objects = ConversationQuerySet.as_manager()

    class Meta:
        verbose_name = _("conversation")
        verbose_name_plural = _("conversations")
        default_permissions = ("view", "change")
        permissions = [("use_simulator", _("Can use the simulator"))]
        indexes = [
            models.Index(fields=["ready_at"], condition=Q(ready_at__isnull=False), name="conversation_ready"),
            models.Index(fields=["waiting_since"], condition=CONCERNS_STAFF, name="conversation_concerns_staff"),
            models.Index(fields=["-last_message_at"], name="conversation_recent"),
        ]
        constraints = [
            models.CheckConstraint(condition=Q(channel="whatsapp") | Q(sandbox=True), name="only_whatsapp_is_real")
        ]

    def __str__(self) -> str:
        return str(self.client)

    @classmethod
    def lock(cls, pk: int) -> "Conversation":
        """Whoever changes a conversation, or adds to it, takes this lock before any other."""
        found = prepared.first(cls, "SELECT * FROM conversations_conversation WHERE id = %s FOR NO KEY UPDATE", [pk])
        if found is None:
            raise cls.DoesNotExist
        return found

    @classmethod
    def lock_for(cls, record: Any) -> "Conversation":
        """As `lock`, for a record such as an order. If a merge has just moved the record, this follows it."""
        try:
            return cls.lock(record.conversation_id)
        except cls.DoesNotExist:
            record.refresh_from_db(fields=["conversation"])
            return cls.lock(record.conversation_id)

    @staticmethod
    def simulator_address(user: User) -> str:
        return f"simulator:{user.pk}"

    @property
    def requested_handoff(self) -> HandoffRequest | None:
        return HandoffRequest(Reason(self.trouble["reason"]), self.trouble["tried"]) if self.trouble else None

    @requested_handoff.setter
    def requested_handoff(self, request: HandoffRequest | None) -> None:
        self.trouble = request._asdict() if request else {}

    @property
    def opted_out(self) -> bool:
        return self.opted_out_at is not None


class AbsorbedChat(models.Model):
    """The id of a conversation that was merged into another, so that its links and open pages lead to that one."""

    id = models.BigIntegerField(primary_key=True)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"#{self.pk}"

    @classmethod
    def follow(cls, pk: int) -> int:
        """Returns the id of the conversation that absorbed this one, or else the same id."""
        return cls.objects.filter(pk=pk).values_list("conversation", flat=True).first() or pk
