"""Money that was asked for or received, and what each client owes."""

import uuid
from decimal import Decimal
from typing import Any

from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from commerce.models.charges import Charge
from commerce.models.fields import optional_total_field, total_field
from commerce.models.sales import Order
from commerce.models.terms import Provider
from conversations import money
from conversations.models import Business, Client

Debt = Order | Charge


class Account(models.Model):
    """What a client owes in one currency. A negative figure is in their favour.

    The whole of it can be paid by one link, so it has the members of a Debt that paying needs.
    """

    PHRASES = "balance"
    key = "balance"
    ref = method_code = ""
    is_void = False

    client = models.ForeignKey(Client, models.CASCADE, related_name="accounts", verbose_name=_("client"))
    currency = models.CharField(_("currency"), max_length=3)
    opening = total_field(
        _("opening balance"),
        default=0,
        help_text=_("What they owed before anything was recorded here. Negative if it was in their favour."),
    )
    opening_date = models.DateField(_("owed since"), default=timezone.localdate)
    credit_limit = optional_total_field(
        _("credit limit"),
        blank=True,
        validators=[MinValueValidator(Decimal(0))],
        help_text=_("The most that they may owe by ordering on account. Empty: their category's."),
    )
    # Both are kept by payments.accounts.settle.
    balance = total_field(_("balance"), default=0)
    owing_since = models.DateField(_("owes since"), null=True)

    class Meta:
        verbose_name = _("account")
        verbose_name_plural = _("accounts")
        default_permissions = ("view", "add", "change")
        constraints = [models.UniqueConstraint(fields=["client", "currency"], name="one_account_a_currency")]

    def __str__(self) -> str:
        return str(self.client)

    @property
    def due(self) -> Decimal:
        return max(Decimal(0), self.balance)

    @property
    def is_paid(self) -> bool:
        return not self.due

    @property
    def label(self) -> str:
        return str(_("On account"))

    @property
    def limit_in_force(self) -> Decimal | None:
        if self.credit_limit is None and self.client.category:
            return self.client.category.credit_limit
        return self.credit_limit

    def refunds_in_doubt(self) -> "models.QuerySet[Payment]":
        """While there is one, the balance may be too high."""
        return Payment.objects.filter(account=self.pk or 0, in_doubt=True, status=Payment.Status.PAID)

    @classmethod
    def of(cls, client_id: int, currency: str) -> "Account":
        defaults = {"opening_date": lambda: Business.current().now().date()}
        return cls.objects.get_or_create(client_id=client_id, currency=currency, defaults=defaults)[0]


class Payment(models.Model):
    """Of one order or one charge, or on account when it has neither.

    A refund has a negative amount, and the order or the charge of the payment that it gives back.
    """

    class Status(models.TextChoices):
        PENDING = "pending", _("Pending")
        PAID = "paid", _("Paid")
        EXPIRED = "expired", _("Expired")
        MISMATCH = "mismatch", _("Does not match what was asked for")
        CLOSING = "closing", _("Its link is being closed")
        CLOSED = "closed", _("Its link was closed")
        UNDONE = "undone", _("Undone")

    SHOWN_TO_STAFF = (Status.PAID, Status.UNDONE, Status.MISMATCH)  # beside a debt, unlike a link that nobody paid
    BY_STAFF = "staff"  # its `provider`, for cash and anything else that staff record

    # None for a link whose client was erased while it could still be paid.
    account = models.ForeignKey(Account, models.CASCADE, null=True, related_name="payments", verbose_name=_("client"))
    order = models.ForeignKey(Order, models.CASCADE, null=True, related_name="payments", verbose_name=_("order"))
    charge = models.ForeignKey(Charge, models.CASCADE, null=True, related_name="payments", verbose_name=_("charge"))
    provider = models.CharField(
        _("payments by"), max_length=12, choices=[*Provider.choices, (BY_STAFF, _("Recorded by staff"))]
    )
    # What the provider knows it by, and the idempotency key of the call or the form that makes it.
    reference = models.UUIDField(default=uuid.uuid4, unique=True)
    external_id = models.CharField(max_length=255, blank=True, db_index=True)
    # What a refund's webhook names, where that is not the external id.
    external_charge_id = models.CharField(max_length=255, blank=True, db_index=True)
    url = models.TextField(blank=True)
    amount = total_field(_("amount"))
    is_a_deposit = models.BooleanField(default=False)  # it asks for only a first part of its order
    # The code of the payment method, which decides whether it earns a discount. Empty if staff did not say.
    method = models.CharField(max_length=40, blank=True)
    # What its provider says has gone back of it so far. Each rise in either is recorded as a refund.
    refunded = total_field(_("refunded"), default=0)
    lost_in_disputes = total_field(None, default=0)
    refund_of = models.ForeignKey("self", models.CASCADE, null=True, related_name="refunds")
    is_a_dispute = models.BooleanField(default=False)  # a refund that the customer's bank forced
    # A refund that staff recorded, which may be the same money as one that a provider reported.
    in_doubt = models.BooleanField(default=False)
    currency = models.CharField(_("currency"), max_length=3)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PENDING)
    note = models.CharField(_("note"), max_length=200, blank=True)
    recorded_by = models.CharField(_("recorded by"), max_length=150, blank=True)  # a username
    undone_by = models.CharField(_("undone by"), max_length=150, blank=True)
    # The first release kept no refunds. What it told staff to refund is taken as refunded, and is in no balance.
    in_balance = models.BooleanField(default=True)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    check_at = models.DateTimeField(null=True)  # when to ask the provider next

    class Meta:
        verbose_name = _("payment")
        verbose_name_plural = _("payments")
        default_permissions = ("view", "add", "change")
        indexes = [models.Index(fields=["check_at"], condition=Q(check_at__isnull=False), name="payment_to_check")]
        constraints = [
            models.UniqueConstraint(fields=["order"], condition=Q(status="pending"), name="one_open_payment"),
            models.UniqueConstraint(fields=["charge"], condition=Q(status="pending"), name="one_open_charge_payment"),
            models.UniqueConstraint(
                fields=["account"], condition=Q(status="pending", order=None, charge=None), name="one_open_on_account"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_provider_display()} · {self.debt or self.account or self.note}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.account_id is None and self.debt:
            self.account = Account.of(self.debt.conversation.client_id, self.currency)
        super().save(*args, **kwargs)

    @property
    def debt(self) -> Debt | None:
        return self.order or self.charge

    @debt.setter
    def debt(self, debt: Debt | None) -> None:
        self.order = debt if isinstance(debt, Order) else None
        self.charge = debt if isinstance(debt, Charge) else None

    @property
    def debt_key(self) -> str:
        """Its debt's `key`, with no query. It is empty for one on account."""
        return f"{Charge.KEY_PREFIX}{self.charge_id}" if self.charge_id else str(self.order_id or "")

    @property
    def subject(self) -> Debt | Account:
        """What it pays."""
        return self.debt or self.payer

    @property
    def payer(self) -> Account:
        """Its account, for code that never meets an erased client's payment."""
        assert self.account
        return self.account

    @property
    def left_to_refund(self) -> Decimal:
        return self.amount + sum(refund.amount for refund in self.refunds.all() if refund.status == self.Status.PAID)

    @property
    def can_be_undone(self) -> bool:
        """What a provider has confirmed was no mistake of staff's."""
        return self.status == self.Status.PAID and not self.external_id

    def shown(self, business: Business) -> str:
        return money.show(abs(self.amount), self.currency, business.locale)
