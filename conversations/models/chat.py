"""Messages and their files."""

import uuid
from datetime import datetime
from typing import Self

from django.conf import settings
from django.contrib.postgres.indexes import BrinIndex, GinIndex
from django.db import models
from django.db.models import F, Q, Value
from django.db.models.expressions import CombinedExpression
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common import prepared
from common.text import join_filled
from conversations.models.conversation import Conversation
from conversations.models.details import STORED_DETAILS, Choice, Details
from conversations.models.tickets import Ticket
from conversations.models.turns import Turn
from conversations.models.words import words_of
from skills_app.tools import Option

MESSAGE_WORDS = words_of("text")


# The message of ours that a provider's report is about, if the reported status is news for it. It is found by our own
# id when the report has it, because its SID may not be stored yet. With no SID we had only given up on it ourselves,
# so any report is news.
_REPORTED = """direction = 'out'
    AND CASE WHEN %(pk)s::bigint IS NULL THEN sid = %(sid)s
             ELSE id = %(pk)s AND attempts > 0 AND (sid IS NULL OR sid = %(sid)s) END
    AND (status = ANY(%(earlier)s) OR sid IS NULL)"""


class MessageQuerySet(models.QuerySet["Message"]):
    """The methods in SQL run for every message. docs/architecture.md says when that pays."""

    def inbound(self) -> Self:
        return self.filter(direction=Message.Direction.IN)

    def without_notes(self) -> Self:
        return self.exclude(direction=Message.Direction.NOTE)

    def held(self) -> Self:
        return self.filter(status=Message.Status.HELD)

    def held_by_staff(self) -> Self:
        """Text that staff left for when the customer writes. It is queued for a moment before it is held."""
        waiting = [Message.Status.HELD, Message.Status.QUEUED]
        return self.filter(status__in=waiting, author=Message.Author.STAFF, unprompted=True).exclude(
            kind=Message.Kind.TEMPLATE
        )

    def in_outbox(self) -> Self:
        return self.filter(status__in=Message.IN_OUTBOX)

    def held_up(self) -> Self:
        """In the outbox, after a try that did not go through."""
        return self.in_outbox().exclude(status="queued", attempts=0).exclude(status="sending", attempts=1)

    def staff_replies(self) -> Self:
        """What staff wrote to the customer themselves. An edited draft is the bot's reply."""
        return self.filter(direction=Message.Direction.OUT, author=Message.Author.STAFF, turn=None)

    def queued_bot_replies(self) -> Self:
        return self.filter(status=Message.Status.QUEUED, author=Message.Author.BOT, unprompted=False)

    def latest_for_turn(self, conversation: Conversation, *, most: int) -> list["Message"]:
        """Those of the episode and any that are still pending, newest first."""
        sql = """SELECT * FROM conversations_message
                 WHERE conversation_id = %s AND (pending OR id > %s) ORDER BY id DESC LIMIT %s"""
        return prepared.rows(self.model, sql, [conversation.pk, conversation.episode_after, most])

    def news_for_turn(self, conversation_id: int, *, after: int) -> list["Message"]:
        """What a turn has not seen and must heed: the customer's pending messages, staff's replies and hand-backs."""
        sql = """SELECT id, pending, kind FROM conversations_message
                 WHERE conversation_id = %s AND id > %s
                   AND (pending OR kind = 'handback' OR (author = 'staff' AND direction = 'out'))"""
        return prepared.rows(self.model, sql, [conversation_id, after])

    def mark_answered(self, conversation_id: int, *, up_to: int, turn_id: int) -> int:
        """Returns how many were still pending."""
        sql = """UPDATE conversations_message SET pending = false, turn_id = %s
                 WHERE conversation_id = %s AND pending AND id <= %s"""
        return prepared.run(sql, [turn_id, conversation_id, up_to]).rowcount

    def lock_outbox(self, conversation_id: int) -> list["Message"]:
        """In sending order: one that may be on its way goes before an older one that was just released."""
        sql = """SELECT * FROM conversations_message
                 WHERE conversation_id = %s AND status IN ('queued', 'sending', 'unknown')
                 ORDER BY status = 'queued', id FOR NO KEY UPDATE"""
        return prepared.rows(self.model, sql, [conversation_id])

    def conversations_due_to_send(self, *, most: int, horizon: datetime) -> list[int]:
        """The ids of those whose next message nobody has leased or postponed, the oldest message first."""
        sql = """SELECT conversation_id FROM (
                   SELECT DISTINCT ON (conversation_id) id, conversation_id, lease_until FROM conversations_message
                   WHERE status IN ('queued', 'sending', 'unknown') ORDER BY conversation_id, status = 'queued', id
                 ) AS next_of_each
                 WHERE lease_until IS NULL OR lease_until <= %s OR lease_until > %s ORDER BY id LIMIT %s"""
        return [conversation_id for (conversation_id,) in prepared.run(sql, [timezone.now(), horizon, most])]

    def begin_request(self, message: "Message", *, lease_until: datetime, may_arrive_until: datetime) -> bool:
        """Renews its lease. False if that was lost, or if it is the bot's and a person has taken the chat."""
        sql = """UPDATE conversations_message AS message SET lease_until = %s, may_arrive_until = %s
                 FROM conversations_conversation AS chat
                 WHERE message.id = %s AND message.lease = %s AND chat.id = message.conversation_id
                   AND NOT (message.author = 'bot' AND chat.state = 'human')"""
        return prepared.run(sql, [lease_until, may_arrive_until, message.pk, message.lease]).rowcount > 0

    def advance(self, status: str, *, pk: int | None, sid: str | None) -> "Message | None":
        """Records a provider's report, unless the message has already got further.

        Returns the message, with only its author, if until now it was not known to have left.
        """
        sql = f"""UPDATE conversations_message AS message
                  SET status = %(status)s, sid = %(sid)s, error_code = NULL, checks = 0,
                      lease = NULL, lease_until = NULL
                  WHERE {_REPORTED}
                  RETURNING id, author, (SELECT status FROM conversations_message WHERE id = message.id) AS status"""
        moved = prepared.rows(self.model, sql, {"status": status, "pk": pk, "sid": sid, "earlier": _before(status)})
        # The subquery reads the row as it was before the update.
        return next((message for message in moved if message.status not in Message.HAS_LEFT), None)

    def not_yet_failed(self, *, pk: int | None, sid: str | None) -> "Message | None":
        """The message that a report of a failure is about, if that is news for it."""
        values = {"pk": pk, "sid": sid, "earlier": _before(Message.Status.FAILED)}
        return prepared.first(self.model, f"SELECT * FROM conversations_message WHERE {_REPORTED}", values)

    def cancel(self) -> int:
        return self.update(status=Message.Status.CANCELLED)

    def requeue(self) -> int:
        """The send rule is applied again as each one's time comes."""
        return self.update(status=Message.Status.QUEUED)

    def last_page(self, count: int) -> tuple[list["Message"], bool]:
        """The latest messages, oldest first, ready to be shown, and whether there are earlier ones."""
        newest_first = list(self.select_related("user").prefetch_related("attachments").order_by("-pk")[: count + 1])
        return list(reversed(newest_first[:count])), len(newest_first) > count


def _before(status: str) -> list[str]:
    return list(Message.PROGRESS[: Message.PROGRESS.index(status)])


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
        DISMISSAL = "dismissal", _("No reply needed")

    class Status(models.TextChoices):
        RECEIVED = "received", _("Received")
        HELD = "held", _("Held until the customer writes")
        QUEUED = "queued", _("Queued")
        SENDING = "sending", _("Sending")
        UNKNOWN = "unknown", _("Not confirmed")
        ACCEPTED = "accepted", _("Accepted by the provider")
        SENT = "sent", _("Sent")
        DELIVERED = "delivered", _("Delivered")
        READ = "read", _("Read")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Not sent")

    CAMPAIGN = "campaign"  # how the topic of a campaign's message begins
    NOTIFICATION = "notification"  # the kind of topic of a Notification's message
    IN_OUTBOX = ("queued", "sending", "unknown")
    ON_ITS_WAY = ("accepted", "sent")
    HAS_LEFT = (*ON_ITS_WAY, "delivered", "read")
    NOT_SEEN = ("held", "failed", "cancelled")  # by the customer
    # A failure may follow `sent`. Delivery is proof, so it outranks a failure.
    PROGRESS = (*IN_OUTBOX, "accepted", "sent", "failed", "delivered", "read")

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="messages", db_index=False)
    direction = models.CharField(max_length=4, choices=Direction)
    author = models.CharField(max_length=10, choices=Author)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="messages")
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.TEXT)
    text = models.TextField(blank=True)
    details = models.JSONField(default=dict)  # read it through `info`
    options: "models.JSONField[list[Option], list[Option]]" = models.JSONField(default=list)
    topic = models.CharField(max_length=60, blank=True)  # see skills_app.tools.Topic
    # The provider's id for it.
    sid = models.CharField(max_length=200, null=True)  # noqa: DJ001 (many have none, and it is unique)
    address = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    pending = models.BooleanField(default=False)  # inbound, and no turn has answered it

    status = models.CharField(max_length=10, choices=Status, blank=True)
    error_code = models.IntegerField(null=True)  # the provider's; its channel can explain it
    unprompted = models.BooleanField(default=False)  # it answers nothing that the customer just wrote
    idempotency_key = models.CharField(max_length=255, blank=True)
    attempts = models.PositiveIntegerField(default=0)
    checks = models.PositiveIntegerField(default=0)  # questions to the provider since its last attempt or report
    attempted_at = models.DateTimeField(null=True)
    may_arrive_until = models.DateTimeField(null=True)  # while a request with no answer could still be carried out
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)  # nobody may pick it up sooner: a lease, or a backoff

    objects = MessageQuerySet.as_manager()
    unsaved_attachment: "Attachment | None" = None  # for outbox.store, which saves it with the message

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(fields=["conversation", "id"], name="message_thread"),
            GinIndex(MESSAGE_WORDS, name="message_words"),
            BrinIndex(fields=["created_at", "attempted_at"], autosummarize=True, name="message_by_time"),
            models.Index(fields=["conversation"], condition=Q(pending=True), name="message_pending"),
            models.Index(
                fields=["created_at"], include=["conversation"], condition=Q(author="staff"), name="message_by_staff"
            ),
            models.Index(
                fields=["conversation", "id"],
                condition=Q(status__in=["held", "queued", "sending", "unknown"]),
                name="message_outbox",
            ),
            models.Index(
                fields=["attempted_at"], condition=Q(status__in=["accepted", "sent"]), name="message_on_its_way"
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
        """Its words, typed or spoken. One that the customer deleted has none."""
        info = self.info
        return "" if info.was_deleted else join_filled("\n", [self.text, info.transcript])

    @property
    def info(self) -> Details:
        return STORED_DETAILS.validate_python(self.details)

    @property
    def is_automatic(self) -> bool:
        """A reminder, a campaign's, or a template that went for a held message."""
        return bool(self.info.perishable or (self.kind == self.Kind.TEMPLATE and self.info.stand_in))

    @property
    def may_be_answered_late(self) -> bool:
        """A template or a notification. The agent must still see it when the customer answers, days later."""
        return self.kind == self.Kind.TEMPLATE or self.topic.startswith(f"{self.NOTIFICATION}:")

    @property
    def is_an_offer(self) -> bool:
        """A campaign's message, or a test of one."""
        return self.kind == self.Kind.TEMPLATE and self.topic.startswith(self.CAMPAIGN)

    def record_choice(self, choice: Choice) -> None:
        self._add_details(Details(choice=choice))

    def record_consent(self, consent: str) -> None:
        self._add_details(Details(consent=consent))

    def add_transcript(self, text: str) -> None:
        self._add_details(Details(transcript=join_filled("\n", [self.info.transcript, text])))

    def mark_not_transcribed(self) -> None:
        self._add_details(Details(not_transcribed=True))

    def add_contact(self, text: str) -> None:
        self._add_details(Details(contact=join_filled("\n", [self.info.contact, text])))

    def mark_edited(self) -> None:
        self._add_details(Details(was_edited=True))

    def mark_deleted(self) -> None:
        self._add_details(Details(was_deleted=True))

    def mark_retried(self) -> None:
        self._add_details(Details(retried=True))

    def mark_fell_back_to_numbers(self) -> None:
        self._add_details(Details(fell_back_to_numbers=True))

    def _add_details(self, more: Details) -> None:
        """In SQL, because a turn and a webhook may each add some to the same message at once."""
        self.details = self.details | more.stored()
        merged = CombinedExpression(F("details"), "||", Value(more.stored(), models.JSONField()))
        Message.objects.filter(pk=self.pk).update(details=merged)


def _attachment_path(_attachment: "Attachment", _name: str) -> str:
    """Migration 0001 names this function, so it stays in this module."""
    return f"attachments/{timezone.now():%Y/%m}/{uuid.uuid4().hex}"


class Attachment(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending", _("Downloading")
        STORED = "stored", _("Stored")
        TOO_LARGE = "too_large", _("Too large to download")
        FAILED = "failed", _("Could not be downloaded")
        LINKED = "linked", _("On another site")  # ours to send, and the provider fetches it from `url`

    message = models.ForeignKey(Message, models.CASCADE, related_name="attachments")
    url = models.TextField(blank=True)
    content_type = models.CharField(max_length=120)
    name = models.CharField(max_length=200, blank=True)
    file = models.FileField(upload_to=_attachment_path, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    shared = models.BooleanField(default=False)  # the file is a product's or a document's, and outlives this message
    ticket = models.ForeignKey(Ticket, models.SET_NULL, null=True, related_name="files")  # that it is about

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
