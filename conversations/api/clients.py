"""Clients, and the business itself."""

from typing import Any

from django.utils.translation import gettext as _
from django_filters import CharFilter
from rest_framework import generics, mixins, serializers, viewsets

from common import audit
from common.filters import Filters
from common.permissions import require_user
from common.serializers import Record
from conversations.api.base import REAL_CLIENTS, AddressFilter, CategoryField
from conversations.clients import blocking, identity
from conversations.models import Business, Client


class ClientSerializer(Record[Client]):
    category = CategoryField(required=False)
    phone = serializers.CharField(max_length=40, allow_null=True, required=False)

    class Meta:
        model = Client
        fields = [
            "id", "phone", "user_id", "profile_name", "name", "company", "email", "tax_id", "delivery_address",
            "category", "external_id", "blocked", "created_at",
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


class ClientFilters(Filters):
    address = AddressFilter("pk")
    external_id = CharFilter()


class Clients(mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[Client]):
    queryset = REAL_CLIENTS.select_related("category").order_by("-pk")
    serializer_class = ClientSerializer
    filterset_class = ClientFilters

    def perform_update(self, serializer: Any) -> None:
        with blocking.noticed(serializer.instance, require_user(self.request)):
            serializer.save()


class BusinessSerializer(Record[Business]):
    class Meta:
        model = Business
        exclude = ["id"]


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
