from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from common.text import join_filled


class Template(models.Model):
    """A WhatsApp template of the business's own: written in admin, or copied from the provider."""

    class Status(models.TextChoices):
        """The provider may give others, which are stored as they come."""

        DRAFT = "draft", _("Draft")
        UNSUBMITTED = "unsubmitted", _("Not submitted")
        RECEIVED = "received", _("Submitted")
        PENDING = "pending", _("Under review")
        APPROVED = "approved", pgettext_lazy("template", "Approved")
        REJECTED = "rejected", _("Rejected")
        PAUSED = "paused", _("Paused by WhatsApp")
        DISABLED = "disabled", _("Disabled by WhatsApp")

    class Category(models.TextChoices):
        UTILITY = "UTILITY", _("Utility: about an order or a question of theirs")
        MARKETING = "MARKETING", _("Marketing: offers and news")

    class Purpose(models.TextChoices):
        """What the product sends it for by itself. Each has its own variables, in ready_templates.yaml."""

        ORDER_NEWS = "order_news", _("Order news")
        PAYMENT_REMINDER = "payment_reminder", _("Payment reminder")
        CHARGE_NEWS = "charge_news", _("News of a charge")
        CHARGE_REMINDER = "charge_reminder", _("Reminder of a charge")
        BALANCE_REMINDER = "balance_reminder", _("Balance reminder")
        TICKET_NEWS = "ticket_news", _("Ticket news")
        ANSWER_WAITING = "answer_waiting", _("We have an answer for you")

    IN_REVIEW = (Status.RECEIVED, Status.PENDING)

    sid = models.CharField(max_length=64, unique=True, null=True)  # noqa: DJ001 (a draft has none)
    name = models.CharField(_("name"), max_length=512)
    language = models.CharField(_("language"), max_length=20)
    header = models.TextField(blank=True)
    body = models.TextField(_("text"))
    footer = models.TextField(blank=True)
    buttons = models.JSONField(default=list)  # the titles of those that send a reply
    stop_button = models.CharField(
        _("button that stops offers"),
        max_length=200,
        blank=True,
        help_text=_("Whoever taps it is recorded as wanting no offers."),
    )
    variables = models.JSONField(default=list)
    samples = models.TextField(_("examples"), blank=True, help_text=_("One a line, for each variable in order."))
    status = models.CharField(_("status"), max_length=30)
    asked_category = models.CharField(_("category"), max_length=20, choices=Category, blank=True)
    category = models.CharField(max_length=20, blank=True)  # that WhatsApp gave it, which may be another
    rejection_reason = models.TextField(blank=True)
    purpose = models.CharField(
        _("sent automatically as"),
        max_length=20,
        choices=Purpose,
        blank=True,
        help_text=_("Leave it empty for one that staff or a campaign send."),
    )
    submitted_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("WhatsApp template")
        verbose_name_plural = _("WhatsApp templates")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def status_label(self) -> str:
        return str(dict(self.Status.choices).get(self.status, self.status))

    @property
    def category_label(self) -> str:
        category = self.category or self.asked_category
        return str(dict(self.Category.choices).get(category, category)).partition(":")[0]

    @property
    def is_approved(self) -> bool:
        return self.status == self.Status.APPROVED

    @property
    def is_marketing(self) -> bool:
        return (self.category or self.asked_category) == self.Category.MARKETING

    @property
    def text(self) -> str:
        """All that the customer reads above its buttons."""
        return join_filled("\n", [self.header, self.body, self.footer])

    @property
    def sample_values(self) -> dict[str, str]:
        lines = [line.strip() for line in self.samples.splitlines() if line.strip()]
        return {str(number): line for number, line in enumerate(lines, 1)}
