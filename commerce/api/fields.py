"""Amounts are decimal strings, and quantities are numbers."""

import copy
import math
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Model
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from commerce import quantities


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
