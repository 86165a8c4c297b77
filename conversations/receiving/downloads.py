"""Fetches what customers attach, and reads what can become text: voice notes and contact cards."""

import mimetypes
import re

import requests
import structlog
from django.conf import settings
from django.core.files.base import ContentFile

from common.files import MEGABYTE
from common.text import clean
from conversations import channels
from conversations.channels.base import DownloadFailed
from conversations.models import Attachment, Conversation
from skills_app.waiting import release_connection

MAX_BYTES = 20 * MEGABYTE
TRANSCRIPTION_SECONDS = 30
LONGEST_TRANSCRIPT = 8000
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
        attachment.file.save("", ContentFile(data), save=False)
        _read(attachment, data, language)
        if not still_pending.update(status=Status.STORED, file=attachment.file.name):
            attachment.file.delete(save=False)  # the client was erased meanwhile


def _read(attachment: Attachment, data: bytes, language: str) -> None:
    """Adds to its message whatever text the file holds."""
    if attachment.content_type.endswith("vcard"):
        fields = VCARD_FIELD.findall(data[:LONGEST_VCARD].decode(errors="replace"))
        contact = clean(", ".join(field.strip() for field in fields))[:LONGEST_CONTACT]
        attachment.message.add_contact(contact)
    elif attachment.content_type.startswith("audio/") and settings.TRANSCRIPTION_URL:
        transcript = _transcribe(attachment.content_type, data, language)
        attachment.message.add_transcript(transcript)


def _transcribe(content_type: str, data: bytes, language: str) -> str:
    # The service goes by the file's name, and does not know .oga, which is Python's guess for a voice note.
    extension = ".ogg" if content_type == "audio/ogg" else mimetypes.guess_extension(content_type) or ".ogg"
    key = settings.TRANSCRIPTION_API_KEY
    try:
        response = requests.post(
            settings.TRANSCRIPTION_URL,
            files={"file": (f"voice{extension}", data, content_type)},
            data={"model": settings.TRANSCRIPTION_MODEL, "language": language},
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=TRANSCRIPTION_SECONDS,
        )
        response.raise_for_status()
        return clean(response.json()["text"]).strip()[:LONGEST_TRANSCRIPT]
    except (requests.RequestException, KeyError, TypeError) as error:
        log.warning("transcription_failed", error=type(error).__name__)
        return ""
