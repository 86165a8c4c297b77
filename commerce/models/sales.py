"""Quotes, which are never rewritten, and orders, which change and keep their history."""

from datetime import datetime
from decimal import Decimal
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce, TruncDate
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from commerce.models.fields import optional_total_field, total_field
from commerce.models.owed import Owed
from commerce.models.terms import ANOTHER_WAY, PaymentMethod
from commerce.pricing.offers import STORED_OFFERS, STORED_SAVINGS, Offer, Saving
from common import prepared
from common.text import join_filled
from conversations import money
from conversations.models import Business, Conversation
from skills_app.tools import Topic

LONGEST_ADDRESS = 300
LONGEST_PIN = 60


class Sale(models.Model):
    """What a quote and an order both have. Each value is a copy, so that editing a setting changes no sale."""

    delivery_code = models.CharField(max_length=40)
    delivery_name = models.CharField(_("delivery"), max_length=100)
    delivery_price = total_field(_("delivery price"))
    # What the delivery price was worked out from: the option's terms, or else a fee that staff set.
    delivery_usual_price = total_field(None, default=0)
    delivery_free_from = optional_total_field(None)
    delivery_fee = optional_total_field(None)
    is_pickup = models.BooleanField(default=False)
    address = models.CharField(_("delivery address"), max_length=LONGEST_ADDRESS, blank=True)
    pin = models.CharField(max_length=LONGEST_PIN, blank=True)  # the location that they sent for that address
    # The delivery has a zone, and neither a pin, a known place nor an earlier delivery puts the address in it.
    address_unconfirmed = models.BooleanField(default=False)
    delivery_date = models.DateField(_("date"), null=True, blank=True)
    delivery_slot = models.CharField(_("time slot"), max_length=60, blank=True)
    minutes = models.PositiveSmallIntegerField(null=True)  # that its delivery takes
    due_at = models.DateTimeField(_("due"), null=True)  # a quote that is for as soon as possible has none yet
    note = models.CharField(_("customer's note"), max_length=500, blank=True)

    payment_code = models.CharField(max_length=40, blank=True)
    payment_name = models.CharField(_("payment method"), max_length=100, blank=True)
    payment_timing = models.CharField(max_length=12, choices=PaymentMethod.Timing, default=PaymentMethod.Timing.UPFRONT)
    payment_percent = models.DecimalField(max_digits=5, decimal_places=2, default=0)
    payment_adjustment = total_field(None, default=0)  # negative for a discount
    # The part of that discount which is not given, because money paid in another way covers those goods.
    # It is None for a sale from before this was kept, whose discount stands.
    discount_lost = optional_total_field(None)
    pays_with = optional_total_field(None)  # the cash that they will hand over
    deposit = optional_total_field(None)  # the part that they asked to pay first

    stored_offers = models.JSONField(default=list)  # read them as `offers`
    stored_savings = models.JSONField(default=list)  # read them as `savings`
    total = total_field(_("total"))
    currency = models.CharField(_("currency"), max_length=3)
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def offers(self) -> list[Offer]:
        """Those that were running on its products. A correction is priced with them, even after they end."""
        return STORED_OFFERS.validate_python(self.stored_offers)

    @property
    def savings(self) -> list[Saving]:
        return STORED_SAVINGS.validate_python(self.stored_savings)

    @property
    def subtotal(self) -> Decimal:
        """The sum of its lines."""
        saved = sum(saving.amount for saving in self.savings)
        return self.total - self.delivery_price - self.payment_adjustment + saved

    @property
    def to_collect(self) -> Decimal:
        raise NotImplementedError

    @property
    def change(self) -> Decimal | None:
        """From the cash that they will pay with. None if that is not known, not enough or no longer needed."""
        if self.pays_with is None or not 0 < self.to_collect <= self.pays_with:
            return None
        return self.pays_with - self.to_collect

    @property
    def is_paid_upfront(self) -> bool:
        return self.payment_timing == PaymentMethod.Timing.UPFRONT

    @property
    def method_code(self) -> str:
        """For a payment that is made as agreed."""
        return self.payment_code or ANOTHER_WAY

    def lose_discount(self, lost: Decimal) -> None:
        more = lost - (self.discount_lost or 0)
        self.discount_lost = lost
        self.payment_adjustment += more
        self.total += more

    def money(self, amount: Decimal, business: Business) -> str:
        """In the currency that was agreed, even if the business has changed its own since."""
        return money.show(amount, self.currency, business.locale)

    def terms(self) -> dict[str, object]:
        """The fields that an order takes from a quote."""
        return {field.name: getattr(self, field.name) for field in Sale._meta.fields if field.name != "created_at"}


class QuoteQuerySet(models.QuerySet["Quote"]):
    def current(self, conversation: Conversation) -> "Quote | None":
        """The one that this customer can still confirm."""
        sql = """SELECT * FROM commerce_quote
                 WHERE conversation_id = %s AND status = 'open' AND expires_at > %s AND NOT ended_by_a_restore"""
        return prepared.first(self.model, sql, [conversation.pk, timezone.now()])


class Quote(Sale):
    class Status(models.TextChoices):
        OPEN = "open", pgettext_lazy("quote", "Open")
        CONFIRMED = "confirmed", _("Confirmed")
        VOID = "void", _("Replaced")
        OVER_LIMIT = "over_limit", _("Over the credit limit")  # the customer confirmed it, and staff decide

    TOPIC = "quote"

    ref = models.AutoField(_("number"), primary_key=True)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="quotes", verbose_name=_("client"))
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.OPEN)
    expires_at = models.DateTimeField(_("valid until"))
    # Confirming it changes this order, provided that the order is still at this version.
    amends = models.ForeignKey("Order", models.CASCADE, null=True, related_name="amendments")
    amends_version = models.PositiveIntegerField(null=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=_("made by")
    )
    # From the page or the request that staff made it with, so that a double submit makes one.
    idempotency_key = models.CharField(max_length=255, blank=True)
    reminded = models.BooleanField(default=False)
    # It may have been confirmed since the backup. Its status and its dates stay as the backup has them.
    ended_by_a_restore = models.BooleanField(_("ended by a restore"), default=False)

    objects = QuoteQuerySet.as_manager()

    class Meta:
        verbose_name = _("quote")
        verbose_name_plural = _("quotes")
        default_permissions = ("view", "add")
        constraints = [
            models.UniqueConstraint(fields=["conversation"], condition=Q(status="open"), name="one_open_quote")
        ]

    @property
    def to_collect(self) -> Decimal:
        return self.total - (self.amends.amount_paid if self.amends else 0)

    @property
    def is_current(self) -> bool:
        return self.status == self.Status.OPEN and not self.has_run_out

    @property
    def has_run_out(self) -> bool:
        return self.ended_by_a_restore or timezone.now() >= self.expires_at

    @property
    def topic(self) -> Topic:
        """Of the messages that carry its summary."""
        return Topic(self.TOPIC, self.ref)


class OrderQuerySet(models.QuerySet["Order"]):
    def live(self) -> Self:
        return self.exclude(status=Order.Status.CANCELLED)

    def under_way(self) -> Self:
        return self.exclude(status__in=Order.FINAL)

    def payable(self) -> Self:
        return self.live().filter(paid_at=None)

    def with_day(self) -> Any:
        """As `day`. An order with no date of its own is for the day that it was placed."""
        return self.annotate(day=Coalesce("delivery_date", TruncDate("created_at")))

    def most_relevant(self, conversation: Conversation, *, since: datetime, most: int) -> list["Order"]:
        """First those that were placed since then and are still under way, and then the rest. None is cancelled."""
        sql = """SELECT * FROM commerce_order WHERE conversation_id = %s AND status <> 'cancelled'
                 ORDER BY (status <> 'delivered' AND created_at >= %s) DESC, ref DESC LIMIT %s"""
        return prepared.rows(self.model, sql, [conversation.pk, since, most])


class Order(Sale, Owed):
    class Status(models.TextChoices):
        NEW = "new", _("New")
        PREPARING = "preparing", _("Being prepared")
        READY = "ready", _("Ready for pickup")
        SHIPPED = "shipped", _("On its way")
        DELIVERED = "delivered", _("Delivered")
        CANCELLED = "cancelled", _("Cancelled")

    FINAL = (Status.DELIVERED, Status.CANCELLED)
    PHRASES = "payment"

    ref = models.AutoField(_("number"), primary_key=True)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="orders", verbose_name=_("client"))
    quote = models.OneToOneField(Quote, models.RESTRICT, related_name="order")  # as it was first agreed
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.NEW)
    version = models.PositiveIntegerField(default=1)  # one more each time that its lines or terms change
    left_at = models.DateTimeField(_("left"), null=True)  # when it was marked as on its way
    carrier = models.CharField(_("carrier"), max_length=60, blank=True)
    tracking = models.CharField(_("tracking number or link"), max_length=300, blank=True)

    objects = OrderQuerySet.as_manager()

    class Meta:
        verbose_name = _("order")
        verbose_name_plural = _("orders")
        default_permissions = ("view", "add", "change")
        ordering = ["-ref"]

    def last_agreed(self) -> Quote:
        """The latest summary of it that the customer confirmed. Staff's corrections are priced on its terms."""
        return self.amendments.filter(status=Quote.Status.CONFIRMED).order_by("ref").last() or self.quote

    @property
    def key(self) -> str:
        """Tells it from every other order and charge. Topics store it."""
        return str(self.ref)

    @property
    def label(self) -> str:
        return _("Order %(order)s") % {"order": self}

    @property
    def to_collect(self) -> Decimal:
        return self.due

    @property
    def parcel(self) -> str:
        return join_filled(" · ", [self.carrier, self.tracking])

    @property
    def is_void(self) -> bool:
        return self.status == self.Status.CANCELLED

    @property
    def must_be_paid_in_person(self) -> bool:
        """Its discount is for paying at the counter or the door, so a link must not charge that price."""
        return self.payment_timing == PaymentMethod.Timing.ON_DELIVERY and self.payment_percent < 0


class OrderChange(models.Model):
    """One step in an order's history. `before` and `after` are lines of text, in the business's language."""

    class Kind(models.TextChoices):
        AMENDED = "amended", _("Changed by the customer")
        NOTED = "noted", _("The customer added a note, or said how they pay")
        CORRECTED = "corrected", _("Corrected")
        REPRICED = "repriced", _("Its discount followed how it was paid")
        MOVED = "moved", _("Status changed")
        TRACKED = "tracked", _("Its carrier or tracking changed")

    LEAVE_THE_CONTENTS = (Kind.MOVED, Kind.TRACKED)  # every other kind makes a new version

    order = models.ForeignKey(Order, models.CASCADE, related_name="changes")
    kind = models.CharField(max_length=10, choices=Kind)
    author = models.CharField(max_length=150, blank=True)  # a username, which outlives its user; empty for the customer
    before = models.TextField()
    after = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["id"]

    def __str__(self) -> str:
        return f"#{self.order_id} · {self.get_kind_display()}"
