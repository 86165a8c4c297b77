from datetime import datetime
from typing import Self

from django.conf import settings
from django.contrib.postgres.indexes import GinIndex
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from common import prepared
from conversations.models.conversation import Conversation, Reason
from conversations.models.words import words_of

__all__ = ["Reason", "Ticket", "TicketKind", "TicketNote"]

TICKET_WORDS = words_of("subject", "description")
NOTE_WORDS = words_of("text")


class TicketKind(models.Model):
    """One of the owner's own. With the code of a built-in kind, it gives that one a name, a use and a due time."""

    name = models.CharField(_("name"), max_length=60, unique=True)
    code = models.SlugField(
        _("code"), max_length=40, unique=True, help_text=_("What the agent and the API call it. It cannot be changed.")
    )
    description = models.CharField(
        _("when to use it"), max_length=200, blank=True, help_text=_("The agent chooses a ticket's kind by this.")
    )
    due_hours = models.PositiveIntegerField(
        _("due after (hours)"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(24 * 366)],
        help_text=_("From when a ticket is opened, nights and weekends included. Empty: it has no due time."),
    )
    sample = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("kind of ticket")
        verbose_name_plural = _("kinds of ticket")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.code == Ticket.Kind.HANDOFF:
            raise ValidationError({"code": _("This code is taken by the tickets of handoffs.")})

    @classmethod
    def labels(cls) -> dict[str, str]:
        """Returns the name of every kind by its code, the built-in ones first."""
        built_in = {kind.value: str(kind.label) for kind in Ticket.Kind}
        return built_in | dict(cls.objects.values_list("code", "name"))


class TicketQuerySet(models.QuerySet["Ticket"]):
    def open(self) -> Self:
        return self.exclude(status=Ticket.Status.CLOSED)

    def overdue(self) -> Self:
        return self.open().filter(due_at__lte=timezone.now())

    def latest_open(self, conversation: Conversation, *, most: int) -> list["Ticket"]:
        return list(self.open().filter(conversation=conversation)[:most])

    def open_or_changed(self, conversation: Conversation, *, since: datetime, most: int) -> list["Ticket"]:
        """The last to change come first. A closed handoff is left out, unless staff wrote to the customer on it."""
        sql = """SELECT * FROM conversations_ticket
                 WHERE conversation_id = %s AND (status <> 'closed' OR (updated_at >= %s AND (kind <> 'handoff'
                   OR EXISTS (SELECT FROM conversations_ticketnote WHERE ticket_id = ref AND public))))
                 ORDER BY updated_at DESC, ref DESC LIMIT %s"""
        return prepared.rows(self.model, sql, [conversation.pk, since, most])


class Ticket(models.Model):
    """Change one through conversations.tickets.changes, which tells whoever must know."""

    class Kind(models.TextChoices):
        """The built-in ones. `kind` may also be the code of a TicketKind."""

        QUESTION = "question", _("Question")
        QUOTATION = "quotation", _("Quotation")
        COMPLAINT = "complaint", _("Complaint")
        HANDOFF = "handoff", _("Handoff")

    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        IN_PROGRESS = "in_progress", _("In progress")
        CLOSED = "closed", _("Closed")

    class Priority(models.TextChoices):
        URGENT = "urgent", _("Urgent")
        HIGH = "high", _("High")
        NORMAL = "normal", _("Normal")
        LOW = "low", _("Low")

    ref = models.AutoField(_("number"), primary_key=True)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="tickets", verbose_name=_("client"))
    kind = models.CharField(_("kind"), max_length=40, default=Kind.QUESTION.value)
    subject = models.CharField(_("subject"), max_length=200)
    description = models.TextField(_("description"), blank=True)
    status = models.CharField(_("status"), max_length=12, choices=Status, default=Status.OPEN)
    priority = models.CharField(_("priority"), max_length=6, choices=Priority, default=Priority.NORMAL)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("assignee")
    )
    due_at = models.DateTimeField(pgettext_lazy("ticket", "due"), null=True, blank=True)
    overdue_alert_for = models.DateTimeField(null=True, editable=False)  # the due time that staff were alerted of
    external_id = models.CharField(
        _("outside reference"), max_length=100, blank=True, help_text=_("Its id in another helpdesk.")
    )
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    updated_at = models.DateTimeField(_("last change"), default=timezone.now, editable=False)
    # The username of whoever made that change. It is empty for the bot and the customer.
    updated_by = models.CharField(max_length=150, blank=True, editable=False)
    # It is also empty for one that was closed before this was kept.
    closed_at = models.DateTimeField(pgettext_lazy("ticket", "closed"), null=True, editable=False, db_index=True)

    objects = TicketQuerySet.as_manager()

    class Meta:
        verbose_name = _("ticket")
        verbose_name_plural = _("tickets")
        ordering = ["-ref"]
        indexes = [
            models.Index(fields=["conversation"], condition=~Q(status="closed"), name="ticket_open"),
            GinIndex(TICKET_WORDS, name="ticket_words"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["external_id"],
                condition=~Q(external_id=""),
                name="one_ticket_an_external_id",
                violation_error_message=_("Another ticket has this outside reference."),
            )
        ]

    def __str__(self) -> str:
        return f"#{self.ref}"

    def get_kind_display(self) -> str:
        return TicketKind.labels().get(self.kind, self.kind)

    @property
    def is_closed(self) -> bool:
        return self.status == self.Status.CLOSED

    @property
    def is_overdue(self) -> bool:
        return not self.is_closed and self.due_at is not None and self.due_at <= timezone.now()

    @property
    def is_pressing(self) -> bool:
        return self.priority in (self.Priority.URGENT, self.Priority.HIGH)


class TicketNote(models.Model):
    LONGEST = 4000

    ticket = models.ForeignKey(Ticket, models.CASCADE, related_name="notes")
    text = models.TextField(_("text"))
    public = models.BooleanField(default=False)  # the customer and the agent may read it
    external_id = models.CharField(max_length=100, blank=True)  # in another helpdesk
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("note")
        verbose_name_plural = _("notes")
        ordering = ["id"]
        indexes = [GinIndex(NOTE_WORDS, name="ticket_note_words")]

    def __str__(self) -> str:
        return str(self.user or "Bot")
