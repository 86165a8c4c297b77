from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from conversations.models import Client, ClientCategory, Label, Message, Template
from conversations.templating import approved_templates
from skills_app.tools import Topic

NAME = "{name}"
LONGEST_FIRST_NAME = 30


class Campaign(models.Model):
    """Change its status only through outreach.campaigns.control."""

    class Status(models.TextChoices):
        DRAFT = "draft", _("Draft")
        SCHEDULED = "scheduled", _("Scheduled")
        SENDING = "sending", _("Sending")
        PAUSED = "paused", _("Paused")
        DONE = "done", _("Finished")
        CANCELLED = "cancelled", pgettext_lazy("campaign", "Cancelled")

    class Bought(models.TextChoices):
        LATELY = "lately", _("Only those who have bought lately")
        NOT_LATELY = "not_lately", _("Only those who have not")

    class Stop(models.TextChoices):
        """Why it paused by itself."""

        FAILURES = "failures", _("Many of its latest messages failed.")
        TEMPLATE = "template", _("Its template is no longer approved, or no longer fits its values.")
        RESTORED = "restored", _("A backup was restored. Some of those who remain may have had it since it was made.")

    TOPIC = "campaign"

    name = models.CharField(_("name"), max_length=120)
    template = models.ForeignKey(Template, models.SET_NULL, null=True, verbose_name=_("WhatsApp template"))
    values = models.TextField(
        _("values"),
        blank=True,
        max_length=2000,
        help_text=_("One a line, for each of the template's variables in order. {name} is the client's first name."),
    )
    no_name = models.CharField(
        _("{name} when it is unknown"), max_length=LONGEST_FIRST_NAME, blank=True, help_text=_("For example: neighbour")
    )
    # Deleting either must not widen the audience to everybody.
    category = models.ForeignKey(ClientCategory, models.PROTECT, null=True, blank=True, verbose_name=_("category"))
    label = models.ForeignKey(Label, models.PROTECT, null=True, blank=True, verbose_name=_("label"))
    bought = models.CharField(_("purchases"), max_length=10, choices=Bought, blank=True)
    lately_days = models.PositiveIntegerField(
        _("“lately” is the last (days)"), default=30, validators=[MinValueValidator(1), MaxValueValidator(3650)]
    )

    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.DRAFT)
    stopped_because = models.CharField(max_length=10, choices=Stop, blank=True)
    send_at = models.DateTimeField(_("sent from"), null=True)
    has_begun = models.BooleanField(default=False)  # its recipients are listed
    resumed_at = models.DateTimeField(default=timezone.now)  # earlier failures no longer count towards a stop
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name = _("campaign")
        verbose_name_plural = _("campaigns")
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    @property
    def topic(self) -> Topic:
        return Topic(self.TOPIC, self.pk)

    @property
    def lines(self) -> list[str]:
        return [line.strip() for line in self.values.splitlines() if line.strip()]

    def message_for(self, client: Client) -> Message:
        """Unsaved. Raises ValueError."""
        if self.template is None or not self.template.is_approved:
            raise ValueError(_("WhatsApp has not approved this template."))
        first_name = "".join((client.name or client.profile_name).split()[:1])[:LONGEST_FIRST_NAME]
        name = first_name if any(letter.isalpha() for letter in first_name) else self.no_name
        variables = sorted(self.template.variables, key=lambda number: (len(number), number))
        values = {number: line.replace(NAME, name) for number, line in zip(variables, self.lines, strict=False)}
        return approved_templates.message(self.template, values)

    def clean(self) -> None:
        if self.template is None:
            return
        if len(self.lines) != len(self.template.variables):
            problem = _("Give one line for each variable of this: %(body)s") % {"body": self.template.body}
            raise ValidationError({"values": problem})
        if NAME in self.values and not self.no_name.strip():
            raise ValidationError({"no_name": _("Some clients have no name. Say what to call them.")})
        try:
            self.message_for(Client(name="x" * LONGEST_FIRST_NAME))
        except ValueError as too_long:
            raise ValidationError({"values": str(too_long)}) from too_long


class Recipient(models.Model):
    """It leaves `waiting` in the transaction that puts its message in the outbox, so nobody gets two."""

    class State(models.TextChoices):
        WAITING = "waiting"
        QUEUED = "queued"  # what became of it is on its message, which has the campaign's topic
        SKIPPED = "skipped"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="recipients", db_index=False)
    client = models.ForeignKey(Client, models.CASCADE, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    due_at = models.DateTimeField(default=timezone.now)
    times_put_off = models.PositiveIntegerField(default=0)
    queued_at = models.DateTimeField(null=True)
    # Copied from the messages before the retention period can delete them.
    kept_status = models.CharField(max_length=10, blank=True)
    kept_reply = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["campaign", "client"], name="each_person_once")]
        indexes = [
            models.Index(fields=["campaign", "due_at", "id"], condition=Q(state="waiting"), name="recipient_waiting"),
            models.Index(fields=["queued_at"], name="recipient_queued"),
        ]

    def __str__(self) -> str:
        return f"{self.campaign_id} · {self.client_id}"
