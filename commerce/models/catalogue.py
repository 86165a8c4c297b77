"""What the business sells, and at what price."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Upper
from django.utils.translation import gettext_lazy as _

from commerce import quantities
from commerce.models.fields import price_field, quantity_field
from commerce.quantities import Quantity
from common.text import join_filled, plain
from conversations.models import ClientCategory


class ProductQuerySet(models.QuerySet["Product"]):
    def by_sku(self, skus: Iterable[str]) -> dict[str, "Product"]:
        """By SKU in capitals, as `skus` must be."""
        found = self.alias(key=Upper("sku")).filter(key__in=list(skus))
        return {product.sku.upper(): product for product in found}

    def bulk_create(self, objs: Iterable["Product"], *args: Any, **kwargs: Any) -> list["Product"]:
        products = list(objs)
        for product in products:
            product.fill_in_defaults()
        return super().bulk_create(products, *args, **kwargs)


class Product(models.Model):
    sku = models.CharField("SKU", max_length=64)
    name = models.CharField(_("name"), max_length=200)
    brand = models.CharField(_("brand"), max_length=100, blank=True)
    section = models.CharField(_("section"), max_length=100, blank=True)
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
    active = models.BooleanField(_("on sale"), default=True)
    sample = models.BooleanField(default=False, editable=False)
    updated_at = models.DateTimeField(auto_now=True)

    objects = ProductQuerySet.as_manager()

    class Meta:
        verbose_name = _("product")
        verbose_name_plural = _("products")
        constraints = [
            models.UniqueConstraint(
                Upper("sku"), name="sku_in_any_case", violation_error_message=_("Another product has this SKU.")
            ),
            models.CheckConstraint(condition=Q(stock__gte=0), name="stock_is_never_negative"),
        ]

    def __str__(self) -> str:
        return self.label

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.fill_in_defaults()
        super().save(*args, **kwargs)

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
    def label(self) -> str:
        return label_of(self.name, self.brand, self.unit)


def label_of(name: str, brand: str, unit: str) -> str:
    """Such as "Vino Malbec · Alto Cerro · caja". A brand that the name already has is not said twice."""
    repeats_the_name = f" {plain(brand)} " in f" {plain(name)} "
    return join_filled(" · ", [name, "" if repeats_the_name else brand, unit])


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
