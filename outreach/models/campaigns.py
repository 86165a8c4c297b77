import re

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from conversations.clients import first_names
from conversations.models import Client, ClientCategory, Label, Message, Template
from conversations.templating import approved_templates
from skills_app.tools import Topic

MAY_CARRY_OFFERS = (Template.Category.MARKETING, "")
NAME = "{name}"
PLACEHOLDER = re.compile(r"\{+[^{}]*\}+")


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
        TEMPLATE = "template", _("Its template is no longer approved as marketing, or no longer fits its values.")
        RESTORED = "restored", _("A backup was restored. Some of those who remain may have had it since it was made.")

    TOPIC = Message.CAMPAIGN

    name = models.CharField(_("name"), max_length=120)
    template = models.ForeignKey(Template, models.SET_NULL, null=True, verbose_name=_("WhatsApp template"))
    values = models.JSONField(default=dict)  # by the name of each of the template's variables
    no_name = models.CharField(
        _("{name} when it is unknown"),
        max_length=first_names.LONGEST,
        blank=True,
        help_text=_("For example: neighbour"),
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
    text = models.TextField(blank=True)  # as it was when it began, with {name}. The template may be deleted later.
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
    def is_over(self) -> bool:
        return self.status in (self.Status.DONE, self.Status.CANCELLED)

    @staticmethod
    def usable_templates() -> QuerySet[Template]:
        """Sending offers with a utility template breaks WhatsApp's rules. A provider may give no category."""
        approved = Template.objects.filter(status=Template.Status.APPROVED, purpose="")
        return approved.filter(category__in=MAY_CARRY_OFFERS)

    def values_for(self, client: Client) -> dict[str, str]:
        name = first_names.of(client) or self.no_name
        return {variable: value.replace(NAME, name) for variable, value in self.values.items()}

    def message_for(self, client: Client) -> Message:
        """Unsaved. Raises ValueError."""
        if self.template is None or not self.template.is_approved:
            raise ValueError(_("WhatsApp has not approved this template."))
        if self.template.category not in MAY_CARRY_OFFERS:
            raise ValueError(_("A campaign needs a marketing template, and WhatsApp gave this one another category."))
        for value in self.values.values():
            check_placeholders(value)
        return approved_templates.message(self.template, self.values_for(client))


def check_placeholders(value: str) -> None:
    """Raises ValueError if the value has something in braces that would reach the customer as it is typed."""
    if unknown := [found for found in PLACEHOLDER.findall(value) if found != NAME]:
        problem = _("%(unknown)s would be sent as it is typed. Only {name} is filled in.")
        raise ValueError(problem % {"unknown": unknown[0]})


class Recipient(models.Model):
    """It leaves `waiting` in the transaction that puts its message in the outbox, so nobody gets two."""

    class State(models.TextChoices):
        WAITING = "waiting"
        QUEUED = "queued"  # what became of it is on its message, which has the campaign's topic
        SKIPPED = "skipped"

    class Why(models.TextChoices):
        """Why they were put off or left out."""

        NO_CONSENT = "no_consent", _("They have not agreed to offers.")
        REFUSED = "refused", _("They refused offers or opted out.")
        BLOCKED = "blocked", _("This client is blocked.")
        NO_PHONE = "no_phone", _("They have no phone.")
        CHATTING = "chatting", _("They were in the middle of a chat.")
        WITH_STAFF = "with_staff", _("A person has this chat, or is awaited in it.")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="recipients", db_index=False)
    client = models.ForeignKey(Client, models.CASCADE, related_name="+")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    due_at = models.DateTimeField(default=timezone.now)
    times_put_off = models.PositiveIntegerField(default=0)
    why = models.CharField(max_length=10, choices=Why, blank=True)
    queued_at = models.DateTimeField(null=True)
    # Copied from the messages before the retention period can delete them.
    kept_status = models.CharField(max_length=10, blank=True)
    kept_error_code = models.IntegerField(null=True)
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
