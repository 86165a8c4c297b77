from django.db import models

from conversations.models.conversation import Conversation
from knowledge.models import Document


class DraftedDocument(models.Model):
    """The document was begun with words from that chat, so whoever erases its client is told to check it."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="drafted_from")
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="+")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.document)
