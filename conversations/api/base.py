"""What the routes of every app about customers are made of."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django_filters import CharFilter
from drf_spectacular.utils import OpenApiParameter
from rest_framework import exceptions, serializers
from rest_framework.relations import PKOnlyObject
from rest_framework.request import Request

from common.filters import Filters
from conversations.clients import identity
from conversations.models import Business, Client, ClientCategory, Message

REAL_CLIENTS = Client.objects.exclude(conversation__sandbox=True)
YEARS = range(2, 9999)  # at either end, a time cannot be shown in every zone
IDEMPOTENCY_KEY = OpenApiParameter("Idempotency-Key", str, OpenApiParameter.HEADER)


class Conflict(exceptions.APIException):
    status_code = 409

    def __init__(self, detail: str, reason: str) -> None:
        super().__init__({"detail": detail, "reason": reason})


class Refusal(serializers.Serializer[Any]):
    """The body of a 409."""

    detail = serializers.CharField()
    reason = serializers.CharField()


class MessageSerializer(serializers.ModelSerializer[Message]):
    class Meta:
        model = Message
        fields = ["id", "direction", "author", "kind", "text", "status", "error_code", "created_at"]


class AddressFilter(CharFilter):  # type: ignore[misc]
    """Matches any spelling of a customer's address. Its `field_name` leads to the client; "pk" is the client itself."""

    def filter(self, rows: QuerySet[Any], address: str) -> QuerySet[Any]:
        if not address:
            return rows
        return rows.filter(**{f"{self.field_name}__in": Client.objects.filter(identity.client_at(address))})


class CategoryField(serializers.SlugRelatedField):  # type: ignore[type-arg]
    def __init__(self, **options: Any) -> None:
        super().__init__(slug_field="name", queryset=ClientCategory.objects.all(), allow_null=True, **options)

    def to_internal_value(self, data: Any) -> Any:
        # As text first, so that a list or a NUL character is a 400 and never reaches the database.
        return super().to_internal_value(serializers.CharField().run_validation(data))


class AddressAndStatusFilters(Filters):
    """For any record that belongs to a conversation and has a status."""

    address = AddressFilter("conversation__client")
    status = CharFilter()


class ClientField(serializers.PrimaryKeyRelatedField):  # type: ignore[type-arg]
    """The client of a record that hangs from their conversation."""

    def __init__(self) -> None:
        super().__init__(queryset=REAL_CLIENTS)

    def get_attribute(self, instance: Any) -> Any:
        return PKOnlyObject(instance.conversation.client_id)


class LocalTimeField(serializers.DateTimeField):
    """A time that is written with no offset is the business's own."""

    def enforce_timezone(self, value: datetime) -> datetime:
        if value.year not in YEARS:
            self.fail("overflow")
        is_naive = timezone.is_naive(value)
        return super().enforce_timezone(value.replace(tzinfo=Business.current().zone) if is_naive else value)


def idempotency_key(request: Request) -> str:
    given = request.headers.get(IDEMPOTENCY_KEY.name, "")
    return str(serializers.CharField(max_length=255, allow_blank=True).run_validation(given))
