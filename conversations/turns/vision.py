"""Images and PDFs as blocks that Claude accepts."""

import base64
import functools
from collections.abc import Sequence

import structlog
from django.core.files.storage import default_storage

from common.reading import isolation, pictures
from common.reading.files import UnreadableFile
from conversations.models import Attachment, Message
from skills_app.tools import Json
from skills_app.waiting import release_connection

PDF = "application/pdf"
LIMITS = isolation.ResourceLimits(megabytes=300, seconds=10)
REMEMBERED = 16  # photos, so that the turns which show one again need not convert it again
MOST_PAGES = 100
MOST_FILES = 20
EARLIER_PHOTOS = 3  # the episode's latest, which stay visible after the turn that answered them
MOST_BYTES = 20 * 2**20  # of a 32 MB request, before base64
log = structlog.get_logger()


def blocks(messages: list[Message], *, earlier: Sequence[Message] = ()) -> dict[int, list[Json]]:
    """By message id. A file that is corrupt, or past the limits, is left out."""
    readable = _to_show(messages, earlier)
    if not readable:
        return {}
    release_connection()
    found: dict[int, list[Json]] = {}
    bytes_left = MOST_BYTES
    pages_left = MOST_PAGES
    for attachment in readable[:MOST_FILES]:
        try:
            data, pages = _read(attachment)
        except Exception as error:  # each kind of storage has errors of its own
            log.warning("attachment_unreadable", attachment=attachment.pk, error=type(error).__name__)
            continue
        if data and len(data) <= bytes_left and pages <= pages_left:
            bytes_left -= len(data)
            pages_left -= pages
            found.setdefault(attachment.message_id, []).append(_block(attachment, data))
    return found


def _to_show(messages: list[Message], earlier: Sequence[Message]) -> list[Attachment]:
    """The most needed first: the files of these messages, those that they quote, and the latest photos before them."""
    own = [message.pk for message in messages if message.kind == Message.Kind.MEDIA]
    quoted = [quote.id for message in messages if (quote := message.info.quote) and quote.kind == Message.Kind.MEDIA]
    before = [message.pk for message in earlier if message.inbound and message.kind == Message.Kind.MEDIA]
    if not (own or quoted or before):
        return []
    stored = Attachment.objects.filter(message__in=own + quoted + before, status=Attachment.Status.STORED)
    files = [file for file in stored if file.is_image or file.content_type == PDF]
    photos = [file for file in files if file.message_id in before and file.is_image]
    wanted = [file for ids in (own, quoted) for file in files if file.message_id in ids] + photos[-EARLIER_PHOTOS:]
    return list(dict.fromkeys(wanted))


def _read(attachment: Attachment) -> tuple[bytes, int]:
    """The bytes to send, and how many pages they count for."""
    name = attachment.file.name or ""
    if attachment.is_image:
        return _jpeg(name), 0
    data = _stored(name)
    return data, isolation.read(pictures.count_pages, data, LIMITS, if_damaged="damaged")


def _block(attachment: Attachment, data: bytes) -> Json:
    encoded = base64.b64encode(data).decode()
    if attachment.is_image:
        return {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": encoded}}
    return {"type": "document", "source": {"type": "base64", "media_type": PDF, "data": encoded}}


@functools.lru_cache(maxsize=REMEMBERED)
def _jpeg(name: str) -> bytes:
    """Empty if it cannot be read, which is remembered too."""
    try:
        return isolation.read(pictures.as_jpeg, _stored(name), LIMITS, if_damaged="damaged")
    except UnreadableFile as error:
        log.warning("photo_unreadable", error=str(error))
        return b""


def _stored(name: str) -> bytes:
    with default_storage.open(name) as file:
        return bytes(file.read())
