from django.db import models
from django.utils.translation import gettext_lazy as _

from conversations.models.conversation import Conversation, Reason

ONE_A_LINE = _("One a line.")


class Scenario(models.Model):
    name = models.CharField(_("name"), max_length=200)
    messages = models.TextField(_("the customer's messages"), help_text=ONE_A_LINE)
    tools_called = models.TextField(_("tools that must be called"), blank=True, help_text=ONE_A_LINE)
    tools_not_called = models.TextField(_("tools that must not be called"), blank=True, help_text=ONE_A_LINE)
    text_present = models.TextField(
        _("text that must appear"),
        blank=True,
        help_text=_("One a line, ignoring case and accents. Write a | b when either will do."),
    )
    text_absent = models.TextField(_("text that must not appear"), blank=True, help_text=ONE_A_LINE)
    escalation = models.CharField(
        _("escalation"), max_length=30, blank=True, choices=[("none", _("Must not escalate")), *Reason.choices]
    )
    # It holds that client's words, so it is erased with them.
    source = models.ForeignKey(Conversation, models.CASCADE, null=True, editable=False)
    sample = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("scenario")
        verbose_name_plural = _("scenarios")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name
