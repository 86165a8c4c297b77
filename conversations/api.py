from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_filters import CharFilter
from rest_framework import exceptions, generics, mixins, serializers, viewsets

from common import audit
from common.filters import Filters
from common.permissions import require_user
from common.serializers import Record
from conversations.clients import blocking, identity
from conversations.models import Business, Client, ClientCategory, Ticket
from conversations.transitions import ticket_status


class Conflict(exceptions.APIException):
    status_code = 409

    def __init__(self, detail: str, reason: str) -> None:
        super().__init__({"detail": detail, "reason": reason})


class Refusal(serializers.Serializer[Any]):
    """The body of a 409."""

    detail = serializers.CharField()
    reason = serializers.CharField()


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


class ClientSerializer(Record[Client]):
    category = CategoryField(required=False)
    phone = serializers.CharField(max_length=40, allow_null=True, required=False)

    class Meta:
        model = Client
        fields = [
            "id", "phone", "user_id", "profile_name", "name", "company", "email", "tax_id", "delivery_address",
            "category", "blocked", "created_at",
        ]  # fmt: skip

    def validate_phone(self, typed: str | None) -> str | None:
        client = self.instance if isinstance(self.instance, Client) else None
        if client and typed == client.phone:
            return typed
        try:
            phone = identity.typed_phone_key(typed, Business.current().region) if typed else None
        except ValueError as problem:
            raise serializers.ValidationError(str(problem)) from problem
        if client and phone == client.phone:
            return phone
        if hasattr(client, "conversation"):
            raise serializers.ValidationError("The phone of a client who has written cannot change.")
        if phone and Client.objects.filter(phone=phone).exists():
            raise serializers.ValidationError("Another client has this phone.")
        return phone


class TicketSerializer(Record[Ticket]):
    class Meta:
        model = Ticket
        fields = ["ref", "conversation", "kind", "subject", "description", "status", "created_at"]
        read_only_fields = ["conversation", "created_at"]


class BusinessSerializer(Record[Business]):
    class Meta:
        model = Business
        exclude = ["id"]


class ClientFilters(Filters):
    address = AddressFilter("pk")


class AddressAndStatusFilters(Filters):
    """For any record that belongs to a conversation and has a status."""

    address = AddressFilter("conversation__client")
    status = CharFilter()


class Clients(mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Client]):
    queryset = Client.objects.exclude(conversation__sandbox=True).select_related("category").order_by("-pk")
    serializer_class = ClientSerializer
    filterset_class = ClientFilters

    def perform_update(self, serializer: Any) -> None:
        with blocking.noticed(serializer.instance, require_user(self.request)):
            serializer.save()


class Tickets(mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Ticket]):
    queryset = Ticket.objects.filter(conversation__sandbox=False).order_by("-pk")
    serializer_class = TicketSerializer
    filterset_class = AddressAndStatusFilters

    @transaction.atomic
    def perform_update(self, serializer: Any) -> None:
        ticket = serializer.instance
        ticket_status.change(ticket, serializer.validated_data.get("status", ticket.status))
        serializer.save()


class TheBusiness(generics.RetrieveUpdateAPIView[Business]):
    queryset = Business.objects.all()
    serializer_class = BusinessSerializer
    http_method_names = ["get", "patch", "head", "options"]
    action = "update"  # for the permissions, which otherwise get it from a viewset

    def get_object(self) -> Business:
        return Business.current()

    def perform_update(self, serializer: Any) -> None:
        changed = ", ".join(serializer.validated_data)
        audit.record(require_user(self.request), serializer.save(), f"{_('Changed')}: {changed}")
