from typing import Any

from django.utils.translation import gettext as _
from rest_framework import viewsets

from common import audit
from common.permissions import require_user
from common.serializers import Record
from outreach.models import Webhook


class WebhookSerializer(Record[Webhook]):
    sent_back = ["secret"]

    class Meta:
        model = Webhook
        fields = ["id", "url", "events", "active", "created_at"]


class NewWebhookSerializer(WebhookSerializer):
    class Meta(WebhookSerializer.Meta):
        fields = [*WebhookSerializer.Meta.fields, "secret"]


class Webhooks(viewsets.ModelViewSet[Webhook]):
    """The signing secret is only in the answer to the POST, and on the webhook's page in admin."""

    queryset = Webhook.objects.order_by("-pk")

    def get_serializer_class(self) -> type[WebhookSerializer]:
        return NewWebhookSerializer if self.action == "create" else WebhookSerializer

    def perform_create(self, serializer: Any) -> None:
        audit.record(require_user(self.request), serializer.save(), _("Created"))

    def perform_update(self, serializer: Any) -> None:
        audit.record(require_user(self.request), serializer.save(), _("Changed"))
