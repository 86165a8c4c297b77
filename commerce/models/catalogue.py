"""What the business sells, and at what price."""

import uuid
from collections.abc import Iterable
from decimal import Decimal
from pathlib import PurePath
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator, URLValidator
from django.db import models, transaction
from django.db.models import Q
from django.db.models.functions import Upper
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from commerce import quantities
from commerce.models.fields import price_field, quantity_field
from commerce.quantities import Quantity
from common import prepared, units
from common.text import join_filled, plain
from conversations.models import ClientCategory

LONGEST_NAME = 200
Family = tuple[str, str, str]


class ProductQuerySet(models.QuerySet["Product"]):
    def by_sku(self, skus: Iterable[str]) -> dict[str, "Product"]:
        """By SKU in capitals, as `skus` must be."""
        found = self.alias(key=Upper("sku")).filter(key__in=list(skus))
        return {product.sku.upper(): product for product in found}

    # Every way of writing products records the change, for the search index.

    @transaction.atomic(savepoint=False)
    def bulk_create(self, objs: Iterable["Product"], *args: Any, **kwargs: Any) -> list["Product"]:
        products = list(objs)
        for product in products:
            product.fill_in_defaults()
        created = super().bulk_create(products, *args, **kwargs)
        ProductChange.record([product.pk for product in created if product.pk])
        return created

    @transaction.atomic(savepoint=False)
    def update(self, **values: Any) -> int:
        ProductChange.record(list(self.values_list("pk", flat=True)))
        return super().update(**values)

    @transaction.atomic(savepoint=False)
    def delete(self) -> tuple[int, dict[str, int]]:
        ProductChange.record(list(self.values_list("pk", flat=True)))
        return super().delete()


def photo_path(_product: "Product", name: str) -> str:
    """Migration 0005 names this function. A name is never used twice, because old messages show the old photo."""
    return f"products/{uuid.uuid4().hex}{PurePath(name).suffix.lower()}"


class MaySellOut(models.Model):
    """Staff can say that there is none until some moment, whatever its stock."""

    sold_out_until = models.DateTimeField(_("sold out until"), null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def is_sold_out_for_now(self) -> bool:
        return self.sold_out_until is not None and timezone.now() < self.sold_out_until


class Product(MaySellOut):
    sku = models.CharField("SKU", max_length=64)
    name = models.CharField(_("name"), max_length=200)
    variant_of = models.CharField(
        _("variant of"),
        max_length=200,
        blank=True,
        help_text=_("The name that its sizes and colours share. Customers are shown them as one product."),
    )
    variant = models.CharField(_("variant"), max_length=200, blank=True, help_text=_("Such as: Black, M"))
    brand = models.CharField(_("brand"), max_length=100, blank=True)
    section = models.CharField(_("section"), max_length=100, blank=True)
    subsection = models.CharField(_("subsection"), max_length=100, blank=True)
    description = models.TextField(_("description"), max_length=2000, blank=True)
    other_names = models.CharField(
        _("other names"), max_length=300, blank=True, help_text=_("What customers call it, separated by commas.")
    )
    barcode = models.CharField(_("barcode"), max_length=64, blank=True)
    photo = models.FileField(_("photo"), upload_to=photo_path, blank=True)
    photo_url = models.URLField(
        _("photo's address"),
        max_length=1000,
        blank=True,
        validators=[URLValidator(schemes=["http", "https"])],
        help_text=_("Of a JPEG or PNG on the web. It is used if no photo is uploaded."),
    )
    unit = models.CharField(_("unit"), max_length=60, blank=True)
    price: Decimal = price_field(_("price"))
    step: Quantity = quantity_field(
        _("sold in steps of"),
        blank=True,
        help_text=_("1 for whole units. Empty: any fraction if the unit is kg, l or m, and whole units if not."),
    )
    minimum: Quantity = quantity_field(_("minimum quantity"), blank=True, help_text=_("Empty: one step."))
    stock: Quantity | None = quantity_field(
        _("stock"), least=0, null=True, blank=True, help_text=_("Empty: not tracked.")
    )
    # How many times an edited export has set the stock, and to what, so that importing it again does not repeat that.
    stock_version = models.PositiveIntegerField(default=0, db_default=0, editable=False)
    stock_imported: Quantity | None = quantity_field(None, least=0, null=True, editable=False)
    active = models.BooleanField(_("on sale"), default=True)
    sample = models.BooleanField(default=False, editable=False)
    updated_at = models.DateTimeField(auto_now=True)

    objects = ProductQuerySet.as_manager()

    class Meta:
        verbose_name = _("product")
        verbose_name_plural = _("products")
        indexes = [models.Index(fields=["variant_of"], condition=~Q(variant_of=""), name="variants_of_a_product")]
        constraints = [
            models.UniqueConstraint(
                Upper("sku"), name="sku_in_any_case", violation_error_message=_("Another product has this SKU.")
            ),
            models.CheckConstraint(condition=Q(stock__gte=0), name="stock_is_never_negative"),
        ]

    def __str__(self) -> str:
        return self.label

    @transaction.atomic(savepoint=False)
    def save(self, *args: Any, **kwargs: Any) -> None:
        self.fill_in_defaults()
        super().save(*args, **kwargs)
        ProductChange.record([self.pk])

    @transaction.atomic(savepoint=False)
    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        ProductChange.record([self.pk])
        return super().delete(*args, **kwargs)

    def fill_in_defaults(self) -> None:
        """They depend on the unit, so no field's `default` can give them."""
        self.step = self.step or quantities.usual_step(self.unit)
        self.minimum = self.minimum or self.step

    def minimum_with_step(self, step: Quantity) -> Quantity:
        """A minimum of one step was never chosen, so it follows when the step changes."""
        return step if self.minimum == self.step else self.minimum

    def clean(self) -> None:
        self.fill_in_defaults()
        if self.is_fractional:
            return
        problem = _("It must be a whole number, because this product is sold in whole units.")
        counts = {"minimum": self.minimum, "stock": self.stock or 0}
        if wrong := {name: problem for name, count in counts.items() if not quantities.is_whole(count)}:
            raise ValidationError(wrong)

    @property
    def is_fractional(self) -> bool:
        return not quantities.is_whole(self.step)

    @property
    def is_sold_out(self) -> bool:
        return self.stock == 0 or self.is_sold_out_for_now

    @property
    def has_photo(self) -> bool:
        return bool(self.photo or self.photo_url)

    @property
    def full_name(self) -> str:
        return with_variant(self.name, self.variant)[:LONGEST_NAME]

    @property
    def label(self) -> str:
        return label_of(self.full_name, self.brand, self.unit)

    @property
    def family(self) -> Family | None:
        return family_of(self.variant_of, self.brand, self.section)


class ForProducts(models.Model):
    """Something that belongs to some products, to a whole section, or to both."""

    products = models.ManyToManyField(Product, related_name="+", verbose_name=_("products"), blank=True)
    section = models.CharField(_("the whole section"), max_length=100, blank=True)
    sample = models.BooleanField(default=False, editable=False)

    class Meta:
        abstract = True


class ProductChangeQuerySet(models.QuerySet["ProductChange"]):
    def ids_since(self, pk: int, *, also: list[int]) -> list[int]:
        """That one included."""
        sql = "SELECT id FROM commerce_productchange WHERE id >= %s OR id = ANY(%s::bigint[])"
        return [found for (found,) in prepared.run(sql, [pk, also])]


class ProductChange(models.Model):
    """Tells each process which products to read again. It is written in the transaction that changes them."""

    product_ids = ArrayField(models.BigIntegerField())
    created_at = models.DateTimeField(default=timezone.now)

    objects = ProductChangeQuerySet.as_manager()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.pk)

    @classmethod
    def record(cls, product_ids: list[int]) -> None:
        if product_ids:
            cls.objects.create(product_ids=product_ids)


class ColumnChoices(models.Model):
    """What the owner said that the columns of a file mean. Any file with the same headers is read that way."""

    kind = models.CharField(max_length=10)  # products, clients or charges
    headers = models.CharField(max_length=64)  # a hash of them
    meanings = models.JSONField()  # by header

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["kind", "headers"], name="one_choice_for_the_same_headers")]

    def __str__(self) -> str:
        return self.headers


def with_variant(name: str, variant: str) -> str:
    """Such as "Vestido Alba - Negro, M". A part that the name already has is not said twice."""
    missing = [part for part in variant.split(", ") if part and f" {plain(part)} " not in f" {plain(name)} "]
    return join_filled(" - ", [name, ", ".join(missing)])


def family_of(variant_of: str, brand: str, section: str) -> Family | None:
    """What the variants of one product have in common. None for a product that is no variant."""
    return (variant_of, brand, section) if variant_of else None


def label_of(name: str, brand: str, unit: str) -> str:
    """Such as "Vino Malbec · Alto Cerro · caja"."""
    return join_filled(" · ", [name, *what_adds_to(name, brand, unit)])


def what_adds_to(name: str, brand: str, unit: str) -> tuple[str, str]:
    """The brand and the unit. Each is empty if the name already has it, and so is a unit that only says "unit".

    A measure always stays, because it says what the price is for.
    """
    brand_repeats, unit_repeats = (f" {plain(part)} " in f" {plain(name)} " for part in (brand, unit))
    unit_says_nothing = plain(unit) in units.PIECES or (unit_repeats and not quantities.measure_of(unit))
    return "" if brand_repeats else brand, "" if unit_says_nothing else unit


class Price(models.Model):
    """A price for a client category, from a quantity, or both."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="prices")
    category = models.ForeignKey(ClientCategory, models.CASCADE, verbose_name=_("category"), null=True, blank=True)
    from_quantity = models.PositiveIntegerField(_("from quantity"), default=1, validators=[MinValueValidator(1)])
    amount: Decimal = price_field(_("price"))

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
