from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common.filters import Filters
from common.permissions import require_user
from common.serializers import Record
from conversations import notifications
from conversations.api.base import (
    IDEMPOTENCY_KEY,
    AddressFilter,
    ClientField,
    Conflict,
    LocalTimeField,
    MessageSerializer,
    Refusal,
    idempotency_key,
)
from conversations.models import Notification


class ValuesField(serializers.DictField):
    """By the names of a template's variables, or as a list for those that are numbered."""

    child = serializers.CharField()

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(dict(enumerate(data, 1)) if isinstance(data, list) else data)


class NotificationSerializer(Record[Notification]):
    client = ClientField()
    values = ValuesField(required=False)
    at = LocalTimeField(required=False, allow_null=True, help_text="Now, if it is left out.")
    until = LocalTimeField(required=False, allow_null=True, help_text="A day after `at`, if it is left out.")
    status = serializers.CharField(read_only=True, help_text="`scheduled`, or that of a message.")
    message = MessageSerializer(read_only=True, allow_null=True)

    class Meta:
        model = Notification
        fields = [
            "id",
            "client",
            "text",
            "template",
            "values",
            "at",
            "until",
            "status",
            "reason",
            "message",
            "created_at",
        ]
        read_only_fields = ["reason", "created_at"]


class NotificationFilters(Filters):
    address = AddressFilter("conversation__client")


class Notifications(viewsets.ReadOnlyModelViewSet[Notification]):
    queryset = Notification.objects.filter(conversation__sandbox=False).select_related("conversation")
    serializer_class = NotificationSerializer
    filterset_class = NotificationFilters

    @extend_schema(responses={201: NotificationSerializer, 409: Refusal}, parameters=[IDEMPOTENCY_KEY])
    def create(self, request: Request) -> Response:
        """Sends `text` inside the 24 hours, and `template` outside them. It does not take the chat."""
        given = self.get_serializer(data=request.data)
        given.is_valid(raise_exception=True)
        try:
            made = notifications.notify(
                **given.validated_data, key=idempotency_key(request), user=require_user(request)
            )
        except notifications.NotificationRefused as refusal:
            if refusal.field:
                raise serializers.ValidationError({refusal.field: [str(refusal)]}) from refusal
            raise Conflict(str(refusal), refusal.reason) from refusal
        return Response(self.get_serializer(made).data, status=201)

    @extend_schema(request=None, responses={200: NotificationSerializer, 409: Refusal})
    @action(methods=["post"], detail=True)
    def withdraw(self, request: Request, pk: str) -> Response:
        notification = self.get_object()
        if not notifications.withdraw(notification):
            raise Conflict("It has already been handed to WhatsApp.", "already_sent")
        return Response(self.get_serializer(notification).data)
