from typing import Any

from rest_framework import serializers, viewsets

from common.permissions import require_user
from knowledge import documents
from knowledge.models import Document


class DocumentSerializer(serializers.ModelSerializer[Document]):
    class Meta:
        model = Document
        fields = ["id", "name", "title", "body", "published", "updated_at"]
        extra_kwargs = {"name": {"required": False}}


class Documents(viewsets.ModelViewSet[Document]):
    queryset = Document.objects.all()
    serializer_class = DocumentSerializer
    filters = {"name": "name"}

    def perform_create(self, serializer: Any) -> None:
        document = serializer.instance or Document()
        for field, value in {**serializer.validated_data, "sample": False}.items():
            setattr(document, field, value)
        serializer.instance = documents.save(document, user=require_user(self.request))

    perform_update = perform_create

    def perform_destroy(self, instance: Document) -> None:
        documents.delete(instance)
