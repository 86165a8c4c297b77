import uuid
from decimal import Decimal
from typing import Self

from django.core.validators import MinValueValidator
from django.db import models
from django.db.models.functions import Upper
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from commerce.models.fields import CENT, total_field
from commerce.models.owed import Owed
from conversations import money
from conversations.models import Business, Conversation


def pdf_path(_charge: "Charge", _name: str) -> str:
    """Migration 0016 names this function."""
    return f"charges/{uuid.uuid4().hex}.pdf"


class ChargeQuerySet(models.QuerySet["Charge"]):
    def payable(self) -> Self:
        return self.filter(paid_at=None, voided_at=None)

    def with_status(self, status: str) -> Self:
        if status == "void":
            return self.exclude(voided_at=None)
        return self.filter(voided_at=None, paid_at__isnull=status == "unpaid")

    def with_reference(self, reference: str) -> "Charge | None":
        """In any letter case."""
        return self.filter(reference__iexact=" ".join(reference.split())).first()


class Charge(Owed):
    """Money that a client owes with no order, such as an invoice or a deposit. Change one through commerce.charges."""

    PHRASES = "charge"
    KEY_PREFIX = "c"
    STATUSES = ("unpaid", "paid", "void")
    # It has no payment method, and so no discount that depends on one.
    method_code = ""
    must_be_paid_in_person = False

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="charges", verbose_name=_("client"))
    reference = models.CharField(
        _("reference"), max_length=60, blank=True, help_text=_("Such as an invoice's number. Empty: one is made up.")
    )
    concept = models.CharField(_("concept"), max_length=200, blank=True, help_text=_("The customer sees it."))
    total = total_field(_("amount"), validators=[MinValueValidator(CENT)])
    currency = models.CharField(_("currency"), max_length=3)
    due_on = models.DateField(_("due date"), null=True, blank=True)
    pdf = models.FileField("PDF", upload_to=pdf_path, blank=True, help_text=_("The agent sends it when they ask."))
    voided_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    objects = ChargeQuerySet.as_manager()

    class Meta:
        verbose_name = _("charge")
        verbose_name_plural = _("charges")
        default_permissions = ("view", "add", "change")
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(
                Upper("reference"),
                name="one_charge_a_reference",
                violation_error_message=_("Another charge has this reference."),
            )
        ]

    def __str__(self) -> str:
        return self.reference

    @property
    def ref(self) -> str:
        """What the customer knows it by, as an order's `ref` is."""
        return self.reference

    @property
    def key(self) -> str:
        """Tells it from every other order and charge. Topics store it."""
        return f"{self.KEY_PREFIX}{self.pk}"

    @property
    def label(self) -> str:
        return _("Charge %(charge)s") % {"charge": self}

    @property
    def is_void(self) -> bool:
        return self.voided_at is not None

    @property
    def status(self) -> str:
        if self.is_void:
            return "void"
        return "paid" if self.is_paid else "unpaid"

    @property
    def is_overdue(self) -> bool:
        """In the time zone that is active, which in admin is the business's."""
        return self.is_payable and self.due_on is not None and self.due_on < timezone.localdate()

    @property
    def pdf_name(self) -> str:
        return f"{slugify(self.reference, allow_unicode=True).upper() or self.pk}.pdf"

    def money(self, amount: Decimal, business: Business) -> str:
        return money.show(amount, self.currency, business.locale)
