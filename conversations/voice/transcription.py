"""Voice notes as text: from a service with OpenAI's API if one is named, or else from a model on this server."""

import mimetypes

import requests
import structlog
from django.conf import settings

from common.reading.files import UnreadableFile
from common.text import clean
from conversations.models import Incident
from conversations.monitoring import incidents
from conversations.voice import local
from skills_app.waiting import release_connection

TIMEOUT = 30
LONGEST = 8000
NOT_ABOUT_THE_FILE = (401, 402, 403, 404, 429)
log = structlog.get_logger()


def is_on() -> bool:
    return bool(settings.TRANSCRIPTION_URL) or local.is_ready()


def transcribe(data: bytes, content_type: str, *, language: str, conversation_id: int) -> str | None:
    """Returns what is said, or None if that failed."""
    if settings.TRANSCRIPTION_URL:
        text = _by_the_service(data, content_type, language, conversation_id)
    else:
        text = _on_this_server(data, language, conversation_id)
    if text is None:
        return None
    incidents.worked(Incident.Kind.TRANSCRIPTION)
    return text.strip()[:LONGEST]


def _on_this_server(data: bytes, language: str, conversation_id: int) -> str | None:
    hints = local.hints()
    release_connection()
    try:
        return clean(local.transcribe(data, model=local.folder_of(local.model_name()), language=language, hints=hints))
    except UnreadableFile as problem:
        _report(str(problem), seen_by=str(conversation_id))
        return None


def _by_the_service(data: bytes, content_type: str, language: str, conversation_id: int) -> str | None:
    # The service goes by the file's name, and does not know .oga, which is Python's guess for a voice note.
    extension = ".ogg" if content_type == "audio/ogg" else mimetypes.guess_extension(content_type) or ".ogg"
    model = settings.TRANSCRIPTION_MODEL
    language_field = "languages[]" if model.startswith("gpt-transcribe") else "language"
    key = settings.TRANSCRIPTION_API_KEY
    release_connection()
    try:
        response = requests.post(
            settings.TRANSCRIPTION_URL,
            files={"file": (f"voice{extension}", data, content_type)},
            data={"model": model, language_field: language},
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=TIMEOUT,
        )
        response.raise_for_status()
        return clean(response.json()["text"])
    except requests.HTTPError as error:
        status = error.response.status_code
        may_be_this_file = status < 500 and status not in NOT_ABOUT_THE_FILE
        _report(f"HTTP {status}", seen_by=str(conversation_id) if may_be_this_file else "")
        return None
    except (requests.RequestException, KeyError, TypeError) as error:
        _report(type(error).__name__, seen_by="")
        return None


def _report(cause: str, *, seen_by: str) -> None:
    log.warning("transcription_failed", error=cause)
    incidents.failed(Incident.Kind.TRANSCRIPTION, cause, seen_by=seen_by)
