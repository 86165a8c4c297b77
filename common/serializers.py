"""The bases of every serializer that reads a request's body."""

from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from django.db.models import Model
from rest_framework import serializers

Row = TypeVar("Row", bound=Model)


class Body(serializers.Serializer[Any]):
    """Refuses a field that the record does not have. Django REST framework would drop a misspelt one in silence."""

    sent_back: Collection[str] = ()  # fields that a program may have read, and that are ignored when it sends them

    def to_internal_value(self, data: Any) -> Any:
        names = data if isinstance(data, Mapping) else ()
        if unknown := [name for name in names if name not in self.fields and name not in self.sent_back]:
            raise serializers.ValidationError({name: ["There is no such field."] for name in unknown})
        return super().to_internal_value(data)


class Record(Body, serializers.ModelSerializer[Row]):
    """The same for a model's serializer, whose read-only fields may be sent back."""
