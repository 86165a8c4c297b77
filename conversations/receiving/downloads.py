"""Fetches what customers attach, and reads what can become text: voice notes and contact cards."""

import re

import structlog
from django.conf import settings
from django.core.files.base import ContentFile

from common.reading.files import MEGABYTE
from common.text import clean
from conversations import channels, media
from conversations.channels.base import DownloadFailed
from conversations.models import Attachment, Conversation
from conversations.receiving import transcription
from skills_app.waiting import release_connection

MAX_BYTES = 20 * MEGABYTE
# The value of a card's name, phone, email or company line, such as `item1.TEL;waid=54911:+54 9 11`.
VCARD_FIELD = re.compile(r"(?im)^(?:\w+\.)?(?:FN|TEL|EMAIL|ORG)[^:\n]*:(.+)$")
LONGEST_VCARD = 200_000
LONGEST_CONTACT = 1000
Status = Attachment.Status
log = structlog.get_logger()


def fetch_pending(conversation: Conversation, language: str) -> None:
    """A file that cannot be had is marked so, and its message is still answered."""
    channel = channels.of(conversation)
    pending = Attachment.objects.filter(message__conversation=conversation, status=Status.PENDING)
    for attachment in list(pending):
        still_pending = pending.filter(pk=attachment.pk)
        release_connection()
        try:
            data = channel.download(attachment.url, most_bytes=MAX_BYTES)
        except DownloadFailed as failure:
            log.warning("download_failed", attachment=attachment.pk, status=failure.status)
            still_pending.update(status=failure.status)
            continue
        _read(attachment, data, language)
        if not media.save(attachment, ContentFile(data)):
            still_pending.update(status=Status.FAILED)
        elif not still_pending.update(status=Status.STORED, file=attachment.file.name):
            attachment.file.delete(save=False)  # the client was erased meanwhile


def try_again(failed: Attachment, language: str) -> bool:
    """Whether we have the file now."""
    row = Attachment.objects.filter(pk=failed.pk)
    row.filter(status=Status.FAILED).update(status=Status.PENDING)
    fetch_pending(failed.message.conversation, language)
    return row.filter(status=Status.STORED).exists()


def _read(attachment: Attachment, data: bytes, language: str) -> None:
    """Adds to its message whatever text the file holds."""
    if attachment.content_type.endswith("vcard"):
        fields = VCARD_FIELD.findall(data[:LONGEST_VCARD].decode(errors="replace"))
        contact = clean(", ".join(field.strip() for field in fields))[:LONGEST_CONTACT]
        attachment.message.add_contact(contact)
    elif attachment.content_type.startswith("audio/") and settings.TRANSCRIPTION_URL:
        message = attachment.message
        transcript = transcription.transcribe(
            data, attachment.content_type, language=language, conversation_id=message.conversation_id
        )
        if transcript is None:
            message.mark_not_transcribed()
        else:
            message.add_transcript(transcript)
