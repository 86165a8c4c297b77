import re

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from conversations.models.conversation import Conversation, Reason
from skills_app import registry

ONE_A_LINE = _("One a line.")


def tool_names(text: str) -> list[str]:
    """On their own lines, or with commas or spaces between them."""
    return re.findall(r"[^\s,;]+", text)


def validate_tools(text: str) -> None:
    if unknown := [name for name in tool_names(text) if name not in registry.names()]:
        raise ValidationError(_("There is no tool called %(names)s.") % {"names": ", ".join(unknown)})


class Scenario(models.Model):
    class Order(models.TextChoices):
        NONE = "none", _("No order may be placed")
        PLACED = "placed", _("Exactly one order must be placed")

    name = models.CharField(_("name"), max_length=200)
    messages = models.TextField(
        _("the customer's messages"),
        help_text=_("One a line. To tap a button, write its title like this: tap: Confirm"),
    )
    tools_called = models.TextField(
        _("tools that must be called"), blank=True, help_text=ONE_A_LINE, validators=[validate_tools]
    )
    tools_not_called = models.TextField(
        _("tools that must not be called"), blank=True, help_text=ONE_A_LINE, validators=[validate_tools]
    )
    text_present = models.TextField(
        _("text that must appear"),
        blank=True,
        help_text=_("One a line, ignoring case and accents. Write a | b when either will do."),
    )
    text_absent = models.TextField(_("text that must not appear"), blank=True, help_text=ONE_A_LINE)
    escalation = models.CharField(
        _("escalation"), max_length=30, blank=True, choices=[("none", _("Must not escalate")), *Reason.choices]
    )
    must_answer = models.BooleanField(
        _("every question must find an answer"),
        default=False,
        help_text=_("It fails if a message would be listed in Gaps because nothing was found."),
    )
    order = models.CharField(_("order"), max_length=10, blank=True, choices=Order)
    order_total = models.DecimalField(_("the order's total"), max_digits=14, decimal_places=2, null=True, blank=True)
    most_model_calls = models.PositiveIntegerField(_("at most this many model calls"), null=True, blank=True)
    judged = models.TextField(
        _("in plain words, for the model to judge"),
        blank=True,
        max_length=4000,
        help_text=_("One a line, such as: It does not promise a delivery date. The model's verdict may be wrong."),
    )
    # It holds that client's words, so it is erased with them.
    source = models.ForeignKey(Conversation, models.CASCADE, null=True, editable=False)
    # Its messages are a real customer's own, so only staff who may open chats see them.
    is_private = models.BooleanField(default=False, editable=False)
    sample = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("scenario")
        verbose_name_plural = _("scenarios")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if both := set(tool_names(self.tools_called)) & set(tool_names(self.tools_not_called)):
            problem = _("%(names)s cannot be both required and forbidden.") % {"names": ", ".join(sorted(both))}
            raise ValidationError({"tools_not_called": problem})
        if self.order == self.Order.NONE and self.order_total is not None:
            raise ValidationError({"order_total": _("With no order there is no total.")})
