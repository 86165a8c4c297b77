"""Images and PDFs as blocks that Claude accepts."""

import base64
import io
from collections.abc import Sequence

import pypdf
import structlog
from PIL import Image, ImageOps

from conversations.models import Attachment, Message
from skills_app.tools import Json
from skills_app.waiting import release_connection

PDF = "application/pdf"
LONGEST_SIDE = 1568
MOST_PIXELS = 50_000_000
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
        except Exception as error:  # the decoders raise whatever the damage happens to cause
            log.warning("attachment_unreadable", attachment=attachment.pk, error=type(error).__name__)
            continue
        if len(data) <= bytes_left and pages <= pages_left:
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
    with attachment.file.open("rb") as file:
        data = file.read()
    if attachment.is_image:
        return _jpeg(data), 0
    return data, _pages(data)


def _block(attachment: Attachment, data: bytes) -> Json:
    encoded = base64.b64encode(data).decode()
    if attachment.is_image:
        return {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": encoded}}
    return {"type": "document", "source": {"type": "base64", "media_type": PDF, "data": encoded}}


def _jpeg(data: bytes) -> bytes:
    """Upright, no larger than the model uses, and with white where it was transparent."""
    with Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "GIF", "WEBP"]) as image:
        image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
        if image.width * image.height > MOST_PIXELS:
            raise ValueError("too many pixels")
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    packed = io.BytesIO()
    flat.save(packed, "JPEG", quality=85)
    return packed.getvalue()


def _pages(data: bytes) -> int:
    pdf = pypdf.PdfReader(io.BytesIO(data))
    if pdf.is_encrypted or not pdf.pages:
        raise ValueError("encrypted or empty")
    return len(pdf.pages)
