"""What an order and a charge have in common: the client owes its total, and payments cover it."""

from decimal import Decimal
from typing import TYPE_CHECKING, ClassVar

from django.db import models
from django.utils.translation import gettext_lazy as _

from commerce.models.fields import total_field


class Owed(models.Model):
    PHRASES: ClassVar[str]  # how the keys of its fixed replies begin, as in "payment_link" and "charge_link"
    if TYPE_CHECKING:
        total = total_field(None)  # each has its own

    # Both are kept by payments.accounts.settle, from the client's payments.
    amount_paid = total_field(_("paid"), default=0)
    paid_at = models.DateTimeField(_("paid"), null=True)

    class Meta:
        abstract = True

    @property
    def is_void(self) -> bool:
        """Whether it was cancelled, so that nothing is owed for it."""
        raise NotImplementedError

    @property
    def is_paid(self) -> bool:
        """A cancelled one is never called paid: its money is the client's credit, or has been given back."""
        return self.paid_at is not None and not self.is_void

    @property
    def is_payable(self) -> bool:
        return self.paid_at is None and not self.is_void

    @property
    def due(self) -> Decimal:
        return self.total - self.amount_paid if self.is_payable else Decimal(0)
