"""Fetches what customers attach, and reads what can become text: voice notes and contact cards."""

import contextlib
import io
from datetime import timedelta

import structlog
from django.core.files.base import ContentFile
from django.utils import timezone

from common.reading.files import MEGABYTE, UnreadableFile, decode
from common.text import clean, join_filled
from conversations import channels, media
from conversations.channels.base import DownloadFailed
from conversations.models import Attachment, Business, Conversation, Message
from conversations.voice import transcription
from conversations.workers.chores import chore
from skills_app.waiting import release_connection

MAX_BYTES = 20 * MEGABYTE
VCARD_FIELDS = ("FN", "TEL", "EMAIL", "ORG")
LONGEST_VCARD = 200_000
LONGEST_CONTACT = 1000
FETCHED_AGAIN_FOR = timedelta(days=3)
MOST_FETCHED_AGAIN = 200  # in one run
Status = Attachment.Status
log = structlog.get_logger()


def fetch_pending(conversation: Conversation, language: str) -> None:
    """A file that cannot be had is marked so, and its message is still answered."""
    _finish_transcribing(conversation, language)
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
        if not media.save(attachment, ContentFile(data)):
            still_pending.update(status=Status.FAILED)
        elif not still_pending.update(status=Status.STORED, file=attachment.file.name):
            attachment.file.delete(save=False)  # the client was erased meanwhile
            continue
        _read(attachment, data, language)  # last, so that staff can play a note while it is being transcribed


def try_again(failed: Attachment, language: str) -> bool:
    """Whether we have the file now."""
    row = Attachment.objects.filter(pk=failed.pk)
    row.filter(status=Status.FAILED).update(status=Status.PENDING)
    fetch_pending(failed.message.conversation, language)
    return row.filter(status=Status.STORED).exists()


@chore("fetch_failed_files_again", every=timedelta(hours=1))
def fetch_failed_again() -> None:
    """The provider keeps a file, so one that could not be fetched or saved is not lost."""
    recent = Attachment.objects.filter(message__created_at__gte=timezone.now() - FETCHED_AGAIN_FOR)
    failed = recent.filter(status=Status.FAILED, message__direction=Message.Direction.IN).exclude(url="")
    for attachment in failed.select_related("message__conversation").order_by("-pk")[:MOST_FETCHED_AGAIN]:
        try_again(attachment, Business.current().language)


def _finish_transcribing(conversation: Conversation, language: str) -> None:
    """For the unanswered voice notes that a worker stored, and then stopped before it had transcribed them."""
    if not transcription.is_on():
        return
    unanswered = Attachment.objects.filter(message__conversation=conversation, message__pending=True)
    stored_notes = unanswered.filter(status=Status.STORED, content_type__startswith="audio/")
    for note in stored_notes.exclude(message__details__has_any_keys=["transcript", "not_transcribed"]):
        with contextlib.suppress(OSError), note.file.open("rb") as file:
            _read(note, file.read(), language)


def _read(attachment: Attachment, data: bytes, language: str) -> None:
    """Adds to its message whatever text the file holds, unless an earlier try did and then could not save the file."""
    message = attachment.message
    if attachment.content_type.endswith("vcard"):
        with contextlib.suppress(UnreadableFile):
            if (contact := _contact_in(decode(data[:LONGEST_VCARD]))) not in message.info.contact:
                message.add_contact(contact)
    elif attachment.content_type.startswith("audio/") and transcription.is_on() and not message.info.transcript:
        transcript = transcription.transcribe(
            data, attachment.content_type, language=language, conversation_id=message.conversation_id
        )
        if transcript:
            message.add_transcript(transcript)
        else:
            message.mark_not_transcribed()


def _contact_in(card: str) -> str:
    """Returns a card's names, phones, emails and companies as one line.

    Each line is read alone, so a damaged line or a card that was cut short loses nothing else.
    """
    import vobject  # here, because most processes never read one

    values = []
    for text, number in vobject.base.getLogicalLines(io.StringIO(card, newline=None)):
        with contextlib.suppress(vobject.base.VObjectError, ValueError, LookupError):
            line = vobject.base.textLineToContentLine(text, number)
            if line.name in VCARD_FIELDS:
                values += vobject.vcard.splitFields(line.value)
    parts = [value if isinstance(value, str) else ", ".join(value) for value in values]
    return clean(join_filled(", ", [part.strip() for part in parts]))[:LONGEST_CONTACT]
