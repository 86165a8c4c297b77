import uuid
from typing import Any

from django.conf import settings
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.text import join_filled
from conversations import hot_path
from conversations.models.clients import Client
from conversations.models.details import Choice, Details
from skills_app.tools import Option

# A message's words with no accents or punctuation. The inbox's search must use this very expression to get its index.
MESSAGE_WORDS = models.Func(
    "text",
    template="to_tsvector('simple'::regconfig, translate(lower(%(expressions)s), "
    "'áéíóúüñàèìòùâêôãõç@./:-_<>', 'aeiouunaeiouaeoaoc        '))",
    output_field=SearchVectorField(),
)


class Conversation(models.Model):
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
    muted_until = models.DateTimeField(null=True)
    opted_out_at = models.DateTimeField(null=True)
    last_inbound_at = models.DateTimeField(null=True)
    last_message_at = models.DateTimeField(default=timezone.now)
    preview = models.CharField(max_length=120, blank=True)
    unread = models.PositiveIntegerField(default=0)

    episode_after = models.BigIntegerField(default=0)  # the model sees messages with a higher id
    guide_versions = models.JSONField(default=dict)

    ready_at = models.DateTimeField(null=True)  # set while there is work for a turn
    trouble = models.JSONField(default=dict)  # why the next turn must call staff, saying nothing to the customer
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)  # claims since the last commit

    class Meta:
        verbose_name = _("conversation")
        verbose_name_plural = _("conversations")
        default_permissions = ("view", "change")
        permissions = [("use_simulator", _("Can use the simulator"))]
        indexes = [
            models.Index(fields=["ready_at"], condition=Q(ready_at__isnull=False), name="conversation_ready"),
            models.Index(fields=["waiting_since"], condition=~Q(state="bot"), name="conversation_with_staff"),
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
        for conversation in hot_path.select(cls, "id = %s FOR NO KEY UPDATE", pk):
            return conversation
        raise cls.DoesNotExist

    def set(self, **values: Any) -> None:
        """Writes only these fields."""
        for name, value in values.items():
            setattr(self, name, value)
        ids = {name: value.pk for name, value in values.items() if isinstance(value, models.Model)}
        if values:
            hot_path.update(Conversation, values | ids, "id = %s", self.pk)

    @property
    def opted_out(self) -> bool:
        return self.opted_out_at is not None


class Turn(models.Model):
    class Outcome(models.TextChoices):
        ANSWERED = "answered", _("answered")
        SILENT = "silent", _("nothing to say")
        OVERTAKEN = "overtaken", _("overtaken by a newer message")

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="turns", db_index=False)
    uuid = models.UUIDField(default=uuid.uuid4)  # its id in the logs
    last_message_id = models.BigIntegerField(default=0)
    started_at = models.DateTimeField(default=timezone.now, db_index=True)
    route = models.CharField(max_length=20)
    outcome = models.CharField(max_length=10, choices=Outcome)
    failure = models.CharField(max_length=20, blank=True)
    backend = models.CharField(max_length=20, blank=True)
    model = models.CharField(max_length=80, blank=True)
    guides = models.JSONField(default=dict)
    calls = models.JSONField(default=list)
    tool_errors = models.PositiveIntegerField(default=0)
    passages = models.JSONField(default=list)
    figures = models.JSONField(default=list)  # what its sources allow a reply to say
    blocks = models.JSONField(default=list)  # drafts that the review stopped
    unanswered_question = models.TextField(blank=True)
    model_calls = models.PositiveIntegerField(default=0)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    cache_read_tokens = models.PositiveIntegerField(default=0)
    cache_write_tokens = models.PositiveIntegerField(default=0)
    cost = models.DecimalField(max_digits=10, decimal_places=6, default=0)  # USD
    agent_ms = models.PositiveIntegerField(default=0)
    total_ms = models.PositiveBigIntegerField(default=0)  # from the customer's first unanswered message

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["conversation", "started_at"], name="turn_by_conversation")]

    def __str__(self) -> str:
        return str(self.uuid)


class Message(models.Model):
    class Direction(models.TextChoices):
        IN = "in"
        OUT = "out"
        NOTE = "note"

    class Author(models.TextChoices):
        CUSTOMER = "customer", _("Customer")
        BOT = "bot", _("Bot")
        STAFF = "staff", _("Staff")
        SYSTEM = "system", _("Notice")

    class Kind(models.TextChoices):
        TEXT = "text", _("Text")
        BUTTON = "button", _("Button")
        LOCATION = "location", _("Location")
        CONTACT = "contact", _("Contact")
        REACTION = "reaction", _("Reaction")
        STICKER = "sticker", _("Sticker")
        MEDIA = "media", _("File")
        UNSUPPORTED = "unsupported", _("Unsupported message")
        TEMPLATE = "template", _("Template")
        HANDBACK = "handback", _("Handed back to the bot")

    class Status(models.TextChoices):
        RECEIVED = "received", _("Received")
        HELD = "held", _("Held until the customer writes")
        QUEUED = "queued", _("Queued")
        SENDING = "sending", _("Sending")
        UNKNOWN = "unknown", _("Checking whether it left")
        ACCEPTED = "accepted", _("Accepted by Twilio")
        SENT = "sent", _("Sent")
        DELIVERED = "delivered", _("Delivered")
        READ = "read", _("Read")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Not sent")

    IN_OUTBOX = ("queued", "sending", "unknown")
    NOT_SEEN = ("held", "failed", "cancelled")

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="messages", db_index=False)
    direction = models.CharField(max_length=4, choices=Direction)
    author = models.CharField(max_length=10, choices=Author)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="messages")
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.TEXT)
    text = models.TextField(blank=True)
    details = models.JSONField(default=dict)  # read it through `info`
    options: "models.JSONField[list[Option], list[Option]]" = models.JSONField(default=list)
    topic = models.CharField(max_length=60, blank=True)
    sid = models.CharField(max_length=200, null=True)  # noqa: DJ001 (many have none, and it is unique)
    address = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    pending = models.BooleanField(default=False)  # inbound, and no turn has answered it

    status = models.CharField(max_length=10, choices=Status, blank=True)
    error_code = models.IntegerField(null=True)
    unprompted = models.BooleanField(default=False)
    idempotency_key = models.CharField(max_length=255, blank=True)
    attempts = models.PositiveIntegerField(default=0)
    checks = models.PositiveIntegerField(default=0)  # looks at Twilio's list since the last attempt
    attempted_at = models.DateTimeField(null=True)
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)  # nobody may pick it up sooner: a lease, or a backoff

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["conversation", "id"], name="message_thread"),
            GinIndex(MESSAGE_WORDS, name="message_words"),
            models.Index(fields=["conversation"], condition=Q(pending=True), name="message_pending"),
            models.Index(
                fields=["conversation", "id"],
                condition=Q(status__in=["held", "queued", "sending", "unknown"]),
                name="message_outbox",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["sid"], name="message_stored_once"),
            models.UniqueConstraint(
                fields=["conversation", "idempotency_key"], condition=~Q(idempotency_key=""), name="reply_sent_once"
            ),
            models.CheckConstraint(condition=~Q(direction="note") | Q(status=""), name="a_note_is_never_sent"),
        ]

    def __str__(self) -> str:
        return f"{self.direction} #{self.pk}"

    @property
    def inbound(self) -> bool:
        return self.direction == self.Direction.IN

    @property
    def said(self) -> str:
        """Its words, typed or spoken."""
        return join_filled("\n", [self.text, self.info.transcript])

    @property
    def info(self) -> Details:
        return Details.from_stored(self.details)

    def record_choice(self, choice: Choice) -> None:
        self._add_details(Details(choice=choice))

    def add_transcript(self, text: str) -> None:
        self._add_details(Details(transcript=join_filled("\n", [self.info.transcript, text])))

    def add_contact(self, text: str) -> None:
        self._add_details(Details(contact=join_filled("\n", [self.info.contact, text])))

    def mark_retried(self) -> None:
        self._add_details(Details(retried=True))

    def _add_details(self, more: Details) -> None:
        self.details = self.details | more.stored()
        self.save(update_fields=["details"])


def _attachment_path(_attachment: "Attachment", _name: str) -> str:
    return f"attachments/{timezone.now():%Y/%m}/{uuid.uuid4().hex}"


class Attachment(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending", _("Downloading")
        STORED = "stored", _("Stored")
        TOO_LARGE = "too_large", _("Too large to download")
        FAILED = "failed", _("Could not be downloaded")

    message = models.ForeignKey(Message, models.CASCADE, related_name="attachments")
    url = models.TextField(blank=True)
    content_type = models.CharField(max_length=120)
    name = models.CharField(max_length=200, blank=True)
    file = models.FileField(upload_to=_attachment_path, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)

    class Meta:
        default_permissions = ()
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name or self.content_type

    @property
    def is_image(self) -> bool:
        return self.content_type in ("image/jpeg", "image/png", "image/gif", "image/webp")

    @property
    def is_audio(self) -> bool:
        return self.content_type in ("audio/ogg", "audio/mpeg", "audio/mp4", "audio/aac", "audio/amr", "audio/wav")
