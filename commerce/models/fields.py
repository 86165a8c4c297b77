"""The columns for money and quantities. Migrations name QuantityField by its path."""

from decimal import Decimal
from typing import Any

from django.core.validators import MinValueValidator
from django.db import models

from commerce import quantities

CENT = Decimal("0.01")


class QuantityField(models.DecimalField):
    """Gives an int for a whole quantity, and a Decimal with no trailing zeros for any other."""

    def from_db_value(self, value: Decimal | None, *_query: Any) -> quantities.Quantity | None:
        return None if value is None else quantities.exact(value)


def quantity_field(name: Any, *, least: quantities.Quantity = quantities.FINEST_STEP, **options: Any) -> Any:
    return QuantityField(
        name, max_digits=13, decimal_places=quantities.PLACES, validators=[MinValueValidator(least)], **options
    )


def price_field(name: Any, *, least: Decimal = CENT, **options: Any) -> Any:
    return models.DecimalField(name, max_digits=12, decimal_places=2, validators=[MinValueValidator(least)], **options)


def total_field(name: Any, **options: Any) -> "models.DecimalField[Decimal, Decimal]":
    return models.DecimalField(name, max_digits=20, decimal_places=2, **options)


def optional_total_field(name: Any, **options: Any) -> "models.DecimalField[Decimal | None, Decimal | None]":
    return models.DecimalField(name, max_digits=20, decimal_places=2, null=True, **options)
