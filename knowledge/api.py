from typing import Any

from django_filters import CharFilter
from rest_framework import viewsets

from common.filters import Filters
from common.permissions import require_user
from common.serializers import Record
from knowledge import documents
from knowledge.models import Document


class DocumentSerializer(Record[Document]):
    class Meta:
        model = Document
        fields = ["id", "name", "title", "body", "published", "updated_at"]
        extra_kwargs = {"name": {"required": False}}

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        stored = self.instance if isinstance(self.instance, Document) else Document()
        Document(body=values.get("body", stored.body), published=values.get("published", stored.published)).clean()
        return values


class DocumentFilters(Filters):
    name = CharFilter()


class Documents(viewsets.ModelViewSet[Document]):
    queryset = Document.objects.order_by("-pk")
    serializer_class = DocumentSerializer
    filterset_class = DocumentFilters

    def perform_create(self, serializer: Any) -> None:
        self._save(serializer, Document())

    def perform_update(self, serializer: Any) -> None:
        self._save(serializer, serializer.instance)

    def perform_destroy(self, instance: Document) -> None:
        documents.delete(instance)

    def _save(self, serializer: Any, document: Document) -> None:
        for field, value in serializer.validated_data.items():
            setattr(document, field, value)
        document.sample = False
        serializer.instance = documents.save(document, user=require_user(self.request))
