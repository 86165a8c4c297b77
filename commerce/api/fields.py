"""Amounts are decimal strings, and quantities are numbers."""

import copy
import math
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from commerce import quantities
from commerce.models import Product

MOST_SKUS = 1000


@extend_schema_field(OpenApiTypes.NUMBER)
class QuantityField(serializers.DecimalField):
    def __init__(self, *, least: quantities.Quantity = quantities.FINEST_STEP, **options: Any) -> None:
        super().__init__(max_digits=13, decimal_places=quantities.PLACES, min_value=Decimal(least), **options)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, float) and math.isfinite(data):
            data = quantities.exact(data)
        return quantities.exact(super().to_internal_value(data))

    def to_representation(self, value: Any) -> Any:
        return quantities.as_json(value)


class SkuField(serializers.CharField):
    """A product, by its SKU in any case."""

    def run_validation(self, data: Any = serializers.empty) -> Any:
        sku = super().run_validation(None if data == "" else data)
        return products_with([sku])[0] if sku else None

    def to_representation(self, product: Any) -> str:
        return str(product.sku)


class ProductsField(serializers.ListField):
    """Products, by their SKUs."""

    child = serializers.CharField(max_length=64)

    def to_internal_value(self, data: Any) -> list[Product]:
        if isinstance(data, list) and len(data) > MOST_SKUS:
            self.fail("max_length", max_length=MOST_SKUS)
        return products_with(super().to_internal_value(data))

    def to_representation(self, products: Any) -> list[str]:
        return sorted(product.sku for product in products.all())


def products_with(skus: Iterable[str]) -> list[Product]:
    """Each once, in this order."""
    wanted = list(dict.fromkeys(sku.upper() for sku in skus))
    found = Product.objects.by_sku(wanted)
    if unknown := [sku for sku in wanted if sku not in found]:
        raise serializers.ValidationError(f"No product has the SKU {unknown[0]}.")
    return [found[sku] for sku in wanted]


def amount(**options: Any) -> serializers.DecimalField:
    return serializers.DecimalField(max_digits=20, decimal_places=2, **options)


def with_values(row: Model, values: dict[str, Any]) -> Any:
    """A copy of the row with these values, which has passed its model's own `clean`."""
    changed = copy.copy(row)
    for name, value in values.items():
        setattr(changed, name, value)
    try:
        changed.clean()
    except ValidationError as error:
        raise serializers.ValidationError(serializers.as_serializer_error(error)) from error
    return changed
