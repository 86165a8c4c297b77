"""Images and PDFs as blocks that Claude accepts. They are shown only in the turn that answers them."""

import base64
import io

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
MOST_BYTES = 20 * 2**20  # of a 32 MB request, before base64
log = structlog.get_logger()


def blocks(messages: list[Message]) -> dict[int, list[Json]]:
    """By message id. A file that is corrupt, or past the limits, is left out."""
    with_media = [message for message in messages if message.kind == Message.Kind.MEDIA]
    if not with_media:
        return {}
    stored = list(Attachment.objects.filter(message__in=with_media, status=Attachment.Status.STORED))
    release_connection()
    readable = [each for each in stored if each.is_image or each.content_type == PDF]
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
