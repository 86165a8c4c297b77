from typing import Self

from django.conf import settings
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from conversations.models.conversation import Conversation, Reason
from conversations.models.words import words_of

__all__ = ["Reason", "Ticket", "TicketNote"]

TICKET_WORDS = words_of("subject", "description")
NOTE_WORDS = words_of("text")


class TicketQuerySet(models.QuerySet["Ticket"]):
    def open(self) -> Self:
        return self.exclude(status=Ticket.Status.CLOSED)

    def latest_open(self, conversation: Conversation, *, most: int) -> list["Ticket"]:
        sql = """SELECT * FROM conversations_ticket
                 WHERE conversation_id = %s AND status <> 'closed' ORDER BY ref DESC LIMIT %s"""
        return list(self.raw(sql, [conversation.pk, most]))


class Ticket(models.Model):
    class Kind(models.TextChoices):
        QUESTION = "question", _("Question")
        QUOTATION = "quotation", _("Quotation")
        COMPLAINT = "complaint", _("Complaint")
        HANDOFF = "handoff", _("Handoff")

    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        IN_PROGRESS = "in_progress", _("In progress")
        CLOSED = "closed", _("Closed")

    ref = models.AutoField(_("number"), primary_key=True)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="tickets", verbose_name=_("client"))
    kind = models.CharField(_("kind"), max_length=10, choices=Kind, default=Kind.QUESTION)
    subject = models.CharField(_("subject"), max_length=200)
    description = models.TextField(_("description"), blank=True)
    status = models.CharField(_("status"), max_length=12, choices=Status, default=Status.OPEN)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    objects = TicketQuerySet.as_manager()

    class Meta:
        verbose_name = _("ticket")
        verbose_name_plural = _("tickets")
        ordering = ["-ref"]
        indexes = [
            models.Index(fields=["conversation"], condition=~models.Q(status="closed"), name="ticket_open"),
            GinIndex(TICKET_WORDS, name="ticket_words"),
        ]

    def __str__(self) -> str:
        return f"#{self.ref}"


class TicketNote(models.Model):
    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="notes")
    text = models.TextField(_("text"))
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("note")
        verbose_name_plural = _("notes")
        ordering = ["id"]
        indexes = [GinIndex(NOTE_WORDS, name="ticket_note_words")]

    def __str__(self) -> str:
        return str(self.user or "Bot")
