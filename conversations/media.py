"""Puts a chat's files in the media storage."""

import structlog
from django.core.files import File

from conversations.models import Attachment, Incident
from conversations.monitoring import incidents

log = structlog.get_logger()


def save(attachment: Attachment, content: "File[bytes]") -> bool:
    """Sets `attachment.file`, and does not save the row. False if the storage failed, and then staff are told."""
    try:
        attachment.file.save("", content, save=False)
    except Exception as error:  # each kind of storage has errors of its own
        cause = getattr(error, "strerror", None) or type(error).__name__
        log.error("file_not_saved", error=cause)
        incidents.failed(Incident.Kind.MEDIA, cause)
        return False
    incidents.worked(Incident.Kind.MEDIA)
    return True
