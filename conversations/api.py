from typing import Any

from rest_framework import exceptions, mixins, serializers, viewsets

from conversations.models import Business, Client, ClientCategory, Ticket
from conversations.receiving import identity


class Conflict(exceptions.APIException):
    status_code = 409

    def __init__(self, detail: str, reason: str) -> None:
        super().__init__({"detail": detail, "reason": reason})


class Refusal(serializers.Serializer[Any]):
    """The body of a 409."""

    detail = serializers.CharField()
    reason = serializers.CharField()


class CategoryField(serializers.SlugRelatedField):  # type: ignore[type-arg]
    def __init__(self, **options: Any) -> None:
        super().__init__(slug_field="name", queryset=ClientCategory.objects.all(), allow_null=True, **options)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(serializers.CharField().run_validation(data))


class ClientSerializer(serializers.ModelSerializer[Client]):
    category = CategoryField(required=False)
    phone = serializers.CharField(max_length=40, allow_null=True, required=False)

    class Meta:
        model = Client
        fields = [
            "id", "phone", "user_id", "profile_name", "name", "company", "email", "tax_id", "delivery_address",
            "category", "blocked", "created_at",
        ]  # fmt: skip

    def validate_phone(self, typed: str | None) -> str | None:
        client = self.instance
        if isinstance(client, Client) and typed == client.phone:
            return typed
        try:
            phone = typed and identity.typed_phone_key(typed, Business.current().region)
        except ValueError as problem:
            raise serializers.ValidationError(str(problem)) from problem
        if isinstance(client, Client) and phone == client.phone:
            return phone
        if hasattr(client, "conversation"):
            raise serializers.ValidationError("The phone of a client who has written cannot change.")
        if phone and Client.objects.filter(phone=phone).exists():
            raise serializers.ValidationError("Another client has this phone.")
        return phone


class TicketSerializer(serializers.ModelSerializer[Ticket]):
    class Meta:
        model = Ticket
        fields = ["ref", "conversation", "kind", "subject", "description", "status", "created_at"]
        read_only_fields = ["conversation", "created_at"]


class Clients(mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Client]):
    queryset = Client.objects.exclude(conversation__sandbox=True).select_related("category")
    serializer_class = ClientSerializer
    client_path = ""


class Tickets(mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Ticket]):
    queryset = Ticket.objects.filter(conversation__sandbox=False)
    serializer_class = TicketSerializer
    client_path = "conversation__client__"
    filters = {"status": "status"}
