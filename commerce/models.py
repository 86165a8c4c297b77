import uuid
from datetime import datetime
from decimal import Decimal
from typing import Any, Self

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Upper
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from conversations.models import ClientCategory, Conversation
from skills_app.tools import Topic

CENT = Decimal("0.01")
MOST_UNITS = 1_000_000


def _price(name: Any, *, least: Decimal = CENT, **options: Any) -> Any:
    return models.DecimalField(name, max_digits=12, decimal_places=2, validators=[MinValueValidator(least)], **options)


def _total(name: Any) -> "models.DecimalField[Decimal, Decimal]":
    return models.DecimalField(name, max_digits=20, decimal_places=2)


class Provider(models.TextChoices):
    TRANSFER = "transfer", _("Bank transfer")
    MERCADOPAGO = "mercadopago", "Mercado Pago"
    STRIPE = "stripe", "Stripe"


class Shop(models.Model):
    """One row: how the business sells."""

    quote_hours = models.PositiveIntegerField(
        _("a quote is valid for (hours)"), default=24, validators=[MinValueValidator(1), MaxValueValidator(24 * 90)]
    )
    quote_note = models.CharField(
        _("line under the total"), max_length=200, blank=True, help_text=_("For example: Tax included.")
    )
    provider = models.CharField(_("payments by"), max_length=12, choices=Provider, default=Provider.TRANSFER)
    bank_details = models.TextField(
        _("bank details"), max_length=600, blank=True, help_text=_("Sent to the customer as written.")
    )

    class Meta:
        verbose_name = _("sales settings")
        verbose_name_plural = _("sales settings")
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_shop")]

    def __str__(self) -> str:
        return str(self._meta.verbose_name).capitalize()

    @classmethod
    def current(cls) -> "Shop":
        return cls.objects.first() or cls(pk=1)


class DeliveryOption(models.Model):
    code = models.SlugField(_("code"), max_length=40, unique=True)
    name = models.CharField(_("name"), max_length=100)
    price: Decimal = _price(_("price"), least=Decimal(0), default=0)
    free_from: Decimal | None = _price(_("free from"), null=True, blank=True)
    needs_address = models.BooleanField(_("needs an address"), default=True)
    sample = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("delivery option")
        verbose_name_plural = _("delivery options")
        ordering = ["price", "id"]

    def __str__(self) -> str:
        return self.name


class Product(models.Model):
    sku = models.CharField("SKU", max_length=64)
    name = models.CharField(_("name"), max_length=200)
    brand = models.CharField(_("brand"), max_length=100, blank=True)
    unit = models.CharField(_("unit"), max_length=60, blank=True)
    price: Decimal = _price(_("price"))
    minimum = models.PositiveIntegerField(_("minimum quantity"), default=1, validators=[MinValueValidator(1)])
    stock = models.PositiveIntegerField(_("stock"), null=True, blank=True, help_text=_("Empty: not tracked."))
    active = models.BooleanField(_("on sale"), default=True)
    sample = models.BooleanField(default=False, editable=False)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name = _("product")
        verbose_name_plural = _("products")
        constraints = [
            models.UniqueConstraint(
                Upper("sku"), name="sku_in_any_case", violation_error_message=_("Another product has this SKU.")
            )
        ]

    def __str__(self) -> str:
        return self.name


class Price(models.Model):
    """A price for a client category, from a quantity, or both."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="prices")
    category = models.ForeignKey(ClientCategory, models.CASCADE, verbose_name=_("category"), null=True, blank=True)
    from_quantity = models.PositiveIntegerField(_("from quantity"), default=1, validators=[MinValueValidator(1)])
    amount: Decimal = _price(_("price"))

    class Meta:
        verbose_name = _("special price")
        verbose_name_plural = _("category and volume prices")
        ordering = ["from_quantity"]
        constraints = [
            models.UniqueConstraint(
                fields=["product", "category", "from_quantity"], condition=Q(category__isnull=False), name="one_price"
            ),
            models.UniqueConstraint(fields=["product", "from_quantity"], condition=Q(category=None), name="one_tier"),
        ]

    def __str__(self) -> str:
        return str(self.amount)


class QuoteQuerySet(models.QuerySet["Quote"]):
    def current(self, conversation: Conversation) -> "Quote | None":
        """The one that this customer can still confirm."""
        sql = "SELECT * FROM commerce_quote WHERE conversation_id = %s AND status = 'open' AND expires_at > %s"
        return next(iter(self.raw(sql, [conversation.pk, timezone.now()])), None)


class Quote(models.Model):
    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        CONFIRMED = "confirmed", _("Confirmed")
        VOID = "void", _("Replaced")

    ref = models.AutoField(_("number"), primary_key=True)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="quotes", verbose_name=_("client"))
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.OPEN)
    delivery_code = models.CharField(max_length=40)
    delivery_name = models.CharField(_("delivery"), max_length=100)
    delivery_price = _total(_("delivery price"))
    address = models.CharField(_("delivery address"), max_length=300, blank=True)
    total = _total(_("total"))
    currency = models.CharField(_("currency"), max_length=3)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    expires_at = models.DateTimeField(_("valid until"))

    objects = QuoteQuerySet.as_manager()

    class Meta:
        verbose_name = _("quote")
        verbose_name_plural = _("quotes")
        default_permissions = ("view",)
        constraints = [
            models.UniqueConstraint(fields=["conversation"], condition=Q(status="open"), name="one_open_quote")
        ]

    def __str__(self) -> str:
        return f"#{self.ref}"

    @property
    def is_current(self) -> bool:
        return self.status == self.Status.OPEN and timezone.now() < self.expires_at

    @property
    def topic(self) -> Topic:
        """Of the messages that carry its summary."""
        return Topic("quote", self.ref)


class Line(models.Model):
    """A copy of the product as it was quoted. The order uses its quote's lines."""

    quote = models.ForeignKey(Quote, models.CASCADE, related_name="lines")
    product = models.ForeignKey(Product, models.SET_NULL, null=True, related_name="+")
    sku = models.CharField(max_length=64)
    name = models.CharField(max_length=200)
    quantity = models.PositiveIntegerField()
    unit_price = _total(_("price"))
    total = _total(_("total"))
    took_stock = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.quantity} × {self.name}"


class OrderQuerySet(models.QuerySet["Order"]):
    def payable(self) -> Self:
        return self.filter(paid_at=None).exclude(status=Order.Status.CANCELLED)

    def latest_under_way(self, conversation: Conversation, *, since: datetime) -> "Order | None":
        sql = """SELECT * FROM commerce_order
                 WHERE conversation_id = %s AND created_at >= %s AND status <> ALL(%s) ORDER BY ref DESC LIMIT 1"""
        return next(iter(self.raw(sql, [conversation.pk, since, list(Order.FINAL)])), None)


class Order(models.Model):
    class Status(models.TextChoices):
        NEW = "new", _("New")
        PREPARING = "preparing", _("Being prepared")
        READY = "ready", _("Ready for pickup")
        SHIPPED = "shipped", _("On its way")
        DELIVERED = "delivered", _("Delivered")
        CANCELLED = "cancelled", _("Cancelled")

    FINAL = (Status.DELIVERED, Status.CANCELLED)

    ref = models.AutoField(_("number"), primary_key=True)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="orders", verbose_name=_("client"))
    quote = models.OneToOneField(Quote, models.RESTRICT, related_name="order")
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.NEW)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    paid_at = models.DateTimeField(_("paid"), null=True)

    objects = OrderQuerySet.as_manager()

    class Meta:
        verbose_name = _("order")
        verbose_name_plural = _("orders")
        default_permissions = ("view", "change")
        ordering = ["-ref"]

    def __str__(self) -> str:
        return f"#{self.ref}"

    @property
    def total(self) -> Decimal:
        return self.quote.total

    @property
    def is_payable(self) -> bool:
        return self.paid_at is None and self.status != self.Status.CANCELLED


class Payment(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending", _("Pending")
        PAID = "paid", _("Paid")
        EXPIRED = "expired", _("Expired")
        MISMATCH = "mismatch", _("Does not match the order")

    order = models.ForeignKey(Order, models.CASCADE, related_name="payments", verbose_name=_("order"))
    provider = models.CharField(_("payments by"), max_length=12, choices=Provider)
    # What the provider knows it by, and the idempotency key of the call that makes its link.
    reference = models.UUIDField(default=uuid.uuid4, unique=True)
    external_id = models.CharField(max_length=255, blank=True, db_index=True)
    url = models.TextField(blank=True)
    amount = _total(_("total"))
    currency = models.CharField(_("currency"), max_length=3)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PENDING)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    check_at = models.DateTimeField(null=True)  # when to ask the provider next

    class Meta:
        verbose_name = _("payment")
        verbose_name_plural = _("payments")
        default_permissions = ("view",)
        indexes = [models.Index(fields=["check_at"], condition=Q(check_at__isnull=False), name="payment_to_check")]
        constraints = [
            models.UniqueConstraint(fields=["order"], condition=Q(status="pending"), name="one_open_payment")
        ]

    def __str__(self) -> str:
        return f"{self.get_provider_display()} · #{self.order_id}"
