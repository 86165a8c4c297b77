from datetime import timedelta

from django.conf import settings
from django.db import connection, models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from conversations.models import Conversation, Reason, Ticket


class Escalation(models.Model):
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="escalations")
    ticket = models.OneToOneField(Ticket, models.CASCADE, related_name="escalation")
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
    first_reply_at = models.DateTimeField(null=True)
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
        with connection.cursor() as cursor:
            cursor.execute(sql, {"user": user_id, "chat": conversation_id, "now": timezone.now()})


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
