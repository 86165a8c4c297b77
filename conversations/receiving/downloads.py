"""Fetches what customers attach, and reads what can become text: voice notes and contact cards."""

import mimetypes
import re
import time
from urllib.parse import urljoin

import requests
import structlog
import urllib3
from django.conf import settings
from django.core.files.base import ContentFile

from common.text import clean
from conversations.channels.twilio import twilio_client
from conversations.models import Attachment
from skills_app.waiting import release_connection

MAX_BYTES = 20 * 2**20
PAUSES = (0.5, 1, 2)  # the file may answer 404 for a moment after its webhook
SECONDS = 30
MOST_REDIRECTS = 4
# The value of a card's name, phone, email or company line, such as `item1.TEL;waid=54911:+54 9 11`.
VCARD_FIELD = re.compile(r"(?im)^(?:\w+\.)?(?:FN|TEL|EMAIL|ORG)[^:\n]*:(.+)$")
LONGEST_VCARD = 200_000
LONGEST_CONTACT = 1000
Status = Attachment.Status
log = structlog.get_logger()


class Refused(Exception):
    def __init__(self, status: str) -> None:
        self.status = status


def fetch_pending(conversation_id: int, language: str) -> None:
    pending = Attachment.objects.filter(message__conversation_id=conversation_id, status=Status.PENDING)
    for attachment in list(pending):
        release_connection()
        try:
            data = _download(attachment.url)
        except Refused as refusal:
            log.warning("download_failed", attachment=attachment.pk, status=refusal.status)
            pending.filter(pk=attachment.pk).update(status=refusal.status)
            continue
        attachment.file.save("", ContentFile(data), save=False)
        _read(attachment, data, language)
        if not pending.filter(pk=attachment.pk).update(status=Status.STORED, file=attachment.file.name):
            attachment.file.delete(save=False)  # erased meanwhile


def _download(url: str) -> bytes:
    deadline = time.monotonic() + SECONDS
    for pause in (*PAUSES, None):
        try:
            return _get(twilio_client.rebased(url), deadline)
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError):
            if pause is None or time.monotonic() + pause > deadline:
                break
            time.sleep(pause)
    raise Refused(Status.FAILED)


def _get(url: str, deadline: float) -> bytes:
    api = settings.TWILIO_API_BASE_URL or twilio_client.API
    for _ in range(MOST_REDIRECTS):
        if not url.startswith(("https://", "http://") if settings.TWILIO_API_BASE_URL else "https://"):
            break
        auth = (settings.TWILIO_ACCOUNT_SID, settings.TWILIO_AUTH_TOKEN) if url.startswith(f"{api}/") else None
        with requests.get(url, auth=auth, stream=True, allow_redirects=False, timeout=10) as response:
            if response.is_redirect:
                url = urljoin(url, response.headers["Location"])
                continue
            response.raise_for_status()
            if int(response.headers.get("Content-Length") or 0) > MAX_BYTES:
                raise Refused(Status.TOO_LARGE)
            data = bytearray()
            while chunk := response.raw.read1(65536, decode_content=True):
                data += chunk
                if len(data) > MAX_BYTES or time.monotonic() > deadline:
                    raise Refused(Status.TOO_LARGE if len(data) > MAX_BYTES else Status.FAILED)
            return bytes(data)
    raise Refused(Status.FAILED)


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
    extension = ".ogg" if content_type == "audio/ogg" else mimetypes.guess_extension(content_type) or ".ogg"
    key = settings.TRANSCRIPTION_API_KEY
    try:
        response = requests.post(
            settings.TRANSCRIPTION_URL,
            files={"file": (f"voice{extension}", data, content_type)},
            data={"model": settings.TRANSCRIPTION_MODEL, "language": language},
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=SECONDS,
        )
        response.raise_for_status()
        return clean(response.json()["text"]).strip()[:8000]
    except (requests.RequestException, KeyError, TypeError) as error:
        log.warning("transcription_failed", error=type(error).__name__)
        return ""
