from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from commerce.models import Order
from common import prepared
from conversations.models import Conversation, Reason, Ticket, Turn


class Escalation(models.Model):
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="escalations")
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="escalations")
    reason = models.CharField(max_length=30, choices=Reason)
    wants = models.TextField()
    tried = models.TextField()
    next_step = models.TextField()
    question = models.TextField(blank=True)  # the customer's own words, for the Gaps page
    documents = models.JSONField(default=list)
    # Topics that code can see settled, such as a claim to have paid. It is empty if anything else is asked of staff.
    only_about = models.JSONField(default=list)
    announced = models.BooleanField(default=False)  # whether the customer was told
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    first_reply_at = models.DateTimeField(null=True)  # when the first reply of staff's that did not fail left
    resolved_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("escalation")
        verbose_name_plural = _("escalations")
        default_permissions = ("view",)
        constraints = [
            models.UniqueConstraint(fields=["conversation"], condition=Q(resolved_at=None), name="one_open_escalation")
        ]

    def __str__(self) -> str:
        return f"#{self.ticket_id}"


class SavedReply(models.Model):
    title = models.CharField(_("title"), max_length=80, unique=True)
    text = models.TextField(_("text"), max_length=4000, help_text=_("{name} becomes the client's name."))
    sample = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("saved reply")
        verbose_name_plural = _("saved replies")
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title


class PresenceQuerySet(models.QuerySet["Presence"]):
    def note(self, user_id: int, conversation_id: int) -> None:
        """Each user is in one chat at a time, so this replaces their row. It runs at every poll, and writes at few."""
        sql = """INSERT INTO escalations_presence (user_id, conversation_id, seen_at)
                 SELECT %(user)s, id, %(now)s FROM conversations_conversation WHERE id = %(chat)s AND NOT EXISTS (
                   SELECT FROM escalations_presence
                   WHERE user_id = %(user)s AND conversation_id = %(chat)s AND seen_at > %(now)s - interval '3 s')
                 ON CONFLICT (user_id) DO UPDATE
                 SET conversation_id = excluded.conversation_id, seen_at = excluded.seen_at"""
        prepared.run(sql, {"user": user_id, "chat": conversation_id, "now": timezone.now()})


class Presence(models.Model):
    """The chat that a member of staff has open."""

    LASTS = timedelta(seconds=8)

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="+")
    seen_at = models.DateTimeField()

    objects = PresenceQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.user)


class HandledGap(models.Model):
    """Questions with these stems, asked before this moment, are off the Gaps page."""

    stems = models.JSONField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"gap #{self.pk}"


class Rating(models.Model):
    """A customer's opinion of a handoff or an order, from the moment that it is worth asking for."""

    class Score(models.TextChoices):
        GOOD = "good", _("Good")
        FAIR = "fair", _("Fair")
        BAD = "bad", _("Bad")

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="ratings")
    ticket = models.OneToOneField(Ticket, models.SET_NULL, null=True, related_name="rating")
    order = models.OneToOneField(Order, models.SET_NULL, null=True, related_name="rating")
    created_at = models.DateTimeField(default=timezone.now)
    asked_at = models.DateTimeField(null=True)
    score = models.CharField(max_length=4, choices=Score, blank=True)
    given_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["created_at"], condition=Q(asked_at=None), name="rating_to_ask")]

    def __str__(self) -> str:
        return f"rating #{self.pk}"


class Suggestion(models.Model):
    """What a member of staff asked the model for in a chat that they hold. Only they see it, and it is never sent."""

    class Kind(models.TextChoices):
        REPLY = "reply", _("Suggested reply")
        SUMMARY = "summary", _("Summary")

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="suggestions")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    language = models.CharField(max_length=10)  # that they use admin in
    last_message_id = models.BigIntegerField()  # the newest one when they asked
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, default=timezone.now)  # empty once it is written, or has failed
    attempts = models.PositiveIntegerField(default=0)
    text = models.TextField(blank=True)
    problem = models.TextField(blank=True)  # why there is no text
    turn = models.ForeignKey(Turn, models.SET_NULL, null=True, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.get_kind_display()
