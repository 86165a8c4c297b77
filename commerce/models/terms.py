"""How the business sells: its settings, ways of delivering and being paid, and offers."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Any, Self

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Prefetch, Q
from django.utils.translation import gettext_lazy as _

from commerce import locations
from commerce.models.catalogue import Product
from commerce.models.fields import CENT, price_field, quantity_field
from commerce.pricing.offers import Kind as OfferKind
from commerce.pricing.offers import Offer
from commerce.quantities import Quantity

ANOTHER_WAY = "(other)"  # stands for a payment by none of the payment methods, whose codes cannot have brackets


class Provider(models.TextChoices):
    TRANSFER = "transfer", _("Bank transfer")
    MERCADOPAGO = "mercadopago", "Mercado Pago"
    STRIPE = "stripe", "Stripe"


def _percent_field(name: Any, *, least: Decimal, **options: Any) -> Any:
    limits = [MinValueValidator(least), MaxValueValidator(100)]
    return models.DecimalField(name, max_digits=5, decimal_places=2, validators=limits, **options)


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

    least_deposit: Decimal | None = _percent_field(
        _("smallest deposit (%)"),
        least=CENT,
        null=True,
        blank=True,
        help_text=_("A customer may pay this share of an order or more now, and the rest later. Empty: no deposits."),
    )
    location = models.CharField(
        _("the shop's location"),
        max_length=60,
        blank=True,
        validators=[locations.validate],
        help_text=_("Latitude and longitude, as a map gives them: -34.6037, -58.3816. Distances are measured from it."),
    )

    quote_reminder_hours = models.PositiveIntegerField(
        _("remind of an unanswered quote after (hours)"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(23)],
        help_text=_("Once, and only within 24 hours of their last message. Empty: never."),
    )
    payment_reminder_days = models.CharField(
        _("remind them to pay after (days)"),
        max_length=40,
        blank=True,
        validators=[
            RegexValidator(r"^[1-9][0-9]{0,2}([, ]+[1-9][0-9]{0,2}){0,4}$", _("Up to five, like this: 3, 7, 15"))
        ],
        help_text=_(
            "Such as: 3, 7, 15. Counted from a charge's due date, or else from the day of the sale. Empty: never."
        ),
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


class Weekday(models.TextChoices):
    """In the order of date.weekday()."""

    MONDAY = "monday", _("Monday")
    TUESDAY = "tuesday", _("Tuesday")
    WEDNESDAY = "wednesday", _("Wednesday")
    THURSDAY = "thursday", _("Thursday")
    FRIDAY = "friday", _("Friday")
    SATURDAY = "saturday", _("Saturday")
    SUNDAY = "sunday", _("Sunday")


class DeliveryOption(models.Model):
    code = models.SlugField(_("code"), max_length=40, unique=True)
    name = models.CharField(_("name"), max_length=100)
    price: Decimal = price_field(_("price"), least=Decimal(0), default=0)
    free_from: Decimal | None = price_field(_("free from"), null=True, blank=True)
    minimum: Decimal | None = price_field(
        _("minimum order"), least=Decimal(0), null=True, blank=True, help_text=_("Of the goods, after offers.")
    )
    needs_address = models.BooleanField(_("needs an address"), default=True)
    pickup_address = models.CharField(
        _("where to collect"),
        max_length=200,
        blank=True,
        help_text=_("For a pickup: the address that the customer is given when they confirm."),
    )
    places = ArrayField(models.CharField(max_length=60), size=200, verbose_name=_("places"), default=list, blank=True)
    within_km: Decimal | None = models.DecimalField(  # type: ignore[assignment]
        _("distance from the shop (km)"),
        max_digits=5,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(CENT)],
        help_text=_("The furthest that it goes, in a straight line. A location that the customer sends settles it."),
    )
    minutes = models.PositiveSmallIntegerField(
        _("minutes that it takes"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(12 * 60)],
        help_text=_("From confirming to arriving or being ready. Each order then has a due time."),
    )
    days = ArrayField(models.CharField(max_length=9, choices=Weekday), verbose_name=_("days"), default=list, blank=True)
    slots = ArrayField(models.CharField(max_length=60), size=24, verbose_name=_("time slots"), default=list, blank=True)
    cutoff = models.TimeField(
        _("cut-off time"), null=True, blank=True, help_text=_("An order confirmed later counts as the next day's.")
    )
    notice_days = models.PositiveSmallIntegerField(
        _("days of notice"),
        default=0,
        validators=[MaxValueValidator(60)],
        help_text=_("0 delivers on the day of the order, and 1 from the day after."),
    )
    sample = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("delivery option")
        verbose_name_plural = _("delivery options")
        ordering = ["price", "id"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.minutes and self.slots:
            raise ValidationError({"minutes": _("A delivery has either minutes or time slots.")})
        if self.within_km and not Shop.current().location:
            raise ValidationError({"within_km": _("Give the shop's location in the sales settings first.")})

    @property
    def takes_a_time(self) -> bool:
        """Whether the customer may name any time at which the business is open."""
        return (self.is_pickup or bool(self.minutes)) and not self.slots

    @property
    def has_a_zone(self) -> bool:
        return self.needs_address and bool(self.places or self.within_km)

    @property
    def is_pickup(self) -> bool:
        return not self.needs_address and not self.price

    @property
    def is_scheduled(self) -> bool:
        """Whether each of its orders is for a certain date."""
        return bool(self.days or self.slots or self.cutoff or self.notice_days)


class ForCategories(models.Model):
    """Something that may be limited to some client categories."""

    # Ids, and no relation: deleting a category would empty a relation, which would open this to everybody.
    category_ids = ArrayField(models.BigIntegerField(), verbose_name=_("only for"), default=list, blank=True)

    class Meta:
        abstract = True

    def is_for(self, category_id: int | None) -> bool:
        return not self.category_ids or category_id in self.category_ids


class PaymentMethod(ForCategories):
    class Timing(models.TextChoices):
        UPFRONT = "upfront", _("In advance, by link or transfer")
        ON_DELIVERY = "on_delivery", _("On delivery or pickup")
        ON_ACCOUNT = "on_account", _("On account")

    code = models.SlugField(_("code"), max_length=40, unique=True)
    name = models.CharField(_("name"), max_length=100)
    percent: Decimal = _percent_field(
        _("surcharge or discount (%)"),
        least=Decimal(-100),
        default=0,
        # xgettext:no-python-format
        help_text=_("-10 is 10% off. It applies to the goods, after offers, and not to delivery."),
    )
    timing = models.CharField(_("when it is paid"), max_length=12, choices=Timing, default=Timing.UPFRONT)
    pickup_only = models.BooleanField(_("only for pickup"), default=False)
    sample = models.BooleanField(default=False, editable=False)

    class Meta:
        verbose_name = _("payment method")
        verbose_name_plural = _("payment methods")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def suits(self, category_id: int | None, *, is_delivered: bool) -> bool:
        """Whether a customer may choose it."""
        return self.is_for(category_id) and not (self.pickup_only and is_delivered)


class PromotionQuerySet(models.QuerySet["Promotion"]):
    def running_on(self, day: date) -> Self:
        return self.filter(Q(starts=None) | Q(starts__lte=day), Q(ends=None) | Q(ends__gte=day), active=True)

    def without_sales_of_others(self, product_ids: Iterable[int | None]) -> Self:
        """An import may bring thousands of sale prices, and only those of the products at hand matter."""
        return self.filter(Q(sale_of=None) | Q(sale_of__in=[pk for pk in product_ids if pk]))

    def with_items(self) -> Self:
        return self.prefetch_related(Prefetch("items", PromotionItem.objects.select_related("product")))


class Promotion(ForCategories):
    """An offer as staff edit it. commerce.pricing.offers has its arithmetic."""

    class Kind(models.TextChoices):
        PERCENT = OfferKind.PERCENT.value, _("A percentage off")
        MULTIBUY = OfferKind.MULTIBUY.value, _("Buy some, and pay for fewer or a fixed price")
        BUNDLE = OfferKind.BUNDLE.value, _("A bundle at a fixed price")

    BY_KIND = ("percent", "from_quantity", "buy", "pay", "price", "section", "whole_order")
    # Of those fields, the ones that each kind must have, and the ones that it may have besides.
    NEEDS = {"percent": ["percent"], "multibuy": ["buy"], "bundle": ["price"]}
    ALLOWS = {
        "percent": ["from_quantity", "section", "whole_order"],
        "multibuy": ["pay", "price", "section"],
        "bundle": [],
    }

    name = models.CharField(_("name"), max_length=100, help_text=_("Customers see it beside what they save."))
    kind = models.CharField(_("kind"), max_length=10, choices=Kind, default=Kind.PERCENT)
    percent: Decimal | None = _percent_field(_("discount (%)"), least=CENT, null=True, blank=True)
    from_quantity: Quantity | None = quantity_field(
        _("from quantity"), null=True, blank=True, help_text=_("All the products of the offer count together.")
    )
    buy = models.PositiveSmallIntegerField(_("buy"), null=True, blank=True, validators=[MinValueValidator(2)])
    pay = models.PositiveSmallIntegerField(_("pay for"), null=True, blank=True, validators=[MinValueValidator(1)])
    price: Decimal | None = price_field(_("fixed price"), null=True, blank=True)
    section = models.CharField(_("on the whole section"), max_length=100, blank=True)
    whole_order = models.BooleanField(_("on the whole order"), default=False)
    starts = models.DateField(_("first day"), null=True, blank=True)
    ends = models.DateField(_("last day"), null=True, blank=True)
    active = models.BooleanField(_("active"), default=True)
    # Set for an imported sale price, which the next import replaces.
    sale_of = models.OneToOneField(Product, models.CASCADE, null=True, editable=False, related_name="sale")
    sample = models.BooleanField(default=False, editable=False)

    objects = PromotionQuerySet.as_manager()

    class Meta:
        verbose_name = _("offer")
        verbose_name_plural = _("offers")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.kind not in self.NEEDS:
            return
        problems: dict[str, Any] = {}
        for name in self.BY_KIND:
            needed = name in self.NEEDS[self.kind]
            if needed and not getattr(self, name):
                problems[name] = _("This kind of offer needs it.")
            elif getattr(self, name) and not needed and name not in self.ALLOWS[self.kind]:
                problems[name] = _("This kind of offer does not use it. Leave it empty.")
        if self.kind == self.Kind.MULTIBUY and bool(self.pay) == bool(self.price):
            problems["pay"] = _("Give either how many they pay for, or a fixed price.")
        if self.buy and self.pay and self.pay >= self.buy:
            problems["pay"] = _("It must be fewer than they take.")
        if self.starts and self.ends and self.ends < self.starts:
            problems["ends"] = _("It is before the first day.")
        if problems:
            raise ValidationError(problems)

    def runs_on(self, day: date) -> bool:
        return self.active and (self.starts or day) <= day <= (self.ends or day)

    def check_items(self, items: Iterable["PromotionItem"]) -> None:
        """Apart from `clean`, because a form has the items only afterwards."""
        products = [item.product_id for item in items]
        if len(set(products)) < len(products):
            raise ValidationError(_("A product is listed twice."))
        if self.whole_order and (products or self.section):
            raise ValidationError(_("An offer on the whole order names no product or section."))
        if not (products or self.section or self.whole_order):
            raise ValidationError(_("Say what the offer is on."))

    def as_offer(self) -> Offer:
        items = list(self.items.all())
        on_sale = {item.product.sku.upper(): item.quantity for item in items if item.product}
        is_incomplete_bundle = self.kind == self.Kind.BUNDLE and len(on_sale) < len(items)
        return Offer(
            id=self.pk,
            name=self.name,
            kind=OfferKind(self.kind),
            skus={} if is_incomplete_bundle else on_sale,
            section=self.section,
            whole_order=self.whole_order,
            percent=self.percent or Decimal(0),
            from_quantity=self.from_quantity or 0,
            buy=self.buy or 0,
            pay=self.pay or 0,
            price=self.price or Decimal(0),
            is_per_measure=self._is_a_sale_by_measure(items),
        )

    def _is_a_sale_by_measure(self, items: list["PromotionItem"]) -> bool:
        """Whether it is an imported sale price of a kilo, a litre or a metre, and staff have not made it a bundle."""
        if self.kind != self.Kind.BUNDLE or self.sale_of_id is None or len(items) != 1:
            return False
        [item] = items
        return item.quantity == 1 and item.product is not None and item.product.is_fractional


class PromotionItem(models.Model):
    promotion = models.ForeignKey(Promotion, models.CASCADE, related_name="items")
    # The row outlives its product, or a bundle would go on selling without that part.
    product = models.ForeignKey(Product, models.SET_NULL, null=True, related_name="+", verbose_name=_("product"))
    quantity: Quantity = quantity_field(_("quantity in a bundle"), default=1)

    class Meta:
        verbose_name = _("product")
        verbose_name_plural = _("products")
        ordering = ["id"]

    def __str__(self) -> str:
        return self.product.label if self.product else str(_("A deleted product"))
